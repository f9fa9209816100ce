"""Closed, full and broken streams, and a user without a home."""

import os
import subprocess
import sys

import pytest

from tests.support import STACKGEN

WARNED = ["render", "hwloc", "--flag=hwloc:--with-nonsense"]
# As in a container that is run with an arbitrary user id.
HOMELESS = (
    sys.executable,
    "-c",
    "import pwd; pwd.getpwuid = {}.__getitem__; import stackgen.__main__",
)


def run(redirection, *arguments, **options):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *STACKGEN, *arguments]
    return subprocess.run(command, capture_output=True, text=True, **options)


def without_home():
    return {name: value for name, value in os.environ.items() if not name.endswith(("HOME", "_CACHE"))}


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", "<&- 2>&-"])
def test_a_warning_that_cannot_be_shown_changes_no_result(cli, redirection):
    expected = cli(*WARNED, "--stdout")
    assert "warning" in expected.err
    result = run(redirection, *WARNED, "--stdout")
    assert (result.returncode, result.stdout) == (0, expected.out)


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
@pytest.mark.parametrize("arguments", [["render", "nonsense"], ["nonsense"]])
def test_an_error_that_cannot_be_shown_keeps_its_status(redirection, arguments):
    result = run(redirection, *arguments)
    assert (result.returncode, result.stdout) == (2, "")


@pytest.mark.parametrize("redirection", [">&-", "<&- >&- 2>&-"])
def test_a_folder_is_written_with_closed_streams(cli, redirection):
    assert run(redirection, *WARNED, "-o", "n").returncode == 0
    assert cli(*WARNED, "-o", "n", "--check").status == 0


@pytest.mark.parametrize("arguments", [["render", "ucx", "--stdout"], ["list"], ["--help"]])
def test_a_result_that_cannot_be_written_gives_no_traceback(arguments):
    assert run(">&-", *arguments).stderr == ""
    full = run(">/dev/full", *arguments, env=os.environ | {"PYTHONUNBUFFERED": ""})
    assert (full.returncode, full.stderr) == (2, "error: No space left on device\n")
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        broken = subprocess.run([*STACKGEN, *arguments], stdout=pipe, stderr=subprocess.PIPE)
    assert broken.stderr == b""


@pytest.mark.parametrize("arguments", [["doctor"], ["doctor", "-"], ["lint", "/dev/stdin"]])
def test_closed_input_gives_no_traceback(arguments):
    assert "Traceback" not in run("<&-", *arguments).stderr


@pytest.mark.parametrize("settings", [{}, {"XDG_CACHE_HOME": "relative"}, {"HOME": "~"}])
def test_without_a_home_there_is_no_cache(tmp_path, settings):
    subprocess.run(
        [*HOMELESS, "render", "hwloc", "-o", "n"], cwd=tmp_path, env=without_home() | settings, check=True
    )
    assert os.listdir(tmp_path) == ["n"]


def test_a_bare_stackgen_prints_the_help(cli):
    assert cli() == cli("--help")
    assert cli().status == 0
