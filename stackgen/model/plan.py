"""A plan: every decision about one stack, with its reason."""

from msgspec import Struct

from stackgen.model.recipe import Distro, OriginKind, Proof, Recipe, Repository
from stackgen.model.stack import Image, Stack, Toolchain


class Frozen(Struct, frozen=True, kw_only=True):
    pass


class PlannedFlag(Frozen, frozen=True, kw_only=True):
    flag: str
    why: str
    surprising: bool = False
    feature: str | None = None
    # Says where to install, as --prefix does.
    layout: bool = False


class PlannedProof(Frozen, frozen=True, kw_only=True):
    """A recipe's proof with its placeholders filled. `feature` is None for the package itself."""

    proof: Proof
    package: str
    feature: str | None
    cause: str


class Commands(Frozen, frozen=True, kw_only=True):
    lines: tuple[str, ...]
    why: str = ""


class Setting(Frozen, frozen=True, kw_only=True):
    name: str
    value: str
    why: str = ""


class Plugins(Frozen, frozen=True, kw_only=True):
    """The files of a package that need one GPU SDK at run time."""

    gpu: str
    title: str
    files: tuple[str, ...]
    requires: tuple[str, ...]


class Archive(Frozen, frozen=True, kw_only=True):
    """`url` is safe to show. `private_url` may hold credentials and is for downloading only."""

    name: str
    sha256: str
    url: str | None = None
    private_url: str | None = None
    path: str | None = None
    official: bool = True


class LocalFile(Frozen, frozen=True, kw_only=True):
    name: str
    path: str


class Package(Frozen, frozen=True, kw_only=True):
    """A package or an SDK. `where` is the stack file's `from`: the origin, or the path."""

    name: str
    recipe: Recipe
    version: str | None
    origin: OriginKind
    where: str
    root: str
    needs: tuple[str, ...] = ()
    all_needs: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    archive: Archive | None = None
    patches: tuple[LocalFile, ...] = ()
    flags: tuple[PlannedFlag, ...] = ()
    pruned: tuple[PlannedFlag, ...] = ()
    ldflags: tuple[str, ...] = ()
    params: tuple[Setting, ...] = ()
    proofs: tuple[PlannedProof, ...] = ()
    plugins: tuple[Plugins, ...] = ()
    # build_packages covers what its needs bring too; run_packages leaves out what only plugins need.
    build_packages: tuple[str, ...] = ()
    run_packages: tuple[str, ...] = ()
    repository: Repository | None = None
    setup: tuple[Commands, ...] = ()
    build_steps: tuple[Commands, ...] = ()
    install_steps: tuple[Commands, ...] = ()
    after_install: tuple[Commands, ...] = ()
    scripts: tuple[LocalFile, ...] = ()
    build_env: tuple[Setting, ...] = ()
    stubs: str | None = None


class Notice(Frozen, frozen=True, kw_only=True):
    """A warning. `--strict` makes it an error when `strict` is set."""

    message: str
    at: str | None = None
    strict: bool = False


class Plan(Frozen, frozen=True, kw_only=True):
    name: str
    release: str
    target: str
    gpu: tuple[str, ...]
    distro_name: str
    distro: Distro
    arch: str
    prefix: str
    base: str
    toolchain: Toolchain
    image: Image
    packages: tuple[Package, ...]
    # System packages by purpose: to download, to compile anything, and in the final image.
    fetch_packages: tuple[str, ...]
    toolchain_packages: tuple[str, ...]
    image_packages: tuple[str, ...]
    ssh_packages: tuple[str, ...]
    ssh_env: tuple[Setting, ...]
    notes: tuple[str, ...]
    warnings: tuple[Notice, ...]
    # The stack with every choice pinned, and the site's recipe files that it names.
    pinned: Stack
    site_files: tuple[LocalFile, ...] = ()
    template_dirs: tuple[str, ...] = ()

    @property
    def built(self) -> tuple[Package, ...]:
        """The packages compiled here, in build order."""
        return tuple(package for package in self.packages if package.origin == "source")

    def package(self, name: str) -> Package:
        return next(package for package in self.packages if package.name == name)
