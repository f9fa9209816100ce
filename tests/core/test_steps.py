"""Every format runs every step of a recipe as a shell would run its lines, or the step is refused."""

import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from stackgen.base.errors import StackgenError
from stackgen.model.plan import Commands
from stackgen.shell.quoting import docker_run
from stackgen.shell.steps import portable_steps
from tests.core.helpers import (
    BUILD_FORMATS,
    build_step,
    make_archive,
    refusal,
    run_instructions,
    shell,
    spec_section,
    write,
)

SHELLS = [["dash"], ["bash", "--posix"]]
AWKWARD = [
    ["echo one  # it's a note"],
    ["echo two # a note \\"],
    ["# only a note"],
    ["find . -maxdepth 0 -exec echo found \\;"],
    *([f"echo {end}"] for end in ("a;", "do", "in", "then", "{", "\\&", "\\|", "\\(", "\\\\", "\\ ", "\\; do")),
    ["echo '#' a#b \"# c\" ${#prefix} $#"],
    ["echo '\\%{name}' %{name} %% '{{ x }}' $((1 << 2))"],
    ["false && echo never"],
    ["false && echo never # a note"],
    ["true || exit", "true || exit 1", "(exit 0)", "echo exit 0"],
    ["echo a \\", "b\\", "c"],
    ["echo a |  # a note", "", "tr a b &&", "echo c"],
    ["if true", "then", "  # a note", "  echo yes", "else", "  echo no", "fi"],
    ["for word in do done", "do echo $word # a note", "done"],
    ["case b", "in", "a|fi)", "echo a", ";;", "(b) echo b;;", "*)", "esac"],
    ["greet()", "{", "echo hello", "return 0", "}", "greet"],
    ["(", "echo inner", ")", "{ (echo a) }", "if (true) then echo b; fi"],
    ["cat <<EOF; cat <<-'END'", "# kept $((1 + 1))", "", "%files", "  it's", "EOF", "\t$x \\", "\tEND"],
    ["echo 'a", "# b", "%build'"],
    ['echo "$(echo a # it\'s', 'echo ")")" $(case a in a) echo b;; esac) `echo \\`echo c\\``'],
    ["if true; then", "> /dev/null", "fi"],
    ["eval 'echo evaluated'"],
]  # fmt: skip
PIECES = [
    *["echo a", "echo b", "echo", "true", "false", "x=1", ":", " ", " ", " ", "\n", "\n", "\n", "; ", " # c", "#"],
    *["\\", "\\;", "'", '"', "`", "$(", "${x:-", "(", ")", "{ ", " }", "}", " && ", " || ", " | cat", ";;", "! "],
    *["if true; then ", "\nfi", "else ", " do", " in", "for x in 1 2; do ", "\ndone", "case a in ", "a) ", "\nesac"],
    *["cat <<E", "\nE\n", " 2>&1", " >&2", "f() ", "\nexit 0\n", "exit 3", "%", "{{"],
]  # fmt: skip


def outcome(program, script):
    done = subprocess.run([*program, "-euc", script], capture_output=True, text=True, input="", timeout=20)
    return done.stdout, done.returncode == 0


@pytest.mark.parametrize("program", SHELLS, ids=lambda program: program[0])
def test_random_shell_runs_as_it_was_written_or_is_refused(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng, compared = random.Random(7), 0
    for _ in range(1200):
        lines = "".join(rng.choices(PIECES, k=rng.randint(1, 7))).split("\n")
        lines = [*rng.choice([[], rng.choice(AWKWARD)]), *lines]
        written = "\n".join(["prefix=p", *lines, "echo end"])
        try:
            (step,) = portable_steps([Commands(lines=tuple(lines))])
        except StackgenError:
            continue
        script = "\n".join(["prefix=p", *step.lines, "echo end"])
        (joined,) = run_instructions(docker_run(script))
        output, passed = expected = outcome(program, written)
        assert not passed or output.endswith("end\n"), repr(lines)
        for text in (script, joined):
            # A syntax error stops a joined line before any of it has run.
            actual = outcome(program, text)
            assert actual == expected if passed else not actual[1], repr((lines, text))
        compared += passed
    assert compared > 100


def site_with(**keys):
    write("site/toy/recipe.yaml", {"build": "script", "install_steps": ['touch "$root/file"'], **keys})
    choice = {"version": "1", "source": {"path": str(make_archive("toy.tar.gz", {"COPYING": ""}))}}
    stack = {"name": "s", "target": "toy", "recipes": "site", "prefix": str(Path("prefix").resolve())}
    write("prefix/file", "")
    return write("stack.yaml", stack | {"packages": {"toy": choice}})


def whole_build(cli, kind, stack):
    script = build_step(cli, kind, "toy", stack)
    return script + spec_section("out/s-toy.spec", "install") if kind == "rpm" else script


def expected_output(prefix):
    return shell("\n".join([f"prefix={prefix}", *(line for lines in AWKWARD for line in lines)])).stdout


@pytest.mark.parametrize("kind", BUILD_FORMATS)
@pytest.mark.parametrize("key", ["before_build", "build_steps", "install_steps", "after_install"])
def test_every_format_runs_every_step(cli, kind, key):
    steps = [{"run": lines} for lines in AWKWARD] + ["false && echo never  # the last"]
    done = shell(whole_build(cli, kind, site_with(**{key: steps})))
    assert (done.returncode, done.stdout) == (0, expected_output(Path("prefix").resolve())), done.stderr


@pytest.mark.tools
def test_rpmbuild_runs_every_step(cli):
    steps = ['mkdir -p "$root"; exec > "$root/said"', *({"run": lines} for lines in AWKWARD), "cd /"]
    assert cli("render", site_with(install_steps=steps)).status == 0
    shutil.rmtree("prefix")
    places = [f"--define=_topdir {Path.cwd()}/rpm", f"--define=_sourcedir {Path.cwd()}/s/sources"]
    subprocess.run(["rpmbuild", "-bb", "--nodeps", *places, "s/s-toy.spec"], check=True)
    said = shell("rpm2cpio rpm/RPMS/*/s-toy-1-*.rpm | cpio -i --to-stdout '*/said'").stdout
    assert said.startswith(expected_output(Path("prefix").resolve()))


@pytest.mark.parametrize("kind", BUILD_FORMATS)
def test_a_construct_may_span_steps_and_a_background_job_is_waited_for(cli, kind):
    steps = ["if true; then", "echo a \\", "  b", "fi", "cat <<E", "c", "E", "(sleep 0.2; echo d) &"]
    stack = site_with(build_steps=steps, install_steps=["echo e"])
    assert shell(whole_build(cli, kind, stack)).stdout == "a b\nc\nd\ne\n"


@pytest.mark.parametrize("kind", BUILD_FORMATS)
@pytest.mark.parametrize("step", [". ./leaves", 'status=0; exit "$status"', "eval 'exit 0'", "set +e"])
def test_a_step_cannot_make_the_build_pass_without_the_rest(cli, kind, step):
    write("leaves", "exit 0\n")
    stack = site_with(build_steps=[step], install_steps=["false", "true"])
    assert shell(whole_build(cli, kind, stack)).returncode != 0


@pytest.mark.parametrize("kind", ["dockerfile", "apptainer"])
def test_a_step_may_leave_the_source_folder(cli, kind):
    write("COPYING", "text")
    stack = site_with(after_install=['cd "$root"'], license_files=["COPYING"])
    assert shell(whole_build(cli, kind, stack)).returncode == 0
    assert Path("prefix/share/licenses/toy/COPYING").read_text() == "text"


@pytest.mark.parametrize("kind", BUILD_FORMATS)
@pytest.mark.parametrize("has_configure", [False, True])
def test_all_of_autogen_runs_or_none(cli, kind, has_configure):
    script = write("configure" if has_configure else "made", "#!/bin/sh\necho configure; exit 1\n")
    script.chmod(0o755)
    stack = site_with(build="autotools", autogen="echo autogen; mv made configure  # it's a note")
    said = shell(build_step(cli, kind, "toy", stack)).stdout
    assert said == ("configure\n" if has_configure else "autogen\nconfigure\n")


@pytest.mark.parametrize(
    ("step", "fault"),
    [
        ("echo a \\", "ends in a backslash"),
        ("echo it's", "never closes its '"),
        ('echo "{prefix}', 'never closes its "'),
        ("echo `date", "never closes its `"),
        ("echo $(date", "never closes its $("),
        ("echo ${x", "never closes its ${"),
        ("cat <<EOF", "here-document never ends"),
        ("if true; then", "never closes its if"),
        ("echo a )", ") is out of place"),
        ("fi", "fi is out of place"),
        ("echo >", "nothing follows this >"),
        ("exit", "would skip"),
        ("[ -f x ] || exit 0", "would skip"),
        ("true; return", "would skip"),
        ("X=1 exec make", "would skip"),
    ],
)
@pytest.mark.parametrize("others", [[], ["echo next"]])
def test_a_step_that_would_swallow_the_next_is_refused_with_its_line(cli, step, fault, others):
    message = refusal(cli, site_with(after_install=["echo first", step, *others]))
    assert re.match(r"\S*site/toy/recipe.yaml:6: ", message), message
    assert fault in message


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ({"after_install": ["echo it's", "echo it's"]}, "leaves a quote"),
        ({"after_install": ["true &&"]}, "no command follows"),
        ({"build": "autotools", "autogen": "./bootstrap \\"}, "backslash"),
        ({"build_env": {"A": 'a"b'}}, "double quotes"),
        ({"check_env": {"A": "a\\"}}, "double quotes"),
        ({"ldflags": ['-la" # "']}, "double quotes"),
    ],
)
def test_other_shell_that_is_left_open_is_refused(cli, keys, fault):
    assert re.search(rf"recipe.yaml:\d+: .*{fault}", refusal(cli, site_with(**keys)))


def test_a_proof_that_ends_in_a_keyword_does_not_swallow_the_next(cli):
    proofs = [{"run": "echo what to do"}, {"run": "echo in"}, {"file": "absent"}]
    assert cli("render", site_with(proof=proofs)).status == 0
    (step,) = [line for line in run_instructions(Path("s/Dockerfile").read_text()) if "prove_loading" in line]
    assert len(re.findall(r"; +prove toy ", step)) == 3
