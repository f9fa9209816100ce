"""Reads a build or launch log and names what went wrong. recipes/signatures.yaml holds what it knows."""

import io
from typing import BinaryIO

from stackgen.base.errors import Place, StackgenError
from stackgen.base.findings import Finding
from stackgen.cluster.doctor.reading import pieces, pieces_of_text
from stackgen.cluster.doctor.scan import diagnose

__all__ = ["diagnose_file", "diagnose_stream", "diagnose_text"]


def diagnose_file(path: str) -> list[Finding]:
    """Errors, then warnings, then notes: each by line, but a cause before its effect."""
    try:
        with open(path, "rb") as file:
            return diagnose_stream(file, path)
    except OSError as error:
        raise StackgenError(f"cannot read it: {error.strerror}", Place(path)) from None


def diagnose_stream(stream: BinaryIO, name: str) -> list[Finding]:
    return diagnose(pieces(stream, name), name)


def diagnose_text(text: str, name: str) -> list[Finding]:
    return diagnose(pieces_of_text(io.StringIO(text)), name)
