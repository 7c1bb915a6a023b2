import csv
import io
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_ddi.batch import extraction, loading
from spacy_ddi.cli import main, progress
from spacy_ddi.output import filters, pairs

from ..batch.toy import NLP


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(loading, "load_pipeline", lambda *_, **__: NLP)
    Path("in").mkdir()
    Path("in/a.txt").write_text("Aspirin potentiates Coumadin.")
    Path("in/b.csv").write_text(
        "id,text\nx,Avoid warfarin with aspirin.\ny,Quinidine raises digoxin.\n"
    )


def run(command):
    return main(["extract", *command.split()])


def column(path, name):
    return [json.loads(line)[name] for line in Path(path).read_text("utf-8").splitlines()]


def test_one_run_writes_rows_a_summary_and_a_report(capsys):
    assert run("in/a.txt -o rows.jsonl in/b.csv -o report.html --pairs pairs.csv") == 0
    assert capsys.readouterr() == ("", "3 documents, 0 failures, 3 interactions, 2 pairs\n")
    assert column("rows.jsonl", "drug2") == ["Coumadin", "aspirin", "digoxin"]
    summary = list(csv.reader(Path("pairs.csv").read_text("utf-8-sig").splitlines()))
    assert summary[1][:5] == ["aspirin", "warfarin", "effect", "2", "2"]
    assert "Quinidine raises digoxin." in Path("report.html").read_text("utf-8")


def test_text_and_standard_input_print_a_table(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Avoid digoxin with Kaletra.")))
    assert main(["extract", "--text", "Aspirin raises digoxin.", "-", "-q"]) == 0
    out, err = capsys.readouterr()
    assert [out.splitlines()[n].split() for n in (1, 4)] == [
        ["Aspirin", "digoxin", "mechanism", "0.90"],
        ["digoxin", "Kaletra", "advice", "0.60"],
    ]
    assert err == ""


def test_a_failure_is_named_and_sets_the_status_but_the_rest_is_written(capsys):
    Path("in/broken.xml").write_text("<PubmedArticleSet><")
    assert run("in -o rows.jsonl --quiet") == 1
    named, counts = capsys.readouterr().err.splitlines()
    assert named.startswith(f"failed: {Path('in/broken.xml')}: ")
    assert counts == "3 documents, 1 failure, 3 interactions"
    assert column("rows.jsonl", "doc_id") == ["a", "x", "y"]


def test_filters_and_a_vocabulary(capsys):
    Path("drugs.csv").write_text("id,name\nW1,Warfarin\n")
    assert (
        run("in -o o.jsonl --drug coumadin --drug digoxn --type Advice --vocabulary drugs.csv") == 0
    )
    assert column("o.jsonl", "drug1_id") == ["W1"]
    assert capsys.readouterr().err.splitlines() == [
        "note: no interaction that was found involves 'digoxn'",
        "3 documents, 0 failures, 1 interaction (2 more filtered out)",
    ]
    run("in -o o.jsonl --min-score 0.8 --merge-names")
    assert column("o.jsonl", "drug2_name") == ["warfarin", "digoxin"]


def test_plain_rows_do_not_load_the_name_table(monkeypatch):
    for module in (filters, pairs):
        monkeypatch.setattr(module, "DrugNames", None)
    assert run("in -o o.jsonl --type effect") == 0
    assert column("o.jsonl", "drug2_name") == ["Coumadin"]


@pytest.mark.parametrize(
    "command",
    [
        "in/b.csv -o in/b.csv",
        "in -o in/../in/b.csv",
        "in/b.csv --pairs link.csv",
        "in/a.txt --vocabulary in/b.csv -o in/b.csv",
        "- -o in/b.csv",
    ],
)
def test_an_output_never_overwrites_an_input(capsys, monkeypatch, command):
    Path("link.csv").hardlink_to("in/b.csv")
    before = Path("in/b.csv").read_bytes()
    with open("in/b.csv") as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        assert run(command) == 2
    assert "would be both read" in capsys.readouterr().err
    assert Path("in/b.csv").read_bytes() == before


def test_a_run_does_not_read_its_own_unfinished_output():
    assert run("in -o in/z.jsonl") == 0
    assert len(column("in/z.jsonl", "drug1")) == 3


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "Give files or folders"),
        ("--text=", "--text is empty"),
        ("missing.txt -o o.csv", "No document was processed"),
        ("in -o o.docx", "the extension picks the format"),
        ("in -o o.csv --vocabulary missing.csv", "missing.csv: No such file"),
        ("in -o o.csv --encoding nonesuch", "unknown encoding"),
        ("in -o o.csv --gpu-id 99", "GPU"),
    ],
)
def test_errors_name_their_cause_and_write_nothing(capsys, command, message):
    assert run(command) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["in"]


@pytest.mark.parametrize("score", ["80", "0,8", "nan"])
def test_a_score_must_be_a_probability(capsys, score):
    with pytest.raises(SystemExit):
        run(f"in --min-score {score}")
    assert "not a number from 0 to 1" in capsys.readouterr().err


@pytest.mark.parametrize("options", ["-j 0", "-j two", "--gpu-id -2", "-j 2 --scheduler unused"])
def test_bad_choices_of_machines_are_refused(capsys, options):
    with pytest.raises(SystemExit, match="2"):
        run(f"in {options}")
    assert re.search("not a whole number|not allowed with", capsys.readouterr().err)


def test_termination_removes_unfinished_files(monkeypatch):
    def terminated(*_, **__):
        yield signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(extraction, "extract", terminated)
    with pytest.raises(SystemExit, match="143"):
        run("in -o o.csv")
    assert [path.name for path in Path().iterdir()] == ["in"]


def test_a_long_run_shows_progress(capsys, monkeypatch):
    monkeypatch.setattr(progress, "LOG_SECONDS", 0)
    run("in -o o.csv")
    assert "2 documents, 2 interactions [" in capsys.readouterr().err


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "spacy_ddi", "extract", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "--vocabulary" in done.stdout and "argparse" in imported
    assert not imported & {"spacy", "torch", "numpy", "tqdm", "lxml", "spacy_ddi.documents"}
