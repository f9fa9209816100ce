"""Finds what an installed stack really has. recipes/verify.yaml says where to look."""

from collections.abc import Sequence

from msgspec import Struct

from stackgen.base.findings import SEVERITIES, Finding
from stackgen.cluster.verify.exchange import Exchange, run_exchanges
from stackgen.cluster.verify.gpu import Support, gpu_findings, gpu_support
from stackgen.cluster.verify.installation import Installation, inspect
from stackgen.cluster.verify.links import link_findings
from stackgen.load.catalog import Catalog


class Report(Struct, frozen=True):
    """`support` is by package, then by GPU."""

    installation: Installation
    support: dict[str, dict[str, Support]]
    exchanges: list[Exchange]
    findings: list[Finding]


def verify(prefix: str, catalog: Catalog, wanted: Sequence[str] = (), *, run: bool = False) -> Report:
    """`wanted` are the GPUs that the stack must have."""
    installation = inspect(prefix, catalog)
    support = gpu_support(installation)
    findings = [*link_findings(installation), *gpu_findings(installation, support, wanted)]
    exchanges: list[Exchange] = []
    if run:
        exchanges, failures = run_exchanges(installation, support, wanted)
        findings += failures
    findings.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    return Report(installation, support, exchanges, findings)
