"""Each proof passes on a good installation and fails, with its message, on a spoilt one."""

import re
import subprocess
from pathlib import Path

import msgspec
import pytest

from stackgen.model.recipe import Proof
from stackgen.shell.proofs import describe, shell_test
from tests.core.helpers import BUILD_FORMATS, build_step, image_step, make_archive, shell, spec_section, write

KINDS = [
    (Proof(define="HAVE_X"), "config.h", "#define HAVE_X 1", "#define HAVE_X 0\n#define HAVE_XY 1"),
    (Proof(define="HAVE_X", header="a/b.h"), "a/b.h", "#define HAVE_X 1", "/* #undef HAVE_X */"),
    (Proof(file="lib/a $b.so"), "lib/a $b.so", "", None),
    (Proof(file="share/x/*.txt"), "share/x/y.txt", "", None),
    (Proof(file="share/a [b]?/*.txt"), "share/a [b]?/y.txt", "", None),
    (Proof(file="lib/a.so", contains="-libcudart.so"), "lib/a.so", "\0-libcudart.so\0", "-libcudart_so"),
    (Proof(file="bin/a", links="libc.so"), "bin/a", Path("/bin/sh").read_bytes(), "not a program"),
    (Proof(run="cat info", shows="cuda:value:true"), "info", "x:cuda:value:true", "cuda:value:false"),
    (Proof(run="cat info | tr a b", shows="bbb"), "info", "aaa", "ccc"),
    (Proof(run='FILE="$root/info" sh -c \'cat "$FILE"\'', shows="yes"), "info", "yes", "no"),
    (Proof(run="sh info"), "info", "true", "false"),
    (Proof(run="true && sh info  # a note"), "info", "true", "false"),
]


@pytest.mark.parametrize(("proof", "file", "good", "bad"), KINDS, ids=range(len(KINDS)))
def test_each_kind_as_verify_runs_it(tmp_path, proof, file, good, bad):
    script = f'root="$PWD"; lib="$root/lib"; {shell_test(proof)}'
    if bad is not None:
        write(tmp_path / file, bad)
    assert shell(script, cwd=tmp_path).returncode != 0
    write(tmp_path / file, good)
    assert shell(script, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("kind", ["rpm", "dockerfile"])
def test_a_step_names_every_proof_that_fails(cli, kind):
    after_install = [row for row in KINDS if not row[0].define]
    features = {
        f"f{number}": {"default": True, "cause": f"cause {number}", "proof": [msgspec.to_builtins(row[0])]}
        for number, row in enumerate(after_install)
    }
    write("site/toy/recipe.yaml", {"features": features, "proof": [{"file": "whole"}]})
    choice = {"version": "1", "source": {"path": str(make_archive("toy.tar.gz", {}))}}
    prefix = Path("prefix").resolve()
    write(
        "stack.yaml",
        {"name": "s", "target": "toy", "recipes": "site", "prefix": str(prefix), "packages": {"toy": choice}},
    )
    cli("render", "stack.yaml")
    script = spec_section("s/s-toy.spec", "check") if kind == "rpm" else image_step("s", "prove_loading")
    write(prefix / "other", "")
    done = shell(script, cwd=prefix)
    assert done.returncode == 1
    assert re.findall("(?m)^stackgen: .*", done.stderr) == [
        "stackgen: toy: the installation is broken: whole was not installed. Likely cause: a library that it needs is missing",
        *(
            f"stackgen: toy: f{n} is missing: {describe(row[0])}. Likely cause: cause {n}"
            for n, row in enumerate(after_install)
        ),
    ]
    for _, file, good, _ in after_install:
        write(prefix / file, good)
    write(prefix / "info", "true # cuda:value:true aaa yes")
    assert re.findall("(?m)^stackgen: toy: (.*?):", shell(script, cwd=prefix).stderr) == [
        "the installation is broken"
    ]
    write(prefix / "whole", "")
    assert shell(script, cwd=prefix).returncode == 0


@pytest.mark.parametrize("kind", BUILD_FORMATS)
def test_a_configure_that_loses_features_silently_stops_the_build(cli, kind):
    write("configure", "#!/bin/sh\nprintf '#define %s 1\\n' HAVE_IB HAVE_DEVX > config.h\n").chmod(0o755)
    write("Makefile", "all:\n\ttouch compiled\n")
    done = shell(build_step(cli, kind, "ucx", "ucx", "--gpu", "cuda,rocm"))
    assert (done.returncode, Path("compiled").exists()) == (1, False)
    cuda, rocm, *_ = done.stderr.splitlines()
    assert cuda.startswith(
        "stackgen: ucx: cuda is missing: configure did not define HAVE_CUDA. Likely cause: no usable libcudart"
    )
    assert rocm.startswith(
        "stackgen: ucx: rocm is missing: configure did not define HAVE_ROCM. Likely cause: no usable HSA"
    )


@pytest.mark.tools
@pytest.mark.parametrize("ending", ["", "AC_MSG_ERROR([no fabric])"])
def test_the_linkers_own_error_is_quoted_from_config_log(cli, ending):
    """It lies far above the end of the log, among errors that do not matter."""
    noise = "AC_CHECK_HEADERS([" + " ".join(f"absent{number}.h" for number in range(8)) + "])"
    checks = [
        "AC_INIT([x],[1])",
        "AC_CONFIG_HEADERS([config.h])",
        "AC_PROG_CC",
        "AC_CHECK_LIB([nofabric],[f])",
        noise,
        ending,
    ]
    write("configure.ac", "\n".join([*checks, "AC_OUTPUT", ""]))
    subprocess.run("autoheader && autoconf", shell=True, check=True)
    write(
        "site/libevent/recipe.yaml",
        {"features": {"fast": {"default": True, "proof": [{"define": "HAVE_LIBNOFABRIC"}]}}},
    )
    done = shell(build_step(cli, "rpm", "libevent", "libevent", "--from=libevent=source", "--recipes=site"))
    assert done.returncode == 1
    assert re.search(r"config.log: .*checking for f in -lnofabric\n.*ld: cannot find -lnofabric", done.stderr)
    assert "absent0.h" not in done.stderr
    assert ("configure failed" if ending else "fast is missing") in done.stderr
