"""Two workers against one, and memory at ten times the input: `python benchmarks/scale.py FILE...`.

FILE is anything that `spacy-ddi extract` reads. Its texts are written again as many small files and
as one large file, and the whole command is timed on each, from a cold start. It needs two idle
cores, and takes a few minutes. Each worker spends some seconds on starting and on filling its
caches, so fewer `--words` give a lower ratio.
"""

import argparse
import csv
import gzip
import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

import psutil

from spacy_ddi.documents import Document, read_documents

WORDS = 5_000_000
SHAPES = ("many files", "one PubMed file")

# Most of a real citation is authors and headings, which the reader has to get through.
_AUTHOR = (
    "<Author><LastName>Name</LastName><ForeName>A B</ForeName><Initials>AB</Initials></Author>"
)
_CITATION = (
    "<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article><Abstract><AbstractText>{}"
    "</AbstractText></Abstract><AuthorList>\n" + f"{_AUTHOR}\n" * 50 + "</AuthorList></Article>"
    "</MedlineCitation></PubmedArticle>\n"
)


class Run(NamedTuple):
    """Times in seconds and peaks in MB. With one worker, the parent is that worker."""

    seconds: float
    parent_cpu: float
    workers_cpu: float
    parent_peak: float
    worker_peak: float
    rows: bytes


def read_texts(paths, words=WORDS):
    """The first documents that hold this many words."""
    texts = []
    for item in read_documents(paths, on_notice=lambda _: None):
        if isinstance(item, Document):
            texts.append("\n\n".join(section.text for section in item.sections))
            if (words := words - len(texts[-1].split())) <= 0:
                break
    return texts


def _many_files(texts, path):
    path.mkdir()
    for number, text in enumerate(texts):
        (path / f"{number:07}.txt").write_text(text, "utf-8")


def _pubmed(texts, path):
    with gzip.open(path, "wt", 6, "utf-8") as file:
        file.write("<PubmedArticleSet>\n")
        for number, text in enumerate(texts, 1):
            file.write(_CITATION.format(number, escape(re.sub("[\0-\x1f]", " ", text))))
        file.write("</PubmedArticleSet>\n")


def _jsonl(texts, path):
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


def _csv(texts, path):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])


WRITERS = {
    "many files": (_many_files, "texts"),
    "one PubMed file": (_pubmed, "texts.xml.gz"),
    "one JSONL file": (_jsonl, "texts.jsonl"),
    "one CSV file": (_csv, "texts.csv"),
}


def measure(texts, shape, worker_counts):
    """A `Run` of the command for each number of workers."""
    write, name = WRITERS[shape]
    with tempfile.TemporaryDirectory() as folder:
        write(texts, path := Path(folder, name))
        return [_run(path, workers) for workers in worker_counts]


def _run(path, workers):
    command = [sys.executable, "-m", "spacy_ddi", "extract", path.name, "-qo", "rows.jsonl"]
    cpu, peaks, children = {}, {}, []
    start = time.perf_counter()
    parent = psutil.Popen([*command, f"--workers={workers}"], cwd=path.parent)
    while parent.poll() is None:
        with suppress(psutil.Error, OSError):
            if workers > 1 and len(children) <= workers:  # slow, so only until all have started
                children = parent.children()
            for process in (parent, *children):
                cpu[process.pid] = sum(process.cpu_times()[:2])
                peaks[process.pid] = max(peaks.get(process.pid, 0), _megabytes(process))
        with suppress(psutil.TimeoutExpired):
            parent.wait(0.25)
    seconds = time.perf_counter() - start
    if parent.returncode > 1:
        raise subprocess.CalledProcessError(parent.returncode, command)
    parent_cpu, parent_peak = cpu.pop(parent.pid), peaks.pop(parent.pid)
    worker_peak = max(peaks.values(), default=parent_peak)
    rows = path.with_name("rows.jsonl").read_bytes()
    return Run(seconds, parent_cpu, sum(cpu.values()), parent_peak, worker_peak, rows)


def _megabytes(process):
    """Linux knows the peak. Elsewhere it is sampled."""
    status = Path(f"/proc/{process.pid}/status")
    peak = status.exists() and re.search(r"VmHWM:\s*(\d+)", status.read_text())
    return (int(peak[1]) * 1024 if peak else process.memory_info().rss) / 1e6


def two_against_one(texts, shape):
    """The runs with one worker and with two, whose rows must be the same."""
    one, two = measure(texts, shape, (1, 2))
    assert one.rows == two.rows, "The rows differ."
    return one, two


def a_tenth(texts, shape):
    """Two workers on every tenth document, to set beside their run on all."""
    return measure(texts[::10], shape, (2,))[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--words", type=int, default=WORDS)
    parser.add_argument("--shape", action="append", choices=WRITERS, help="can be repeated")
    args = parser.parse_args()
    texts = read_texts(args.files, args.words)
    words = sum(len(text.split()) for text in texts)
    print(f"{len(texts):,} documents, {words:,} words\n")
    start = measure(texts[:1], SHAPES[0], (1,))[0].seconds
    columns = ["One worker, words/s", "Two", "Ratio", f"Less the start's {start:.1f} s"]
    columns += ["CPU seconds of one", "Of two", "Of their parent"]
    print(f"| Input | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for shape in args.shape or SHAPES:
        one, two = two_against_one(texts, shape)
        print(
            f"| {shape} | {words / one.seconds:,.0f} | {words / two.seconds:,.0f} "
            f"| {one.seconds / two.seconds:.2f}x "
            f"| {(one.seconds - start) / (two.seconds - start):.2f}x "
            f"| {one.parent_cpu:.1f} | {two.workers_cpu:.1f} | {two.parent_cpu:.1f} |",
            flush=True,
        )
    print("\n| Documents | Seconds | A worker's peak, MB | The parent's |\n|---|---|---|---|")
    for name, run in (("1x", a_tenth(texts, shape)), ("10x", two)):
        print(f"| {name} | {run.seconds:.1f} | {run.worker_peak:.0f} | {run.parent_peak:.0f} |")


if __name__ == "__main__":
    main()
