"""Shell text: a line that is safe to paste, and the GPU wrapper as one argument."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from itertools import groupby

from stackgen.base.errors import Place, StackgenError
from stackgen.base.paths import TEMPLATES
from stackgen.base.text import read_text
from stackgen.cluster.launch.launcher import Launcher

WRAPPER = "gpu-bind"
WRAPPER_FILE = os.path.join(TEMPLATES, "files", WRAPPER)


def split_words(arguments: Sequence[str], option: Place) -> list[str]:
    """Each of `arguments` is one or more words, split as a shell would."""
    try:
        return [word for argument in arguments for word in shlex.split(argument)]
    except ValueError as error:
        raise StackgenError(str(error).lower(), option, "Balance the quotes.") from None


def paste_line(argv: Sequence[str], env: Mapping[str, str]) -> str:
    return " ".join([*(f"{name}={_quote(value)}" for name, value in env.items()), *map(_quote, argv)])


def _quote(word: str) -> str:
    """Control characters are left to printf, so that the terminal never sees them."""
    parts = []
    # A command substitution would drop a final line break, so that one stays inside the quotes.
    for is_plain, characters in groupby(word, lambda character: character.isprintable() or character == "\n"):
        text = "".join(characters)
        octal = "".join(f"\\{byte:03o}" for byte in os.fsencode(text))
        parts.append(shlex.quote(text) if is_plain else f"\"$(printf '{octal}')\"")
    return "".join(parts) or "''"


def wrapper_command(launcher: Launcher) -> list[str]:
    """The prefix's own wrapper, or for an MPI without one its text, which needs no file on any host."""
    installed = os.path.join(os.path.dirname(launcher.path), WRAPPER)
    if os.path.isabs(installed) and os.access(installed, os.X_OK):
        return [installed]
    # Only our own script is known to survive being put on one line.
    sites_own = launcher.dialect.wrapper
    script = read_text(sites_own) if sites_own else _on_one_line(read_text(WRAPPER_FILE))
    return ["sh", "-c", script, WRAPPER]


def _on_one_line(script: str) -> str:
    joined = ""
    for line in map(str.strip, script.splitlines()):
        if line and not line.startswith("#"):
            takes_no_semicolon = re.search(r"(\b(then|else|do|in)|[({]|;;)$", line)
            joined += f"{line} " if takes_no_semicolon else f"{line}; "
    return joined.rstrip("; ")
