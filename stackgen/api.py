"""The one function of the public API."""

import os
from collections.abc import Sequence


def render_stack(stack: str | os.PathLike[str], formats: Sequence[str] = ()) -> dict[str, bytes]:
    """Return what `stackgen render STACK` would write, by relative path. Raises StackgenError."""
    # Imported here so that commands which render nothing do not load jinja2.
    from stackgen.load.stackfile import open_stack
    from stackgen.render.formats import render
    from stackgen.resolve.entries import plan_stack

    return {
        os.path.join(entry.folder, name): file.read()
        for entry in plan_stack(open_stack(os.fspath(stack))).entries
        for name, file in render(entry.plan, formats).items()
    }
