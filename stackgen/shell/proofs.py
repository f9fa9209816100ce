"""Turns a proof into shell. Specs, images and `verify` all run this shell.

It sees $root (the prefix as it lies on disk now) and $lib (its library folder); a `define` is
looked up in the current folder, the build tree.
"""

import re

from stackgen.model.recipe import Proof
from stackgen.shell.quoting import shell_word


def shell_test(proof: Proof) -> str:
    """One command that succeeds when the proof holds, and prints nothing."""
    if proof.define:
        return f"grep -Eq '^# *define +{proof.define} +1' {shell_word(proof.header)}"
    if proof.file:
        path = _path(proof.file)
        if proof.links:
            return f"ldd {path} | grep -qF {_pattern(proof.links)}"
        if proof.contains:
            return f"grep -qF {_pattern(proof.contains)} {path}"
        return f"ls -L {path} >/dev/null" if "*" in proof.file else f"test -e {path}"
    assert proof.run is not None
    if proof.shows:
        # grep -q would end the program early, and it would complain of a broken pipe.
        return f"{proof.run} | grep -F {_pattern(proof.shows)} >/dev/null"
    return f"{proof.run} >/dev/null"


def describe(proof: Proof) -> str:
    """What it means that the proof fails."""
    if proof.define:
        return f"configure did not define {proof.define}"
    if proof.file and (proof.links or proof.contains):
        return f"{proof.file} does not {'link' if proof.links else 'mention'} {proof.links or proof.contains}"
    if proof.file:
        return f"{proof.file} was not installed"
    program = (proof.run or "").split()[0]
    return f"{program} does not show {proof.shows}" if proof.shows else f"{program} does not run"


def _pattern(text: str) -> str:
    return f"-e {shell_word(text)}" if text.startswith("-") else shell_word(text)


def _path(file: str) -> str:
    """A path below the prefix, unless absolute; only * is special in it."""
    base, rest = (
        ("$lib", file[3:])
        if file.startswith("lib/")
        else ("", file)
        if file[0] == "/"
        else ("$root", f"/{file}")
    )
    first, *others = (re.sub(r'(["$`\\])', r"\\\1", part) for part in rest.split("*"))
    return "*".join([f'"{base}{first}"', *(shell_word(part) if part else "" for part in others)])
