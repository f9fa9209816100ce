"""Reads an Apptainer or Singularity definition."""

import posixpath
import re
from collections.abc import Iterator

from msgspec import Struct

from stackgen.review.read.buildfile import Command, Located, Stage
from stackgen.review.read.disk import StageDisk
from stackgen.review.read.reading import Reading
from stackgen.review.read.shell.interpreter import Shell
from stackgen.review.read.shell.syntax import Script
from stackgen.review.read.unknown import unknown

BOOTSTRAP = re.compile(r"bootstrap[ \t]*:", re.IGNORECASE)
_SECTION = re.compile(
    r"\s*%(arguments|pre|setup|files|post|environment|runscript|startscript|test|labels|help|app[a-z]+)(?!\S)",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_BUILD_SCRIPTS = ("post", "appinstall")
_OTHER_SCRIPTS = ("pre", "setup", "runscript", "startscript", "test", "apprun", "apptest")


class _Section(Struct):
    name: str
    options: str = ""
    lines: list[Located] = []


def _stages(lines: list[str]) -> Iterator[list[_Section]]:
    """The first section of each stage is its header."""
    sections = [_Section("header")]
    for number, text in enumerate(lines, 1):
        if BOOTSTRAP.match(text) and sections[1:]:
            yield sections
            sections = [_Section("header")]
        if found := _SECTION.match(text):
            sections.append(_Section(found[1].lower(), text[found.end() :]))
        else:
            sections[-1].lines.append(Located(text, number))
    yield sections


def _lines(sections: list[_Section], names: tuple[str, ...]) -> list[Located]:
    return [line for section in sections if section.name in names for line in section.lines]


def _code(lines: list[Located]) -> list[Located]:
    return [Located(text.strip(), line) for text, line in lines if text.strip()[:1] not in ("", "#")]


def _fill_arguments(reading: Reading, sections: list[_Section]) -> None:
    values = {}
    for text, line in _code(_lines(sections, ("arguments",))):
        name, _, value = (part.strip() for part in text.partition("="))
        values[name] = value[1:-1] if value[:1] == value[-1:] == '"' else value
        reading.define(name, line, line)
    values |= reading.choices.build_args

    def fill(found: re.Match[str]) -> str:
        value = values.get(found[1], unknown(found[0]))
        reading.budget.spend(len(value))
        return value

    for section in sections:
        section.lines = [Located(_PLACEHOLDER.sub(fill, text), line) for text, line in section.lines]


def _header(section: _Section) -> dict[str, Located]:
    header = {}
    for text, line in _code(section.lines):
        key, _, value = text.partition(":")
        header[key.strip().lower()] = Located(value.partition("#")[0].strip(), line)
    return header


def read_definition(reading: Reading) -> None:
    named: dict[str, StageDisk] = {}
    for sections in _stages(reading.result.lines):
        _fill_arguments(reading, sections)
        header = _header(sections[0])
        name = header["stage"].text if "stage" in header else ""
        stage = Stage(name=name, base=header.get("from"), arch=reading.choices.arch or "x86_64")
        disk = named[name] = StageDisk(reading, stage)
        for section in sections:
            if section.name == "files":
                _copy_files(disk, section, named)
        Shell(disk, {}).run(Script.of_lines(_lines(sections, _BUILD_SCRIPTS)))
        _read_environment(disk, _lines(sections, ("environment", "appenv")))
        for script in _OTHER_SCRIPTS:
            Shell(disk, {}).run(Script.of_lines(_lines(sections, (script,))))
        reading.result.other += _code(_lines(sections, ("labels", "help")))


def _copy_files(disk: StageDisk, section: _Section, named: dict[str, StageDisk]) -> None:
    options = section.options.split()
    giver = named.get(options[1]) if options[1:] and options[0] == "from" else None
    if giver and giver is not disk:
        disk.stage.copies_from.append(giver.stage)
    for text, line in _code(section.lines):
        origin, *rest = text.split()
        destination = rest[0] if rest else origin
        disk.place(Located(posixpath.join("/", origin), line), destination, giver)
        disk.stage.commands.append(Command((Located("%files", line), Located(text, line))))


def _read_environment(disk: StageDisk, lines: list[Located]) -> None:
    shell = Shell(disk, {})
    shell.run(Script.of_lines(lines))
    for name, value in shell.builtins.assigned:
        disk.stage.set_variable(name, value)
