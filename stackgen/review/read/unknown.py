"""Text that cannot be resolved without running something.

It travels inside ordinary strings, moved into Unicode's private use area. So `--with-ucx=$(…)` is still
one flag with a known name, and an unknown macro passes through the shell's quoting and splitting whole.
"""

import re

_FIRST = 0xE000
_HIDE = {code: _FIRST + code for code in range(128)}
_SHOW = {hidden: code for code, hidden in _HIDE.items()}

UNKNOWN_CHARACTER = "[\ue000-\ue07f]"
_UNKNOWN = re.compile(UNKNOWN_CHARACTER)


def unknown(written: str) -> str:
    """A stand-in for whatever `written` would give."""
    return " ".join(written.split())[:200].translate(_HIDE)


def is_known(text: str) -> bool:
    return text.isascii() or not _UNKNOWN.search(text)


def shown(text: str) -> str:
    """`text` with each unknown part as it was written."""
    return text if text.isascii() else text.translate(_SHOW)
