"""Splits shell text into words, and words into text, parameters and substitutions."""

import re
from functools import cache

from stackgen.review.read.buildfile import Located
from stackgen.review.read.limits import Budget
from stackgen.review.read.shell.syntax import Block, Parameter, Part, PlainText, Script, Substitution, Word

WORD_ENDS = " \t\n;&|<>()"
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-]")
_BRACED = re.compile(
    r"([#!]?(?:[A-Za-z_][A-Za-z0-9_]*|[0-9]+|[@*#?]))(?:\[([^\]\n]{0,80})\])?"
    r"(:?[-+=?]|##?|%%?|/[/#%]?|\^\^?|,,?|:)?"
)
_BACKQUOTED = re.compile(r"(?:[^`\\]|\\.)*", re.DOTALL)
_PARENTHESIS = re.compile(r"[()]")


@cache
def _plain_run(ends: str) -> re.Pattern[str]:
    return re.compile(f"[^{re.escape(ends)}\\\\$`'\"]+")


class Scanner:
    """Never fails: what is left open runs to the end of the text, and is noted in `gaps`."""

    def __init__(self, script: Script, budget: Budget) -> None:
        self.script = script
        self.text = script.text
        self.budget = budget
        self.at = 0
        self.gaps: list[Located] = []

    @property
    def line(self) -> int:
        return self.script.line_at(self.at)

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        if not found:
            return ""
        self.at = found.end()
        return found[0]

    def close(self, closer: str, opened_on: int) -> None:
        if self.text.startswith(closer, self.at):
            self.at += len(closer)
        else:
            self.gaps.append(Located(f"shell text that lacks its closing {closer}", opened_on))

    def word(self, ends: str = WORD_ENDS, quoted: bool = False) -> Word:
        start, line = self.at, self.line
        self.budget.line = line
        parts = self._parts(ends, quoted)
        return Word(parts, line, self.script.line_at(max(start, self.at - 1)), self.text[start : self.at])

    def inner_block(self) -> Block:
        """The commands of $(…). Only a parser knows them; a Dockerfile's own words have none."""
        self.skip_parentheses()
        # The caller takes the closing one.
        if self.text[self.at - 1] == ")":
            self.at -= 1
        return []

    def backquoted_block(self, text: str, line: int) -> Block:
        return []

    def skip_parentheses(self, depth: int = 1) -> None:
        for found in _PARENTHESIS.finditer(self.text, self.at):
            depth += 1 if found[0] == "(" else -1
            if depth == 0:
                self.at = found.end()
                return
        self.at = len(self.text)

    def _parts(self, ends: str, quoted: bool) -> tuple[Part, ...]:
        parts: list[Part] = []
        plain = _plain_run(ends)
        while (character := self.peek()) and character not in ends:
            if run := self.take(plain):
                parts.append(PlainText(run, quoted))
                continue
            start = self.at
            self.at += 1
            if character == "\\":
                parts += self._escaped(quoted, ends)
            elif character == "$":
                parts += self._dollar(start, quoted)
            elif character == "`":
                inner = re.sub(r"\\([`$\\])", r"\1", self.take(_BACKQUOTED))
                self.close("`", self.script.line_at(start))
                body = self.backquoted_block(inner, self.script.line_at(start))
                parts.append(Substitution(body, quoted, self.text[start : self.at]))
            elif character == '"' and (not quoted or ends == "}"):
                parts += self._parts('"', True) or [PlainText("", True)]
                self.close('"', self.script.line_at(start))
            elif character == "'" and not quoted:
                parts.append(PlainText(self._single_quoted(), True))
            else:
                parts.append(PlainText(character, quoted))
        return tuple(parts)

    def _single_quoted(self) -> str:
        start, line = self.at, self.line
        end = self.text.find("'", start)
        self.at = end = len(self.text) if end < 0 else end
        self.close("'", line)
        return self.text[start:end]

    def _escaped(self, quoted: bool, ends: str) -> list[Part]:
        character = self.peek()
        self.at += len(character)
        if character in ("\n", ""):
            return []
        keeps_backslash = quoted and character not in "$`\\" + ends
        return [PlainText("\\" + character if keeps_backslash else character, True)]

    def _dollar(self, start: int, quoted: bool) -> list[Part]:
        opener, line = self.peek(), self.line
        if name := self.take(_NAME):
            return [Parameter(name, quoted, f"${name}")]
        if opener == "'" and not quoted:
            self.at += 1
            return [PlainText(self._single_quoted().replace("\\n", "\n"), True)]
        if opener not in ("(", "{"):
            return [PlainText("$", quoted)]
        self.at += 1
        with self.budget.nested("a shell word"):
            if opener == "{":
                found = _BRACED.match(self.text, self.at)
                self.at = found.end() if found else self.at
                name, index, operator = found.groups("") if found else ("", "", "")
                # A pattern keeps its wildcards even between double quotes.
                operand = self._parts("}", quoted and operator[-1:] in "-+=?")
                self.close("}", line)
                return [Parameter(name, quoted, self.text[start : self.at], index, operator, operand)]
            body: Block = []
            if self.peek() == "(":
                self.skip_parentheses()
            else:
                body = self.inner_block()
                self.close(")", line)
            return [Substitution(body, quoted, self.text[start : self.at])]
