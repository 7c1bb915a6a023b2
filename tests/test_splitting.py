import random

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from spacy_ddi import splitting

NLP = spacy.blank("en")


def random_doc(seed):
    """With a random choice of the annotations that a host pipeline leaves."""
    rng = random.Random(seed)
    words = rng.choices(["a+b", "Aspirin", "x/y/z", "n't", "\n", "IS_ALPHA", "β+😀"], k=30)
    layers = {
        "spaces": rng.choices([True, False], k=30),
        "tags": rng.choices(["NN", "VB"], k=30),
        "pos": rng.choices(["NOUN", "VERB"], k=30),
        "morphs": rng.choices(["Number=Sing", ""], k=30),
        "lemmas": [word.lower() for word in words],
        "ents": ["O", *rng.choices(["O", "B-X", "I-X", "B-Y"], k=29)],
        "sent_starts": [True, *rng.choices([True, False], k=29)],
    }
    layers = {name: values for name, values in layers.items() if rng.random() < 0.5}
    if "sent_starts" not in layers and rng.random() < 0.5:
        layers["heads"] = [i - i % 10 + 5 for i in range(30)]
        layers["deps"] = ["ROOT" if i % 10 == 5 else "obj" for i in range(30)]
    doc = Doc(NLP.vocab, words, **layers, user_data={"key": seed})
    doc.cats, doc.spans["first"], doc[3].norm_ = {"label": 1.0}, [doc[:1]], "normal"
    if rng.random() < 0.5:
        doc.tensor = np.arange(60, dtype="f").reshape(30, 2)
    return doc, {i: list(word) for i, word in enumerate(words) if word[1:] and rng.random() < 0.4}


@pytest.mark.parametrize("seed", range(40))
def test_refilling_a_doc_equals_the_retokenizer(seed, monkeypatch):
    results = []
    for few in (100, 0):
        monkeypatch.setattr(splitting, "_FEW", few)
        doc, splits = random_doc(seed)
        text, held = doc.text, doc[0]
        splitting.split_tokens(doc, splits)
        assert doc.text == text
        assert few or text.startswith(held.text)
        results.append(doc.to_dict(exclude=["strings"]))
        results[-1]["edges"] = [(token.idx, token.n_rights) for token in doc]
    np.testing.assert_equal(*results)


@pytest.mark.parametrize("seed", range(20))
def test_pieces_inherit_annotations_and_sentences_stay(seed):
    def by_character(doc):
        tags = [(t.tag_, t.pos_, str(t.morph), t.ent_type_) for t in doc for _ in t.text]
        starts = doc.has_annotation("SENT_START") and [s.start_char for s in doc.sents]
        return tags, starts, [(ent.start_char, ent.end_char) for ent in doc.ents]

    doc, splits = random_doc(seed)
    before = by_character(doc)
    splitting.split_tokens(doc, splits)
    assert by_character(doc) == before
    assert len(doc.tensor) in (0, len(doc))


def test_a_long_document_keeps_its_context_and_gets_exact_drugs(shipped):
    text = "Ketoconazole increases the concentration of midazolam+triazolam. " * 100
    [(doc, context)] = shipped.pipe([(text, "context")], as_tuples=True)
    assert (doc.text, context, len(list(doc.sents))) == (text, "context", 100)
    assert {ddi.drug2.text for ddi in doc._.ddis} == {"midazolam", "triazolam"}
