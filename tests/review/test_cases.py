"""The labelled sample files, through the command line."""

import csv
import json
import re

import pytest

from stackgen.review.lint.formats import rules_page
from tests.review.support import CASES, case_files, dockerfile
from tests.support import ROOT


def expected_rows(name):
    lines = [line for line in (CASES / "expected.tsv").read_text().splitlines() if line[0] != "#"]
    return [row for row in csv.DictReader(lines, delimiter="\t") if row["file"] == name]


def findings_of(result):
    return [(f["rule"], f["line"], f["severity"]) for f in json.loads(result.out)["findings"]]


@pytest.mark.parametrize("path", case_files(), ids=lambda path: path.name)
def test_each_file_gets_its_findings_and_no_others(cli, path):
    result = cli("lint", "--json", path)
    found = [finding for finding in findings_of(result) if finding[2] != "note"]
    rows = expected_rows(path.name)
    assert rows
    for row in sorted((row for row in rows if row["rule"] != "none"), key=lambda row: row["line"] == "-"):
        fits = [
            f for f in found if f[::2] == (row["rule"], row["severity"]) and row["line"] in ("-", str(f[1]))
        ]
        assert fits, row
        found.remove(fits[0])
    assert found == []
    assert result.status == int(any(row["severity"] == "error" for row in rows))


@pytest.mark.parametrize("name", ["trainer.Dockerfile", "lost-backslash.spec", "rocm-on-4.def"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: (text + "# für Müller\n").encode("latin-1"),
        lambda text: text.rstrip().encode(),
    ],
    ids=["crlf", "bom", "utf-16", "latin-1", "no-final-newline"],
)
def test_how_a_file_was_saved_or_named_changes_nothing(cli, tmp_path, name, save):
    (tmp_path / "file").write_bytes(save((CASES / name).read_text()))
    assert findings_of(cli("lint", "--json", "file")) == findings_of(cli("lint", "--json", CASES / name))


def doubling(first, next_one):
    return first + "".join(next_one.replace("NEW", str(n + 1)).replace("OLD", str(n)) for n in range(60))


SPEC_END = "Name: x\nVersion: 1\n%build\necho %a60\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"\x7fELF\0\0\1", "binary"),
        (b"FROM x\n" + b"#" * 5 * 2**20, "limit of 5 MB"),
        (b"Dear reader,\n", "no RPM spec, Dockerfile or Apptainer definition"),
        (("%define a60 x%a60\n" + SPEC_END).encode(), "without end"),
        ((doubling("%define a0 %nil\n", "%define aNEW %aOLD%aOLD\n") + SPEC_END).encode(), "without end"),
        ((doubling("%global a0 xx\n", "%global aNEW %aOLD%aOLD\n") + SPEC_END).encode(), "without end"),
        (doubling("FROM x\nENV A0=xx\n", "ENV ANEW=$AOLD$AOLD\n").encode(), "without end"),
        ((doubling("FROM x\nRUN f0() { :; };", "fNEW() { fOLD; fOLD; };") + "f60").encode(), "without end"),
        (b"FROM x\nRUN " + b"$(" * 5000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_and_the_other_files_are_still_linted(cli, tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    result = cli("lint", "bad", CASES / "gcc14.Dockerfile")
    assert result.status == 2
    assert result.err.startswith("bad") and message in result.err
    assert "incompatible-versions" in result.out


def test_a_file_with_no_mpi_says_so(cli, tmp_path):
    (tmp_path / "Dockerfile").write_text(dockerfile("RUN echo hello"))
    result = cli("lint", ".")
    assert result.status == 0 and "no MPI package found here" in result.out


def test_nothing_is_run_and_nothing_outside_the_folder_is_read(cli, tmp_path):
    (tmp_path / "outside.inc").write_text("%global more --with-pmi\n")
    (tmp_path / "rpm").mkdir()
    (tmp_path / "rpm/inside.inc").write_text("%global some --with-verbs\n")
    (tmp_path / "rpm/link.inc").symlink_to("../outside.inc")
    includes = ["%{_sourcedir}/inside.inc", "../outside.inc", "link.inc", tmp_path / "outside.inc"]
    (tmp_path / "rpm/x.spec").write_text(
        "".join(f"%include {name}\n" for name in includes)
        + "Name: openmpi\nVersion: 5.0.8\n%build\n%configure %{?some} %{?more} "
        + "%(touch ran) $(touch ran) %{lua: io.open('ran', 'w')}\n"
    )
    result = cli("lint", "rpm/x.spec")
    assert "--with-verbs" in result.out and "--with-pmi" not in result.out
    assert result.out.count("not a file in this folder") == 3
    assert not list(tmp_path.rglob("ran"))


def test_options_settle_what_the_file_leaves_open(cli):
    assert "cuda-libdir" not in cli("lint", CASES / "bump-after.spec", "--rpm-without", "cuda").out
    assert "unknown-option" not in cli("lint", CASES / "rocm-on-4.def", "--build-arg", "BRANCH=v5.0.8").out
    assert cli("lint", CASES / "rocm-half.Dockerfile", "--build-arg", "FLAGS=--with-ucx=/opt/ucx").status == 0
    assert "Write --build-arg NAME=VALUE" in cli("lint", CASES / "clean.Dockerfile", "--build-arg", "X").err


def test_ignore_and_fail_on(cli):
    path = CASES / "rocm-on-4.def"
    assert cli("lint", path, "--fail-on", "warning").status == 1
    assert cli("lint", path, "--fail-on", "warning", "--ignore", "moving-source,unknown-option").status == 0
    assert 'Did you mean "moving-source"' in cli("lint", path, "--ignore", "moving-sorce").err


def test_sarif_locates_each_finding_and_names_its_rule(cli, tmp_path):
    (tmp_path / "a b#.spec").write_text((CASES / "bump-after.spec").read_text())
    log = json.loads(cli("lint", "--sarif", "a b#.spec", "missing").out)
    (run,) = log["runs"]
    first = run["results"][0]
    assert log["version"] == "2.1.0" and not run["invocations"][0]["executionSuccessful"]
    assert run["tool"]["driver"]["rules"][first["ruleIndex"]]["id"] == first["ruleId"] == "removed-option"
    place = {"artifactLocation": {"uri": "a%20b%23.spec"}, "region": {"startLine": 19}}
    assert first["locations"] == [{"physicalLocation": place}]


def test_a_files_text_stays_text_in_every_output(cli, tmp_path):
    flag = "'--with-\x1b[2J%0A::error'"
    fetch = "wget https://me:secret@example.org/ucx-1.19.0.tar.gz"
    (tmp_path / "a,b:c").write_text(
        dockerfile(f"RUN {fetch} && cd ucx-1.19.0 && ./configure {flag} --x=$({fetch})")
    )
    annotations = cli("lint", "--github", "a,b:c").out
    assert all(
        re.match(r"::(warning|notice) file=a%2Cb%3Ac,line=2,", line) for line in annotations.splitlines()
    )
    assert "%250A" in annotations
    for option in ([], ["--github"], ["--json"], ["--sarif"]):
        out = cli("lint", *option, "a,b:c").out
        assert "unknown-option" in out and "\x1b" not in out and "secret" not in out


def test_the_rules_page_is_current():
    page = (ROOT / "docs/lint-rules.md").read_text()
    assert page == rules_page() + "\n", "run: stackgen lint --rules > docs/lint-rules.md"


def test_the_pre_commit_hook_picks_build_files():
    import yaml

    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    names = [
        "Dockerfile",
        "a/Dockerfile.gpu",
        "x.dockerfile",
        "Containerfile",
        "a/b.spec",
        "x.def",
        "Singularity.x",
    ]
    others = ["Dockerfile.dockerignore", "Dockerfile.j2", "a.spec.ts", "docs/Dockerfile.md"]
    picked = [n for n in names + others if re.search(hook["files"], n) and not re.search(hook["exclude"], n)]
    assert picked == names
