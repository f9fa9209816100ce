"""What the user wants to run, in no MPI's words."""

from msgspec import Struct

from stackgen.cluster.launch.hosts import Host
from stackgen.cluster.launch.slurm import Allocation


class MpiJob(Struct, frozen=True, kw_only=True):
    """`hostfile` is set where the launcher must read the file itself. None in `env` forwards a variable."""

    program: tuple[str, ...]
    hosts: tuple[Host, ...] = ()
    hostfile: str | None = None
    ranks: int | None = None
    ssh_words: tuple[str, ...] = ()
    launcher_words: tuple[str, ...] = ()
    interface: str | None = None
    transport: str | None = None
    env: dict[str, str | None] = {}
    bind_gpu: bool = False
    allow_root: bool = False
    oversubscribe: bool = False
    allocation: Allocation | None = None
