"""The jinja environment: a site's templates over ours, strict about names, compiled once."""

import contextlib
import os
from functools import cache
from types import FunctionType

import jinja2
from jinja2.bccache import Bucket

from stackgen.base.errors import Place, StackgenError
from stackgen.base.paths import TEMPLATES, own_cache_dir
from stackgen.render import views
from stackgen.shell import quoting


class _OptionalCache(jinja2.FileSystemBytecodeCache):
    """Compiling takes longer than all else in a render, but a read-only home must not stop one."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(Exception):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError):
            os.makedirs(self.directory, exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def _environment(site_dirs: tuple[str, ...]) -> jinja2.Environment:
    ours = jinja2.FileSystemLoader(TEMPLATES)
    site = jinja2.FileSystemLoader(site_dirs[::-1], encoding="utf-8-sig")
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([site, ours, jinja2.PrefixLoader({"builtin": ours})])
        if site_dirs
        else ours,
        bytecode_cache=_OptionalCache(os.path.join(own_cache_dir(), f"templates-{jinja2.__version__}")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters |= {
        name: value
        for name, value in vars(views).items()
        if isinstance(value, FunctionType) and value.__module__ == views.__name__ and name[0] != "_"
    }
    environment.filters |= {
        "sh": quoting.shell_word,
        "rpm": quoting.rpm_text,
        "docker": quoting.docker_string,
        "run": quoting.docker_run,
        "comment": quoting.comment_text,
    }
    return environment


def fill_template(name: str, site_dirs: tuple[str, ...], **context: object) -> str:
    try:
        return _environment(tuple(map(os.path.abspath, site_dirs))).get_template(name).render(context)
    except Exception as error:
        if not site_dirs or isinstance(error, StackgenError):
            raise
        import traceback

        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".j2")
        ]
        place = Place(frames[-1].filename, frames[-1].lineno or 1) if frames else Place(name)
        raise StackgenError(
            f"the template failed: {error}", place, "Compare it with the built-in one."
        ) from None
