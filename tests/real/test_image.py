"""The rendered Dockerfile, built unedited by Buildah on a Debian 13 base."""

import contextlib
import shutil
from pathlib import Path

import pytest

from stackgen.cluster.doctor.diagnosis import diagnose_file
from tests.real.host import run
from tests.real.stacks import ALLREDUCE, ALLREDUCE_OUTPUT, MPIRUN, container

pytestmark = pytest.mark.real

# In a network namespace of the test's own: sshd as `user`, then one command through it.
THROUGH_SSH = """
mkdir -p ~/.ssh && ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/id_ed25519 && cp ~/.ssh/id_ed25519.pub ~/.ssh/authorized_keys
start-sshd 2>/dev/null & trap "kill $!" EXIT
ssh -o ConnectionAttempts=20 127.0.0.1 'echo "$SSH_CONNECTION" | cut -d" " -f4; id -un; command -v prted; echo $PRTE_MCA_prte_keep_fqdn_hostnames'
"""


@pytest.fixture
def runtime(image):
    with container(f"localhost/{image.name}:runtime") as inside:
        yield inside


def compile_and_run(image, runtime, compiler, source):
    """Compiles in the devel image, and returns the lines that two ranks print in the final one."""
    source.parent.chmod(0o777)
    shared = [f"--volume={source.parent}:/shared"]
    with container(f"localhost/{image.name}:devel") as devel:
        devel(compiler, "-o", "/shared/program", f"/shared/{source.name}", options=shared)
    return runtime("mpirun", *MPIRUN, "/shared/program", options=shared).splitlines()


def test_a_program_compiled_in_devel_runs_in_the_final_image(image, runtime, tmp_path):
    output = compile_and_run(image, runtime, "mpicc", Path(shutil.copy(ALLREDUCE, tmp_path)))
    assert sorted(line for line in output if line.startswith("rank")) == ALLREDUCE_OUTPUT
    # ROCm's own libraries say that they found no GPU, in a line or two for each process.
    assert len(output) <= 10, output


def test_a_fortran_program_compiled_in_devel_runs_in_the_final_image(image, runtime, tmp_path):
    source = tmp_path / "program.f90"
    source.write_text("use mpi_f08\ncall MPI_Init()\nprint *, 'up'\ncall MPI_Finalize()\nend\n")
    output = compile_and_run(image, runtime, "mpifort", source)
    assert [line.strip() for line in output].count("up") == 2, output


def test_the_final_image_has_rocm_and_nothing_to_build_with(image, runtime):
    assert "MCA accelerator: rocm" in runtime("ompi_info")
    assert ":rocm" in runtime("ucx_info", "-b")
    assert (
        runtime("sh", "-c", f"ls -d /usr/bin/gcc /usr/bin/make {image.prefix}/include /src 2>/dev/null; true")
        == ""
    )
    library = runtime.root / str(image.prefix).lstrip("/") / "lib/libucp.so.0.0.0"
    assert ", stripped" in run("file", library).stdout
    assert "usage: gpu-bind" in runtime("sh", "-c", "gpu-bind; true")
    labels = run(
        "buildah",
        "inspect",
        "--type=image",
        "--format={{.OCIv1.Config.Labels}}",
        f"localhost/{image.name}:runtime",
    ).stdout
    assert "org.opencontainers.image.version:5.0.7-1" in labels


def test_configure_knew_every_option_in_the_image(image):
    text = "".join(log.read_text(errors="replace") for log in image.logs)
    assert "unrecognized options" not in text


def test_doctor_finds_nothing_in_the_images_logs(image):
    assert [finding for log in image.logs for finding in diagnose_file(str(log))] == []


def test_no_key_is_in_the_image(runtime):
    keys = []
    for folder in ("etc", "home", "root"):
        for path in Path(runtime.root, folder).rglob("*"):
            with contextlib.suppress(OSError):
                keys += [path] if not path.is_symlink() and b"PRIVATE KEY" in path.read_bytes() else []
    assert keys == []
    assert (runtime.root / "usr/sbin/sshd").exists()


@pytest.mark.parametrize("user", ["mpiuser", "root"])
def test_ssh_finds_the_stack(image, runtime, user):
    options = [] if user == "mpiuser" else ["--user=root"]
    assert runtime("sh", "-ec", THROUGH_SSH, options=options).split() == [
        "5000",
        user,
        f"{image.prefix}/bin/prted",
        "true",
    ]
