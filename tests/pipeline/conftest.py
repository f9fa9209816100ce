import os

import pytest

from tests.pipeline import tiny
from tests.pipeline.server import Server


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves the tiny stack's archives to a stackgen with an empty cache, no proxy and no mirror."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("STACKGEN_MIRROR", raising=False)
    monkeypatch.setenv("STACKGEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("stackgen.pipeline.fetch.download._FIRST_PAUSE", 0.001)
    with Server() as running:
        tiny.serve_archives(running)
        yield running


@pytest.fixture
def stack(server, tmp_path):
    return tiny.write_stack(tmp_path, server.url + "/{}")
