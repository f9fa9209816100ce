"""Rewrites a recipe's steps so that every format runs all of them, or refuses them.

A Dockerfile joins the lines with semicolons, and rpm and Apptainer each read them before the shell does.
So each command becomes one line that a semicolon may follow, with its comments above it.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from stackgen.base.errors import StackgenError
from stackgen.model.plan import Commands
from stackgen.shell.commands import WholeCommand, commands_of, program_and_arguments
from stackgen.shell.quoting import comment_text, shell_word
from stackgen.shell.tokens import ShellFault, tokens_of

# BuildKit takes << for a here-document, rpm stumbles on \%, and Apptainer expands {{.
_READ_BY_FORMATS = re.compile(r"<<|\\%|\{\{")
# What would be taken for a section, or for a line that goes on.
_AMBIGUOUS = re.compile(r"^%|(?:[\\|&{(;\s]|\b(?:do|then|else|in))$")
_EARLY_END = """trap '[ $? != 0 ] || { echo "stackgen: a step ended the build early" >&2; exit 1; }' EXIT"""
_ONE_RUN = "Give the lines of one command as a list under one `run`."


def portable_steps(steps: Sequence[Commands]) -> tuple[Commands, ...]:
    """A construct such as `if` may span several steps. Its text then goes to the first of them."""
    try:
        return _rewritten(tuple(steps)) if steps else ()
    except ShellFault as fault:
        lines = [line for step in steps for line in step.lines]
        ends = list(accumulate(len(line) + 1 for line in lines))
        raise StackgenError(str(fault), lines[bisect_right(ends, fault.offset)], fault.hint) from None


def one_command(line: str) -> str:
    """For after `||`."""
    (step,) = portable_steps([Commands(lines=(line,))])
    code = [text for text in step.lines if not text.startswith("#")]
    if len(code) == 1 and not re.search("[;&|]", code[0]):
        return code[0]
    return "{ " + "; ".join(code or ["true"]) + "; }"


def check_in_double_quotes(text: str) -> None:
    """For a value that the shell expands."""
    try:
        tokens = list(tokens_of(f'"{text}"\n'))
    except ShellFault:
        tokens = []
    if len(tokens) != 2:
        hint = 'It is put there as it is. Write \\" for a quote and \\\\ for a backslash, and close each $(.'
        raise StackgenError("this value cannot stand between a shell's double quotes", text, hint)


@lru_cache(256)
def _rewritten(steps: tuple[Commands, ...]) -> tuple[Commands, ...]:
    texts = ["".join(f"{line}\n" for line in step.lines) for step in steps]
    text, ends = "".join(texts), list(accumulate(map(len, texts)))
    commands = list(commands_of(text))
    _check_boundaries(text, ends[:-1])
    lines: list[list[str]] = [[] for _ in steps]
    for command in commands:
        _check_it_goes_on(command, defines_functions=bool(re.search(r"\( *\)|\bfunction ", text)))
        own = lines[bisect_right(ends, command.start)]
        own += map(comment_text, command.comments)
        if command.tokens:
            own.append(_one_line(command, text))
    before, after = _guards(commands)
    lines[0][:0] = before
    lines[-1] += after
    return tuple(Commands(lines=tuple(own), why=step.why) for step, own in zip(steps, lines, strict=True))


def _check_boundaries(text: str, boundaries: Sequence[int]) -> None:
    """A stray quote or backslash would make the next step part of an argument."""
    tokens = list(tokens_of(text))
    for at in boundaries:
        holder = next((token for token in tokens if token.start < at <= token.end), None)
        if not at or (holder and holder.kind in ("newline", "document")):
            continue
        if text[at - 2] != "\\":
            raise ShellFault(
                "this step leaves a quote or a substitution open", at - 1, f"Close it. {_ONE_RUN}"
            )
        # What is indented or is an option can only be meant to continue the line.
        if not text.startswith((" ", "\t", "-"), at):
            raise ShellFault("this step ends in a backslash", at - 1, f"Remove it. {_ONE_RUN}")


def _check_it_goes_on(command: WholeCommand, defines_functions: bool) -> None:
    for before, words in command.calls:
        program, *arguments = program_and_arguments(words) or [""]
        succeeds = not arguments[0].strip("0") if arguments else before != "||"
        ends = {
            "exit": succeeds,
            "return": succeeds and not defines_functions,
            "exec": bool(arguments),
        }
        if ends.get(program):
            message = f"this `{program}` would skip the steps and the proofs after it"
            raise ShellFault(message, words[0].start, "Use `if`, or put the command in parentheses.")


def _one_line(command: WholeCommand, text: str) -> str:
    if command.has_line_breaks or _READ_BY_FORMATS.search(command.line):
        # With `true` last, eval fails only where `set -e` would have stopped the lines themselves.
        lines = [*text[command.tokens[0].start : command.tokens[-1].end].split("\n"), "true"]
        return f"""eval "$(printf '%s\\n' {" ".join(map(shell_word, lines))})\""""
    if not _AMBIGUOUS.search(command.line):
        return command.line
    is_separated = command.tokens[-1].kind == "operator" and command.tokens[-1].text in (";", "&")
    return f"{{ {command.line}{'' if is_separated else ';'} }}"


def _guards(commands: Sequence[WholeCommand]) -> tuple[list[str], list[str]]:
    """The lines before and after the steps that keep them from spoiling the rest of the build."""
    calls = [program_and_arguments(words) or [""] for command in commands for _, words in command.calls]
    programs = {call[0] for call in calls}
    before, after = [], []
    in_background = any(token[:2] == ("operator", "&") for command in commands for token in command.tokens)
    if in_background and not programs & {"wait", "kill"}:
        after.append("wait")
    if "set" in programs:
        after.append("set -e +f")
    # Only the build can tell whether these end it.
    exits_somehow = any(call[0] == "exit" and call[1:] and not "".join(call[1:]).isdigit() for call in calls)
    if (exits_somehow or programs & {".", "source", "eval"}) and "trap" not in programs:
        before.append(_EARLY_END)
        after.append("trap - EXIT")
    return before, after
