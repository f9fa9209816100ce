"""A plan as a two-stage recipe for HPC Container Maker: the same base, versions and configure arguments.

It uses hpccm's `gnu`, `ucx` and `openmpi` blocks, and `generic_autotools` where hpccm has no block. The verbs
libraries come as plain packages, since its `ofed` block would add tools that our image lacks.
"""

from stackgen.model.plan import Package, Plan

_DISTROS = {
    "el8": "rockylinux8",
    "el9": "rockylinux9",
    "ubuntu22.04": "ubuntu22",
    "ubuntu24.04": "ubuntu24",
    # hpccm knows no Debian, and this release has the same package names.
    "debian12": "ubuntu22",
}
_BLOCKS = {"ucx": {"cuda": False}, "openmpi": {"cuda": False, "infiniband": False}}
_PACKAGE_OF_OPTION = {"--with-hwloc": "hwloc", "--with-ucx": "ucx", "--with-ofi": "libfabric"}


def hpccm_recipe(plan: Plan) -> str:
    base = f"image={plan.base!r}, _distro={_DISTROS[plan.distro_name]!r}"
    needed = {
        *plan.toolchain.packages,
        *(name for item in plan.built for name in item.build_packages),
        "wget",
    }
    fortran = "fortran" in plan.package(plan.target).features
    lines = [
        f"Stage0 += baseimage({base}, _as='build')",
        f"compiler = gnu(fortran={fortran})",
        f"compiler.toolchain.CFLAGS = {plan.pinned.toolchain.cflags!r}",
        f"compiler.toolchain.CXXFLAGS = {plan.pinned.toolchain.cxxflags!r}",
        "Stage0 += compiler",
        f"Stage0 += packages(ospackages={sorted(needed)})",
        *(_block(plan, package) for package in plan.built),
        f"Stage1 += baseimage({base})",
        f"Stage1 += packages(ospackages={list(plan.image.runtime.packages)})",
        "Stage1 += Stage0.runtime(_from='build')",
    ]
    return "\n".join(lines) + "\n"


def _block(plan: Plan, package: Package) -> str:
    assert package.archive
    arguments = {
        "prefix": f"/usr/local/{package.name}",
        "configure_opts": [_relocated(item.flag, plan.prefix) for item in package.flags if not item.layout],
        "ldconfig": True,
        "url": package.archive.url,
    }
    if package.name in _BLOCKS:
        arguments |= {"version": package.version, **_BLOCKS[package.name]}
    block = package.name if package.name in _BLOCKS else "generic_autotools"
    return f"Stage0 += {block}(toolchain=compiler.toolchain, **{arguments!r})"


def _relocated(flag: str, prefix: str) -> str:
    """hpccm gives each package a prefix of its own."""
    if prefix not in flag:
        return flag
    return flag.replace(prefix, f"/usr/local/{_PACKAGE_OF_OPTION[flag.partition('=')[0]]}")
