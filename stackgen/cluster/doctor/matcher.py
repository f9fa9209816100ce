"""A signature's regular expression, with the plain words by which the scan rules it out quickly."""

import re
from functools import cached_property

# Stands for a part of a pattern that varies.
_GAP = "\0"
# Escaped punctuation waits in this private range, out of the way of the real operators.
_PRIVATE = 0xE000
# What `_plain_text` would misread: a flag for the whole, a character given by its number or name,
# an escape beyond ASCII, and a set that starts with its own closing bracket.
_UNUSUAL = re.compile(r"\(\?[a-zA-Z]+\)|\\(?:[xuUN0-9]|[^\0-\x7f])|(?<!\\)\[\^?\]")


class Matcher:
    """Every match holds all of `whole_words` and `fragments`. With neither, it is tried on all text."""

    def __init__(self, source: str) -> None:
        self.source = source
        words = _plain_text(source).split(" ")
        # The outer two may be joined to other text, so only the inner ones are whole words.
        self.whole_words = frozenset(word for word in words[1:-1] if word and _GAP not in word)
        parts = {part for word in words for part in word.split(_GAP) if part}
        self.fragments = sorted(parts - self.whole_words, key=len, reverse=True)

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(with_any_space(self.source), re.MULTILINE)


def with_any_space(source: str) -> str:
    return source.replace(r"\ ", " ").replace(" ", r"\s+")


def _plain_text(source: str) -> str:
    """The text that every match holds, with _GAP for each part that varies."""
    if _UNUSUAL.search(source):
        return _GAP
    text = re.sub(r"\\([^\w\s])", lambda escape: chr(_PRIVATE + ord(escape[1])), source.replace(r"\ ", " "))
    # Sets and classes, then groups from the inside out, then whatever is repeated or an anchor.
    text = re.sub(r"\[[^\]]*\]|\\\w", _GAP, text)
    while (without_groups := re.sub(r"\([^()]*\)", _GAP, text)) != text:
        text = without_groups
    text = re.sub(r".(?:[*+?]|\{[\d,]+\})[?+]?|[.^$]", _GAP, text)
    if "|" in text:
        # No word is sure to be in each of the alternatives.
        return _GAP
    return text.translate({_PRIVATE + code: code for code in range(128)})
