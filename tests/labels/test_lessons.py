"""From text and annotations to lessons and views."""

import json

import numpy as np
import srsly

from spacy_ddi.corpus.files import write_docs
from spacy_ddi.corpus.label_sets.statements import Fact, Statement
from spacy_ddi.labels.model import COLUMNS
from spacy_ddi.labels.readings import IMPLIED, LABEL
from spacy_ddi.training.distil.views import read_views
from spacy_ddi.training.evaluate import load
from spacy_ddi.training.labels.gather import gather
from spacy_ddi.training.labels.lessons import read_lessons


def test_gathered_lessons_and_views_have_every_form_and_no_held_out_sentence(
    shipped, annotate, tmp_path
):
    fact = Fact((0, 8), (16, 23), ("mechanism",), True)
    secret = "{} secretly raised the levels of {} on coadministration."
    parts = {
        "train": Statement("pk", "d", ("digoxin",), (), "Rifampin lowers digoxin.", (), (fact,)),
        "dev": Statement("nlm", "", (), (), secret.format("Aspirin", "warfarin"), (), ()),
        "test": Statement("nlm", "", (), (), "Lithium hides.", (), ()),
    }
    (tmp_path / "labels").mkdir()
    for part, statement in parts.items():
        srsly.write_jsonl(tmp_path / "labels" / f"{part}.jsonl", [statement._asdict()])
    for name in ("train", "dev", "test", "test_ner"):
        doc = annotate("{A} boosts {B}.", (0, 1, "mechanism"), vocab_of=shipped)
        write_docs([doc], tmp_path / f"{name}.spacy")
    text = "Coadministered ritonavir reduced the clearance of tacrolimus. "
    text += secret.format("Naproxen", "tacrolimus")
    (tmp_path / "text.jsonl").write_text(json.dumps({"text": text, "subject": "tacrolimus"}))
    load("shipped").to_disk(tmp_path / "shipped")
    gather(str(tmp_path / "shipped"), tmp_path, tmp_path / "text.jsonl", tmp_path / "out", made=5)

    lessons = read_lessons(tmp_path / "out" / "lessons.msgpack")
    assert (len(lessons["pk"]), len(lessons["2013"])) == (3, 1) and lessons["made"]
    marked, plain, fronted = lessons["kinetics"]
    assert (marked.view[0], plain.view[0], fronted.view[1]) == (LABEL, "coadministered", IMPLIED)
    # A mechanism, in which the first drug acts and exposure rises.
    assert np.flatnonzero(plain.allowed).tolist() == [1, COLUMNS[1].start, COLUMNS[2].start]
    views = read_views(tmp_path / "out" / "views.msgpack").views
    assert {marked.view, plain.view, fronted.view} == set(views)
