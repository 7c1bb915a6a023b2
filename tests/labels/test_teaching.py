"""From text and annotations, through teachers, to the label model."""

import json

import numpy as np
import pytest
import spacy
import srsly

from spacy_ddi.candidates.views import DRUG1, DRUG2
from spacy_ddi.corpus.files import write_docs
from spacy_ddi.corpus.label_sets.statements import Fact, Statement
from spacy_ddi.labels.model import COLUMNS, VERDICTS, label_model
from spacy_ddi.labels.readings import IMPLIED, LABEL
from spacy_ddi.nets.vectors import write_vectors
from spacy_ddi.nets.wrapper import net_of
from spacy_ddi.training.distil.teaching import logits_of, softened
from spacy_ddi.training.distil.views import read_views, write_views
from spacy_ddi.training.evaluate import load
from spacy_ddi.training.labels.gather import gather
from spacy_ddi.training.labels.lessons import Lesson, read_lessons, write_lessons
from spacy_ddi.training.labels.teachers import answers, directed, student, teacher

OPENINGS = [(DRUG1,), (LABEL, DRUG1), (DRUG1, IMPLIED)]
MEANINGS = {"raises": "mechanism", "spares": "no_interaction", "versus": "none"}


def test_gathered_views_have_every_form_and_no_held_out_sentence(shipped, annotate, tmp_path):
    fact = Fact((0, 8), (16, 23), ("mechanism",), True)
    parts = {
        "train": Statement("pk", "d", ("digoxin",), (), "Rifampin lowers digoxin.", (), (fact,)),
        "dev": Statement(
            "nlm", "", (), (), "Aspirin secretly worsens the harms of warfarin.", (), ()
        ),
        "test": Statement("nlm", "", (), (), "Lithium hides. Heparin and aspirin lurk.", (), ()),
    }
    (tmp_path / "labels").mkdir()
    for part, statement in parts.items():
        srsly.write_jsonl(tmp_path / "labels" / f"{part}.jsonl", [statement._asdict()])
    for name in ("train", "dev", "test", "test_ner"):
        doc = annotate("{A} boosts {B}.", (0, 1, "mechanism"), vocab_of=shipped)
        write_docs([doc], tmp_path / f"{name}.spacy")
    text = (
        "Ritonavir raises the levels of tacrolimus. Heparin and aspirin lurk. "
        "Naproxen secretly worsens the harms of heparin."
    )
    (tmp_path / "text.jsonl").write_text(json.dumps({"text": text, "subject": "tacrolimus"}))
    load("shipped").to_disk(tmp_path / "shipped")
    gather(str(tmp_path / "shipped"), tmp_path, tmp_path / "text.jsonl", tmp_path / "out", made=5)

    views = read_views(tmp_path / "out" / "views.msgpack").views
    assert sorted(view[:2] for view in views) == [(DRUG1, IMPLIED), (DRUG1, "raises"), OPENINGS[1]]
    lessons = read_lessons(tmp_path / "out" / "lessons.msgpack")
    assert (len(lessons["pk"]), len(lessons["2013"])) == (3, 1) and lessons["made"]


@pytest.mark.parametrize("gpu_id", [-1, pytest.param(0, marks=pytest.mark.gpu)])
def test_lessons_become_a_student_that_knows_them(tiny_encoder, tmp_path, gpu_id):
    lessons = [
        Lesson((*opening, word, DRUG2), (*(v == verdict for v in VERDICTS), *[True] * 6))
        for opening in OPENINGS
        for word, verdict in MEANINGS.items()
    ]
    trained, vectors, taught, output = (
        tmp_path / n for n in ("teachers", "v.bin", "taught", "out")
    )
    write_lessons(tmp_path / "lessons.msgpack", {"nlm": lessons, "made": lessons[:1]})
    write_views(tmp_path / "views.msgpack", [(*item.view, ".") for item in lessons])
    write_vectors(vectors, ["raises", "lifts"], np.eye(2))
    encoder = tmp_path / tiny_encoder(list(MEANINGS))
    for seed in (0, 1):
        teacher(tmp_path, encoder, trained, seed=seed, steps=60, rate=0.01, gpu_id=gpu_id)
    answers(tmp_path, trained, vectors, taught, made=300, gpu_id=gpu_id)
    made = read_views(taught / "made.msgpack").views
    assert len(made) > 30
    assert all(LABEL not in view[1:] and IMPLIED not in view[2:] for view in made)

    student(taught, vectors, output, steps=40, size=32, gpu_id=gpu_id)
    spacy.require_cpu()
    logits = logits_of(net_of(label_model().from_disk(output)), [item.view for item in lessons])
    assert [VERDICTS[i] for i in logits[:, COLUMNS[0]].argmax(1)] == [*MEANINGS.values()] * 3


def test_only_a_possible_mechanism_or_denial_keeps_its_direction():
    logits = np.zeros((len(VERDICTS), COLUMNS[-1].stop), np.float32)
    logits[:, COLUMNS[0]], logits[:, COLUMNS[1].start] = 12 * np.eye(len(VERDICTS)), 9
    first_acts = softened(directed(logits)[:, COLUMNS[1]], 1)[:, 0] > 0.9
    assert np.array(VERDICTS)[first_acts].tolist() == ["mechanism", "no_interaction"]
