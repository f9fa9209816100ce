"""stackgen verify"""

import argparse
import re

from stackgen.cli.recipes_option import add_recipes_argument
from stackgen.cli.repeats import warn_of_repeats
from stackgen.cli.report import add_fail_on, exit_status, show_findings, show_findings_json
from stackgen.cli.terminal import show, show_table, warn
from stackgen.cluster.verify.gpu import Support
from stackgen.cluster.verify.report import Verification, json_fields, parse_gpus, verify
from stackgen.load.catalog import Catalog


def add_arguments(parser: argparse.ArgumentParser) -> None:
    warn_of_repeats(parser)
    add = parser.add_argument
    add("prefix", metavar="PREFIX", help="the folder that holds the stack's bin/ and lib/")
    add("--gpu", action="append", default=[], metavar="GPU,…", help="what it must have, as cuda,rocm")
    add("--run", action="store_true", help="compile and run a two-rank exchange")
    add_recipes_argument(parser)
    add("--json", action="store_true", help="print the packages and findings as JSON")
    add_fail_on(parser)


def run(args: argparse.Namespace) -> int:
    catalog = Catalog(args.recipes)
    wanted = parse_gpus(args.gpu, catalog)
    if wanted and "none" in re.split(r"[\s,]+", ",".join(args.gpu).lower()):
        warn(f"--gpu none has no effect beside {', '.join(wanted)}")
    result = verify(args.prefix, catalog, wanted, run=args.run)
    if args.json:
        show_findings_json(result.findings, **json_fields(result))
    else:
        _show(result)
    return exit_status(result.findings, args.fail_on)


def _show(result: Verification) -> None:
    packages = result.installation.packages
    show_table(
        [(each.recipe.title, each.version or "unknown", each.library or "") for each in packages.values()]
    )
    if result.support:
        show()
        show_table([("", "built in", "loads here", "ran on a device", ""), *_gpu_rows(result)])
    if result.exchanges or result.findings:
        show()
    for exchange in result.exchanges:
        route = f" through {packages[exchange.through].recipe.title}" if exchange.through else ""
        show(f"two ranks, {exchange.memory} memory{route}: {'passed' if exchange.passed else 'failed'}")
    show_findings(result.findings)


def _gpu_rows(result: Verification) -> list[tuple[str, ...]]:
    rows = []
    for gpu, sdk in result.installation.sdks.items():
        for name, states in result.support.items():
            label = f"{sdk.recipe.title} in {result.installation.packages[name].recipe.title}"
            rows.append((label, *_cells(states[gpu])))
    return rows


def _cells(state: Support) -> tuple[str, ...]:
    built = _yes_or_no(state.built, otherwise="unknown")
    loads = _yes_or_no(state.loads, otherwise="-")
    ran = _yes_or_no(state.ran, otherwise="not tried" if state.loads else "-")
    remarks = [f"through {state.through}"] if state.through else []
    if state.why:
        remarks.append(state.why)
    return built, loads, ran, "; ".join(remarks)


def _yes_or_no(answer: bool | None, otherwise: str) -> str:
    if answer is None:
        return otherwise
    return "yes" if answer else "no"
