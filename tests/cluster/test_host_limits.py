"""What verify and `launch --check` say of a host that takes features away. tests/real has real jobs."""

import os
import shutil
import subprocess

import pytest

from stackgen.cluster.host.probe import SCRIPT
from tests.cluster.confined import EVERY_CALL, KCMP, build_refuser, on_bare_host, run_stackgen

pytestmark = [pytest.mark.tools, pytest.mark.skipif(os.geteuid() != 0, reason="makes hosts of namespaces")]

CHECK = ("launch", "--allow-root", "--check", "--dry-run", "--prefix", "stack")
ASKS_KCMP = "the necessary permissions (i.e., CAP_SYS_PTRACE). "
LOST = {"single-copy-lost": "warning"}
VERBS = "adapter '4: ACTIVE'; put /dev/infiniband/uverbs0"
NO_IPC_LOCK = ("setpriv", "--bounding-set=-ipc_lock")


@pytest.fixture(autouse=True)
def in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def refuse(tmp_path_factory):
    return build_refuser(tmp_path_factory.mktemp("refuse"))


@pytest.fixture
def library(program, tmp_path):
    """Adds a shared library that holds a text to a stack of Open MPI 5."""

    def make(name, text="", *options):
        path = tmp_path / "stack/lib" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        command = ["gcc", "-shared", "-o", path, "-xc", "-", "-xnone", "-Wl,--no-as-needed", *options]
        subprocess.run(command, input=f'char text[] = "{text}";', text=True, check=True)
        return path

    program("mpirun", 'echo "mpirun (Open MPI) 5.0.7"')
    program("ompi_info", "echo ompi:version:full:5.0.7")
    make("libmpi.so.40")
    return make


@pytest.mark.parametrize("command", [(*CHECK, "app"), ("verify", "stack")], ids=["launch", "verify"])
@pytest.mark.parametrize(
    ("calls", "text", "words"),
    [
        ("none", ASKS_KCMP, None),
        (KCMP, "the necessary permissions for process_vm_readv. ", None),
        (KCMP, ASKS_KCMP, ["asks kcmp first", "cma-probe", "--cap-add SYS_PTRACE"]),
        (EVERY_CALL, "", ["process_vm_readv is refused (Operation not permitted)", "seccomp profile"]),
    ],
)
def test_single_copy_is_lost_only_where_this_build_is_refused(library, refuse, command, calls, text, words):
    library("libopen-pal.so.80", text)
    said = run_stackgen([*on_bare_host(""), refuse, calls], *command)
    assert (said.status, said.findings) == (0, LOST if words else {})
    assert all(word in said.text for word in words or ())


def test_ucx_does_not_ask_kcmp(library, refuse):
    library("libopen-pal.so.80", ASKS_KCMP)
    for calls, findings in ((KCMP, {}), (EVERY_CALL, LOST)):
        said = run_stackgen([*on_bare_host(""), refuse, calls], *CHECK, "--transport", "ucx", "app")
        assert said.findings == findings
    with_rdma = run_stackgen([*on_bare_host(VERBS), refuse, KCMP], *CHECK, "app")
    assert with_rdma.findings == {"single-copy-lost": "note"}


def test_debians_open_mpi_4_needs_only_the_read(refuse):
    assert run_stackgen([*on_bare_host(""), refuse, KCMP], "verify", "/usr").findings == {}
    said = run_stackgen([*on_bare_host(""), refuse, EVERY_CALL], "verify", "/usr", "--fail-on", "warning")
    assert (said.status, said.findings) == (1, LOST)
    assert "btl_vader_single_copy_mechanism=none" in said.text


@pytest.mark.parametrize(("scope", "fix"), [(2, "with sysctl"), (3, "restart"), (1, "seccomp profile")])
def test_yama_is_blamed_from_scope_2(library, refuse, scope, fix):
    """The filter stands in for Yama, whose setting is the whole machine's."""
    assert run_stackgen(on_bare_host(f"yama {scope}"), *CHECK, "app").findings == {}
    said = run_stackgen([*on_bare_host(f"yama {scope}"), refuse, EVERY_CALL], *CHECK, "app")
    assert fix in said.text
    assert (f"ptrace_scope is {scope}" in said.text) == (scope > 1)


@pytest.mark.parametrize(
    ("calls", "answer"), [(KCMP, "read 14 kcmp 1"), ("process_vm_readv", "read 1 kcmp 0")]
)
@pytest.mark.parametrize("language", ["perl", "python3"])
def test_either_language_tries_the_calls(refuse, tmp_path, language, calls, answer):
    for name in ("uname", language):
        (tmp_path / name).symlink_to(shutil.which(name, path=os.defpath))
    script = f'. "$0"; PATH={tmp_path}; calls'
    done = subprocess.run([refuse, calls, "sh", "-c", script, SCRIPT], capture_output=True, text=True)
    assert done.stdout.split() == answer.split()


def test_a_filter_that_cannot_be_tried_is_a_note(library, program, refuse):
    for name in ("perl", "python3"):
        program(name, "exit 127")
    assert run_stackgen([*on_bare_host(""), refuse, KCMP], *CHECK, "app").findings == {
        "single-copy-unknown": "note"
    }


def test_xpmem_copies_once_where_the_calls_are_refused(library, refuse):
    library("libopen-pal.so.80", "libxpmem.so.0")
    without = run_stackgen([*on_bare_host(""), refuse, EVERY_CALL], *CHECK, "app")
    assert without.findings == LOST | {"device-missing": "note"}
    assert run_stackgen([*on_bare_host("put /dev/xpmem"), refuse, EVERY_CALL], *CHECK, "app").findings == {}


@pytest.mark.parametrize(
    ("plugin", "text", "sign", "device"),
    [
        ("openmpi/mca_accelerator_cuda.so", "", "/sys/module/nvidia/x", "/dev/nvidiactl"),
        ("ucx/libuct_rocm.so.0", "", "/sys/module/amdgpu/x", "/dev/kfd"),
        ("ucx/libuct_cuda_gdrcopy.so.0", "", "/dev/nvidiactl", "/dev/gdrdrv"),
        ("ucx/libuct_knem.so.0", "/dev/knem", "/sys/module/knem/x", "/dev/knem"),
    ],
)
def test_a_device_is_missed_only_by_a_stack_and_a_host_that_could_use_it(library, plugin, text, sign, device):
    def check(setup):
        return run_stackgen(on_bare_host(setup), *CHECK, "app")

    assert check(f"put {sign}").findings == {}
    library(plugin, text)
    assert check("").findings == check(f"put {sign}; put {device}").findings == {}
    assert f"note: {device} cannot be opened" in check(f"put {sign}").text


def test_a_gpu_host_that_lacks_the_plugins_library(library, tmp_path):
    runtime = library("../../sdk/libamdhip64.so.99", "", "-Wl,-soname,libamdhip64.so.99")
    library("openmpi/mca_accelerator_rocm.so", "", runtime)
    said = run_stackgen(on_bare_host("put /dev/kfd"), *CHECK, "app")
    assert "warning: it has /dev/kfd, but lacks libamdhip64.so.99" in said.text
    given = ("--env", f"LD_LIBRARY_PATH={tmp_path}/sdk")
    assert run_stackgen(on_bare_host("put /dev/kfd"), *CHECK, *given, "app").findings == {}


@pytest.mark.parametrize(
    ("setup", "options", "ucx_info", "findings"),
    [
        ("adapter '4: ACTIVE'", (), "", {"rdma-hidden": "warning"}),
        ("adapter '4: ACTIVE'", ("--transport", "tcp"), "", {}),
        ("adapter '1: DOWN'", (), "", {}),
        (VERBS, (), "echo Transport: rc_mlx5", {}),
        (VERBS, (), "echo Transport: tcp", {"rdma-unused": "warning"}),
        (VERBS, ("--timeout", "4"), "echo Transport: tcp; exec sleep 60", {}),
    ],
)
def test_rdma_that_a_job_cannot_use(library, program, setup, options, ucx_info, findings):
    program("ucx_info", ucx_info)
    said = run_stackgen(on_bare_host(setup), *CHECK, *options, "app")
    assert (said.status, said.findings) == (0, findings)


def test_locked_memory_counts_with_rdma_and_without_the_capability(library):
    def findings(setup, *confinement):
        return run_stackgen([*on_bare_host(f"ulimit -l 64; {setup}"), *confinement], *CHECK, "app").findings

    assert findings(VERBS, *NO_IPC_LOCK) == {"memlock-limit": "warning"}
    assert findings(VERBS) == findings("", *NO_IPC_LOCK) == {}


def test_a_containers_small_shm_fails_no_verify(library):
    host = on_bare_host("mount -t tmpfs -o size=64m none /dev/shm")
    assert run_stackgen(host, *CHECK, "app").findings == {"small-shm": "warning"}
    said = run_stackgen(host, "verify", "stack", "--fail-on", "warning")
    assert (said.status, said.findings) == (0, {"small-shm": "note"})


def test_two_containers_on_one_machine(library, program):
    program("ssh", "exec unshare --pid --fork --mount-proc sh -s")
    said = run_stackgen(on_bare_host(""), *CHECK, "--hosts", "localhost,127.0.0.2", "app")
    assert said.findings == {"separate-containers": "warning"}
    program("ssh", "exec sh -s")
    assert run_stackgen(on_bare_host(""), *CHECK, "--hosts", "localhost,127.0.0.2", "app").findings == {}


@pytest.mark.parametrize(
    ("option", "findings"), [("--nv", {"separate-containers": "note"}), ("--sharens", {})]
)
def test_a_container_for_each_rank(library, option, findings):
    job = ("--", "/usr/bin/apptainer", "exec", option, "x.sif", "app")
    assert run_stackgen(on_bare_host(""), *CHECK, *job).findings == findings
