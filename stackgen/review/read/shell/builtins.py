"""The commands that change the shell's own state, and those that only run another command."""

import posixpath
import re
from collections.abc import Sequence

from stackgen.review.read.buildfile import Located
from stackgen.review.read.disk import StageDisk
from stackgen.review.read.shell.conditions import decide
from stackgen.review.read.shell.expansion import Expander
from stackgen.review.read.shell.syntax import Word
from stackgen.review.read.unknown import unknown

ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\+?)=")
_WRAPPERS = frozenset({"sudo", "env", "time", "exec", "nice", "nohup", "command", "timeout", "eatmydata"})
_WRAPPER_ARGUMENT = re.compile(r"-.*|[0-9]+[smh]?", re.DOTALL)
_LEAVERS = ("exit", "return", "break", "continue")
_NAMES = frozenset({"cd", "pushd", "popd", "set", "shift", "unset", "read", "true", "false", ":", *_LEAVERS})
TESTS = ("test", "[", "[[")


def unwrap(words: list[Located]) -> tuple[list[Located], list[Located]]:
    """The command inside `sudo env A=b …`, and the assignments on the way to it."""
    assignments = []
    wrapped = False
    for index, word in enumerate(words):
        if wrapped and word.text in ("-v", "-V"):
            break
        if posixpath.basename(word.text) in _WRAPPERS:
            wrapped = True
        elif wrapped and ASSIGNMENT.match(word.text):
            assignments.append(word)
        elif not (wrapped and (_WRAPPER_ARGUMENT.fullmatch(word.text) or words[index - 1].text == "-u")):
            return words[index:], assignments
    return [], assignments


class Builtins:
    def __init__(self, disk: StageDisk, expander: Expander) -> None:
        self.disk = disk
        self.expander = expander
        # The exit, return, break or continue that is under way.
        self.leaving = ""
        self.assigned: list[tuple[str, Located]] = []
        self._last_folder = disk.folder
        self._pushed: list[str] = []
        expander.variables.values["PWD"] = disk.folder

    def assign(self, words: Sequence[Word]) -> list[Located]:
        """Carries out each NAME=VALUE, and returns them as they read after expansion."""
        done = []
        for word in words:
            text = self.expander.text(word.parts)
            if not (found := ASSIGNMENT.match(text)):
                continue
            name, appends = found.groups()
            variables = self.expander.variables
            self.disk.reading.define(name, word.line, word.last_line)
            if word.items is None:
                before = (variables.get(name) or "") if appends else ""
                self.expander.budget.spend(len(before))
                variables.values[name] = before + text[found.end() :]
                self.assigned.append((name, Located(variables.values[name], word.line)))
            else:
                earlier = variables.arrays.get(name, []) if appends else []
                self.expander.budget.spend(len(earlier))
                variables.arrays[name] = earlier + self.expander.fields(word.items)
            done.append(Located(text, word.line))
        return done

    def handles(self, name: str) -> bool:
        return name in _NAMES or name in TESTS

    def run(self, words: list[Located]) -> bool | None:
        name, *arguments = (word.text for word in words)
        variables = self.expander.variables
        operands = [argument for argument in arguments if argument == "-" or argument[:1] != "-"]
        if name in TESTS:
            return decide([name, *arguments])
        if name in _LEAVERS:
            self.leaving = name
        elif name in ("cd", "pushd", "popd"):
            self._change_folder(name, operands[0] if operands else "~")
        elif name == "set" and "--" in arguments:
            variables.arrays["@"] = words[arguments.index("--") + 2 :]
        elif name == "shift" and "@" in variables.arrays:
            variables.arrays["@"] = variables.arrays["@"][1:]
        elif name == "unset":
            variables.values |= dict.fromkeys(operands, "")
        elif name == "read":
            variables.values |= {key: unknown(f"${key}") for key in operands}
            return None
        return name != "false"

    def _change_folder(self, how: str, folder: str) -> None:
        here = self.disk.folder
        if how == "pushd":
            self._pushed.append(here)
        elif how == "popd":
            folder = self._pushed.pop() if self._pushed else here
        self.disk.enter(self._last_folder if folder == "-" else folder)
        self._last_folder = here
        self.expander.variables.values |= {"PWD": self.disk.folder, "OLDPWD": here}
