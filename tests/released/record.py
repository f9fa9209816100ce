"""Writes outputs.tar.xz and interface.json anew, after a change to cases.py or inputs/.

git worktree add ../released 271a68d
python3 -m venv ../released/.venv && ../released/.venv/bin/pip install -e ../released
.venv/bin/python -m tests.released.record ../released
"""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.released import cases
from tests.released.shapes import fields_of, keys_of

_PRINT_OPTIONS = (
    "import json, shapes, stackgen.cli as cli; print(json.dumps(shapes.options_of(cli.make_parser())))"
)


def output(*command, cwd, statuses=(0,)):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode not in statuses:
        sys.exit(f"{command} gave {done.returncode}:\n{done.stderr}")
    return done.stdout


def record_outputs(checkout, folder):
    stackgen = checkout / ".venv/bin/stackgen"
    for name in ("Dockerfiles", "specs"):
        shutil.copytree(checkout / name, folder / "published" / name)
    shutil.copytree(checkout / "templates", folder / "templates")
    (folder / "plans").mkdir()
    for name, arguments in cases.STACKS.items():
        rendered = folder / "rendered" / name
        output(stackgen, "render", *arguments, "-o", rendered, cwd=cases.INPUTS)
        plans = {}
        for stack_file in sorted(rendered.glob("**/stack.yaml")):
            entry = str(stack_file.parent.relative_to(rendered))
            plans[entry] = json.loads(
                output(stackgen, "explain", "./stack.yaml", "--json", cwd=stack_file.parent)
            )
        (folder / "plans" / f"{name}.json").write_text(json.dumps(plans, indent=1))


def interface_of(checkout):
    def answer(*arguments):
        return json.loads(
            output(checkout / ".venv/bin/stackgen", *arguments, cwd=cases.INPUTS, statuses=(0, 1))
        )

    return {
        "options": json.loads(output(checkout / ".venv/bin/python", "-c", _PRINT_OPTIONS, cwd=cases.HERE)),
        "fields": {name: sorted(fields_of(answer(*line))) for name, line in cases.JSON_COMMANDS.items()},
        "schemas": {name: sorted(keys_of(answer("schema", name))) for name in cases.SCHEMAS},
    }


def without_owner_or_time(member):
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return member


def main(checkout):
    if not output("git", "rev-parse", "HEAD", cwd=checkout).startswith(cases.RELEASED_COMMIT):
        sys.exit(f"{checkout} is not at commit {cases.RELEASED_COMMIT}")
    with tempfile.TemporaryDirectory() as folder:
        record_outputs(checkout, Path(folder))
        with tarfile.open(cases.OUTPUTS, "w:xz") as archive:
            archive.add(folder, ".", filter=without_owner_or_time)
    cases.INTERFACE.write_text(json.dumps(interface_of(checkout), indent=1) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
