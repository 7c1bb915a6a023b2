import random
from importlib.resources import files

import pytest
import spacy
from spacy.training import Example

NAMES = "warfarin digoxin aspirin lithium phenytoin rifampin quinidine cimetidine".split()


@pytest.fixture(scope="module")
def texts():
    rng = random.Random(0)
    patterns = files("spacy_ddi.training").joinpath("rehearsal.txt").read_text("utf-8")
    return [
        line.replace("@", "{}").format(*rng.sample(NAMES, len(NAMES)))
        for line in patterns.splitlines()
    ]


def pipeline(**config):
    nlp = spacy.blank("en")
    return nlp, nlp.add_pipe("ddi_relation", config=config)


def stopped(nlp, texts):
    """How many pairs the classifier itself did not score."""
    pipe = nlp.get_pipe("ddi_relation")
    pairs = [c for found in pipe.predict(map(nlp.make_doc, texts)) for c in found.candidates]
    return (abs(pipe.classify_quickly(pairs) - pipe.classify(pairs)).max(axis=1) > 1e-5).sum()


@pytest.mark.parametrize("threshold", [None, 0.1])
def test_the_screen_stops_pairs_and_changes_no_finding(texts, triples, threshold):
    nlp, pipe = pipeline(threshold=threshold)
    assert stopped(nlp, texts) > 5
    quick = list(nlp.pipe(texts))
    pipe.classify_quickly = pipe.classify
    for doc, plain in zip(quick, nlp.pipe(texts), strict=True):
        assert triples(doc) == triples(plain)
        scores = [ddi.score for ddi in plain._.ddis]
        # A mechanism that the label model adds may have the screen's share in its score.
        assert [ddi.score for ddi in doc._.ddis] == pytest.approx(scores, abs=0.01)


def test_a_saved_pipeline_keeps_the_screen_until_its_weights_change(texts, annotate, tmp_path):
    pipeline()[0].to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert stopped(nlp, texts) > 5
    doc = annotate("{Aspirin} was compared with {warfarin}.", (0, 1, "effect"), vocab_of=nlp)
    nlp.update([Example(doc, doc)])
    assert stopped(nlp, texts) == 0


def test_nothing_is_stopped_at_a_threshold_of_0(texts):
    assert stopped(pipeline(threshold=0)[0], texts) == 0
