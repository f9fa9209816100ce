"""rpm and dnf accept a GPU subpackage only beside the SDK release that its RUNPATH names."""

import re

import pytest

from tests.core.helpers import rendered, write
from tests.real import host
from tests.real.host import run
from tests.system.test_build_command import dnf_image

pytestmark = pytest.mark.tools

# Each node: its packages as NAME=VERSION, and the releases that it can run.
NODES = {
    "7.2.4": ("hsa-rocr=1.18.0.70204 hip-runtime-amd=7.2.70204 rocm-core=7.2.4.70204", {"rocm@7.2.4"}),
    "7.2.3": ("hsa-rocr=1.18.0.70203 hip-runtime-amd=7.2.70203 rocm-core=7.2.3.70203", set()),
    "7.2.0": ("hsa-rocr=1.18.0.70200 hip-runtime-amd=7.2.70200 rocm-core=7.2.0.70200", {"rocm@7.2.0"}),
    "only-core": ("rocm-core=7.2.4.70204", set()),
    "beside-7.2.4": (
        "hsa-rocr7.2.4=1.18 hip-runtime-amd7.2.4=7.2 rocm-core7.2.4=7.2.4.70204",
        {"rocm@7.2.4"},
    ),
    "beside-7.2.0": (
        "hsa-rocr7.2.0=1.18 hip-runtime-amd7.2.0=7.2 rocm-core7.2.0=7.2.0.70200",
        {"rocm@7.2.0"},
    ),
    "10.0": ("amdrocm-runtime10.0=10.0.0", {"rocm@10.0"}),
    "10.1": ("amdrocm-runtime10.1=10.1.0", set()),
    "12.9": ("cuda-cudart-12-9=12.9.79", {"cuda@12.9"}),
    "13.0": ("cuda-cudart-13-0=13.0.48", set()),
}
PINS = ["rocm@7.2.4", "rocm@7.2.0", "rocm@10.0", "cuda@12.9"]


def build_rpms(folder, packages):
    """Empty packages, from {(name, version): more lines}."""
    text = "Name: none\nVersion: 1\nRelease: 1\nSummary: stand-in\nLicense: MIT\n%description\n"
    for (name, version), lines in packages.items():
        text += f"%package -n {name}\nVersion: {version}\nSummary: stand-in\n{lines}\n"
        text += f"%description -n {name}\n%files -n {name}\n"
    run("rpmbuild", "-bb", f"-D_topdir {folder}", write(folder / "stand-in.spec", text))
    return sorted(folder.glob("RPMS/*/*.rpm"))


def subpackage(cli, folder, pin):
    """With what UCX's GPU subpackage requires of the SDK."""
    gpu = pin.partition("@")[0]
    spec = rendered(cli, "ucx", f"--gpu={gpu}", f"--pin={pin}", "--format=rpm", "--name=stack")
    section = re.search(rf"(?s)\n%package {gpu}\n(.*?)%description", spec)[1]
    lines = [line for line in re.findall(r"(?m)^Requires:.*", section) if not re.search("stack|%", line)]
    (rpm,) = build_rpms(folder / pin, {("plugin", "1"): "\n".join(lines)})
    return rpm


def node_rpms(folder, name):
    return build_rpms(folder / name, {tuple(word.split("=")): "" for word in NODES[name][0].split()})


def test_rpm_wants_the_release_in_either_kind_of_package(cli, tmp_path):
    plugins = {pin: subpackage(cli, tmp_path, pin) for pin in PINS}
    for name, (_, releases) in NODES.items():
        rpm = ["rpm", f"--dbpath={tmp_path}/{name}/database", "--install", "--justdb"]
        run(*rpm, *node_rpms(tmp_path, name))
        accepted = {pin for pin in PINS if run(*rpm, "--test", plugins[pin], check=False).returncode == 0}
        assert accepted == releases, name


def test_dnf_picks_the_release_among_others(cli, tmp_path):
    plugin = subpackage(cli, tmp_path, "rocm@7.2.0").relative_to(tmp_path)
    for name in ("7.2.0", "7.2.4"):
        node_rpms(tmp_path / "vendor", name)
    script = f"""
        createrepo_c --quiet /mock/vendor
        dnf install --quiet -y --nogpgcheck --repofrompath=vendor,/mock/vendor /mock/{plugin}
        rpm -q rocm-core
    """
    with host.working_container(dnf_image(tmp_path / "base")) as container:
        options = [*host.buildah_options(), f"--volume={tmp_path}:/mock"]
        output = run("buildah", "run", *options, container, "--", "sh", "-ec", script).stdout
    assert output.splitlines()[-1].startswith("rocm-core-7.2.0.70200")
