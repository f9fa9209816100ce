"""Compiles and runs a two-rank exchange, from host memory and from each GPU that is there."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence

from msgspec import Struct

from stackgen.base.errors import Place, StackgenError
from stackgen.base.findings import Finding
from stackgen.base.paths import TEMPLATES
from stackgen.base.programs import Answer, capture
from stackgen.cluster.defects import Defect
from stackgen.cluster.doctor.diagnosis import diagnose_text
from stackgen.cluster.launch.dialect import read_dialects
from stackgen.cluster.launch.job import MpiJob
from stackgen.cluster.launch.launcher import Launcher
from stackgen.cluster.launch.line import mpirun_line
from stackgen.cluster.verify.gpu import Support, SupportTable
from stackgen.cluster.verify.guide import ExchangeGuide, MpiGuide
from stackgen.cluster.verify.installation import Installation
from stackgen.load.catalog import Catalog

SOURCE = os.path.join(TEMPLATES, "files", "exchange.c")
TIMEOUT = 120


class Exchange(Struct, frozen=True, kw_only=True):
    """`memory` is host or a GPU. `through` is the package that carried it, or None for the MPI's choice."""

    memory: str
    through: str | None
    passed: bool


class ExchangeResults(Struct, frozen=True):
    """`copied_once` is about the exchange from host memory, and None if that did not pass."""

    exchanges: list[Exchange] = []
    findings: list[Finding] = []
    copied_once: bool | None = None


def run_exchanges(
    installation: Installation, support: SupportTable, wanted: Sequence[str], catalog: Catalog
) -> ExchangeResults:
    """Also fills in each `ran` of `support`."""
    with tempfile.TemporaryDirectory(prefix="stackgen-verify-") as folder:
        runner = _Runner(installation, os.path.join(folder, "exchange"), catalog)
        if runner.compile() and runner.swap(["host"], None):
            for gpu in installation.sdks:
                states = {name: by_gpu[gpu] for name, by_gpu in support.items()}
                runner.swap_on_device(gpu, states, gpu in wanted)
    return ExchangeResults(runner.exchanges, runner.findings, runner.copied_once)


def _find_mpi(installation: Installation, catalog: Catalog) -> tuple[Launcher, ExchangeGuide]:
    place = Place(installation.prefix)
    for name, package in installation.packages.items():
        if not isinstance(package.guide, MpiGuide):
            continue
        dialect = read_dialects(catalog).get(name)
        if dialect is None:
            message = f"stackgen cannot launch with {package.recipe.title}"
            raise StackgenError(message, place, f"--run needs {name}/launch.yaml in a folder of --recipes.")
        guide = package.guide.exchange
        programs = [
            os.path.join(installation.prefix, "bin", each) for each in (guide.compiler, dialect.own.launcher)
        ]
        if not (package.version and all(map(os.path.exists, programs))):
            message = f"there is no working bin/{guide.compiler} and bin/{dialect.own.launcher}"
            raise StackgenError(message, place, f"--run needs {dialect.title} with its development files.")
        return Launcher(programs[1], package.version, dialect), guide
    raise StackgenError("there is no MPI here for --run to use", place, "Name the prefix of the MPI.")


class _Runner:
    def __init__(self, installation: Installation, program: str, catalog: Catalog) -> None:
        self.installation = installation
        self.program = program
        self.catalog = catalog
        self.launcher, self.guide = _find_mpi(installation, catalog)
        self.exchanges: list[Exchange] = []
        self.findings: list[Finding] = []
        self.copied_once: bool | None = None

    def compile(self) -> bool:
        wrapper = os.path.join(self.installation.prefix, "bin", self.guide.compiler)
        command = [wrapper, "-o", self.program, SOURCE, "-ldl", "-rdynamic"]
        if self.guide.local_rank:
            command.append(f'-DLOCAL_RANK="{self.guide.local_rank}"')
        answer = capture(command, env=self.installation.env | self._other_compiler(wrapper), timeout=TIMEOUT)
        if answer.status != 0:
            message = f"{self.guide.compiler} cannot build a program: {_compiler_error(answer.output)}"
            fix = "Install a C compiler and the MPI's development package."
            self._report(Defect("compile-failed", "error", message, fix))
        return answer.status == 0

    def _other_compiler(self, wrapper: str) -> dict[str, str]:
        """conda's wrapper names a compiler from a package that is seldom installed with it."""
        if not (self.guide.show_compiler and self.guide.compiler_variable):
            return {}
        words = capture([wrapper, self.guide.show_compiler], env=self.installation.env).output.split()
        if words and shutil.which(words[0]):
            return {}
        return {self.guide.compiler_variable: shutil.which("cc") or "gcc"}

    def swap_on_device(self, gpu: str, states: dict[str, Support], is_wanted: bool) -> None:
        # A package that cannot handle the memory would only crash on it.
        carriers = {
            name: state
            for name, state in states.items()
            if name in self.guide.through and state.loads and not state.switched_off
        }
        arguments = [gpu, *self._runtimes(gpu)]
        obstacle = self._lack_of_device(arguments) if carriers else "its code does not load here"
        if obstacle:
            self._note_not_run(gpu, list(carriers.values()), obstacle, is_wanted)
            return
        for name, state in carriers.items():
            if not state.through:
                state.ran = self.swap(arguments, name)
        for state in states.values():
            if state.loads and state.through in states:
                state.ran = states[state.through].ran

    def _runtimes(self, gpu: str) -> list[str]:
        """The copy that the stack itself links comes first."""
        names = self.installation.sdks[gpu].guide.runtime
        elves = self.installation.elves.values()
        linked = [path for elf in elves for name, path in elf.loads.items() if path and name in names]
        return list(dict.fromkeys([*linked, *names]))

    def _lack_of_device(self, arguments: list[str]) -> str | None:
        answer = capture([self.program, "count", *arguments], env=self.installation.env)
        return None if answer.status == 0 else f"no device: {_last_words(answer)}"

    def _note_not_run(self, gpu: str, carriers: list[Support], why: str, is_wanted: bool) -> None:
        for state in carriers:
            state.why = why
        if is_wanted:
            message = f"nothing ran on a {self.installation.sdks[gpu].recipe.title} device: {why}"
            self._report(Defect(f"{gpu}-not-run", "warning", message, "Run this again on a GPU node."))

    def swap(self, arguments: list[str], through: str | None) -> bool:
        memory = arguments[0]
        job = MpiJob(program=(self.program, "swap", *arguments), ranks=2, allow_root=True, oversubscribe=True)
        line = mpirun_line(job, self.launcher, os.environ)
        env = self.guide.env | self.installation.env | line.env
        route = ""
        if through:
            env |= self.guide.through[through]
            route = f" through {self.installation.packages[through].recipe.title}"
        answer = capture(line.argv, env=env, timeout=TIMEOUT)
        passed = answer.status == 0 and all(f"rank {rank} is right" in answer.output for rank in (0, 1))
        self.exchanges.append(Exchange(memory=memory, through=through, passed=passed))
        if passed and memory == "host":
            counts = re.findall(r"single copies: (\d+)", answer.output)
            self.copied_once = any(map(int, counts)) if counts else None
        if not passed:
            why, fix = self._explain(answer)
            message = f"the exchange from {memory} memory{route} failed: {why}"
            self._report(Defect("exchange-failed", "error", message, fix))
        return passed

    def _explain(self, answer: Answer) -> tuple[str, str]:
        """Why a run failed, and the fix. The program's own words come before doctor's."""
        if "exchange: " not in answer.output:
            for finding in diagnose_text(answer.output, "", self.catalog):
                if finding.severity == "error":
                    return finding.message, finding.fix
        return _last_words(answer), "Run a program of your own, and give its log to `stackgen doctor`."

    def _report(self, defect: Defect) -> None:
        self.findings.append(defect.at(self.installation.prefix, self.launcher.dialect.name))


def _compiler_error(output: str) -> str:
    said = re.search(r"error: (.*)", output) or re.search(r"([A-Za-z].*)", output)
    return said[1] if said else "it does not say why"


def _last_words(answer: Answer) -> str:
    if answer.status is None:
        return "it did not end in time"
    own = re.findall(r"^exchange: (?!rank \d is right)(.*)", answer.output, re.MULTILINE)
    lines = own or re.findall(r"^.*[A-Za-z].*$", answer.output, re.MULTILINE)
    return str(lines[-1]).strip()[:300] if lines else f"exit status {answer.status}"
