"""stackgen verify"""

import argparse
import re

from msgspec.structs import asdict

from stackgen.base.errors import Place, StackgenError, suggest
from stackgen.cli.report import add_fail_on, exit_status, show_findings, show_findings_json
from stackgen.cli.terminal import show, show_table
from stackgen.cluster.verify.guide import guide
from stackgen.cluster.verify.report import Report, verify
from stackgen.load.catalog import Catalog

_ANSWERS = {True: "yes", False: "no"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("prefix", metavar="PREFIX", help="the folder that holds the stack's bin/ and lib/")
    parser.add_argument(
        "--gpu", action="append", default=[], metavar="none|cuda|rocm|cuda,rocm", help="what it must have"
    )
    parser.add_argument("--run", action="store_true", help="compile and run a two-rank exchange")
    parser.add_argument("--json", action="store_true", help="print the layers and findings as JSON")
    add_fail_on(parser)


def run(args: argparse.Namespace) -> int:
    report = verify(args.prefix, Catalog(), _wanted_gpus(args.gpu), run=args.run)
    if args.json:
        show_findings_json(
            report.findings, layers=_layers(report), exchanges=[*map(asdict, report.exchanges)]
        )
    else:
        _show(report)
    return exit_status(report.findings, args.fail_on)


def _wanted_gpus(options: list[str]) -> list[str]:
    names = [name for name in re.findall(r"[^\s,]+", ",".join(options).lower()) if name != "none"]
    for name in names:
        if name not in guide().gpus:
            raise StackgenError(
                f'unknown GPU "{name}"', Place("--gpu"), suggest(name, ["none", *guide().gpus])
            )
    return names


def _layers(report: Report) -> list[dict[str, object]]:
    keys = ("built", "loads", "ran", "why", "through")
    return [
        {
            "name": name,
            "version": layer.version,
            "library": layer.library,
            "gpu": {
                gpu: {key: getattr(state, key) for key in keys}
                for gpu, state in report.support.get(name, {}).items()
            },
        }
        for name, layer in report.installation.layers.items()
    ]


def _show(report: Report) -> None:
    layers, sdks = report.installation.layers, report.installation.sdks
    show_table(
        [(layer.recipe.title, layer.version or "unknown", layer.library or "") for layer in layers.values()]
    )
    rows = [
        (
            f"{sdks[gpu].title} in {layers[name].recipe.title}",
            "unknown" if state.built is None else _ANSWERS[state.built],
            "-" if state.loads is None else _ANSWERS[state.loads],
            "not tried" * bool(state.loads) or "-" if state.ran is None else _ANSWERS[state.ran],
            "; ".join(filter(None, [state.through and f"through {state.through}", state.why])),
        )
        for gpu in sdks
        for name, states in report.support.items()
        for state in [states[gpu]]
    ]
    if rows:
        show()
        show_table([("", "built in", "loads here", "ran on a device", ""), *rows])
    if report.exchanges or report.findings:
        show()
    for exchange in report.exchanges:
        route = f" through {layers[exchange.through].recipe.title}" if exchange.through else ""
        show(f"two ranks, {exchange.memory} memory{route}: {'passed' if exchange.passed else 'failed'}")
    show_findings(report.findings)
