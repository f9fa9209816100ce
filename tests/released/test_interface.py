"""Every released command, option and JSON field, and the Python API, keep working."""

import json
import os
from pathlib import Path

import pytest

import stackgen
from stackgen.cli.main import make_parser
from tests.released.cases import JSON_COMMANDS, SCHEMAS
from tests.released.shapes import fields_of, keys_of, options_of


def breaks(old, new):
    """The ways in which an option would refuse or misread a line that it took."""
    found = [key for key in ("takes_value", "default") if old.get(key) != new.get(key)]
    if old.get("repeats") and not new.get("repeats"):
        found.append("repeats")
    if new.get("required") and not old.get("required"):
        found.append("required")
    if "choices" in new and not ("choices" in old and set(old["choices"]) <= set(new["choices"])):
        found.append("choices")
    return found


def test_every_option_is_still_taken(interface):
    today = json.loads(json.dumps(options_of(make_parser())))
    faults = {}
    for command, released_options in interface["options"].items():
        for name, option in today[command].items():
            if name in released_options:
                faults[command, name] = breaks(released_options[name], option)
            elif option.get("required"):
                faults[command, name] = ["new and required"]
        faults |= {(command, name): ["gone"] for name in released_options.keys() - today[command].keys()}
    assert {option: found for option, found in faults.items() if found} == {}


@pytest.mark.parametrize("name", JSON_COMMANDS)
def test_every_json_field_is_still_there(cli, inputs, interface, monkeypatch, name):
    for variable in [variable for variable in os.environ if variable.startswith("SLURM_")]:
        monkeypatch.delenv(variable)
    result = cli(*JSON_COMMANDS[name])
    assert result.status in (0, 1), result.err
    assert set(interface["fields"][name]) - fields_of(json.loads(result.out)) == set()


@pytest.mark.parametrize("name", SCHEMAS)
def test_every_key_is_still_in_the_schema(cli, interface, name):
    assert set(interface["schemas"][name]) - keys_of(json.loads(cli("schema", name).out)) == set()


def test_the_python_api(released):
    files = stackgen.render_stack("openmpi@5.0", ["dockerfile"])
    assert b"\nFROM " in files["Dockerfile"] and b"\ntarget: openmpi\n" in files["stack.yaml"]
    stored = released / "rendered/every-stack-key"
    names = {str(path.relative_to(stored)) for path in stored.rglob("*") if path.is_file()} - {".stackgen"}
    assert names <= stackgen.render_stack(stack=Path(stored, "stack.yaml"), formats=()).keys()
    with pytest.raises(stackgen.StackgenError, match="openmpj"):
        stackgen.render_stack("openmpj")
    assert isinstance(stackgen.__version__, str)
