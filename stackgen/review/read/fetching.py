"""Programs that fetch, check and unpack sources. Each returns whether the model holds all that it does."""

import posixpath
import re

from stackgen.review.read.arguments import Arguments
from stackgen.review.read.buildfile import Located, WrittenSource
from stackgen.review.read.disk import Call, StageDisk
from stackgen.review.read.names import ARCHIVE, file_name
from stackgen.review.read.unknown import is_known

_DIGEST = re.compile(r"\b(?:[0-9a-fA-F]{128}|[0-9a-fA-F]{64}|[0-9a-fA-F]{40}|[0-9a-fA-F]{32})\b")
_INSTALLER = re.compile(r"\.(?:sh|run|py)$")


def curl_arguments(words: list[Located]) -> Arguments:
    long = (
        "output output-dir header user data request user-agent proxy retry retry-delay retry-max-time "
        "max-time connect-timeout cacert proto proto-redir cookie write-out continue-at"
    )
    return Arguments(words[1:], "oHudXAxmbcewCTKFrEYyz", long)


def _wget_arguments(words: list[Located]) -> Arguments:
    long = "output-document directory-prefix tries timeout header user password user-agent progress"
    # Each of these is one option, and no bundle of letters.
    rest = [word for word in words[1:] if word.text not in ("-nv", "-nc", "-nd", "-np")]
    return Arguments(rest, "OPoatTweUi", long)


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
        output = arguments.get("o", "output")
        if not output and not arguments.has("O", "remote-name"):
            output = "-"
    else:
        arguments = _wget_arguments(call.words)
        output = arguments.get("O", "output-document")
    for address in arguments.operands:
        if "/" not in address.text and is_known(address.text):
            continue
        if output == "-":
            call.stdout.source = fetch(disk, address, None)
        else:
            fetch(disk, address, output or file_name(address.text))
    return all(disk.reading.facts.identify_address(word.text).package for word in arguments.operands)


def tar(disk: StageDisk, call: Call) -> bool:
    arguments = Arguments(_with_dashes(call), "fCI", "file directory strip-components strip exclude")
    if not arguments.has("x", "extract", "get"):
        return False
    name = arguments.get("f", "file") or "-"
    source = call.stdin.source if name == "-" else disk.archive(name, call.line)
    if not source:
        return False
    source.is_code = True
    into = disk.path(arguments.get("C", "directory") or ".")
    stripped = arguments.get("strip-components", "strip") or "0"
    disk.unpack(source, into, strip=stripped != "0")
    return bool(source.package)


def _with_dashes(call: Call) -> list[Located]:
    """`tar xfC A B` as `tar -x -f A -C B`: in the old style, values follow the whole bundle of letters."""
    given = call.words[1:]
    if not given or not given[0].text.isalpha():
        return given
    rest = iter(given[1:])
    words = []
    for letter in given[0].text[:20]:
        words.append(Located(f"-{letter}", call.line))
        if letter in "fC":
            words.append(next(rest, Located("", call.line)))
    return [*words, *rest]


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
