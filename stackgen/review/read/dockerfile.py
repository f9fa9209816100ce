"""Reads a Dockerfile as Docker does: lines are joined first, and the shell gets what is left."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from stackgen.review.read import fetching
from stackgen.review.read.buildfile import Command, Cut, Located, Stage
from stackgen.review.read.disk import StageDisk, Stream
from stackgen.review.read.names import ARCHIVE, file_name
from stackgen.review.read.reading import Reading
from stackgen.review.read.shell.expansion import Expander, Variables
from stackgen.review.read.shell.interpreter import Shell
from stackgen.review.read.shell.scanner import Scanner
from stackgen.review.read.shell.syntax import Script, Word
from stackgen.review.read.unknown import is_known, unknown

INSTRUCTION = re.compile(
    r"\s*(ADD|ARG|CMD|COPY|ENTRYPOINT|ENV|EXPOSE|FROM|HEALTHCHECK|LABEL|MAINTAINER|ONBUILD|RUN|SHELL"
    r"|STOPSIGNAL|USER|VOLUME|WORKDIR)(?:\s+|$)",
    re.IGNORECASE,
)
DOCKER_ARCHES = {"x86_64": "amd64", "aarch64": "arm64"}
_OPTION = re.compile(r"\s*--([a-z-]+)(?:=(\S*))?\s*")
_HEREDOC = re.compile(r"""(?<!<)<<-? *(["']?)([A-Za-z_][\w.-]*)\1""")
_QUOTED = re.compile(r"""<<-? *["'][\w.-]+["']|("[^"]*"|'[^']*')""")
_BLANKS = re.compile(r"\s+")


class _Instruction(NamedTuple):
    """`pieces` are its physical lines without the keyword; `heredocs` end with their closing lines."""

    keyword: str
    pieces: list[Located]
    heredocs: list[list[Located]]


def _instructions(reading: Reading) -> Iterator[_Instruction]:
    lines = reading.result.lines
    escape = "`" if any(re.match(r"#\s*escape\s*=\s*`", line) for line in lines[:3]) else "\\"
    rest = (Located(text, number) for number, text in enumerate(lines, 1))
    code = (line for line in rest if line.text.strip()[:1] not in ("", "#"))
    last_seen = {text.strip(): number for number, text in enumerate(lines, 1)}
    previous: Located | None = None
    for first in code:
        pieces = [first]
        while pieces[-1].text.rstrip().endswith(escape):
            pieces[-1] = pieces[-1]._replace(text=pieces[-1].text.rstrip()[:-1])
            following = next(code, Located("", pieces[-1].line))
            if _is_swallowed(pieces, following.text):
                reading.result.cuts.append(Cut(pieces[-1].line, "stray", following.text))
            pieces.append(following)
        found = INSTRUCTION.match(first.text)
        # In lower case and indented, `env` or `add` is the rest of a command rather than an instruction.
        if found and not (previous and first.text[0].isspace() and found[1].islower()):
            pieces[0] = Located(pieces[0].text[found.end() :], first.line)
            yield _Instruction(found[1].upper(), pieces, _heredocs(found[1].upper(), pieces, rest, last_seen))
        else:
            _report_loose_line(reading, previous, first)
        previous = pieces[-1]


def _is_swallowed(pieces: list[Located], following: str) -> bool:
    """Whether a backslash too many joins the next instruction to this one."""
    found = INSTRUCTION.match(following)
    if not found or not following.startswith(found[1].upper()) or len(pieces) > 1000:
        return False
    text = "".join(piece.text for piece in pieces)
    in_string = text.count('"') % 2 or text.count("'") % 2
    return not in_string and not text.lstrip().upper().startswith(("HEALTHCHECK", "ONBUILD"))


def _heredocs(
    keyword: str, pieces: list[Located], rest: Iterator[Located], last_seen: dict[str, int]
) -> list[list[Located]]:
    text = "".join(piece.text for piece in pieces)
    if keyword not in ("RUN", "COPY", "ADD") or "<<" not in text:
        return []
    heredocs = []
    for found in _HEREDOC.finditer(_QUOTED.sub(lambda quoted: "''" if quoted[1] else quoted[0], text)):
        if last_seen.get(found[2], 0) <= pieces[-1].line:
            continue
        body = []
        for line in rest:
            body.append(line)
            if line.text.strip() == found[2]:
                break
        heredocs.append(body)
    return heredocs


def _report_loose_line(reading: Reading, previous: Located | None, line: Located) -> None:
    text = line.text.strip()
    templated = previous and previous.text.rstrip().endswith(("%}", "}}"))
    if not previous or templated or not re.match(r"[-&|./\w$]", text) or re.match(r"[A-Z]+\s|\w+\(", text):
        reading.gap("a line that is no Dockerfile instruction", line.line)
        return
    commented = re.search(r"\s#", previous.text)
    reading.result.cuts.append(Cut(previous.line, "comment" if commented else "missing", text))


class _DockerfileReader:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        arch = DOCKER_ARCHES[reading.choices.arch or "x86_64"]
        self.global_arguments = {"TARGETARCH": arch, "TARGETOS": "linux", "TARGETPLATFORM": f"linux/{arch}"}
        # The ARG and ENV values of the current stage.
        self.values = self.global_arguments
        self.named: dict[str, tuple[StageDisk, dict[str, str]]] = {}
        self.disk: StageDisk | None = None

    def read(self) -> None:
        for instruction in _instructions(self.reading):
            keyword, line = instruction.keyword, instruction.pieces[0].line
            self.reading.budget.line = line
            if keyword == "ARG":
                self._arg(instruction)
            elif keyword == "FROM":
                self._from(instruction)
            elif self.disk and keyword == "RUN":
                self._run(self.disk, instruction)
            elif self.disk and keyword == "ENV":
                self._env(self.disk.stage, instruction)
            elif self.disk and keyword in ("COPY", "ADD"):
                self._copy(self.disk, instruction)
            elif self.disk and keyword == "WORKDIR":
                self.disk.enter(" ".join(word.text for word in self._expanded(instruction.pieces)))
            elif self.disk:
                words = (Located(keyword, line), *self._expanded(instruction.pieces))
                self.disk.stage.commands.append(Command(words))

    def _words(self, pieces: list[Located]) -> list[Word]:
        scanner = Scanner(Script(pieces), self.reading.budget)
        words = []
        scanner.take(_BLANKS)
        while scanner.peek():
            words.append(scanner.word(" \t"))
            scanner.take(_BLANKS)
        return words

    def _expand(self, words: list[Word], values: dict[str, str] | None = None) -> list[Located]:
        expander = Expander(Variables(self.values if values is None else values), self.reading.budget)
        return [Located(expander.text(word.parts), word.line) for word in words]

    def _expanded(self, pieces: list[Located], values: dict[str, str] | None = None) -> list[Located]:
        return self._expand(self._words(pieces), values)

    def _arg(self, instruction: _Instruction) -> None:
        for word in self._words(instruction.pieces):
            name, has_default, default = self._expand([word])[0].text.partition("=")
            value = self.reading.choices.build_args.get(name, default if has_default else None)
            value = self.global_arguments.get(name) if value is None else value
            if value is not None and not (self.disk and name in self.disk.stage.environment):
                self.values[name] = value
                self.reading.define(name, word.line, word.last_line)
                if self.disk:
                    self.disk.stage.commands.append(Command((Located(f"{name}={value}", word.line),), True))

    def _env(self, stage: Stage, instruction: _Instruction) -> None:
        words = self._words(instruction.pieces)
        expanded = self._expand(words)
        if words and "=" not in words[0].written:
            value = " ".join(word.text for word in expanded[1:])
            expanded = [Located(f"{expanded[0].text}={value}", words[0].line)]
            words = [words[0]._replace(last_line=words[-1].last_line)]
        for word, (text, line) in zip(words, expanded, strict=True):
            name, _, value = text.partition("=")
            self.values[name] = value
            stage.environment[name] = (*stage.environment.get(name, ())[-20:], Located(value, line))
            stage.commands.append(Command((Located(text, line),), True))
            self.reading.define(name, word.line, word.last_line)

    def _from(self, instruction: _Instruction) -> None:
        words = self._expanded(instruction.pieces, self.global_arguments)
        operands = [word for word in words if not word.text.startswith("--")]
        image = operands[0] if operands else Located(unknown("FROM"), instruction.pieces[0].line)
        parent, values = self.named.get(image.text.lower(), (None, {}))
        platform = " ".join(word.text for word in words if word.text.startswith("--platform="))
        named = (arch for arch, docker in DOCKER_ARCHES.items() if docker in platform)
        stage = Stage(
            name=operands[2].text.lower() if operands[2:] else "",
            base=parent.stage.base if parent else image,
            arch=next(named, parent.stage.arch if parent else self.reading.choices.arch or "x86_64"),
        )
        self.reading.budget.spend(len(values))
        self.disk, self.values = StageDisk(self.reading, stage, parent), dict(values)
        for key in (str(len(self.reading.result.stages) - 1), stage.name):
            self.named[key] = (self.disk, self.values)

    def _options(self, pieces: list[Located]) -> tuple[list[tuple[str, str]], list[Located]]:
        """The leading --name=value options, and the pieces that follow them."""
        options = []
        for index, (text, line) in enumerate(pieces):
            at = 0
            while found := _OPTION.match(text, at):
                value = "".join(word.text for word in self._expanded([Located(found[2] or "", line)]))
                options.append((found[1], value))
                at = found.end()
            if text[at:].strip():
                return options, [Located(text[at:], line), *pieces[index + 1 :]]
        return options, []

    def _giver(self, disk: StageDisk, name: str | None) -> StageDisk | None:
        giver = self.named.get(name.lower(), (None,))[0] if name else None
        if giver and giver is not disk:
            disk.stage.copies_from.append(giver.stage)
        return giver

    def _run(self, disk: StageDisk, instruction: _Instruction) -> None:
        options, pieces = self._options(instruction.pieces)
        for _, value in options:
            mount = dict(item.partition("=")[::2] for item in value.split(","))
            if giver := self._giver(disk, mount.get("from")):
                origin = Located(mount.get("source") or mount.get("src") or "/", instruction.pieces[0].line)
                disk.place(origin, mount.get("target") or mount.get("dst") or ".", giver)
        folder, shell = disk.folder, Shell(disk, self.values)
        text = "".join(piece.text for piece in pieces).strip()
        if listed := _json_list(text):
            shell.call([Located(word, pieces[0].line) for word in listed])
        elif instruction.heredocs and _HEREDOC.fullmatch(text):
            body = instruction.heredocs[0][:-1]
            if not body or not re.match(r"#!(?!.*sh\b)", body[0].text):
                shell.run(Script.of_lines(body))
        else:
            bodies = [Located("\n" + line.text, line.line) for body in instruction.heredocs for line in body]
            shell.run(Script([*pieces, *bodies]))
        disk.folder = folder

    def _copy(self, disk: StageDisk, instruction: _Instruction) -> None:
        options, pieces = self._options(instruction.pieces)
        if listed := _json_list("".join(piece.text for piece in pieces).strip()):
            pieces = [Located(f'"{word}" ', pieces[0].line) for word in listed]
        words = self._expanded(pieces)
        if len(words) < 2:
            return
        *origins, (destination, _) = words
        given = dict(options)
        giver = self._giver(disk, given.get("from"))
        modelled = False
        for body in instruction.heredocs:
            disk.write(destination, Stream(body[:-1]), append=False)
            disk.stage.commands += [Command(tuple(body))] if body else []
        for origin in [] if instruction.heredocs else origins:
            if instruction.keyword == "ADD" and (
                re.match(r"\w+://|git@", origin.text) or not is_known(origin.text[:1])
            ):
                modelled = _add_remote(disk, origin, destination, given)
            elif instruction.keyword == "ADD" and ARCHIVE.search(origin.text):
                disk.unpack(disk.archive(origin.text, origin.line), disk.path(destination))
            elif giver:
                disk.place(Located("/" + origin.text.lstrip("/"), origin.line), destination, giver)
            else:
                _copy_from_context(disk, origin, destination)
        disk.stage.commands.append(Command((Located(instruction.keyword, words[0].line), *words), modelled))


def _add_remote(disk: StageDisk, address: Located, destination: str, options: dict[str, str]) -> bool:
    repository, _, ref = address.text.partition("#")
    if repository.endswith(".git") or repository.startswith("git@"):
        located = Located(repository, address.line)
        source = fetching.clone(disk, located, disk.path(destination), ref.partition(":")[0] or None)
    else:
        name = destination if ARCHIVE.search(destination) else file_name(address.text)
        source = fetching.fetch(disk, address, name)
        if options.get("unpack") in ("", "true"):
            disk.unpack(source, disk.path(destination))
    if "checksum" in options:
        source.verified, source.moving = True, None
        source.checksum = options["checksum"].rpartition(":")[2].lower()
    return bool(source.package)


def _copy_from_context(disk: StageDisk, origin: Located, destination: str) -> None:
    name, path = file_name(origin.text), disk.path(destination)
    if ARCHIVE.search(name):
        source = disk.archive(name, origin.line)
        if ARCHIVE.search(path):
            disk.reading.archives[file_name(path)] = source
    elif disk.reading.facts.identify_name(name).package:
        disk.unpack(disk.archive(name, origin.line), path, strip=True)
    elif name == "." or "." not in name:
        disk.trees.pop(path, None)
    disk.stage.placed[path] = origin


def _json_list(text: str) -> list[str] | None:
    if not re.match(r'\[\s*"', text) or text.count("[") > 100:
        return None
    try:
        words = json.loads(text)
    except ValueError:
        return None
    return words if all(isinstance(word, str) for word in words) else None


def read_dockerfile(reading: Reading) -> None:
    _DockerfileReader(reading).read()
