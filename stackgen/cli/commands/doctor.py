"""stackgen doctor"""

import argparse
import sys

from stackgen.base.findings import Finding
from stackgen.cli.recipes_option import add_recipes_argument
from stackgen.cli.repeats import warn_of_repeats
from stackgen.cli.report import add_fail_on, exit_status, show_findings, show_findings_json
from stackgen.cli.terminal import show
from stackgen.cluster.doctor.diagnosis import diagnose_file, diagnose_stream
from stackgen.load.catalog import Catalog

STDIN = "<stdin>"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    warn_of_repeats(parser)
    parser.add_argument("logs", nargs="+", metavar="LOG", help="plain or packed; - is standard input")
    add_recipes_argument(parser)
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    add_fail_on(parser)


def run(args: argparse.Namespace) -> int:
    catalog = Catalog(args.recipes)
    everything: list[Finding] = []
    for log in dict.fromkeys(args.logs):
        if log == "-":
            name, findings = STDIN, diagnose_stream(sys.stdin.buffer, STDIN, catalog)
        else:
            name, findings = log, diagnose_file(log, catalog)
        everything += findings
        if not args.json:
            show_findings(findings)
            if not any(finding.severity == "error" for finding in findings):
                show(f"{name}: no known error. If this run failed, doctor does not know why.")
    if args.json:
        show_findings_json(everything)
    return exit_status(everything, args.fail_on)
