"""A small input of many shards, and the means to disturb a run over it."""

import json
import random
import zipfile
from itertools import count
from pathlib import Path

from spacy_ddi.batch.store import Store
from spacy_ddi.cli import main

from ..documents.test_parts import END, HEAD, citation

SHARD_CHARACTERS = 1500
SUFFIXES = "jsonl csv tsv xlsx parquet html bioc.xml bioc.json pubtator".split()
EVERY_OUTPUT = [
    *(f"--output=out/o.{suffix}" for suffix in SUFFIXES),
    *("--pairs=out/pairs.csv", "--non-interactions=out/none.csv"),
]
SHARDS = Path("out/.o.jsonl.shards")

_DRUGS = "warfarin aspirin digoxin quinidine Coumadin".split()
_SENTENCES = [
    "{} raises the plasma concentration of {}.",
    "We avoid giving {} with {}.",
    "{} did not affect the pharmacokinetics of {}.",
    "The patients were well 😀.",
]


def write_input(seed=0):
    rng = random.Random(seed)

    def text():
        return " ".join(s.format(*rng.sample(_DRUGS, 2)) for s in rng.choices(_SENTENCES, k=3))

    for folder in ("in", "out"):
        Path(folder).mkdir()
    citations = "".join(citation(n, text() if n % 9 else "") for n in range(1, 60))
    Path("in/a.xml").write_text(HEAD.format("utf-8") + citations + END, "utf-8")
    lines = [json.dumps({"text": text(), "subject": rng.choice(_DRUGS)}) for _ in range(60)]
    Path("in/b.jsonl").write_text("\n".join([*lines, "{broken"]))
    for n in range(20):
        Path(f"in/c{n}.txt").write_text(text(), "utf-8")


def run(*options):
    return main(["extract", "in", *options])


def take_outputs():
    """Empty the folder, and give what was in it. A workbook's properties hold the time."""
    found = {}
    for path in Path("out").iterdir():
        found[path.name] = path.read_bytes()
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                found[path.name] = book.read("xl/worksheets/sheet1.xml")
        path.unlink()
    return found


def before_saving(monkeypatch, number, action):
    """Call `action` once, when that many shards are saved."""
    save, saved = Store.save, count()

    def disturbed(*arguments):
        if next(saved) == number:
            action()
        save(*arguments)

    monkeypatch.setattr(Store, "save", disturbed)


def raiser(error):
    def action(*_):
        raise error

    return action
