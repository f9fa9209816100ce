"""Splits a recipe's shell into tokens. Unlike lint's reader, it stops at what is left open."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_BLANKS = re.compile(r"(?:[ \t]|\\\n(?!\Z))*")
_OPERATOR = re.compile(r"&&|\|[|&]?|;;&?|;&|[;()]|&(?!>)")
_REDIRECT = re.compile(r"[0-9]*(?:<<<|<<-?|>>|[<>]&|>\||<>|[<>](?!\())|&>>?")
_PLAIN = re.compile(r"""[^\s;&|<>()\\'"`$]+|[^\S \t\n]""")
_CLOSED = {
    "'": re.compile(r"'[^']*'"),
    "`": re.compile(r"`(?:[^`\\]|\\.)*`", re.DOTALL),
}
_CASE_WORD = re.compile(r"(?<![^\s;(])(case|esac)(?![^\s;)])")
_DEEPEST = 50


class Token(NamedTuple):
    """A `document` is the body of a here-document, with its last line."""

    kind: Literal["word", "operator", "redirect", "comment", "newline", "document"]
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class ShellFault(Exception):
    def __init__(self, message: str, offset: int, hint: str) -> None:
        super().__init__(message)
        self.offset = offset
        self.hint = hint


def tokens_of(text: str) -> Iterator[Token]:
    """`text` ends with a line break."""
    at = 0
    awaited: list[tuple[Token, Token]] = []
    last = Token("newline", "\n", 0)
    while (at := _after(_BLANKS, text, at)) < len(text):
        token = _token_at(text, at)
        if last.kind == "redirect" and re.fullmatch("[0-9]*<<-?", last.text) and token.kind == "word":
            awaited.append((last, token))
        while token.kind == "newline" and awaited:
            document = _document_at(text, token.start, *awaited.pop(0))
            yield document
            token = Token("newline", "\n", document.end)
        yield token
        last, at = token, token.end


def _after(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _token_at(text: str, at: int) -> Token:
    if text[at] == "\n":
        return Token("newline", "\n", at)
    if text[at] == "#":
        return Token("comment", text[at : text.index("\n", at)], at)
    if found := _REDIRECT.match(text, at):
        return Token("redirect", found[0], at)
    if found := _OPERATOR.match(text, at):
        return Token("operator", found[0], at)
    end = at
    while text[end] not in " \t\n;&|<>()" or text.startswith(("<(", ">("), end):
        end = _after_part(text, end, 0)
    return Token("word", text[at:end], at)


def _document_at(text: str, at: int, redirect: Token, word: Token) -> Token:
    last_line = re.sub(r"""\\(.)|['"]""", r"\1", word.text)
    tabs = "\t*" if redirect.text.endswith("-") else ""
    found = re.compile(f"\n{tabs}{re.escape(last_line)}(?=\n)").search(text, at)
    if not found:
        hint = f"Give each of its lines as an item of `run`, and then {last_line}."
        raise ShellFault("this here-document never ends", redirect.start, hint)
    return Token("document", text[at : found.end()], at)


def _after_part(text: str, at: int, depth: int, quoted: bool = False) -> int:
    """Skips some plain text, an escape, a quotation or a substitution."""
    character = text[at]
    if character == "\\":
        if at + 2 == len(text):
            raise ShellFault("this step ends in a backslash", at, "Remove it, or write \\\\ to pass one on.")
        return at + 2
    if character == "`" or (character == "'" and not quoted):
        if found := _CLOSED[character].match(text, at):
            return found.end()
        raise _left_open(character, at)
    if character == '"':
        return _after_closer(text, at, '"', '"', depth, quoted=True)
    if text.startswith("${", at):
        return _after_closer(text, at, "${", "}", depth, quoted)
    if text.startswith("$(", at) or (not quoted and text.startswith(("<(", ">("), at)):
        return _after_commands(text, at, depth)
    return max(_after(_PLAIN, text, at) if not depth else at, at + 1)


def _after_closer(text: str, start: int, opener: str, closer: str, depth: int, quoted: bool) -> int:
    at = start + len(opener)
    while at < len(text) and depth < _DEEPEST:
        if text[at] == closer:
            return at + 1
        at = _after_part(text, at, depth + 1, quoted)
    raise _left_open(opener, start)


def _after_commands(text: str, start: int, depth: int) -> int:
    at, parentheses, cases = start + 2, 1, 0
    while at < len(text) and depth < _DEEPEST:
        if text[at] == "#" and text[at - 1] in " \t\n;":
            at = text.index("\n", at)
        if found := _CASE_WORD.match(text, at):
            is_command = text[start:at].rstrip(" \t").endswith(("(", ";", "\n", "&", "|", " do", " then"))
            cases += is_command if found[1] == "case" else -bool(cases)
        # Inside a case, a parenthesis may close a pattern.
        if not cases and text[at] in "()":
            parentheses += 1 if text[at] == "(" else -1
            if not parentheses:
                return at + 1
        at = _after_part(text, at, depth + 1)
    raise _left_open(text[start : start + 2], start)


def _left_open(opener: str, at: int) -> ShellFault:
    return ShellFault(f"this step never closes its {opener}", at, "Close it, or put a backslash before it.")
