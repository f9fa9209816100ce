"""stackgen build"""

import argparse
import contextlib
import re
import shutil
import signal
from collections.abc import Iterator
from pathlib import Path

from stackgen.base.errors import EXIT_OK, Place, StackgenError, suggest
from stackgen.cli.commands import fetch
from stackgen.cli.commands.render import changes_for
from stackgen.cli.progress import build_progress
from stackgen.cli.stack_options import is_narrowed, only_entry, output_folder, plan_and_warn, stack_from_args
from stackgen.cli.terminal import show, tell
from stackgen.model.plan import Package, Plan
from stackgen.pipeline.build.engines import ENGINES, Engine, build_image, installed_engine
from stackgen.pipeline.build.in_container import ContainerBuilder, check_container
from stackgen.pipeline.build.logs import telling_lines
from stackgen.pipeline.build.on_host import HostBuilder, check_host
from stackgen.pipeline.build.rpms import RpmBuilder, build_rpms
from stackgen.pipeline.build.workspace import BuildFailed, Workspace, open_workspace
from stackgen.render.folder import apply_changes
from stackgen.render.formats import possible_formats
from stackgen.render.images import repository_of, tag_of
from stackgen.resolve.entries import Entry

HOST = "host"
_FORMAT_OF_OPTION = {
    "tag": "dockerfile",
    "target": "dockerfile",
    "install": "rpm",
    "nodeps": "rpm",
    "only": "rpm",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    fetch.add_arguments(parser)
    group = parser.add_argument_group("building")
    group.add_argument(
        "--format", type=str.lower, choices=["rpm", "dockerfile"], required=True, help="RPMs, or an image"
    )
    group.add_argument(
        "--engine",
        type=str.lower,
        choices=[*ENGINES, HOST],
        help="default: the first that is installed; host with --install or --nodeps",
    )
    group.add_argument(
        "--engine-option",
        metavar="ARG",
        action="append",
        default=[],
        help="one argument for the engine or the host's rpmbuild, as --engine-option=--network=host",
    )
    group.add_argument("--rebuild", action="store_true", help="build again what is already built")
    group.add_argument(
        "--tag", metavar="IMAGE", action="append", help="image: its name (default: NAME:latest)"
    )
    group.add_argument("--target", metavar="STAGE", help="image: runtime (the default) or devel")
    group.add_argument("--install", action="store_true", help="RPMs: install each on this machine once built")
    group.add_argument("--nodeps", action="store_true", help="RPMs: do not check requirements")
    group.add_argument(
        "--only", metavar="PACKAGE", type=str.lower, help="RPMs: this package and what it needs"
    )


def run(args: argparse.Namespace) -> int:
    _check_options(args)
    access = fetch.access_from_args(args)
    stack = stack_from_args(args)
    planned = plan_and_warn(stack, args.strict)
    folder = output_folder(args, stack, planned)
    changes = changes_for(folder, planned.entries, [args.format], keep_other_entries=is_narrowed(args, stack))
    entries = [entry for entry in planned.entries if args.format in possible_formats(entry.plan)]
    engine = Engine(_engine_name(args), tuple(args.engine_option), use_cache=not args.rebuild)
    if args.tag or engine.name == HOST:
        only_entry(planned._replace(entries=entries), "--tag" if args.tag else "a build on the host")
    for entry in entries:
        _chosen_packages(entry.plan, args.only)
        if engine.name == HOST:
            check_host(entry.plan, Path(folder, entry.folder), args.install)
        elif args.format == "rpm":
            check_container(Path(folder, entry.folder))
    with _signals_as_interrupts():
        apply_changes(changes, args.force)
        fetch.fetch_sources(folder, entries, access, args.force)
        for entry in entries:
            for result in _build_entry(entry, Path(folder, entry.folder), engine, args):
                show(result)
    return EXIT_OK


def _check_options(args: argparse.Namespace) -> None:
    for option, format_name in _FORMAT_OF_OPTION.items():
        if getattr(args, option) and args.format != format_name:
            raise StackgenError(f"--{option} is for --format {format_name}", None, "Remove one of them.")
    if args.engine == HOST and args.format != "rpm":
        raise StackgenError("an image needs a container engine", None, f"Choose from: {', '.join(ENGINES)}.")
    if args.install and args.engine not in (None, HOST):
        raise StackgenError("--install is for builds on the host", None, "Remove it, or use --engine host.")
    if args.target and not re.fullmatch(r"\w[\w.-]*", args.target):
        raise StackgenError(f'"{args.target}" is no stage', Place("--target"), "Use runtime or devel.")


def _engine_name(args: argparse.Namespace) -> str:
    name: str | None = args.engine or (HOST if args.install or args.nodeps else installed_engine())
    if name is None and args.format != "rpm":
        raise StackgenError("no container engine is installed", None, "Install Docker, Podman or Buildah.")
    name = name or HOST
    program = "rpmbuild" if name == HOST else name
    if not shutil.which(program):
        raise StackgenError(f"{program} is not on PATH", None, "Install it, or choose another --engine.")
    return name


def _chosen_packages(plan: Plan, only: str | None) -> list[Package]:
    names = [package.name for package in plan.built]
    if only and only not in names:
        raise StackgenError(f'the stack does not build "{only}"', Place("--only"), suggest(only, names))
    chosen = {only, *plan.package(only).all_needs} if only else set(names)
    return [package for package in plan.built if package.name in chosen]


@contextlib.contextmanager
def _signals_as_interrupts() -> Iterator[None]:
    """A cancelled CI job or a closed terminal must stop the builder as Ctrl-C does. nohup still holds."""
    numbers = [item for item in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(item) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _build_entry(entry: Entry, folder: Path, engine: Engine, args: argparse.Namespace) -> list[str]:
    """Returns the image's tags, or the RPMs' paths."""
    try:
        with (
            build_progress(f"{entry.folder}/" if entry.folder else "") as progress,
            open_workspace(entry.plan, folder, progress) as space,
        ):
            if args.format == "rpm":
                packages = _chosen_packages(entry.plan, args.only)
                return list(
                    map(str, build_rpms(space, _rpm_builder(space, engine, args), packages, args.rebuild))
                )
            suffix = f"-{args.target}" if args.target not in (None, "runtime") else ""
            tags: list[str] = args.tag or [f"{repository_of(entry)}:{tag_of(entry)}{suffix}"]
            build_image(space, engine, args.target or "runtime", tags)
            return tags
    except BuildFailed as failure:
        _explain(str(failure.log))
        raise


def _rpm_builder(space: Workspace, engine: Engine, args: argparse.Namespace) -> RpmBuilder:
    if engine.name == HOST:
        return HostBuilder(space, engine.options, args.install, args.nodeps)
    return ContainerBuilder(space, engine, args.nodeps)


def _explain(log: str) -> None:
    from stackgen.cluster.doctor.diagnosis import diagnose_file

    for line in telling_lines(log):
        tell(f"  | {line}")
    for finding in [item for item in diagnose_file(log) if item.severity == "error"][:3]:
        tell(f"{log}:{finding.line}: {finding.message} [{finding.rule}]", "yellow")
        tell(f"  fix: {finding.fix}")
