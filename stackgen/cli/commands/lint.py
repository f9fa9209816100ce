"""stackgen lint FILE…"""

import argparse
import json

from stackgen.base.errors import EXIT_BAD_INPUT, EXIT_OK, Place, StackgenError, suggest
from stackgen.base.findings import SEVERITIES, Finding
from stackgen.cli.reading_options import add_reading_arguments, choices_from
from stackgen.cli.report import add_fail_on, exit_status, show_findings, show_findings_json
from stackgen.cli.terminal import show, tell
from stackgen.review.lint.checks import lint
from stackgen.review.lint.formats import github_annotation, rules_page, sarif
from stackgen.review.lint.rules import RULES
from stackgen.review.read.facts import ReadingFacts
from stackgen.review.read.files import files_in, read_build_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="a spec, Dockerfile or definition, or their folder"
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument("--sarif", action="store_true", help="print SARIF 2.1.0")
    output.add_argument("--github", action="store_true", help="print GitHub Actions annotations")
    output.add_argument("--rules", action="store_true", help="list the rules, as Markdown")
    parser.add_argument("--ignore", action="append", default=[], metavar="RULE", help="leave a rule out")
    add_fail_on(parser)
    add_reading_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.rules:
        show(rules_page())
        return EXIT_OK
    if not args.files:
        raise StackgenError("no file to lint", hint="Name a spec, a Dockerfile or an Apptainer definition.")
    ignored = [rule.strip() for rules in args.ignore for rule in rules.split(",")]
    for rule in ignored:
        if rule not in RULES:
            raise StackgenError(f'there is no rule "{rule}"', Place("--ignore"), suggest(rule, RULES))
    facts, choices = ReadingFacts(), choices_from(args)
    findings: list[Finding] = []
    unread: list[StackgenError] = []
    paths = list(dict.fromkeys(path for given in args.files for path in files_in(given) or [given]))
    for path in paths:
        try:
            findings += lint(facts, read_build_file(path, facts, choices), ignored)
        except StackgenError as error:
            unread.append(error)
            tell(str(error), "red")
    if args.json:
        show_findings_json(findings)
    elif args.sarif:
        show(json.dumps(sarif(findings, unread), indent=2))
    elif args.github:
        for finding in findings:
            show(github_annotation(finding))
    elif len(unread) < len(paths):
        show_findings(findings)
        if findings:
            counts = ((severity, sum(f.severity == severity for f in findings)) for severity in SEVERITIES)
            tell(", ".join(f"{count} {severity}{'s' * (count > 1)}" for severity, count in counts if count))
    return EXIT_BAD_INPUT if unread else exit_status(findings, args.fail_on)
