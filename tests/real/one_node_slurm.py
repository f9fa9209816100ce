"""A real Slurm with one node of two CPUs, on a machine made of namespaces."""

import contextlib
import os
from pathlib import Path

from tests.cluster.two_hosts import Machine
from tests.support import wait_for

ADDRESS = "192.0.2.9"


@contextlib.contextmanager
def one_node_slurm(folder):
    """Yields the machine and the environment that Slurm's commands need there."""
    (folder / "slurm.conf").write_text(f"""
        ClusterName=test
        SlurmctldHost=node({ADDRESS})
        SlurmUser=root
        AuthType=auth/munge
        ProctrackType=proctrack/linuxproc
        TaskPlugin=task/none
        SelectType=select/cons_tres
        SelectTypeParameters=CR_CPU
        SchedulerParameters=batch_sched_delay=0
        SlurmdParameters=config_overrides
        StateSaveLocation=/run/state
        TmpFS=/run
        SlurmdSpoolDir=/run/spool
        SlurmctldLogFile={folder}/slurmctld.log
        SlurmdLogFile={folder}/slurmd.log
        NodeName=node NodeAddr={ADDRESS} CPUs=2
        PartitionName=all Nodes=node Default=YES State=UP
    """)
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
    (folder / "munge.key").write_bytes(os.urandom(64))
    (folder / "munge.key").chmod(0o600)
    # Slurm's plugin opens libpmix.so, a name that only the package with the headers has.
    pmix = next(Path("/usr/lib").glob("*/pmix2/lib"))
    env = {"SLURM_CONF": f"{folder}/slurm.conf"}
    with contextlib.closing(Machine("node", folder, f"{ADDRESS} node\n")) as node:
        node.shell(f"""
            ip link add link0 type veth peer name nowhere
            ip address add {ADDRESS}/24 dev link0
            ip link set link0 up
            ip link set nowhere up
            mkdir /run/munge /run/state /run/spool /run/pmix
            cp -L {pmix}/libpmix.so.2 /run/pmix/
            ln -s libpmix.so.2 /run/pmix/libpmix.so
            mount -t overlay -o lowerdir=/run/pmix:{pmix} overlay {pmix}
            munged --force --key-file munge.key --log-file /run/munge/log --seed-file /run/munge/seed
            export SLURM_CONF={env["SLURM_CONF"]}
            slurmctld
            slurmd
        """)
        wait_for(lambda: node.run("sinfo", "-ho", "%t", env=env).stdout.strip() == "idle", "the node", 30)
        yield node, env
