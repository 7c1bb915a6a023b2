"""From lessons, through teachers, to the label model."""

import numpy as np
import pytest
import spacy

from spacy_ddi.candidates.views import DRUG1, DRUG2
from spacy_ddi.labels.model import COLUMNS, VERDICTS, label_model
from spacy_ddi.labels.readings import IMPLIED, LABEL
from spacy_ddi.nets.vectors import write_vectors
from spacy_ddi.nets.wrapper import net_of
from spacy_ddi.training.distil.teaching import logits_of, softened
from spacy_ddi.training.distil.views import read_views, write_views
from spacy_ddi.training.labels.lessons import Lesson, write_lessons
from spacy_ddi.training.labels.teachers import answers, directed, student, teacher

OPENINGS = [(DRUG1,), (LABEL, DRUG1), (DRUG1, IMPLIED)]
MEANINGS = {"raises": "mechanism", "spares": "no_interaction", "versus": "none"}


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
