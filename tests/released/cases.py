"""What was asked of the released program, and is asked again of today's. Paths are relative to inputs/."""

import shlex
from pathlib import Path

RELEASED_COMMIT = "271a68d"
HERE = Path(__file__).parent
INPUTS = HERE / "inputs"
# What the released program wrote: rendered/CASE, plans/CASE.json, published/ and templates/.
OUTPUTS = HERE / "outputs.tar.xz"
# Its options, and the fields of its JSON.
INTERFACE = HERE / "interface.json"

# Versions are pinned, so that a new default release changes no plan.
_BELOW = "--pin hwloc@2.13.0,libfabric@2.5.1,ucx@1.20.1"
_OPENMPI = f"openmpi@5.0.10 {_BELOW}"
_CUDA = "--gpu cuda --pin cuda@12.9"
_STACKS = {
    "default": _OPENMPI,
    "matrix": "matrix.yaml",
    "every-stack-key": "every-key.yaml",
    "every-recipe-key": f"engine --recipes sites/every-key {_CUDA} --pin libevent@2.1.12",
    "with-mpi4py": f"{_OPENMPI} --with mpi4py --pin mpi4py@3.1.6",
    "without-mpi4py": f"{_OPENMPI} --without mpi4py",
    "with-nccl": f"{_OPENMPI} {_CUDA} --with nccl --pin nccl@2.27.3",
    "solver": f"solver --recipes sites/solver {_BELOW},openmpi@5.0.10 {_CUDA}",
    "feature-that-adds": f"{_OPENMPI} --recipes sites/adds",
    "changed-mpi4py-feature": f"{_OPENMPI} --recipes sites/mpi4py --pin mpi4py@3.1.6",
    "distro-like-another": f"{_OPENMPI} --recipes sites/distros --distro alma9",
    "distro-of-a-family": f"{_OPENMPI} --recipes sites/distros --distro lab",
    "tables": "ucx@1.20.99 --recipes sites/tables --flag ucx:--with-old-lab --flag ucx:--with-gone"
    " --flag ucx:--enable-lab-wide",
}
STACKS = {name: shlex.split(line) for name, line in _STACKS.items()}

_JSON_COMMANDS = {
    "explain": "explain openmpi@5.0.10 --gpu cuda,rocm --flag openmpi:--with-verbs --json",
    "lint": "lint files/faulty.Dockerfile --json",
    "lint-sarif": "lint files/faulty.Dockerfile --sarif",
    "diff": "diff files/earlier.Dockerfile files/faulty.Dockerfile --json",
    "doctor": "doctor files/build.log --json",
    "verify": "verify prefix --gpu cuda --run --json",
    "launch": "launch --mpi-version 5.0.7 --allow-root -n 2 --dry-run --json -- program",
    "matrix": "matrix matrix.yaml --ci github",
    "sbom": "render every-key.yaml --format sbom --stdout",
}
JSON_COMMANDS = {name: shlex.split(line) for name, line in _JSON_COMMANDS.items()}
SCHEMAS = ("stack", "recipe")
