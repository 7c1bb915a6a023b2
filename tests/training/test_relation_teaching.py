import json
import random
from pathlib import Path

import numpy as np
import pytest
import spacy
import torch

from spacy_ddi.candidates.views import DRUG1, DRUG2
from spacy_ddi.classifiers.neural.classifier import PairNet
from spacy_ddi.nets.vectors import write_vectors
from spacy_ddi.training.assemble import vote
from spacy_ddi.training.distil.adapt import adapt, masked_rows
from spacy_ddi.training.distil.relations import pairs, student, teachers
from spacy_ddi.training.distil.teaching import ask
from spacy_ddi.training.distil.variants import variants
from spacy_ddi.training.distil.views import read_views, views, write_views
from spacy_ddi.training.evaluate import load
from spacy_ddi.training.fitting import like_lengths

CONFIGS = Path(__file__).parents[2] / "configs"
UNLABELLED = [
    "Ritonavir raises the plasma levels of tacrolimus.",
    "Heparin helps.",
    "Nothing helps.",
]


def random_views(count):
    rng, made = random.Random(0), []
    for _ in range(count):
        before, between, after = (rng.choices("abcé", k=rng.randrange(6)) for _ in range(3))
        made.append((*before, DRUG1, *between, DRUG2, *after))
    return made


@pytest.mark.parametrize("gpu_id", [-1, pytest.param(0, marks=pytest.mark.gpu)])
def test_text_becomes_a_student_that_knows_the_corpus(tiny_corpus, tiny_encoder, tmp_path, gpu_id):
    pool, sentences, natural, encoder, trained, vectors, distilled, output = (
        tmp_path / name for name in "pool s n encoder teachers v.bin distilled student".split()
    )
    load("shipped").to_disk(tmp_path / "shipped")
    pool.write_text("\n".join(json.dumps({"text": text}) for text in UNLABELLED))
    write_vectors(vectors, ["raises", "lowers"], np.eye(2))
    views(str(tmp_path / "shipped"), pool, sentences, natural)
    assert read_views(sentences).views[1:] == [("<drug0>", "helps", ".")]

    base = tiny_encoder("raises worsens never interacts compared".split())
    adapt(base, sentences, encoder, steps=3, gpu_id=gpu_id)
    config = CONFIGS / "transformer.cfg"
    teachers(config, encoder, trained, [tiny_corpus], epochs=25, rate=0.01, gpu_id=gpu_id)
    vote(trained, tmp_path / "vote")
    each = [spacy.load(path)(UNLABELLED[0])._.ddis[0].score for path in trained.iterdir()]
    [voted] = spacy.load(tmp_path / "vote")(UNLABELLED[0])._.ddis
    assert len(set(each)) == 2 and voted.score == pytest.approx(np.mean(each))
    pairs(trained, natural, tiny_corpus, vectors, distilled, made=50, gpu_id=gpu_id)
    taught = read_views(distilled / "natural.msgpack")
    assert taught.views == [(DRUG1, "raises", "the", "plasma", "levels", "of", DRUG2, ".")]
    assert taught.logits.argmax() == 1  # mechanism

    config = CONFIGS / "default.cfg"
    student(config, distilled, tiny_corpus, vectors, output, steps=40, size=32, gpu_id=gpu_id)
    spacy.require_cpu()
    [ddi] = spacy.load(output)("Never give naproxen together with heparin.")._.ddis
    assert ddi.label == "advice"


def test_views_and_answers_are_read_as_written(tmp_path):
    made, logits = random_views(50), np.arange(150.0).reshape(50, 3)
    write_views(tmp_path / "views", made, logits)
    taught = read_views(tmp_path / "views")
    assert taught.views == made and (taught.logits == logits).all()


def test_variants_are_new_and_have_the_two_drugs_in_order():
    sources = random_views(50)
    made = variants(sources, np.ones(50), {"a": ["z"]}, 1000)
    assert len(set(made) - set(sources)) == len(made) > 400
    assert all([w for w in view if w in (DRUG1, DRUG2)] == [DRUG1, DRUG2] for view in made)


class Fixed(PairNet):
    """Sure of short views, and otherwise of its own opinion."""

    def __init__(self, opinion):
        super().__init__()
        self.build(labels=2)
        self.opinion = torch.nn.Parameter(torch.tensor(opinion))

    def forward(self, views):
        return torch.tensor([[0, self.opinion.item() + 20 * (len(v) < 8)] for v in views])


def test_two_teachers_settle_a_clear_view_and_all_are_asked_about_the_others():
    made = random_views(90)
    answers = ask([Fixed(0.0), Fixed(1.0), Fixed(2.0)], made, most=3)[:, 1]
    clear = np.array([len(view) < 8 for view in made])
    assert set(answers[clear]) == {20.5, 21, 21.5} and set(answers[~clear]) == {1}


def test_masking_hides_whole_words_and_keeps_the_answers():
    np.random.seed(0)
    pieces = np.arange(10, 4010)  # words of two pieces
    shown, asked, wanted = next(masked_rows(pieces, np.full(2000, 2), 20, [1, 2], mask=3))
    assert (shown[:, 0] == 1).all() and (shown[:, -1] == 2).all()
    assert 0.15 < len(asked) / shown.size < 0.25
    assert 0.7 < (shown.ravel()[asked] == 3).mean() < 0.9
    assert np.isin(wanted ^ 1, wanted).mean() > 0.95
    shown.ravel()[asked] = wanted
    assert (np.diff(shown[:, 1:-1]) % 4000 == 1).all()


def test_batches_hold_every_row_as_often_as_it_is_asked_for():
    rows = np.arange(100).repeat(np.arange(100) % 3)
    batches = like_lengths(rows, np.arange(100) % 7, size=8, pool=3)
    assert sorted(np.concatenate(batches)) == rows.tolist() and max(map(len, batches)) == 8
