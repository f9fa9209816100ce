"""Streams a log, packed or not, as pieces of bounded size with colour and curly quotes gone."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, TextIO, cast

from stackgen.base.errors import Place, StackgenError
from stackgen.base.text import encoding_of

PIECE = 128 * 1024

_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    b"BZh9": bz2.open,
}
_NOT_LOGS = {b"PK\x03\x04": "a zip archive", b"\x28\xb5\x2f\xfd": "packed with zstd", b"\x7fELF": "a program"}
_ESCAPE = re.compile(r"\x1b(?:\[[0-9;?]*[A-Za-z]|\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)|\(B)")
_SPELLINGS = {
    "\r\n": "\n",
    "\r": " ",
    "\0": " ",
    "\u00a0": " ",
    "\ufeff": "",
    "\u2018": "'",
    "\u2019": "'",
    "\u201c": '"',
    "\u201d": '"',
}


def pieces(stream: BinaryIO, name: str) -> Iterator[str]:
    buffered = cast(io.BufferedReader, stream)
    try:
        for magic, unpack in _UNPACKERS.items():
            if buffered.peek(8).startswith(magic):
                buffered = unpack(buffered)
        start = buffered.peek(8)
        for magic, what in _NOT_LOGS.items():
            if start.startswith(magic):
                hint = "doctor reads text, plain or packed with gzip, xz or bzip2."
                raise StackgenError(f"this is {what}, not a log", Place(name), hint)
        yield from pieces_of_text(io.TextIOWrapper(buffered, encoding_of(start), "replace", newline="\n"))
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        hint = "If it was cut short, unpack what there is and pipe that to `stackgen doctor -`."
        raise StackgenError(f"cannot read it to the end: {error}", Place(name), hint) from None


def pieces_of_text(text: TextIO) -> Iterator[str]:
    """Each piece ends with a line, unless that line is itself longer than a piece."""
    while piece := text.read(PIECE) + text.readline(PIECE):
        if "\x1b" in piece:
            piece = _ESCAPE.sub("", piece)
        for written, plain in _SPELLINGS.items():
            if written[0] in piece:
                piece = piece.replace(written, plain)
        yield piece
