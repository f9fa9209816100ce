import re
from pathlib import Path

from tests.core.helpers import write
from tests.support import ROOT


def test_the_readmes_stack_file_gives_the_lines_that_it_shows(cli):
    stack, excerpt = re.findall(r"```\w+\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[:2]
    write("stack.yaml", stack)
    assert cli("render", "stack.yaml", "--strict").status == 0
    spec = Path("openmpi5-rocm/openmpi5-rocm-openmpi.spec").read_text().splitlines()
    shown = [line for line in excerpt.splitlines() if "…" not in line]
    assert [line for line in spec if line in shown] == shown
