"""Lists and names that templates lay out, each derived from the plan. All are jinja filters."""

from collections.abc import Iterable
from typing import NamedTuple

from stackgen.base.text import read_text
from stackgen.model.plan import Archive, LocalFile, Package, Plan, PlannedProof
from stackgen.shell.proofs import describe
from stackgen.shell.proofs import shell_test as proof_test
from stackgen.shell.quoting import shell_word

_SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


class Links(NamedTuple):
    """Library names as alternatives of an extended regular expression, and where stubs must not be."""

    own: str
    gpu: str
    drivers: str
    unrequired: str
    stubs: tuple[str, ...]
    settings: tuple[str, ...]
    # No library but the SDKs was built elsewhere, so whatever the core loads is our doing.
    all_ours: bool


def links(plan: Plan, components: Iterable[Package]) -> Links:
    """What the checks on `components` look for."""
    components = list(components)
    sdks = [item for item in components if item.recipe.gpu]
    own = [
        name for item in components if item.origin in ("source", "bundled") for name in item.recipe.libraries
    ]
    drivers = [name for item in components for name in item.recipe.driver_libraries]
    # A package that has no plugins for a GPU links it on purpose.
    linked = {
        need
        for item in components
        for need in (item.needs if item.origin == "source" else ())
        if need not in item.recipe.features or not item.recipe.features[need].plugins
    }
    gpu = [
        name
        for sdk in sdks
        if sdk.name not in linked
        for name in sdk.recipe.libraries + sdk.recipe.driver_libraries
    ]
    foreign = [
        name for item in components if item.origin in ("vendor", "path") for name in item.recipe.libraries
    ]
    stubs = ["/stubs" if "/stubs" in item.stubs else item.stubs for item in components if item.stubs]
    return Links(
        all_ours=all(item.origin not in ("path", "distro") or item.recipe.gpu for item in components),
        own="|".join(own),
        gpu="|".join(gpu),
        drivers="|".join(drivers),
        unrequired="|".join(own + foreign + drivers),
        stubs=tuple(dict.fromkeys(stubs)),
        settings=tuple(
            dict.fromkeys(["*.pc", *(name for item in components for name in item.recipe.link_settings)])
        ),
    )


def include_option(pattern: str) -> str:
    return f"--include={shell_word(pattern)}"


def all_needs(plan: Plan, package: Package) -> list[Package]:
    return [item for item in plan.packages if item.name in package.all_needs]


def built_needs(plan: Plan, package: Package) -> list[Package]:
    return [item for item in plan.built if item.name in package.needs]


def outside_target(plan: Plan) -> list[Package]:
    """Components that features add beside the target, rather than below it."""
    below = {plan.target, *plan.package(plan.target).all_needs}
    return [item for item in plan.packages if item.name not in below]


def built_on_top(plan: Plan) -> list[Package]:
    return [item for item in outside_target(plan) if item.origin == "source"]


def added_packages(plan: Plan) -> list[str]:
    return [name for item in outside_target(plan) if item.origin != "source" for name in item.run_packages]


def devel_packages(plan: Plan) -> list[str]:
    return sorted(
        {*plan.image_packages, *(name for item in outside_target(plan) for name in item.build_packages)}
    )


def build_packages(plan: Plan) -> list[str]:
    return sorted({name for item in plan.built for name in item.build_packages})


def prerequisites(components: Iterable[Package]) -> tuple[str, ...]:
    return tuple(
        sorted({name for item in components if item.repository for name in item.repository.prerequisites})
    )


def compilers(plan: Plan) -> list[tuple[str, str]]:
    return _toolchain_settings(plan, ("cc", "cxx", "fc"))


def compiler_flags(plan: Plan) -> list[tuple[str, str]]:
    return _toolchain_settings(plan, ("cflags", "cxxflags", "fcflags", "ldflags"))


def _toolchain_settings(plan: Plan, keys: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(key.upper(), value) for key in keys if (value := getattr(plan.toolchain, key))]


def after_configure(proofs: Iterable[PlannedProof]) -> list[PlannedProof]:
    return [item for item in proofs if item.proof.define]


def after_install(proofs: Iterable[PlannedProof]) -> list[PlannedProof]:
    return [item for item in proofs if not item.proof.define]


def shell_test(planned: PlannedProof) -> str:
    return proof_test(planned.proof)


def failure(planned: PlannedProof) -> str:
    what = f"{planned.feature} is missing" if planned.feature else "the installation is broken"
    return f"{planned.package}: {what}: {describe(planned.proof)}. Likely cause: {planned.cause}"


def search_paths(plan: Plan) -> list[tuple[str, str]]:
    folders: dict[str, list[str]] = {"PATH": [f"{plan.prefix}/bin"]}
    for item in plan.built:
        for name, folder in item.recipe.search_paths.items():
            folders.setdefault(name, []).append(f"{plan.prefix}/{folder}")
    return [(name, ":".join(dict.fromkeys(paths))) for name, paths in folders.items()]


def image_environment(plan: Plan) -> list[tuple[str, str]]:
    fixed = [pair for item in plan.packages for pair in item.recipe.image_env.items()]
    return fixed + [(setting.name, setting.value) for setting in plan.ssh_env]


def session_environment(plan: Plan) -> list[str]:
    paths = [
        f"{name}={value}:{_SYSTEM_PATH}" if name == "PATH" else f"{name}={value}"
        for name, value in search_paths(plan)
    ]
    return paths + [f"{setting.name}={setting.value}" for setting in plan.ssh_env]


def description(plan: Plan) -> str:
    target = plan.package(plan.target)
    gpus = " and ".join(item.recipe.title for item in plan.packages if item.name in plan.gpu)
    with_gpus = f" with {gpus}" if gpus else ""
    return f"{target.recipe.title} {target.version}{with_gpus} for {plan.distro.title} on {plan.arch}."


def labels(plan: Plan) -> list[tuple[str, str]]:
    target = plan.package(plan.target)
    licenses = dict.fromkeys(item.recipe.license for item in plan.built if item.recipe.license)
    standard = {
        "title": plan.name,
        "version": f"{target.version}-{plan.release}",
        "description": description(plan),
        "licenses": " AND ".join(f"({text})" if " OR " in text else text for text in licenses),
        "base.name": plan.base,
    }
    named = {f"org.opencontainers.image.{key}": value for key, value in standard.items() if value}
    versions = {f"stackgen.package.{item.name}": item.version for item in plan.packages if item.version}
    return list((named | versions | plan.image.labels).items())


def modulefile(plan: Plan) -> str:
    family = plan.package(plan.target).recipe.module_family
    return "/".join(filter(None, ("/usr/share/modulefiles", family, plan.name)))


def lines(file: LocalFile) -> list[str]:
    return read_text(file.path).splitlines()


def stage(component: Package) -> str:
    return component.name.replace("+", "x")


def rpm_version(component: Package) -> str:
    return (component.version or "0").replace("-", "_")


def rpm_source(archive: Archive) -> str:
    """rpm names the file after the URL's last slash, so a fragment can rename it."""
    if archive.url is None:
        return archive.name
    return archive.url if archive.url.endswith(f"/{archive.name}") else f"{archive.url}#/{archive.name}"
