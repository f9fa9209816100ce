"""Reading a builder's output: which step it is at, and which lines explain a failure."""

import re
from collections import deque

_BUILDAH_STEP = re.compile(r"\[(\d+)/\d+\] STEP \d+/\d+: (?:FROM \S+ AS (\S+))?")
_BUILDKIT_LINE = re.compile(r"#(\d+) (?:\[(?:linux/\S+ )?(\S+) +\d+/\d+\])?")
_BUILDKIT_PREFIX = re.compile(r"^#\d+ \d+\.\d+ ")
_STEPS = re.compile(
    r"(?P<packages>Reading package lists|Dependencies resolved)"
    r"|(?P<unpack>Executing\(%prep\))"
    r"|(?P<autogen>autoreconf: )"
    r"|(?P<configure>checking build system type|-- The C compiler identification)"
    r"|(?P<compile>Making all in |\+ make\b(?! install)|\[ *\d+%\] Building )"
    r"|(?P<install>Making install in |Executing\(%install\)|-- Install configuration)"
    r"|(?P<check>Executing\(%check\))"
    r"|(?P<package>Processing files: )"
)
_TELLING = re.compile(
    r"^stackgen: |^E: |\berror\b ?:|undefined reference|: not found|command not found| is needed by "
    r"|No match for argument|No space left|Killed signal|\*\*\* .*(Error|Stop)",
    re.IGNORECASE,
)
_NOISE = re.compile(
    r"\s*$|\++ |make(\[\d+\])?: (Entering|Leaving) |RPM build (errors|warnings):| *\d+ \| >>> "
)
_WIDTH = 200


class Position:
    """Follows the output of rpmbuild, Buildah, Podman or BuildKit."""

    def __init__(self) -> None:
        self.stage = ""
        self.step = ""
        # Engines go back and forth between stages, and name each only once.
        self._stages: dict[str, str] = {}

    def advance(self, line: str) -> None:
        if found := _BUILDAH_STEP.match(line) or _BUILDKIT_LINE.match(line):
            if found[2]:
                self._stages[found[1]] = found[2]
            if (stage := self._stages.get(found[1], self.stage)) != self.stage:
                self.stage, self.step = stage, ""
        if found := _STEPS.match(_BUILDKIT_PREFIX.sub("", line)):
            self.step = found.lastgroup or ""


def telling_lines(path: str) -> list[str]:
    """The first errors near the end of a log, since later ones follow from them, and its last lines."""
    with open(path, encoding="utf-8", errors="replace") as file:
        recent = [_BUILDKIT_PREFIX.sub("", line.rstrip()) for line in deque(file, 300)]
    lines = list(dict.fromkeys(_shortened(line) for line in recent if not _NOISE.match(line)))
    errors = [index for index, line in enumerate(lines) if _TELLING.search(line)]
    proofs = [index for index in errors if lines[index].startswith("stackgen: ")]
    last = range(len(lines))[-5:]
    return [lines[index] for index in sorted({*(proofs[-3:] or errors[:6]), *last})]


def _shortened(line: str) -> str:
    """Engines quote the whole failed script on one line."""
    if len(line) <= _WIDTH or line.startswith("stackgen: "):
        return line
    return f"{line[: _WIDTH - 70]} … {line[-67:]}"
