"""Programs that fetch, check and unpack sources. Each returns whether the model holds all that it does."""

import posixpath
import re

from stackgen.review.read.arguments import Arguments
from stackgen.review.read.buildfile import Located, WrittenSource
from stackgen.review.read.disk import Call, StageDisk
from stackgen.review.read.names import ARCHIVE, file_name, is_branch, version_of_ref
from stackgen.review.read.unknown import is_known, shown

_DIGEST = re.compile(r"\b(?:[0-9a-fA-F]{128}|[0-9a-fA-F]{64}|[0-9a-fA-F]{40}|[0-9a-fA-F]{32})\b")
_NO_OTHER_REF = re.compile(r"(?:FETCH_)?HEAD|\.|\D+\.[a-z]{1,4}")
_INSTALLER = re.compile(r"\.(?:sh|run|py)$")


def curl_arguments(words: list[Located]) -> Arguments:
    long = (
        "output output-dir header user data request user-agent proxy retry retry-delay retry-max-time "
        "max-time connect-timeout cacert proto proto-redir cookie write-out continue-at"
    )
    return Arguments(words[1:], "oHudXAxmbcewCTKFrEYyz", long)


def fetch(disk: StageDisk, address: Located, saved_as: str | None) -> WrittenSource:
    source = disk.remote(address)
    names = (file_name(address.text), saved_as or "")
    source.is_code = bool(source.package) or any(ARCHIVE.search(n) or _INSTALLER.search(n) for n in names)
    if re.search(r"\.(?:asc|sig|sha\d*(?:sum)?|md5|deb|rpm|patch|diff)$", names[0].removesuffix(".src.rpm")):
        source.is_code, source.package = False, None
    if saved_as:
        disk.reading.archives[posixpath.basename(saved_as)] = source
        if not source.package and source.is_code:
            source.package, source.version = disk.reading.facts.identify_name(file_name(saved_as))
    return source


def download(disk: StageDisk, call: Call) -> bool:
    if call.program == "curl":
        arguments = curl_arguments(call.words)
        output = arguments.get("o", "output") or (None if arguments.has("O", "remote-name") else "-")
    else:
        long = "output-document directory-prefix tries timeout header user password user-agent progress"
        words = [word for word in call.words[1:] if word.text not in ("-nv", "-nc", "-nd", "-np")]
        arguments = Arguments(words, "OPoatTweUi", long)
        output = arguments.get("O", "output-document")
    for address in arguments.operands:
        if "/" in address.text or not is_known(address.text):
            source = fetch(disk, address, None if output == "-" else output or file_name(address.text))
            if output == "-":
                call.stdout.source = source
    return all(disk.reading.facts.identify_address(word.text).package for word in arguments.operands)


def tar(disk: StageDisk, call: Call) -> bool:
    words = call.words[1:]
    if words and words[0].text.isalpha():
        # In the old style, values follow the whole bundle of letters.
        letters, rest = words[0].text[:20], iter(words[1:])
        words = []
        for letter in letters:
            words.append(Located(f"-{letter}", call.line))
            words += [next(rest, Located("", call.line))] if letter in "fC" else []
        words += rest
    arguments = Arguments(words, "fCI", "file directory strip-components strip exclude")
    if not arguments.has("x", "extract", "get"):
        return False
    name = arguments.get("f", "file") or "-"
    source = call.stdin.source if name == "-" else disk.archive(name, call.line)
    if source:
        source.is_code = True
        into = disk.path(arguments.get("C", "directory") or ".")
        disk.unpack(source, into, (arguments.get("strip-components", "strip") or "0") != "0")
    return bool(source and source.package)


def unzip(disk: StageDisk, call: Call) -> bool:
    arguments = Arguments(call.words[1:], "d")
    for name in arguments.operands[:1]:
        disk.unpack(disk.archive(name.text, call.line), disk.path(arguments.get("d") or "."))
    return False


def decompress(disk: StageDisk, call: Call) -> bool:
    call.stdout.source = call.stdin.source
    for name in Arguments(call.words[1:]).operands[:1]:
        source = call.stdout.source = disk.archive(name.text, call.line)
        disk.reading.archives[posixpath.splitext(posixpath.basename(name.text))[0]] = source
    return False


def check_sum(disk: StageDisk, call: Call) -> bool:
    arguments = Arguments(call.words[1:], "a", "algorithm")
    if not arguments.has("c", "check"):
        if call.consumed:
            for name in arguments.operands:
                disk.archive(name.text, call.line).verified = True
            if call.stdin.source:
                call.stdin.source.verified = True
        return False
    lines = [*call.stdin.lines]
    for name in arguments.operands:
        lines += disk.stage.files.get(disk.path(name.text), ())
    named = [
        (text, found[1]) for text, _ in lines if (found := re.search(r"\s\*?(\S+)$", text.strip()[-500:]))
    ]
    for text, path in named:
        source = disk.archive(path, call.line)
        digest = _DIGEST.search(text)
        source.verified, source.checksum = True, digest[0].lower() if digest else None
    if not named or not all(is_known(path) for _, path in named):
        _trust_downloads(disk)
    return bool(named)


def check_signature(disk: StageDisk, call: Call) -> bool:
    if call.program == "gpgv" or {"--verify", "verify", "verify-blob", "dgst", "-V"} & set(call.arguments):
        _trust_downloads(disk)
    return False


def _trust_downloads(disk: StageDisk) -> None:
    """A list of sums that we cannot see may name anything fetched and not yet unpacked."""
    for source in disk.reading.result.sources[-50:]:
        source.verified |= source.kind == "download" and not source.unpacked


def clone(disk: StageDisk, address: Located, folder: str, ref: str | None) -> WrittenSource:
    package = disk.reading.facts.identify_name(file_name(address.text)).package
    if not package and not is_known(file_name(address.text)):
        package = disk.reading.facts.identify_name(posixpath.basename(folder)).package
    source = WrittenSource(kind="git", address=address.text, line=address.line, package=package)
    disk.trees[folder] = disk.reading.add_source(source)
    _check_out(source, ref)
    return source


def _check_out(source: WrittenSource, ref: str | None) -> None:
    source.revision = ref and shown(ref)
    source.version = version_of_ref(ref) if ref else None
    is_series = source.package and (source.version or "").endswith(".x")
    source.moving = "the default branch" if not ref else ref if is_branch(ref) or is_series else None


def git(disk: StageDisk, call: Call) -> bool:
    long = "branch depth origin jobs reference config revision filter"
    arguments = Arguments(call.words[1:], "bBCcoj", long)
    if not arguments.operands:
        return False
    action, *operands = arguments.operands
    folder = disk.path(arguments.get("C") or ".")
    if action.text == "clone" and operands:
        name = operands[1].text if operands[1:] else file_name(operands[0].text).removesuffix(".git")
        into = disk.path(name if not is_known(name[:1]) else posixpath.join(folder, name))
        return bool(clone(disk, operands[0], into, arguments.get("b", "branch", "revision")).package)
    urls = [word for word in operands if "://" in word.text]
    if action.text in ("remote", "fetch") and urls and folder not in disk.trees:
        clone(disk, urls[0], folder, None)
    source = disk.source_around(folder)
    if not source and not is_known(folder):
        source = next((s for s in reversed(disk.reading.result.sources[-20:]) if s.kind == "git"), None)
    if not source:
        return False
    if action.text in ("apply", "am", "cherry-pick", "revert", "merge"):
        source.patches += [posixpath.basename(word.text) for word in operands] or [f"git {action.text}"]
        return bool(source.package)
    if action.text == "fetch" and operands[1:] and not source.revision:
        _check_out(source, operands[-1].text.partition(":")[0])
    elif action.text in ("checkout", "switch", "reset") and operands and not arguments.has(""):
        if not _NO_OTHER_REF.fullmatch(operands[0].text):
            _check_out(source, operands[0].text)
            source.version = None if call.conditional else source.version
    else:
        return False
    return bool(source.package)
