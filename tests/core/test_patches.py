"""A patch does the same in each format, however it is compressed."""

import bz2
import gzip
import lzma
import re
import subprocess
from functools import partial
from pathlib import Path

import pytest

from tests.core.helpers import BUILD_FORMATS, make_archive, refusal, rendered, run_instructions, shell, write

PATCH = b"--- a/text\n+++ b/text\n@@ -1,3 +1,3 @@\n a\n-old\n+new\n z\n"
FORMS = {
    "fix.patch": PATCH,
    "fix.patch.gz": gzip.compress(PATCH),
    "fix.patch.bz2": bz2.compress(PATCH),
    "fix.patch.xz": lzma.compress(PATCH),
    "fix.patch.lzma": lzma.compress(PATCH, lzma.FORMAT_ALONE),
    "compressed.patch": gzip.compress(PATCH),
    "plain.patch.gz": PATCH,
    "crlf.patch": PATCH.replace(b"\n", b"\r\n"),
    "crlf.patch.gz": gzip.compress(PATCH.replace(b"\n", b"\r\n")),
}
formats = pytest.mark.parametrize(
    "kind", [pytest.param(kind, marks=[pytest.mark.tools] if kind == "rpm" else []) for kind in BUILD_FORMATS]
)


def stack_with(name, content):
    # The first line moves the hunk, which makes patch leave a backup unless it is told not to.
    archive = make_archive("hwloc.tar.gz", {"text": "first\na\nold\nz\n"})
    choice = {"version": "2.9.0", "source": {"path": str(archive)}, "patches": [str(write(name, content))]}
    return write("stack.yaml", {"name": "s", "target": "hwloc", "packages": {"hwloc": choice}})


def patched(cli, kind, stack):
    """The source's files once that format has unpacked and patched them, or None if it stopped."""
    assert cli("render", stack, "--format", kind).status == 0
    tree, sources = Path("tree").resolve(), Path("s/sources").resolve()
    tree.mkdir()
    run = partial(subprocess.run, capture_output=True)
    if kind == "rpm":
        places = [f"--define=_topdir {tree}", f"--define=_sourcedir {sources}"]
        done = run(["rpmbuild", "-bp", "--nodeps", *places, "s/s-hwloc.spec"])
    else:
        text = Path("s/Apptainer.def" if kind == "apptainer" else "s/Dockerfile").read_text()
        text = text if kind == "apptainer" else "\n".join(run_instructions(text))
        script = re.search(r"(?s)tar -xf .*?(?=# A snapshot|\[ -f configure)", text)[0]
        done = shell(re.sub("/src(/local)?", str(sources), script), cwd=tree)
    return None if done.returncode else {path.name: path.read_bytes() for path in tree.rglob("text*")}


@formats
@pytest.mark.parametrize("name", FORMS)
def test_a_patch_applies(cli, kind, name):
    assert patched(cli, kind, stack_with(name, FORMS[name])) == {"text": b"first\na\nnew\nz\n"}


@formats
@pytest.mark.parametrize("name", ["fix.patch.gz", "fix.patch.bz2", "fix.patch.xz"])
def test_a_damaged_patch_stops_the_build(cli, kind, name):
    assert patched(cli, kind, stack_with(name, FORMS[name][:14])) is None


def test_what_some_format_could_not_apply_is_refused(cli):
    assert re.search(
        r"stack.yaml:\d+: .*an archive", refusal(cli, stack_with("fix.zip", b"PK\3\4" + bytes(20)))
    )


def test_an_empty_patch_gets_a_warning(cli):
    result = cli("render", stack_with("fix.patch", b""))
    assert (result.status, "too short to be a patch" in result.err) == (0, True)


@pytest.mark.parametrize("kind", BUILD_FORMATS)
def test_zstd_is_installed_for_a_patch_that_needs_it(cli, kind):
    text = rendered(cli, stack_with("fix.patch", b"\x28\xb5\x2f\xfd" + bytes(20)), "--format", kind)
    assert re.search(r"(?m)(^BuildRequires:.*|^ +[a-z].*| install .*) zstd(;|$)", text)
    assert "zstd -t" in text


@pytest.mark.parametrize("kind", BUILD_FORMATS)
def test_diff_sees_a_compressed_patch_under_its_name(cli, kind):
    for name in ("fix.patch", "fix.patch.gz"):
        write(f"{name}.{kind}", rendered(cli, stack_with(name, FORMS[name]), "--format", kind))
    assert (
        "+ hwloc hwloc-fix.patch.gz: applied" in cli("diff", f"fix.patch.{kind}", f"fix.patch.gz.{kind}").out
    )
