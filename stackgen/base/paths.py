"""Where stackgen's own data and its cache live."""

import os

CODE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# A wheel carries the data inside the package; a checkout keeps it at the top level.
_DATA = os.path.join(CODE, "data") if os.path.isdir(os.path.join(CODE, "data")) else os.path.dirname(CODE)

RECIPES = os.path.join(_DATA, "recipes")
TEMPLATES = os.path.join(_DATA, "templates")


def own_cache_dir() -> str:
    """For what is loaded as code, and so must not come from a folder that others write to."""
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "stackgen")


def shared_cache_dir() -> str:
    """For downloads, which their checksums protect."""
    return os.environ.get("STACKGEN_CACHE") or own_cache_dir()
