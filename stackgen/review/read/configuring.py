"""Ties a configure call to its package, and records it as a WrittenPackage."""

import posixpath
import re
import shlex

from stackgen.model.options import parse_switch
from stackgen.review.read.arguments import Arguments
from stackgen.review.read.buildfile import Located, WrittenPackage, WrittenSource
from stackgen.review.read.disk import Call, StageDisk
from stackgen.review.read.names import ARCHIVE
from stackgen.review.read.unknown import is_known

COMPILER_VARIABLES = ("CC", "CXX", "FC", "CFLAGS", "CXXFLAGS", "FCFLAGS", "CPPFLAGS", "LDFLAGS", "LIBS")
_SEARCH_VARIABLES = ("PATH", "CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "PKG_CONFIG_PATH")
_ONE_DASH = re.compile(r"-[a-z]{4}")
_ONLY_PRINTS = re.compile(r"--?help(?:=.*)?|-h|--?version|-V")
_BUILD_SETTING = re.compile(r"(?:-D)?[\w:]+=")
_TAKES_NEXT_WORD = re.compile(r"--(?:(?:exec-)?prefix|[a-z]+dir|build|host|target)")


def configure(disk: StageDisk, call: Call) -> bool:
    script = disk.path(call.words[0].text)
    if "/" not in call.words[0].text and call.program != "configure":
        return False
    folder = posixpath.dirname(script)
    if call.program != "configure":
        folder = posixpath.dirname(folder)
    source = disk.source_at(folder, call.line)
    if not source or not source.package or any(map(_ONLY_PRINTS.fullmatch, call.arguments)):
        return False
    wrappers = disk.reading.facts.of(source.package).wrappers
    added = () if call.program == "configure" else wrappers.get(posixpath.relpath(script, folder or "."))
    if added is None:
        return False
    _record(disk, call, source, [Located(flag, call.line) for flag in added] + call.words[1:])
    return True


def rpmbuild(disk: StageDisk, call: Call) -> bool:
    """Upstream's specs take their flags from a macro, and add flags of their own."""
    arguments = Arguments(call.words[1:], "D", "define with without target")
    names = [word.text for word in arguments.operands]
    archive = next((name for name in names if ARCHIVE.search(name)), None)
    source = disk.archive(archive, call.line) if archive else disk.source_around(disk.folder)
    if not source and names:
        package = disk.reading.facts.identify_name(posixpath.basename(names[0]).removesuffix(".spec"))[0]
        source = disk.reading.latest.get(package or "")
    if not source or not source.package:
        return False
    flags = []
    for word in call.words:
        if found := re.match(r"(?:--define=)?\s*(?:configure_options|configopts)\s", word.text):
            try:
                texts = shlex.split(word.text[found.end() :][:20_000])
            except ValueError:
                texts = word.text[found.end() :].split()
            disk.reading.define("rpmbuild", word.line, word.line + len(texts))
            flags += [Located(text, word.line) for text in texts]
    _record(disk, call, source, [Located("--prefix=/usr", call.line), *flags]).complete = False
    return False


def build_without_configure(disk: StageDisk, call: Call) -> bool:
    """make, pip or setup.py in the tree of a package that has no configure script."""
    facts = disk.reading.facts
    here = disk.trees.get(disk.folder)
    source = disk.source_at(disk.folder, call.line) if here else None
    if source and source.package and not source.built and not facts.catalog.options(source.package):
        _record(disk, call, source, [word for word in call.words[1:] if _BUILD_SETTING.match(word.text)])
    return False


def _record(disk: StageDisk, call: Call, source: WrittenSource, words: list[Located]) -> WrittenPackage:
    reading = disk.reading
    doubts = reading.doubts.get(call.line, ())
    flags: list[Located] = []
    unresolved: list[Located] = []
    for word in words:
        if flags and _TAKES_NEXT_WORD.fullmatch(flags[-1].text):
            flags[-1] = Located(f"{flags[-1].text}={word.text}", flags[-1].line)
        elif not is_known(word.text.partition("=")[0]) or (
            reading.doubts.get(word.line, ()) not in (doubts, ())
        ):
            unresolved.append(word)
        elif word.text.strip():
            text, line = reading.locate(word)
            # configure takes -prefix=… as --prefix=…
            flags.append(Located(f"-{text}" if _ONE_DASH.match(text) else text, line))
    switches = [parse_switch(flag.text) for flag in flags]
    hidden = any(switch and switch.option in reading.facts.common.hiding_options for switch in switches)
    names = (*COMPILER_VARIABLES, *_SEARCH_VARIABLES)
    package = WrittenPackage(
        name=source.package or "",
        version=source.version,
        line=call.line,
        last_line=max(word.line for word in call.words),
        source=source,
        stage=disk.stage,
        flags=tuple(flags),
        unresolved=tuple(unresolved),
        complete=not (unresolved or hidden),
        conditional=call.conditional,
        environment={name: value for name in names if (value := call.variable(name)) is not None},
    )
    reading.result.packages.append(package)
    source.built = True
    return package
