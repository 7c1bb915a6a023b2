"""Stopping and resuming in one process, with the toy pipeline."""

import errno
import io
import random
from pathlib import Path

import pytest

import spacy_ddi
from spacy_ddi.batch import extract, job, loading, processes, shards, worker
from spacy_ddi.cli import main
from spacy_ddi.documents import read_documents
from spacy_ddi.output import files, write_results

from ..batch.toy import NLP, toy_pipeline
from . import sharded
from .sharded import EVERY_OUTPUT, SHARDS, SUFFIXES, before_saving, raiser, take_outputs

ROWS = "--output=out/o.jsonl"
FULL = OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture(autouse=True)
def done(tmp_path, monkeypatch):
    """The shards that have been worked on."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", sharded.SHARD_CHARACTERS)
    monkeypatch.setattr(loading, "load_pipeline", lambda *_, **__: NLP)
    monkeypatch.setattr(job, "_version", lambda name: "1")
    monkeypatch.setattr(spacy_ddi, "__path__", ["package", *spacy_ddi.__path__])
    Path("package").mkdir()
    sharded.write_input()
    done, work = [], worker.Worker.__call__
    monkeypatch.setattr(worker.Worker, "__call__", lambda w, s: done.append(s) or work(w, s))
    return done


def run(*options):
    return sharded.run("--workers=1", *options)


@pytest.mark.parametrize("suffixes", [SUFFIXES, SUFFIXES[:6]], ids=["with text", "without"])
def test_shards_change_nothing_that_is_written_or_said(capsys, suffixes):
    outputs, notices = [f"out/o.{suffix}" for suffix in suffixes], []
    results = extract(read_documents("in", on_notice=notices.append), NLP)
    totals = write_results(results, outputs, pairs="out/pairs.csv")
    plain = take_outputs()
    assert run(*(f"--output={name}" for name in outputs), "--pairs=out/pairs.csv") == 1
    assert take_outputs() == plain
    said = capsys.readouterr().err.splitlines()
    assert said[:-1] == [f"note: {notices[0]}", f"failed: {totals.failures[0]}"]
    assert said[-1].startswith(f"139 documents, 1 failure, {totals.interactions} interactions")


@pytest.mark.parametrize("seed", range(3))
def test_however_often_a_run_is_stopped_no_shard_is_lost_or_done_again(monkeypatch, done, seed):
    run(*EVERY_OUTPUT)
    undisturbed, needed = take_outputs(), len(done)
    rng = random.Random(seed)
    for error, status in rng.choices([(KeyboardInterrupt, 130), (FULL, 2)], k=3):
        before_saving(monkeypatch, rng.randrange(1, 5), raiser(error))
        assert run(*EVERY_OUTPUT) == status
        assert list(Path("out").iterdir()) == [SHARDS]
    assert run(*EVERY_OUTPUT) == 1
    assert take_outputs() == undisturbed
    assert len(done) == 2 * needed + 3  # Each stop loses the shard in hand.


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_disk_that_fills_up_under_an_output(monkeypatch, capsys, done, suffix):
    class Small(io.FileIO):
        def write(self, data):
            if self.tell() + len(data) > 3000:
                raise FULL
            return super().write(data)

    (output := Path(f"out/o.{suffix}")).write_text("earlier")
    with monkeypatch.context() as patch:
        patch.setattr(files, "open", lambda *a: io.BufferedWriter(Small(*a)), raising=False)
        assert run(f"--output={output}") == 2
    *_, note, error = capsys.readouterr().err.splitlines()
    assert "the same command will go on" in note and "No space left" in error
    assert output.read_text() == "earlier" and not list(Path("out").glob("*.part"))
    assert run(f"--output={output}") == 1
    assert len(done) == len(set(done))
    assert list(Path("out").iterdir()) == [output]


def stop_early(monkeypatch, done, *options):
    """Gives the shards that were saved."""
    before_saving(monkeypatch, 5, raiser(KeyboardInterrupt))
    assert run(*options) == 130
    saved = done[:5]
    done.clear()
    return saved


@pytest.mark.parametrize(
    "change",
    [
        *("--threshold=0.9", "--subject=digoxin", "--drug-list=names.txt", "--output=o.pubtator"),
        *("model/weights", "package/code.py", "version", "library"),
    ],
)
def test_no_shard_outlives_a_change_of_setting_model_or_software(monkeypatch, done, change):
    Path("model").mkdir()
    for name in ("model/weights", "package/code.py", "names.txt"):
        Path(name).write_text("before")
    saved = stop_early(monkeypatch, done, ROWS, "--model=model")
    if change == "version":
        monkeypatch.setattr(spacy_ddi, "__version__", "99")
    elif change == "library":
        monkeypatch.setattr(job, "_version", lambda name: "2")
    elif "/" in change:
        Path(change).write_text("after!")
    run(ROWS, "--model=model", *[change] * change.startswith("--"))
    assert done[:5] == saved
    assert not SHARDS.exists()


@pytest.mark.parametrize("change", ["", "--encoding=cp1252"])
def test_changed_input_is_read_anew(monkeypatch, done, change):
    stop_early(monkeypatch, done, ROWS)
    if not change:
        path = Path("in/a.xml")
        path.write_bytes(path.read_bytes().replace(b"aspirin", b"zorblax", 3))
    run(ROWS, *change.split())
    resumed, needed = take_outputs(), len(done)
    run(ROWS, *change.split())
    assert take_outputs() == resumed
    assert len(done) - 2 * needed == (0 if change else 4)


def test_damaged_shards_are_done_again_and_leftovers_go(monkeypatch, done):
    run(ROWS)
    undisturbed = take_outputs()
    stop_early(monkeypatch, done, ROWS)
    damages = [lambda b: b"", lambda b: b[:-9], lambda b: b[:40] + bytes(9) + b[49:]]
    for path, damage in zip(SHARDS.glob("*.gz"), damages, strict=False):
        path.write_bytes(damage(path.read_bytes()))
    Path("out/.o.jsonl.0123abcd.part").touch()
    run(ROWS)
    assert take_outputs() == undisturbed


def test_a_failure_for_want_of_memory_is_not_saved(monkeypatch, done):
    with monkeypatch.context() as patch:
        patch.setattr(NLP, "pipe", raiser(MemoryError))
        assert run(ROWS) == 2
    assert not list(Path("out").iterdir())


def test_a_second_run_on_one_output_is_refused(monkeypatch, capsys):
    run(ROWS)
    undisturbed, statuses = take_outputs(), []
    before_saving(monkeypatch, 3, lambda: statuses.append(run(ROWS)))
    run(ROWS)
    assert statuses == [2] and "another run is writing it" in capsys.readouterr().err
    assert take_outputs() == undisturbed


def test_two_runs_are_safe_where_files_cannot_be_locked(monkeypatch):
    monkeypatch.setattr("filelock.FileLock.acquire", lambda *_, **__: raiser(OSError)())
    run(ROWS)
    undisturbed, statuses = take_outputs(), []
    before_saving(monkeypatch, 3, lambda: statuses.append(run(ROWS, "--subject=digoxin")))
    assert run(ROWS) == 1 and statuses == [1]
    assert take_outputs() == undisturbed


def test_the_pipeline_is_renewed_before_its_vocabulary_grows_large(monkeypatch):
    run(ROWS)
    undisturbed, loaded = take_outputs(), []

    def load(*_, **__):
        loaded.append(toy_pipeline())
        return loaded[-1]

    monkeypatch.setattr(loading, "load_pipeline", load)
    monkeypatch.setattr(worker, "NEW_WORDS", 300)
    Path("in/d.txt").write_text(" ".join(f"word{n}" for n in range(400)))
    Path("in/e.txt").write_text("Nothing.")
    run(ROWS)
    assert len(loaded) == 2 and "word1" not in loaded[1].vocab
    assert take_outputs() == undisturbed


@pytest.mark.parametrize(("copies", "sizes"), [(1, []), (7, []), (8, [2]), (99, [3])])
def test_workers_start_only_for_input_that_is_worth_it(monkeypatch, copies, sizes):
    started = []
    monkeypatch.setattr(shards, "usable_workers", lambda job: 3)
    monkeypatch.setattr(
        processes, "Processes", lambda work, size, _: started.append(size) or shards._Here(work)
    )
    assert main(["extract", *["--text", "x" * sharded.SHARD_CHARACTERS] * copies]) == 0
    assert started == sizes
