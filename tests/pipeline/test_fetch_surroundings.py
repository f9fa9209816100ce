"""`fetch` with a credential, without a home, and after a run that was killed."""

import base64
import fcntl
import os
import subprocess
from pathlib import Path

from tests.core.helpers import snapshot, write
from tests.core.test_surroundings import HOMELESS, without_home
from tests.pipeline import tiny
from tests.pipeline.tiny import ARCHIVES, WORDS, sha256


def test_a_recipes_credentials_serve_fetch_and_netrc_serves_its_copy(cli, server, monkeypatch):
    url = server.url.replace("//", "//me:a/s3cret@") + f"/{WORDS}?jwt=s3cret"
    write("site/words/recipe.yaml", {"url": url, "releases": {"1.0": sha256(ARCHIVES[WORDS])}})
    for command in ("render", "fetch"):
        assert cli(command, "words", "--recipes=site", "-o", "n").status == 0
    assert not any(b"s3cret" in content for content in snapshot("n").values())
    monkeypatch.setenv("STACKGEN_CACHE", os.path.abspath("empty"))
    monkeypatch.setenv("NETRC", str(write("netrc", "machine 127.0.0.1 login me password a/s3cret\n")))
    assert cli("fetch", "n/stack.yaml", "-o", "again").status == 0
    basic = f"Basic {base64.b64encode(b'me:a/s3cret').decode()}"
    asked = [(path, headers["Authorization"]) for path, headers in server.requests]
    assert asked == [(f"/{WORDS}?jwt=s3cret", basic), (f"/{WORDS}", basic)]


def test_without_a_home_nothing_is_cached(stack, tmp_path):
    here = tmp_path / "here"
    here.mkdir()
    subprocess.run([*HOMELESS, "fetch", stack], cwd=here, env=without_home(), check=True)
    assert os.listdir(here) == ["tiny"]
    assert snapshot(here / "tiny/sources") == ARCHIVES


def test_a_killed_runs_copies_go_and_a_live_runs_stay(cli, stack):
    dead = [write(f"{folder}/.{'a' * 32}.tmp", "half") for folder in ("tiny/sources", "cache/archives")]
    live = write(f"tiny/sources/.{'b' * 32}.tmp", "half")
    with live.open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        assert cli("fetch", stack).status == 0
    assert [path.exists() for path in (*dead, live)] == [False, False, True]


def test_sigterm_in_the_midst_of_a_copy_leaves_nothing(cli, stack, tmp_path):
    stalled = (
        "import os, shutil, time;"
        "shutil.copyfileobj = lambda *files: (os.kill(os.getpid(), 15), time.sleep(30));"
        "import stackgen.__main__"
    )
    write("site/words/recipe.yaml", {"summary": "Words"})
    write(WORDS, ARCHIVES[WORDS])
    local = {"words": {"version": "1", "source": {"path": WORDS}}}
    write("local.yaml", {"target": "words", "recipes": "site", "packages": local})
    process = tiny.start([HOMELESS[0], "-c", stalled, "fetch", "local.yaml", "-o", "n"])
    assert process.wait(20) == 130
    assert not list(Path().rglob("*.tmp"))
