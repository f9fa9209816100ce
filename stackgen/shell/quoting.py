"""One escaping function for each language that stackgen writes."""

import re
import shlex

# rpm's line reader takes \% as a pair, and so sees an open %{ in \%%{. Apptainer expands {{ name }}.
_HAZARDS = re.compile(r"(?<=\\)(?=%)|(?<=\{)(?=\{)")


def shell_word(text: str) -> str:
    """`text` as one literal shell word, in every file format."""
    return _HAZARDS.sub("''", shlex.quote(text))


def rpm_text(text: str) -> str:
    return text.replace("%", "%%")


def docker_string(text: str) -> str:
    """A value of ENV or LABEL."""
    return '"' + re.sub(r'(["\\$])', r"\\\1", text) + '"'


def comment_text(text: str) -> str:
    """A trailing backslash would join the next line to the comment."""
    return text.rstrip("\\ ").replace("{{", "{ {").replace("\\%", "\\ %")


_OPENS = re.compile(r"(\\|[|&{(]|;|(^|[ ;])(do|then|else|in))$")


def docker_run(script: str, options: str = "") -> str:
    """A shell script as one RUN instruction. Buildah 1.28 has no here-documents."""
    lines = ["set -eu", *(line for line in script.splitlines() if line.strip())]
    last = max(index for index, line in enumerate(lines) if not line.lstrip().startswith("#"))
    joined = []
    for index, line in enumerate(lines[: last + 1]):
        if index == last or line.lstrip().startswith("#") or line.endswith("\\"):
            joined.append(line)
        else:
            joined.append(f"{line} \\" if _OPENS.search(line) else f"{line}; \\")
    return "RUN " + "\n    ".join([f"{options} \\", *joined] if options else joined)
