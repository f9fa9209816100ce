"""stackgen's public Python API is what this module exports; everything else is internal."""

from stackgen.api import render_stack
from stackgen.base.errors import StackgenError

__version__ = "0.1.0"
__all__ = ["StackgenError", "__version__", "render_stack"]
