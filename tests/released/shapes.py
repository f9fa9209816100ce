"""Reduces a parser, a JSON document or a schema to what its users rely on.

record.py loads this file into the released program too, so it imports nothing of ours.
"""

import argparse


def options_of(parser):
    """For each command, each spelling of each option. A positional argument is named by its place."""
    (commands,) = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    parsers = {"stackgen": parser, **commands.choices}
    return {name: _own_options(command) for name, command in parsers.items()}


def _own_options(parser):
    positionals = [action for action in parser._actions if not action.option_strings]
    options = {f"argument {number}": _option(action) for number, action in enumerate(positionals, 1)}
    for action in parser._actions:
        options |= dict.fromkeys(action.option_strings, _option(action))
    return options


def _option(action):
    facts = {
        "takes_value": action.nargs != 0,
        "repeats": isinstance(action, argparse._AppendAction) or action.nargs in ("*", "+", "..."),
        "required": action.required,
        "choices": sorted(action.choices or ()),
        "default": None if action.default == argparse.SUPPRESS else action.default,
    }
    return {name: value for name, value in facts.items() if value}


def fields_of(value, path=""):
    """Each field with its type, as `.findings[].line: int`. Null may stand for any type."""
    if isinstance(value, dict):
        inner = [fields_of(item, f"{path}.{key}") for key, item in value.items()]
    elif isinstance(value, list):
        inner = [fields_of(item, f"{path}[]") for item in value]
    else:
        inner = []
    own = {path} if value is None else {path, f"{path}: {type(value).__name__}"}
    return own.union(*inner)


def keys_of(schema):
    """Each key that a schema allows, as `.packages.*.flags`."""

    def below(node, path):
        if not isinstance(node, dict):
            return
        if "$ref" in node:
            yield from below(schema["$defs"][node["$ref"].rpartition("/")[2]], path)
        for key, inner in node.get("properties", {}).items():
            yield f"{path}.{key}"
            yield from below(inner, f"{path}.{key}")
        yield from below(node.get("additionalProperties"), f"{path}.*")
        for inner in (node.get("items"), *node.get("anyOf", ()), *node.get("oneOf", ())):
            yield from below(inner, path)

    return set(below(schema, ""))
