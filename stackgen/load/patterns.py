"""Regular expressions that a recipe's files hold."""

import re

from stackgen.base.errors import StackgenError


def checked_regex(written: str, expanded: str | None = None) -> re.Pattern[str]:
    """Compiles `written`, or what it was `expanded` to. An error points at its line."""
    try:
        return re.compile(written if expanded is None else expanded)
    except (re.error, OverflowError, RecursionError) as error:
        why = error.msg if isinstance(error, re.error) else "it is too large"
        hint = r"It is in Python's syntax: a plain ( [ * + ? or . needs a \ in front."
        raise StackgenError(f"not a regular expression: {why}", written, hint) from None
