"""Parses POSIX shell, and the parts of bash that build scripts use.

tree-sitter-bash is not used, because it misreads a line that is a lone backslash and gives no error.
Where a continued command ends is the very thing that lint judges.
"""

import re

from stackgen.review.read.buildfile import Cut, Located
from stackgen.review.read.limits import Budget
from stackgen.review.read.shell.scanner import WORD_ENDS, Scanner
from stackgen.review.read.shell.syntax import (
    Block,
    Case,
    Ending,
    Function,
    Group,
    If,
    Loop,
    Pipeline,
    PlainText,
    Redirect,
    Script,
    Simple,
    Statement,
    Word,
)

_BLANKS = re.compile(r"(?:[ \t]+|\\\n)+")
_REST_OF_LINE = re.compile(r"[^\n]*")
_KEYWORD = re.compile(
    r"(?:if|then|elif|else|fi|case|esac|for|in|while|until|do|done|function|[{}!]|\[\[)(?![^ \t\n;&|<>()\\])"
)
_JOINT = re.compile(r"&&|\|\|")
_PIPE = re.compile(r"\|&|\|(?!\|)")
_SEPARATOR = re.compile(r";(?![;&])|&(?!&)")
_CASE_END = re.compile(r";;&?|;&")
_REDIRECT = re.compile(r"(?:[0-9]{1,2}|&)?(?:<<<|<<-?|>>|>[&|]|<[&>]|[<>](?!\())")
_FUNCTION = re.compile(r"[A-Za-z_][\w.:-]{0,99}[ \t]*\([ \t]*\)")
_ARRAY = re.compile(r"[A-Za-z_]\w*\+?=")
_TEST_OPERATOR = re.compile(r"&&|\|\||[;&|<>()]")
_ESCAPED_BLANK = re.compile(r"\\[ \t]+(?=(#)|\n)")
_NEXT_CODE = re.compile(r"[^\n]*\n(?:[ \t]*(?:#[^\n]*)?\n){0,200}([ \t]*)([^\s#][^\n]{0,200})")
_CLOSERS = frozenset({"then", "elif", "else", "fi", "esac", "do", "done", "}"})


class Parser(Scanner):
    def __init__(self, script: Script, budget: Budget) -> None:
        super().__init__(script, budget)
        self.cuts: list[Cut] = []
        self.comment_lines: set[int] = set()
        self._heredocs: list[Redirect] = []
        self._previous: Simple | None = None

    def parse(self) -> Block:
        block = self._block()
        while self.peek():
            self.gaps.append(Located("shell text that does not parse", self.line))
            self.at += len(self._keyword()) or 1
            block += self._block()
        return block

    def inner_block(self) -> Block:
        return self._block()

    def backquoted_block(self, text: str, line: int) -> Block:
        with self.budget.nested("a shell word"):
            return Parser(Script([Located(text, line)]), self.budget).parse()

    def _keyword(self) -> str:
        found = _KEYWORD.match(self.text, self.at)
        return found[0] if found else ""

    def _accept(self, keyword: str) -> bool:
        matches = self._keyword() == keyword
        if matches:
            self.at += len(keyword)
        return matches

    def _skip_blanks(self) -> None:
        self.take(_BLANKS)
        if self.peek() == "#":
            first = self.line
            self.comment_lines.add(first)
            start = self.at
            comment = self.take(_REST_OF_LINE)
            # Only where lines were joined beforehand, as Docker does, can a comment cover several.
            if self.script.line_at(self.at - 1) != first:
                later = next(n for n in range(len(comment)) if self.script.line_at(start + n) != first)
                if lost := comment[later:].strip():
                    self.cuts.append(Cut(first, "comment", lost))

    def _skip_lines(self) -> None:
        self._skip_blanks()
        while self.peek() == "\n":
            self.at += 1
            waiting, self._heredocs = self._heredocs, []
            for redirect in waiting:
                self._read_heredoc(redirect)
            self._skip_blanks()

    def _read_heredoc(self, redirect: Redirect) -> None:
        end = "".join(part.text for part in redirect.target.parts if isinstance(part, PlainText))
        while self.peek():
            line = self.line
            text = self.take(_REST_OF_LINE)
            self.at += len(self.peek())
            if text.strip() == end:
                return
            if end == redirect.target.written:
                redirect.body.append(Parser(Script([Located(text, line)]), self.budget)._heredoc_line())
            else:
                redirect.body.append(Word((PlainText(text, True),), line, line, text))
        self.gaps.append(Located(f"a here-document that lacks its closing {end}", redirect.target.line))

    def _heredoc_line(self) -> Word:
        word = self.word("", quoted=True)
        return word._replace(parts=(*word.parts, PlainText("\\", True))) if self.text.endswith("\\") else word

    def _block(self) -> Block:
        block: Block = []
        while True:
            self._skip_lines()
            if self.peek() in ("", ")") or self._keyword() in _CLOSERS or _CASE_END.match(self.text, self.at):
                return block
            line = self.line
            if joint := self.take(_JOINT) or self.take(_PIPE):
                if self._previous and self._previous.last_line < line:
                    lost = joint + self.text[self.at : self.at + 200].partition("\n")[0]
                    self.cuts.append(Cut(self._previous.last_line, self._previous.ending, lost))
            elif not self.take(_SEPARATOR):
                block.append(self._chain())

    def _chain(self) -> list[Pipeline]:
        chain = [self._pipeline("")]
        while joint := self.take(_JOINT):
            self._skip_lines()
            chain.append(self._pipeline(joint))
        return chain

    def _pipeline(self, joint: str) -> Pipeline:
        line, negated = self.line, self._accept("!")
        statements = [self._statement()]
        while self.take(_PIPE):
            self._skip_lines()
            statements.append(self._statement())
        return Pipeline(joint, negated, statements, line)

    def _statement(self) -> Statement:
        self._skip_blanks()
        keyword, line = self._keyword(), self.line
        self.budget.line = line
        if keyword == "[[":
            return self._double_brackets()
        opens = keyword in ("if", "case", "for", "while", "until", "function", "{")
        if not (opens or self.peek() == "(" or _FUNCTION.match(self.text, self.at)):
            return self._simple()
        self.at += len(keyword)
        with self.budget.nested("a shell command"):
            statement = self._compound(keyword, line)
        redirects: list[Redirect] = []
        self._skip_blanks()
        while self._redirect(redirects):
            self._skip_blanks()
        return Group(_block_of(statement, line), False, redirects) if redirects else statement

    def _compound(self, keyword: str, line: int) -> Statement:
        if keyword == "if":
            return self._if(line)
        if keyword == "case":
            return self._case(line)
        if keyword in ("for", "while", "until"):
            return self._loop(keyword, line)
        if keyword == "{":
            return Group(self._until("}", line), False)
        if keyword != "function" and self.peek() == "(":
            self.at += 1
            return Group(self._until(")", line), True)
        self._skip_blanks()
        name = self.take(_FUNCTION).partition("(")[0].strip() or self.word().written
        self._skip_lines()
        return Function(name, _block_of(self._statement(), line))

    def _until(self, closer: str, line: int) -> Block:
        block = self._block()
        self.close(closer, line)
        return block

    def _if(self, line: int) -> If:
        arms = [(self._until("then", line), self._block())]
        while self._accept("elif"):
            arms.append((self._until("then", line), self._block()))
        otherwise = self._block() if self._accept("else") else []
        self.close("fi", line)
        return If(arms, otherwise)

    def _case(self, line: int) -> Case:
        self._skip_blanks()
        case = Case(self.word(), [])
        self._skip_lines()
        self.close("in", line)
        self._skip_lines()
        while self._keyword() != "esac":
            if self.peek() == "(":
                self.at += 1
            patterns = self._words()
            while self.take(_PIPE):
                patterns += self._words()
            if self.peek() != ")":
                break
            self.at += 1
            case.arms.append((patterns, self._block()))
            self.take(_CASE_END)
            self._skip_lines()
        self.close("esac", line)
        return case

    def _loop(self, keyword: str, line: int) -> Loop:
        self._skip_blanks()
        if keyword != "for":
            return Loop(None, [], self._until("do", line) + self._until("done", line))
        if self.peek() == "(":
            self.skip_parentheses(0)
        words = self._words()
        self._until("do", line)
        # The words are NAME in ITEM…
        variable = words[0].written if len(words) > 1 else None
        return Loop(variable, words[2:], self._until("done", line))

    def _words(self) -> list[Word]:
        words = []
        self._skip_blanks()
        while self.peek() not in WORD_ENDS:
            words.append(self.word())
            self._skip_blanks()
        return words

    def _double_brackets(self) -> Simple:
        words: list[Word] = []
        while self.peek() and not (words and words[-1].written == "]]"):
            line = self.line
            operator = self.take(_TEST_OPERATOR)
            words.append(
                Word((PlainText(operator, True),), line, line, operator) if operator else self.word()
            )
            if words[-1].written != "]]":
                self._skip_lines()
        self._skip_blanks()
        return Simple(words, [], self.line)

    def _redirect(self, redirects: list[Redirect]) -> bool:
        operator = self.take(_REDIRECT)
        if operator:
            self.take(_BLANKS)
            redirects.append(Redirect(operator, self._argument()))
            if operator.lstrip("0123456789") in ("<<", "<<-"):
                self._heredocs.append(redirects[-1])
        return bool(operator)

    def _argument(self) -> Word:
        if self.text.startswith(("<(", ">("), self.at):
            start, line = self.at, self.line
            self.at += 1
            parts = self._dollar(start, True)
            return Word(tuple(parts), line, line, self.text[start : self.at])
        word = self.word()
        if self.peek() != "(" or not _ARRAY.fullmatch(word.written):
            return word
        self.at += 1
        items: list[Word] = []
        self._skip_lines()
        while more := self._words():
            items += more
            self._skip_lines()
        self.close(")", word.line)
        return word._replace(items=tuple(items), last_line=self.line)

    def _simple(self) -> Simple:
        start = self.at
        command = Simple([], [], self.line)
        ending: Ending = "missing"
        while True:
            blanks = self.take(_BLANKS)
            if escaped := _ESCAPED_BLANK.match(self.text, self.at):
                self.at = escaped.end()
                ending = "comment" if escaped[1] else "space"
                break
            if self.peek() in ("#", "\n"):
                ending = self._ending_at_line_end(command, blanks)
                break
            if self._redirect(command.redirects):
                continue
            if self.peek() in WORD_ENDS and not self.text.startswith(("<(", ">("), self.at):
                break
            command.words.append(self._argument())
        command.last_line = self.line
        command.ending = "comment" if self.peek() == "#" else ending
        if ending != "missing" and not self._heredocs:
            command.lost = self._indented_sequel(start)
        self._skip_blanks()
        self._previous = command
        return command

    def _ending_at_line_end(self, command: Simple, blanks: str) -> Ending:
        last = command.words[-1].written if command.words else ""
        was_continued = "\n" in blanks or last.endswith("\\\n")
        if was_continued:
            return "comment" if self.peek() == "#" else "blank"
        return "space" if last.endswith("\\ ") else "missing"

    def _indented_sequel(self, start: int) -> str:
        """The next line of code, if it is indented deeper than the command that begins at `start`."""
        before = self.text[max(0, start - 400) : start].rpartition("\n")[2].expandtabs()
        found = _NEXT_CODE.match(self.text, self.at)
        deeper = found and len(found[1].expandtabs()) > len(before) - len(before.lstrip())
        return found[2] if found and deeper else ""


def _block_of(statement: Statement, line: int) -> Block:
    return [[Pipeline("", False, [statement], line)]]
