"""Spells a proof in the words of prove.sh. Specs, images and `verify` all run that file."""

import os
import re
from collections.abc import Callable

from stackgen.base.paths import TEMPLATES
from stackgen.model.recipe import Proof
from stackgen.shell.quoting import shell_word

_PROVE_SH = os.path.join(TEMPLATES, "files", "prove.sh")
_QUOTED = re.compile(r"'[^']*'" + r'|"[^"\\]*"')
_SYNTAX = re.compile(r"""[|&;<>(){}#!`'"\\]""")


def check_words(proof: Proof, word: Callable[[str], str] = shell_word) -> str:
    """What follows `prove SUBJECT`, such as: installed lib/libmpi.so"""
    if proof.define:
        header = "" if proof.header == Proof().header else f" {word(proof.header)}"
        return f"defined {proof.define}{header}"
    if proof.file and proof.targets_of:
        return f"compiled_for {word(proof.shows or '')} {word(proof.file)} {word(proof.run or '')}"
    if proof.file and proof.links:
        return f"links {word(proof.file)} {word(proof.links)}"
    if proof.file and proof.contains:
        return f"mentions {word(proof.file)} {word(proof.contains)}"
    if proof.file:
        return f"installed {word(proof.file)}"
    command = _as_command((proof.run or "").strip() or "false")
    return f"shows {word(proof.shows)} {command}" if proof.shows else f"runs {command}"


def shell_test(proof: Proof) -> str:
    """A script that succeeds when the proof holds. It needs $root and $lib, the library folder."""
    start = f'found_lib=$lib prefix=$root destdir=""; . {shell_word(_PROVE_SH)}; lib=$found_lib'
    return f"{start}; {check_words(proof)} >/dev/null"


def describe(proof: Proof) -> str:
    """What it means that the proof fails, as prove.sh says it."""
    if proof.define:
        return f"configure did not define {proof.define}"
    if proof.file and proof.links:
        return f"{proof.file} does not link {proof.links}"
    if proof.file and proof.contains:
        return f"{proof.file} does not mention {proof.contains}"
    if proof.file:
        return f"{proof.file} was not installed"
    program = (proof.run or "").split()[0]
    return f"{program} does not show {proof.shows}" if proof.shows else f"{program} does not run"


def _as_command(run: str) -> str:
    """A recipe's `run` is any shell. Only a plain command can be handed on as the rest of a line."""
    unquoted = _QUOTED.sub("", run)
    if _SYNTAX.search(unquoted) or "=" in run.split()[0]:
        return f"eval {shell_word(run)}"
    return run
