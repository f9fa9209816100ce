import json
import shutil
import subprocess

import pytest

from tests.released.cases import INPUTS, INTERFACE, OUTPUTS


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """The folder of what the released program wrote. Copy from it; other tests read it too."""
    folder = tmp_path_factory.mktemp("released")
    subprocess.run(["tar", "-xf", OUTPUTS, "-C", folder], check=True)
    return folder


@pytest.fixture(scope="session")
def interface():
    return json.loads(INTERFACE.read_text())


@pytest.fixture
def inputs(tmp_path):
    """Copies inputs/ to where `cli` runs."""
    shutil.copytree(INPUTS, tmp_path, dirs_exist_ok=True)
