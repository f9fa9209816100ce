"""lint knows what render knows of compilers."""

import pytest

from tests.review.support import dockerfile, faults


@pytest.mark.parametrize(
    ("source", "arguments", "base", "severity"),
    [
        ("openmpi-5.0.6", "--with-cuda --with-cuda-libdir=/usr/local/cuda/lib64/stubs", "debian:13", "error"),
        ("openmpi-5.0.6", "", "debian:13", None),
        ("openmpi-5.0.3", "", "gcc:16", "error"),
        ("openmpi-5.0.8", "--with-rocm=/opt/rocm-7.1.0", "debian:13", "warning"),
        ("openmpi-5.0.8", "--with-rocm=/opt/rocm-6.4.3", "debian:13", None),
        ("openmpi-4.1.6", "", "debian:13", None),
        ("ucx-1.14.1", "", "ubuntu:24.04", "warning"),
        ("ucx-1.14.1", "", "ubuntu:22.04", None),
        ("ucx-1.14.1", "CFLAGS='-O2 -Wno-error'", "ubuntu:24.04", None),
        ("ucx-1.14.1", "CFLAGS=-Wno-enum-int-mismatch", "ubuntu:24.04", None),
        ("ucx-1.14.1", 'CFLAGS="$(site-flags)"', "ubuntu:24.04", None),
        ("ucx-1.13.1", "CFLAGS=-Wno-error", "ubuntu:24.04", "warning"),
    ],
)
def test_a_release_that_the_images_gcc_rejects(source, arguments, base, severity):
    found = faults(dockerfile(f"RUN cd /{source} && ./configure {arguments}\n", base))
    assert [each for rule, _, each in found if rule == "incompatible-versions"] == [severity] * bool(severity)
