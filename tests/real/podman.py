"""conda-forge's Podman, with runc. It has a store of its own, as it would spoil that of Debian's Buildah."""

import os
import resource

from tests.real import host, stacks, stand_in_vendors
from tests.real.host import CACHE

HOME = CACHE / "podman"
_PROGRAMS = HOME / "conda-forge"


def _command(*words):
    if not (_PROGRAMS / "bin/podman").exists():
        host.install_from_conda_forge(_PROGRAMS, "podman=5.8")
    return [
        *("env", f"PATH={_PROGRAMS}/bin:{os.environ['PATH']}", "PODMAN_IGNORE_CGROUPSV1_WARNING=1", "podman"),
        *(f"--root={HOME}/store", "--runroot=/run/stackgen-tests-podman", "--cgroup-manager=cgroupfs"),
        *("--events-backend=none", *words),
    ]


def _limits():
    """Podman's defaults may be higher than a host that is itself confined can give."""
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    return [f"--ulimit=nofile={files}:{files}", "--ulimit=nproc=4096:4096"]


def build_image(built):
    base = host.base_image(13)
    if host.run(*_command("image", "exists", base), check=False).returncode:
        host.run("buildah", "push", base, f"oci:{HOME}/base:{base}")
        host.run(*_command("pull", f"oci:{HOME}/base:{base}"))
    options = [*_limits(), "--network=host", "--pull=never", host.ccache_volume()]
    for target in ("devel", "runtime"):
        log = built.work / "logs" / f"{target}.log"
        build = _command("build", *options, "--target", target, "--tag", f"{built.name}:{target}")
        with stand_in_vendors.serving():
            assert stacks.logged([*build, built.rendered], log) == 0, stacks.tail(log)


def run(image, *command, options=()):
    """In a default container, but for its network, which is loopback alone."""
    container = _command("run", "--rm", *_limits(), "--network=none", *options, image)
    return host.run(*container, *command, timeout=900).stdout
