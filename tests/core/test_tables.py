"""A site's releases.tsv and options.tsv, as editors and spreadsheets save them."""

import csv
import io
import random

import pytest

from stackgen.load.tables import read_limits, read_releases
from tests.core.helpers import refusal, write

SUM = "a" * 64


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_spreadsheets_quotes_are_not_part_of_a_cell(tmp_path, quoting):
    rng = random.Random(3)
    notes = {f"1.{minor}": "".join(rng.choices('ab"",#;\\', k=rng.randint(1, 8))) for minor in range(200)}
    text = io.StringIO()
    rows = [["# read up to: 1.1, 2.0", "", ""], ["Version", "sha256", "note"], ["", "", ""]]
    csv.writer(text, "excel-tab", quoting=quoting).writerows(rows + [[v, SUM, n] for v, n in notes.items()])
    path = str(write(tmp_path / "releases.tsv", text.getvalue()))
    assert {version: release.note for version, release in read_releases([path]).items()} == notes
    assert read_limits([path]) == ("1.1", "2.0")


def test_a_typed_quote_stays(tmp_path):
    path = write(tmp_path / "releases.tsv", 'version\tnote\n1.0\t"Old" and "slow"\n')
    assert read_releases([str(path)])["1.0"].note == '"Old" and "slow"'


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("releases", f"1.23.0\t{SUM}\n", 'the header has no column "version"'),
        ("releases", f"version,sha256\n1.23.0,{SUM}\n", "with tabs between"),
        ("releases", f"Our releases\nversion\tsha256\n1.23.0\t{SUM}\n", "Start any line above it with #"),
        ("releases", f"version\tsha256\tsha256\n1.23.0\t{SUM}\t{SUM}\n", 'two columns "sha256"'),
        ("releases", "version\towner\n1.23.0\tme\n1.24.0\tme\n", 'unknown key "owner"'),
        ("options", "with-foo\t1.0\n", 'the header has no column "option"'),
        ("options", "option;first\nwith-foo;1.0\n", "with tabs between"),
    ],
)
def test_a_wrong_header_is_named(cli, name, text, said):
    write(f"site/ucx/{name}.tsv", text)
    message = refusal(cli, "ucx", "--recipes=site")
    assert message.startswith(f"site/ucx/{name}.tsv:1: ") and said in message


@pytest.mark.parametrize("name", ["recipe.yaml", "releases.tsv", "options.tsv", "images.yaml"])
def test_an_empty_file_gets_a_warning(cli, name):
    write(f"site/ucx/{name}", "\n")
    assert f"site/ucx/{name} has no effect: it is empty" in cli("explain", "ucx", "--recipes=site").err
