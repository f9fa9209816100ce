import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from stackgen.base.errors import StackgenError
from stackgen.cli.main import COMMANDS
from stackgen.load.schema import json_schema
from stackgen.load.stackfile import parse_stack
from tests.support import ROOT


def faults(kind, text):
    return [
        error.message for error in Draft202012Validator(json_schema(kind)).iter_errors(yaml.safe_load(text))
    ]


def loads(text):
    try:
        return bool(parse_stack(text, "stack.yaml"))
    except StackgenError:
        return False


@pytest.mark.parametrize("kind", ["stack", "recipe"])
def test_the_command_prints_a_valid_schema(cli, kind):
    schema = json.loads(cli("schema", kind).out)
    Draft202012Validator.check_schema(schema)
    assert schema["title"].lower() == kind


@pytest.mark.parametrize(
    ("keys", "valid"),
    [
        ("gpu: cuda", True),
        ("gpu: [cuda, rocm]", True),
        ("release: 2", True),
        ("format: '1'", True),
        ("packages:", True),
        ("packages: {ucx: 1.18, hwloc: , libfabric: {version: 2, without: verbs}}", True),
        ("packages: {cuda: {repository: 'https://example.org/cuda'}}", True),
        ("packages: {openmpi: {params: {a: 0, b: true}}}", True),
        ("image: {ssh: {port: 22, check_host_keys: 'no'}}", True),
        ("matrix: {gpu: [none, [cuda, rocm]], distro: el9, exclude: {gpu: none}}", True),
        ("gpus: cuda", False),
        ("format: 2", False),
        ("prefix: relative", False),
        ("prefix: 5", False),
        ("distro: [el9]", False),
        ("packages: {ucx: {verison: 1.18}}", False),
        ("packages: {ucx: newest}", False),
        ("packages: {'u c x': 1.18}", False),
        ("packages: {cuda: {repository: {key: 'https://example.org/key'}}}", False),
        ("image: {ssh: {port: 70000}}", False),
        ("image: {ssh: {check_host_keys: maybe}}", False),
    ],
)
def test_the_schema_and_the_loader_agree(keys, valid):
    text = f"target: openmpi\n{keys}\n"
    assert (not faults("stack", text)) == loads(text) == valid


def test_a_stack_needs_a_target():
    assert faults("stack", "gpu: cuda") == ["'target' is a required property"]


def test_every_shipped_file_is_valid():
    recipes, stacks = sorted(ROOT.glob("recipes/*/recipe.yaml")), sorted(ROOT.glob("recipes/stacks/*.yaml"))
    assert recipes and stacks
    for kind, paths in (("recipe", recipes), ("stack", [*stacks, *ROOT.glob("specs/*/stack.yaml")])):
        assert {path: found for path in paths if (found := faults(kind, path.read_text()))} == {}


def test_a_sites_recipe_may_be_partial_but_not_misspelt():
    assert faults("recipe", f"releases: {{'9.9': {'a' * 64}}}\nfeatures: {{cuda: {{flags: --x}}}}") == []
    assert faults("recipe", "features: {cuda: {flgas: --x}}")


@pytest.mark.tools
@pytest.mark.parametrize(
    ("kind", "sample"), [("stack", "stacks/openmpi.yaml"), ("recipe", "ucx/recipe.yaml")]
)
def test_the_patterns_suit_an_editors_regular_expressions(cli, kind, sample):
    Path("schema.json").write_text(cli("schema", kind).out)
    check = [sys.executable, "-m", "check_jsonschema", "--schemafile=schema.json", ROOT / "recipes" / sample]
    assert subprocess.run(check).returncode == 0


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("''", set(COMMANDS)),
        ("build --engine-", {"--engine-option"}),
        ("matrix --ci git", {"github", "gitlab"}),
        ("render --distro ubuntu24", {"ubuntu24.04"}),
        ("render sta", {"stack.yaml"}),
    ],
)
def test_bash_completes(cli, words, expected):
    Path("stack.yaml").touch()
    ask = f"""
        COMP_WORDS=(stackgen {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _shtab_stackgen; echo "${{COMPREPLY[@]}}"
    """
    done = subprocess.run(["bash"], input=cli("completion", "bash").out + ask, text=True, capture_output=True)
    assert set(done.stdout.split()) == expected
