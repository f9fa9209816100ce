"""`build` against the real rpmbuild, with a private database and a prefix in the test's folder."""

import os
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from tests.pipeline import tiny
from tests.support import STACKGEN, wait_for

pytestmark = [pytest.mark.tools, pytest.mark.skipif(os.geteuid() != 0, reason="installs a modulefile")]


@pytest.fixture
def arguments(server, tmp_path, monkeypatch):
    (tmp_path / ".rpmmacros").write_text(f"%_dbpath {tmp_path}/rpmdb\n%dist .site\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    stack = tiny.write_stack(tmp_path, server.url + "/{}", prefix=f"{tmp_path}/opt")
    yield ["build", stack, "--format=rpm", "--engine=host", "--nodeps"]
    subprocess.run(["rpm", "--erase", "--nodeps", *installed()], capture_output=True)


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def installed():
    return sorted(output("rpm", "-qa", "--queryformat=%{NVR}\n").split())


def rpms():
    return {path.name: path.stat().st_mtime_ns for path in Path("tiny/rpmbuild").rglob("*.rpm")}


def test_rpms_are_built_in_order_and_only_once(cli, arguments):
    first = cli(*arguments, "--install")
    assert first.status == 0, first.err
    assert output("opt/bin/greeter") == "hello world\n"
    assert installed() == ["tiny-1.0-1.site", "tiny-greeter-1.0-1.site", "tiny-words-1.0-1.site"]
    assert "tiny/rpmbuild/SRPMS/tiny-words-1.0-1.site.src.rpm" in first.out.split()
    assert "Executing(%check)" in Path("tiny/logs/words.log").read_text()
    assert "words: compile [0:00:0" in first.err
    before = rpms()
    second = cli(*arguments, "--install", "--offline")
    assert (second.status, second.out, rpms()) == (0, first.out, before)
    assert "installed" not in second.err


def test_a_change_rebuilds_the_package_and_what_needs_it(cli, arguments):
    cli(*arguments, "--install")
    leaf = cli(*arguments, "--install", "--flag=greeter:UNUSED=1")
    assert "words: already built" in leaf.err and "greeter: built" in leaf.err
    assert cli(*arguments, "--install", "--flag=greeter:UNUSED=1", "--flag=words:WORD=hi").status == 0
    assert output("opt/bin/greeter") == "hi world\n"


def test_a_new_release_replaces_the_old_one(cli, arguments):
    cli(*arguments, "--install")
    assert cli(*arguments, "--install", "--release=2").status == 0
    assert len(installed()) == 3 and len(rpms()) == 5
    assert all("-2.site" in name for name in [*installed(), *rpms()])


def test_a_change_to_the_host_rebuilds(cli, arguments, monkeypatch):
    def is_built_again():
        result = cli(*arguments, "--only=words")
        assert result.status == 0, result.err
        return "words: built" in result.err

    assert is_built_again() and not is_built_again()
    monkeypatch.setenv("CFLAGS", "-O1")
    assert is_built_again()
    Path(".rpmmacros").write_text(Path(".rpmmacros").read_text() + "%vendor Example Lab\n")
    assert is_built_again()
    Path("newer").mkdir()
    Path("newer/gcc").write_text("#!/bin/sh\necho gcc 99\n")
    Path("newer/gcc").chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path('newer').absolute()}:{os.environ['PATH']}")
    assert is_built_again() and not is_built_again()


def test_a_change_to_a_need_at_a_path_rebuilds(cli, arguments, tmp_path):
    Path("opt/bin").mkdir(parents=True)
    Path("opt/bin/words").symlink_to("/bin/true")
    build = [*arguments, "--from=words=" + str(tmp_path / "words")]
    Path("words/lib").mkdir(parents=True)
    assert "greeter: built" in cli(*build).err
    assert "greeter: already built" in cli(*build).err
    Path("words/lib/libwords.so").write_text("new")
    assert "greeter: built" in cli(*build).err


def test_what_was_built_on_a_stale_sibling_is_built_again(cli, arguments):
    cli(*arguments, "--install")
    changed = [*arguments, "--flag=words:WORD=hi"]
    words = cli(*changed).out.split()[0]
    output("rpm", "--reinstall", "--nodeps", words)
    assert "greeter: built" in cli(*changed).err


def test_a_lost_rpm_is_built_again(cli, arguments):
    lost = Path(cli(*arguments, "--only=words").out.split()[0])
    lost.unlink()
    assert "words: built" in cli(*arguments, "--only=words").err and lost.exists()


def test_without_install_it_stops_early_and_installs_nothing(cli, arguments):
    refused = cli(*arguments)
    assert refused.status == 2 and "needs tiny-words-1.0-1 installed" in refused.err and rpms() == {}
    binary = cli(*arguments, "--only=words").out.split()[0]
    assert installed() == [] and not Path("opt").exists()
    output("rpm", "--install", "--nodeps", binary)
    assert cli(*arguments).status == 0
    assert installed() == ["tiny-words-1.0-1.site"]


def test_a_failure_ends_with_the_lines_that_matter(cli, arguments):
    step = "echo 'a.c:1:1: error: the cause'; seq 200; false"
    result = cli(*arguments, "--only=words", f"--flag=words:BEFORE=@{step}")
    assert result.status == 1 and len(result.err.splitlines()) < 20
    assert "| a.c:1:1: error: the cause" in result.err and "tiny/logs/words.log" in result.err
    assert "\n100\n" in Path("tiny/logs/words.log").read_text() and rpms() == {}


def test_credentials_stay_out_of_the_log(cli, arguments, monkeypatch):
    monkeypatch.setenv("ADDRESS", "http://me:s3cret@127.0.0.1/")
    cli(*arguments, "--only=words", "--flag=words:BEFORE=printenv ADDRESS")
    log = Path("tiny/logs/words.log").read_text()
    assert "http://127.0.0.1/" in log and "s3cret" not in log


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_process(cli, arguments, stop):
    stubborn = "--flag=words:BEFORE=trap '' TERM INT; setsid sleep 61.5 & sleep 61.5"
    with tiny.start([*STACKGEN, *arguments, "--install", stubborn]) as process:
        wait_for(lambda: len(tiny.processes_with("61.5")) == 2, "the build")
        assert "another build is running here" in cli(*arguments, "--install", stubborn).err
        process.send_signal(stop)
        assert process.wait(20) == 130
    assert tiny.processes_with("61.5") == [] and rpms() == {}


def test_unmet_requirements_are_reported_without_nodeps(cli, arguments):
    """The private database has no /bin/sh, which the installed script needs."""
    result = cli(*arguments[:-1], "--engine-option=--nodeps", "--install")
    assert result.status == 1 and "/bin/sh is needed by (installed) tiny-words" in result.err


def test_a_terminal_shows_progress(arguments):
    command = shlex.join(map(str, [*STACKGEN, *arguments, "--only=words", "--flag=words:BEFORE=sleep 1"]))
    screen = output("env", "-u", "NO_COLOR", "TERM=xterm", "script", "-qec", command, "/dev/null")
    assert "\x1b[36mwords: compile [0:00:0" in screen and "words: built in" in screen
