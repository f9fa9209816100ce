"""A flag reaches configure as one literal argument, whatever it holds."""

import random
import re
import subprocess
from pathlib import Path

import pytest

from tests.core.helpers import BUILD_FORMATS, build_step, make_archive, rendered, shell, write

RECORDER = '#!/bin/sh\nprintf "%s\\0" "$@" > "$RECORD"\nexit 1\n'
PIECES = [*" '\"\\$`%#;&|<>(){}[]*?~!\té", "$(touch pwned)", "`touch pwned`", "%{name}", "%(touch pwned)", "%{lua:x}", "%[1]",
          "%%", "\\%{", "%{", "{{ x }}", "{% x %}", "<<EOF", " do", "${HOME}", "\\\\", "@JOBS@", "/opt/s", "/opt/s/lib", "$prefix"]  # fmt: skip


@pytest.fixture
def hostile_flags(cli, tmp_path, monkeypatch):
    rng = random.Random(3)
    flags = [f"V{number}=" + "".join(rng.choices(PIECES, k=rng.randint(1, 6))) for number in range(300)]
    archive = make_archive("libevent.tar.gz", {"configure": RECORDER})
    choice = {"version": "2.1.12", "source": {"path": str(archive)}, "flags": flags}
    write("stack.yaml", {"name": "s", "target": "libevent", "packages": {"libevent": choice}})
    write("configure", RECORDER).chmod(0o755)
    monkeypatch.setenv("RECORD", str(tmp_path / "record"))
    yield flags
    assert not list(tmp_path.rglob("pwned"))


def recorded():
    return [word for word in Path("record").read_text().split("\0") if word.startswith("V")]


@pytest.mark.parametrize("kind", BUILD_FORMATS)
def test_in_each_format(cli, hostile_flags, kind):
    done = shell(build_step(cli, kind, "libevent", "stack.yaml"))
    assert "stackgen: libevent: configure failed" in done.stderr
    assert recorded() == hostile_flags


def test_apptainer_finds_no_argument_to_expand(cli, hostile_flags):
    assert "{{" not in rendered(cli, "stack.yaml", "--format", "apptainer")


@pytest.mark.tools
@pytest.mark.parametrize("alone", [False, True])
def test_through_rpmbuild(cli, hostile_flags, tmp_path, alone):
    assert cli("render", "stack.yaml").status == 0
    if alone:
        write("s/s-libevent.spec", rendered(cli, "stack.yaml", "--format", "rpm"))
        for helper in Path("s/sources").glob("*.sh"):
            helper.unlink()
    places = ["--define", f"_topdir {tmp_path}/rpm", "--define", f"_sourcedir {tmp_path}/s/sources"]
    done = subprocess.run(
        ["rpmbuild", "-bc", "--nodeps", *places, "s/s-libevent.spec"], capture_output=True, text=True
    )
    assert "\nstackgen: libevent: configure failed" in done.stderr
    assert recorded() == hostile_flags


@pytest.mark.parametrize("kind", BUILD_FORMATS)
def test_a_cause_is_told_as_it_was_written(cli, kind):
    rng = random.Random(5)
    pieces = [piece for piece in PIECES if "{" not in piece]
    causes = ["x" + "".join(rng.choices(pieces, k=rng.randint(1, 6))) for _ in range(100)]
    features = {
        f"f{n}": {"default": True, "cause": cause, "proof": [{"define": "X"}]}
        for n, cause in enumerate(causes)
    }
    write("site/libevent/recipe.yaml", {"features": features})
    write("configure", "#!/bin/sh\ntouch config.h\n").chmod(0o755)
    done = shell(build_step(cli, kind, "libevent", "libevent", "--from=libevent=source", "--recipes=site"))
    assert [line.partition("Likely cause: ")[2] for line in done.stderr.splitlines()] == causes
    assert not Path("pwned").exists()


@pytest.mark.parametrize("kind", BUILD_FORMATS)
def test_a_recipes_compiler_flags_reach_configure_as_text(cli, kind):
    rng = random.Random(4)
    pieces = [piece for piece in PIECES if not re.search(r"(?<![$%])\{[a-z]", piece)]
    flags = [
        f"-DV{number}=" + "".join(rng.choices(pieces, k=rng.randint(1, 5))) + "." for number in range(200)
    ]
    write("site/libevent/recipe.yaml", {"features": {"odd": {"default": True, "cflags": flags}}})
    write("configure", '#!/bin/sh\nprintf %s "$CFLAGS"; exit 1\n').chmod(0o755)
    script = build_step(cli, kind, "libevent", "libevent", "--from=libevent=source", "--recipes=site")
    assert shell(f"unset CFLAGS; {script}").stdout == " ".join([*flags, "-O2"])
