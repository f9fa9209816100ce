"""Makes every decision about one stack. Pure, but for reading recipes."""

import re

from msgspec.structs import replace

from stackgen.base.errors import StackgenError
from stackgen.base.urls import without_credentials
from stackgen.base.versions import parse_version
from stackgen.load.catalog import Catalog
from stackgen.model.plan import Notice, Package, Plan, Setting
from stackgen.model.recipe import GPUS
from stackgen.model.stack import Mirror, PackageChoice, Source, Stack
from stackgen.resolve.components import PackageMaker, unique
from stackgen.resolve.graph import ChosenPackage
from stackgen.resolve.request import Request
from stackgen.resolve.steering import settle

# A stack owns its prefix: RPMs claim it, and the image strips and trims all of it.
_SYSTEM_DIRS = re.compile(
    r"/(usr/local|opt|home|srv|var|tmp|mnt|root)?|/usr|/(usr/)?(bin|sbin|lib|lib64|etc|include|share|dev|proc|sys|boot)"
)
# Where the rendered files unpack sources.
_WORK_DIR = re.compile(r"/src(/.*)?")


def resolve(stack: Stack, catalog: Catalog, in_matrix: bool = False) -> Plan:
    request = Request(stack, catalog)
    graph, notes, warnings = settle(request)
    axes = {"gpu": "-".join(request.gpus) or "cpu", "distro": stack.distro, "arch": request.arch}
    major = parse_version(graph.members[request.target].version or "0").major
    name = (stack.name or f"{request.target}{major}-{{gpu}}").format_map(axes)
    prefix = _checked_prefix((stack.prefix or f"/opt/{name}").format_map(axes), stack.prefix)
    base = (stack.image.base or request.distro.base).format_map(axes)

    maker = PackageMaker(request, graph, prefix)
    components = tuple(map(maker.make, graph.members.values()))
    warnings += maker.warnings + _credential_warnings(components, request)
    # In a matrix, a choice may well be meant for other entries.
    for unused in () if in_matrix else (key for key in request.choices if key not in graph.members):
        warnings.append(
            Notice(
                message=f"{unused} is not part of this stack, so what is said of it has no effect.", at=unused
            )
        )

    needed = {need for component in components for need in component.needs}
    shipped = [item for item in components if item.origin == "source" or item.name not in needed]
    run_packages = [package for item in shipped for package in item.run_packages]
    run_packages += [package for item in shipped for plugins in item.plugins for package in plugins.requires]
    fetch = maker.system_row("fetch", "build")
    if any(component.repository for component in components):
        fetch += maker.system_row("gpg", "build")
    image = replace(stack.image, base=base)
    pinned = Stack(
        name=name,
        release=stack.release,
        target=request.target,
        gpu=request.gpus or ("none",),
        distro=stack.distro,
        arch=request.arch,
        prefix=prefix,
        packages={item.name: _pinned_choice(item, graph.members[item.name], request) for item in components},
        toolchain=stack.toolchain,
        image=image,
    )
    return Plan(
        name=name,
        release=stack.release,
        target=request.target,
        gpu=request.gpus,
        distro_name=stack.distro,
        distro=request.distro,
        arch=request.arch,
        prefix=prefix,
        base=base,
        toolchain=stack.toolchain,
        image=image,
        packages=components,
        fetch_packages=unique(fetch),
        toolchain_packages=unique(maker.system_row("toolchain", "build") + stack.toolchain.packages),
        image_packages=unique([*run_packages, *image.packages]),
        ssh_packages=maker.system_row("ssh-server", "run") + maker.system_row("ssh-client", "run")
        if image.ssh
        else (),
        ssh_env=tuple(
            Setting(name=param.name, value=param.value, why=param.why)
            for item in (components if image.ssh else ())
            for param in graph.situation.select(item.recipe.ssh_env, item.name)
        ),
        notes=tuple(notes),
        warnings=tuple(warnings),
        pinned=pinned,
    )


def _checked_prefix(prefix: str, written: str | None) -> str:
    parts = [part for part in prefix.split("/") if part not in ("", ".")]
    prefix = "/" + "/".join(parts)
    if ".." in parts or "stubs" in parts or _SYSTEM_DIRS.fullmatch(prefix) or _WORK_DIR.fullmatch(prefix):
        raise StackgenError(
            f"{prefix} cannot be the prefix", written, "A stack needs a folder of its own, such as /opt/mpi."
        )
    return prefix


def _credential_warnings(components: tuple[Package, ...], request: Request) -> list[Notice]:
    messages = []
    for item in components:
        mirror = request.choice(item.name).repository
        left_out = f"the credentials for {item.name} stay out of the rendered files"
        if item.archive and item.archive.url != item.archive.private_url:
            messages.append(f"{left_out}; `stackgen fetch` uses them.")
        if mirror and without_credentials(mirror.url) != mirror.url:
            messages.append(f"{left_out}; the base image must supply them to apt or dnf.")
    return [Notice(message=message) for message in messages]


def _pinned_choice(component: Package, member: ChosenPackage, request: Request) -> PackageChoice:
    choice, archive, repository = request.choice(component.name), component.archive, component.repository
    source = None
    if archive and archive.path:
        source = Source(path=f"sources/{archive.name}", sha256=archive.sha256)
    elif archive and choice.source and choice.source.url:
        source = Source(url=archive.url, sha256=archive.sha256)
    # GPU features follow `gpu`, unless one layer was turned off.
    open_features = (
        [name for name in member.recipe.features if name not in member.unavailable] if archive else []
    )
    return PackageChoice(
        version=member.version,
        origin=component.where,
        sha256=archive.sha256 if archive and not source else None,
        source=source,
        patches=tuple(f"sources/{patch.name}" for patch in component.patches),
        libdir=choice.libdir,
        stubs=choice.stubs,
        repository=Mirror(url=repository.url, key=repository.key, fingerprint=repository.fingerprint)
        if repository and choice.repository
        else None,
        with_=tuple(name for name in member.features if name not in GPUS),
        without=tuple(
            name
            for name in open_features
            if name not in member.features and (name not in GPUS or name in request.gpus)
        ),
        flags=choice.flags,
        params=choice.params,
    )
