"""Compiles and runs a two-rank exchange, from host memory and from each GPU that is there."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence

from msgspec import Struct

from stackgen.base.errors import Place, StackgenError
from stackgen.base.findings import Finding, Severity
from stackgen.base.paths import TEMPLATES
from stackgen.base.programs import Answer, capture
from stackgen.cluster.doctor.diagnosis import diagnose_text
from stackgen.cluster.launch.line import Job, mpirun_line
from stackgen.cluster.launch.spellings import Mpi
from stackgen.cluster.verify.gpu import Support
from stackgen.cluster.verify.guide import guide
from stackgen.cluster.verify.installation import Installation

SOURCE = os.path.join(TEMPLATES, "files", "exchange.c")
TIMEOUT = 120


class Exchange(Struct, frozen=True, kw_only=True):
    """`memory` is host or a GPU. `through` is the layer that carried it, or None for Open MPI's choice."""

    memory: str
    through: str | None
    passed: bool


def run_exchanges(
    installation: Installation, support: dict[str, dict[str, Support]], wanted: Sequence[str]
) -> tuple[list[Exchange], list[Finding]]:
    """Also fills in each `ran` of `support`."""
    with tempfile.TemporaryDirectory(prefix="stackgen-verify-") as folder:
        runner = _Runner(installation, os.path.join(folder, "exchange"))
        if runner.compile() and runner.swap(["host"], None):
            for gpu in installation.sdks:
                runner.swap_on_device(
                    gpu, {name: states[gpu] for name, states in support.items()}, gpu in wanted
                )
    return runner.exchanges, runner.findings


class _Runner:
    def __init__(self, installation: Installation, program: str) -> None:
        self.installation = installation
        self.program = program
        self.exchanges: list[Exchange] = []
        self.findings: list[Finding] = []
        self.mpicc, mpirun = (os.path.join(installation.prefix, "bin", name) for name in ("mpicc", "mpirun"))
        self.top = next(iter(installation.layers))
        version = installation.layers[self.top].version
        if not (version and os.path.exists(self.mpicc) and os.path.exists(mpirun)):
            hint = "--run needs Open MPI with its development files."
            raise StackgenError(
                "there is no working bin/mpicc and bin/mpirun", Place(installation.prefix), hint
            )
        self.mpi = Mpi(mpirun, version)

    def compile(self) -> bool:
        env = dict(self.installation.env)
        # conda's wrapper names a compiler from a package that is seldom installed with it.
        compiler = capture([self.mpicc, "--showme:command"], env=env).output.split()
        if not (compiler and shutil.which(compiler[0])):
            env["OMPI_CC"] = shutil.which("cc") or "gcc"
        answer = capture([self.mpicc, "-o", self.program, SOURCE, "-ldl"], env=env, timeout=TIMEOUT)
        if answer.status != 0:
            said = re.search(r"error: (.*)", answer.output) or re.search(r"([A-Za-z].*)|$", answer.output)
            fix = "Install a C compiler and the MPI's development package."
            self._report("compile-failed", "error", f"mpicc cannot build a program: {said and said[1]}", fix)
        return answer.status == 0

    def swap_on_device(self, gpu: str, states: dict[str, Support], is_wanted: bool) -> None:
        # A layer that cannot handle the memory would only crash on it.
        carriers = [
            name
            for name, state in states.items()
            if self.installation.layers[name].guide.transport and state.loads and not state.switched_off
        ]
        arguments = [gpu, *self._runtimes(gpu)]
        counted = (
            capture([self.program, "count", *arguments], env=self.installation.env) if carriers else None
        )
        if counted is None or counted.status != 0:
            why = f"no device: {_last_words(counted)}" if counted else "its code does not load here"
            for name in carriers:
                states[name].why = why
            if is_wanted:
                message = f"nothing ran on a {self.installation.sdks[gpu].title} device: {why}"
                self._report(f"{gpu}-not-run", "warning", message, "Run this again on a GPU node.")
            return
        for name in carriers:
            if not states[name].through:
                states[name].ran = self.swap(arguments, name)
        for state in states.values():
            state.ran = states[state.through].ran if state.through in states and state.loads else state.ran

    def _runtimes(self, gpu: str) -> list[str]:
        """The copy that the stack itself links comes first."""
        names = guide().gpus[gpu].runtime
        elves = self.installation.elves.values()
        linked = [path for elf in elves for name, path in elf.loads.items() if path and name in names]
        return list(dict.fromkeys([*linked, *names]))

    def swap(self, arguments: list[str], through: str | None) -> bool:
        job = Job(program=(self.program, "swap", *arguments), ranks=2, allow_root=True, oversubscribe=True)
        line = mpirun_line(job, self.mpi, os.environ)
        layer = self.installation.layers[through] if through else None
        env = {**guide().exchange_env, **self.installation.env, **line.env}
        answer = capture(line.argv, env=env | (layer.guide.transport if layer else {}), timeout=TIMEOUT)
        passed = answer.status == 0 and all(f"rank {rank} is right" in answer.output for rank in (0, 1))
        self.exchanges.append(Exchange(memory=arguments[0], through=through, passed=passed))
        if not passed:
            known = [finding for finding in diagnose_text(answer.output, "") if finding.severity == "error"]
            is_explained = known and "exchange: " not in answer.output
            why = known[0].message if is_explained else _last_words(answer)
            fix = (
                known[0].fix
                if is_explained
                else "Run a program of your own, and give its log to `stackgen doctor`."
            )
            route = f" through {layer.recipe.title}" if layer else ""
            message = f"the exchange from {arguments[0]} memory{route} failed: {why}"
            self._report("exchange-failed", "error", message, fix)
        return passed

    def _report(self, rule: str, severity: Severity, message: str, fix: str) -> None:
        prefix = self.installation.prefix
        self.findings.append(
            Finding(rule=rule, severity=severity, file=prefix, package=self.top, message=message, fix=fix)
        )


def _last_words(answer: Answer) -> str:
    if answer.status is None:
        return "it did not end in time"
    own = re.findall(r"^exchange: (?!rank \d is right)(.*)", answer.output, re.MULTILINE)
    lines = own or re.findall(r"^.*[A-Za-z].*$", answer.output, re.MULTILINE)
    return str(lines[-1]).strip()[:300] if lines else f"exit status {answer.status}"
