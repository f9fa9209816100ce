"""doctor on what real build tools write when they fail."""

import os
import subprocess

import pytest

from stackgen.cluster.doctor.diagnosis import diagnose_text

pytestmark = pytest.mark.tools

# Each fault runs in an empty folder.
SETUP = r"""
    exec 2>&1
    configure() {
        printf 'AC_INIT([a], [1])\nAC_PROG_CC\nAC_OUTPUT\n' | autoconf - >configure
        sh configure "$@"
    }
    library() { name=$1; shift; gcc -shared -fPIC -Wl,-soname,"$name" -o "$name" -xc - -xnone "$@"; }
    rpm_of() {
        printf 'Name: %s\nVersion: 1\nRelease: 1\nSummary: s\nLicense: MIT\n%b\n' "$1" "$2" >"$1.spec"
        rpmbuild -bb --nodeps --define "_topdir $PWD/top" "$1.spec"
    }
    install_rpm() { rpm --dbpath "$PWD/db" --justdb --install top/RPMS/*/"$1"-1-1.*.rpm; }
"""
# A name, the rule that must come first, and a script.
FAULTS = [
    ("patch", "patch-failed", "echo 1 >a; echo 2 >b; diff -u a b >fix; echo 3 >a; patch a <fix"),
    ("typo", "unrecognized-option", "configure --with-cudaa=/usr/local/cuda --enable-rocr"),
    ("fatal-typo", "unrecognized-option", "configure --enable-option-checking=fatal --with-cudaa"),
    ("space-after-backslash", "broken-continuation", "configure --disable-static \\ \n true"),
    ("no-compiler", "no-compiler", "configure CC=no-such-cc"),
    ("backslash-dash", "broken-continuation", "printf 'true\\n --with-cuda=/usr/local/cuda\\n' | dash"),
    ("backslash-bash", "broken-continuation", "printf 'true\\n --with-cuda=/usr/local/cuda\\n' | bash"),
    ("backslash-rpm", "broken-continuation", r"rpm_of ucx '%description\n%build\ntrue\n  --enable-mt'"),
    (
        "backslash-buildah",
        "broken-continuation",
        "printf 'FROM scratch\\nENV A=1\\n  --with-cuda\\n' >Dockerfile;"
        ' buildah --root "$PWD/root" --runroot "$PWD/run" --storage-driver vfs build --isolation chroot',
    ),
    ("rpm-script", "unknown-error", r"rpm_of ucx '%description\n%build\nfalse'"),
    (
        "rpm-owns-usr",
        "rpm-owns-system-directory",
        r"""owns() { rpm_of $1 "%description\n%install\nmkdir -p %buildroot/usr/bin\n%files\n%attr($2,-,-) /usr/bin"; }
        { owns filesystem 555; owns openmpi 755; install_rpm filesystem; } >/dev/null 2>&1
        install_rpm openmpi""",
    ),
    (
        "rpm-driver",
        "rpm-needs-driver",
        r"rpm_of ucx 'Requires: libcuda.so.1()(64bit)\n%description\n%files' >/dev/null 2>&1; install_rpm ucx",
    ),
    (
        "rpm-mofed",
        "rpm-pinned-to-mofed",
        r"rpm_of ucx 'Requires: libibverbs = 50mlnx1-1\n%description\n%files' >/dev/null 2>&1; install_rpm ucx",
    ),
    ("hip-platform", "hip-platform-undefined", "echo '#include <hip/hip_runtime_api.h>' | gcc -c -xc -"),
    (
        "int-conversion",
        "oshmem-with-gcc14",
        """echo 'void *base = 0xFF000000000UL;' >sshmem_base_open.c
        gcc -Werror=int-conversion -c sshmem_base_open.c""",
    ),
    (
        "pmix-6",
        "pmix-too-new",
        "echo 'int pmix_show_help_add_dir(); int main() { return pmix_show_help_add_dir(); }' | gcc -xc -",
    ),
    ("make", "unknown-error", "echo 'int main() { return x; }' >app.c; make app"),
    (
        "no-driver",
        "missing-library",
        """echo 'int cuInit() { return 0; }' | library libcuda.so.0
        echo 'int cuInit(); int main() { return cuInit(); }' | gcc -xc - -xnone libcuda.so.0
        ./a.out""",
    ),
    (
        "hsa-unlinked",
        "rocm-not-linked",
        """echo 'int hsa_init(); int probe() { return hsa_init(); }' | library libuct_rocm.so.0
        echo 'int probe(); int main() { return probe(); }' |
            gcc -xc - -xnone libuct_rocm.so.0 -Wl,--allow-shlib-undefined
        LD_LIBRARY_PATH=. ./a.out""",
    ),
    (
        "two-hwlocs",
        "two-hwlocs",
        """for major in 5 15; do library libhwloc.so.$major </dev/null; done
        library libmpi.so.40 -Wl,--no-as-needed libhwloc.so.5 libhwloc.so.15 </dev/null
        LD_LIBRARY_PATH=. ldd libmpi.so.40""",
    ),
    ("disk-full", "disk-full", "echo text | cat >/dev/full"),
]


def log_of(script, folder):
    env = {"PATH": os.defpath, "LANG": "C.UTF-8", "HOME": str(folder)}
    done = subprocess.run(["sh", "-c", SETUP + script], cwd=folder, env=env, capture_output=True)
    return done.stdout.decode(errors="replace")


@pytest.mark.parametrize(
    ("rule", "script"), [fault[1:] for fault in FAULTS], ids=[fault[0] for fault in FAULTS]
)
def test_the_first_finding_is_the_cause(rule, script, tmp_path):
    log = log_of(script, tmp_path)
    assert [finding.rule for finding in diagnose_text(log, "log")][:1] == [rule], log
