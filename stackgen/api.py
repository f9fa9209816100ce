"""The one function of the public API."""

import os
from collections.abc import Sequence
from functools import cache


def render_stack(stack: str | os.PathLike[str], formats: Sequence[str] = ()) -> dict[str, bytes]:
    """Return what `stackgen render STACK` would write, by relative path. Raises StackgenError."""
    # Imported here so that commands which render nothing do not load jinja2.
    from stackgen.load.stackfile import open_stack
    from stackgen.render.formats import File, render
    from stackgen.resolve.entries import Entry, plan_stack

    rendered: dict[str, bytes] = {}
    # The entries of a matrix share one copy of an archive.
    read = cache(File.read)

    def add(entry: Entry) -> None:
        for name, file in render(entry.plan, formats).items():
            rendered[os.path.join(entry.folder, name)] = read(file) if file.path else file.read()

    plan_stack(open_stack(os.fspath(stack)), add)
    return rendered
