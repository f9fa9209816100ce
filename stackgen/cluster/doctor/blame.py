"""Finds the program's own error near a launcher's banner."""

from stackgen.cluster.doctor.signatures import any_of, knowledge

LINES_ABOVE = 80
# The launcher's banner can overtake the last words of a rank.
LINES_BELOW = 30


def program_error(above: list[str], below: list[str]) -> tuple[int, str] | None:
    """The distance from the banner's line, which is `below[0]`, and the text."""
    noise = any_of(knowledge().launcher_noise)
    error = any_of(knowledge().program_errors)
    upward = [(-1 - index, line) for index, line in enumerate(reversed(above[-LINES_ABOVE:]))]
    downward = list(enumerate(below[:LINES_BELOW]))
    # Each list starts inside the banner.
    own_above, own_below = (
        [(distance, line) for distance, line in _outside_banners(lines, inside) if not noise.search(line)]
        for lines, inside in ((upward, _is_ruled(above[-1:])), (downward, True))
    )
    errors = [entry for entry in own_above + own_below if error.search(entry[1])]
    return next(iter(errors + own_above), None)


def _is_ruled(lines: list[str]) -> bool:
    return any(line.strip() == "-" * 74 for line in lines)


def _outside_banners(lines: list[tuple[int, str]], inside: bool) -> list[tuple[int, str]]:
    """Open MPI sets each of its messages between two rules."""
    kept = []
    for distance, line in lines:
        if _is_ruled([line]):
            inside = not inside
        elif not inside and line.strip():
            kept.append((distance, line))
    return kept
