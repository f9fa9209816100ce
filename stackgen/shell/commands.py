"""Finds where each command of a recipe's shell ends, and spells it on one line."""

import re
from collections.abc import Iterator

from stackgen.shell.tokens import ShellFault, Token, tokens_of

_CLOSER_OF = {"if": "fi", "case": "esac", "for": "done", "while": "done", "until": "done", "{": "}", "(": ")"}
_INSIDE = {"then": "fi", "elif": "fi", "else": "fi", "do": "done"}
_JOINTS = ("&&", "||", "|", "|&")
_CASE_ENDS = (";;", ";&", ";;&")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")


class WholeCommand:
    """All from a line's start to the first line break at which nothing is left open."""

    def __init__(self, start: int) -> None:
        self.start = start
        self.tokens: list[Token] = []
        self.comments: list[str] = []
        self.line = ""
        # The words of each simple command that no parentheses hold, and the operator before it.
        self.calls: list[tuple[str, list[Token]]] = []
        self._open: list[Token] = []
        self._starts = True
        self._in_pattern = False
        self._words: list[Token] = []
        self._separator = ""

    @property
    def has_line_breaks(self) -> bool:
        """Those that a semicolon cannot stand for."""
        return any("\n" in token.text for token in self.tokens)

    @property
    def is_complete(self) -> bool:
        return not self._open and not self._awaits_more()

    def add(self, token: Token, text: str) -> None:
        if token.kind == "comment":
            self.comments.append(token.text)
            return
        last = self.tokens[-1] if self.tokens else None
        if last and last.kind == "redirect" and token.kind != "word":
            raise ShellFault(f"nothing follows this {last.text}", last.start, "Name a file, or quote it.")
        if token.kind == "newline":
            self._break_line()
            return
        gap = text[last.end : token.start].replace("\\\n", "") if last else ""
        self.line += (self._separator or gap) + token.text
        if token.kind == "operator":
            self._add_operator(token)
        elif token.kind == "word" and not (last and last.kind == "redirect"):
            self._add_word(token)
        self._separator = ""
        self.tokens.append(token)

    def fault(self) -> ShellFault:
        if self._open:
            opener = self._open[-1]
            hint = f"Add the {_CLOSER_OF[opener.text]} to this list of steps."
            return ShellFault(f"this step never closes its {opener.text}", opener.start, hint)
        last = self.tokens[-1]
        return ShellFault(f"no command follows this {last.text}", last.start, "Add one, or remove it.")

    def _awaits_more(self) -> bool:
        ending = [token.text for token in self.tokens[-2:]]
        is_function = ending == ["(", ")"] and not self.line.endswith("=()")
        return bool(ending) and (ending[-1] in _JOINTS or is_function)

    def _break_line(self) -> None:
        if self._separator or not self.tokens:
            return
        last = self.tokens[-1]
        has_ended = last.text in (")", "}", "fi", "done", "esac") and not self._awaits_more()
        follows_pattern = self._starts and last.text == ")"
        has_begun = not self._starts or self._follows_redirect()
        needs_semicolon = (has_ended or has_begun) and not (self._in_pattern or follows_pattern)
        is_case_word = (
            len(self.tokens) > 1 and self._open[-1:] == self.tokens[-2:-1] and self._closer == "esac"
        )
        self._separator = "; " if needs_semicolon and not is_case_word else " "
        self._starts, self._words = not is_case_word, []

    @property
    def _closer(self) -> str:
        return _CLOSER_OF[self._open[-1].text] if self._open else ""

    def _close(self, token: Token) -> None:
        if self._closer != token.text:
            raise _stray(token)
        self._open.pop()
        self._starts = self._in_pattern = False
        self._words = []

    def _add_operator(self, token: Token) -> None:
        text = token.text
        if self._in_pattern:
            self._in_pattern, self._starts = text != ")", True
        elif text == "(":
            self._open.append(token)
            self._starts = True
        elif text == ")":
            is_function = self.tokens[-1:] == self._open[-1:]
            self._close(token)
            self._starts = is_function
        elif text in _CASE_ENDS and self._closer == "esac":
            self._in_pattern = self._starts = True
        elif text in _CASE_ENDS or (self._starts and not self._follows_redirect() and self._closer != ")"):
            raise _stray(token)
        else:
            self._starts, self._words = True, []

    def _follows_redirect(self) -> bool:
        return len(self.tokens) > 1 and self.tokens[-2].kind == "redirect" and not self._separator

    def _add_word(self, token: Token) -> None:
        text = token.text
        may_close = self._starts or (not self._words and text == self._closer)
        if text == "in" and self._closer == "esac" and self.tokens[-2:-1] == self._open[-1:]:
            self._in_pattern = self._starts = True
        elif may_close and text in ("fi", "done", "esac", "}") and not (self._in_pattern and text != "esac"):
            self._close(token)
        elif self._in_pattern:
            self._starts = False
        elif (self._starts or self._follows_function(text)) and text in _CLOSER_OF:
            self._open.append(token)
            self._starts, self._words = text not in ("for", "case"), []
        elif text in _INSIDE and (self._starts or not self._words):
            if self._closer != _INSIDE[text]:
                raise _stray(token)
            self._starts = True
        elif not (self._starts and text == "!"):
            self._add_argument(token)

    def _follows_function(self, text: str) -> bool:
        return text == "{" and [word.text for word in self._words[:1]] == ["function"]

    def _add_argument(self, token: Token) -> None:
        if self._starts:
            self._words = []
            if all(opener.text != "(" for opener in self._open):
                self.calls.append((self.tokens[-1].text if self.tokens else "", self._words))
        self._words.append(token)
        self._starts = False


def _stray(token: Token) -> ShellFault:
    return ShellFault(f"this {token.text} is out of place", token.start, "Remove it, or quote it.")


def commands_of(text: str) -> Iterator[WholeCommand]:
    """`text` ends with a line break."""
    command = WholeCommand(0)
    for token in tokens_of(text):
        command.add(token, text)
        if token.kind == "newline" and command.is_complete:
            yield command
            command = WholeCommand(token.end)
    if command.tokens:
        raise command.fault()


def program_and_arguments(words: list[Token]) -> list[str]:
    """Without the assignments before them, and without quotes."""
    texts = [word.text for word in words]
    while texts and (_ASSIGNMENT.match(texts[0]) or texts[0] in ("command", "builtin")):
        texts.pop(0)
    return [re.sub(r"""['"\\]""", "", text) for text in texts]
