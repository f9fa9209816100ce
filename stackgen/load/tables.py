"""A recipe's tab-separated tables: its releases and its configure options."""

from collections.abc import Sequence

from stackgen.base.errors import Place, StackgenError, located
from stackgen.base.text import read_text
from stackgen.load.typed import convert, convert_text
from stackgen.load.yamlfile import Entries
from stackgen.model.options import OptionTable
from stackgen.model.recipe import Option, Release
from stackgen.model.scalars import VersionText


def read_releases(paths: Sequence[str]) -> dict[str, Release]:
    releases: dict[str, Release] = {}
    for path in paths:
        rows = Entries()
        for row in _read_table(path):
            version = row.pop("version", None)
            if not isinstance(version, str) or version in rows:
                hint = "The header is version, sha256 and url, with tabs between."
                raise StackgenError("each row needs a version of its own", row.place, hint)
            rows[version] = row
        releases |= convert(rows, dict[VersionText, Release], Place(path, 1))
    return releases


def read_options(paths: Sequence[str]) -> OptionTable:
    table: dict[str, list[Option]] = {}
    for path in paths:
        layer: dict[str, list[Option]] = {}
        for row in _read_table(path):
            option = convert(row, Option, row.place)
            layer.setdefault(option.option, []).append(option)
        table |= layer
    return table


def read_limits(paths: Sequence[str]) -> tuple[str, ...]:
    """The releases in the comments `# read up to: 4.1.8 5.0.11` of some options.tsv."""
    versions = []
    for path in paths:
        for number, line in enumerate(read_text(path).splitlines(), 1):
            label, _, rest = line.strip(' \t"').partition(":")
            if label.lower().split() in (["#", "read", "up", "to"], ["#read", "up", "to"]):
                place = Place(path, number, text=line)
                words = rest.replace(",", " ").split()
                versions += [convert_text(word, VersionText, "read up to", place) for word in words]
    return tuple(versions)


def _split_table(path: str) -> list[tuple[int, str, list[str]]]:
    lines = enumerate(read_text(path).splitlines(), 1)
    return [(number, line, line.split("\t")) for number, line in lines if line.strip() and line[0] != "#"]


def _read_table(path: str) -> list[Entries]:
    """A tab-separated table with a header, as the rows that YAML would have given."""
    lines = _split_table(path)
    rows = []
    for number, line, cells in lines[1:]:
        row = Entries()
        row.place = Place(path, number, text=line)
        header = lines[0][2]
        if any(cell.strip() for cell in cells[len(header) :]):
            raise StackgenError("more cells than the header has", row.place, "Separate cells with one tab.")
        for column, cell in zip(header, cells, strict=False):
            if cell.strip():
                row[located(column.strip().lower(), Place(path, lines[0][0]))] = located(
                    cell.strip(), row.place
                )
        rows.append(row)
    return rows
