import random

import pytest
import spacy

from spacy_ddi.pipeline import tokenizer_cache
from spacy_ddi.pipeline.tokenizer_cache import warm_tokenizer


def random_texts(count):
    rng = random.Random(0)
    pieces = ["\n", " ", " ", " ", "e.g.", "(", ")", ",", "don't", "5mg", "a-b", "vs.", ":)", "x"]
    return ["".join(rng.choices(pieces, k=30)) for _ in range(count)]


def tokens(nlp, texts):
    return [[(t.text, t.norm_, t.whitespace_) for t in nlp.make_doc(text)] for text in texts]


def counting(nlp):
    """A list that gains each string that the tokenizer has to work out."""
    seen, search = [], nlp.tokenizer.prefix_search
    nlp.tokenizer.prefix_search = lambda text: seen.append(text) or search(text)
    seen.clear()
    return seen


def test_a_warm_tokenizer_gives_the_same_tokens():
    warm, texts = spacy.blank("en"), random_texts(300)
    warm_tokenizer(warm, texts * 2)
    assert tokens(warm, texts) == tokens(spacy.blank("en"), texts)


def test_words_after_a_line_end_are_worked_out_only_until_they_recur():
    nlp = spacy.blank("en")
    nlp.add_pipe("ddi_relation")
    seen = counting(nlp)
    nlp("Title\nrecurring words,")
    nlp("Title\nrecurring words,")
    seen.clear()
    nlp("Title\nrecurring words, novel")
    assert set(seen) == {"novel"}


def test_warming_is_bounded_and_keeps_a_users_cache_size(monkeypatch):
    monkeypatch.setattr(tokenizer_cache, "_WORDS", 20)
    nlp = spacy.blank("en")
    nlp.tokenizer.max_cache_size = 5
    for i in range(100):
        warm_tokenizer(nlp, [" ".join(f"a{i}x{j} b{i}x{j} b{i}x{j}" for j in range(50))])
        assert max(map(len, tokenizer_cache._HISTORY[nlp])) <= 70
    assert nlp.tokenizer.max_cache_size == 5


@pytest.mark.parametrize("components", [["ddi_relation"], ["ddi_drugs", "ddi_relation"]])
def test_memory_zones_change_no_result_and_keep_no_strings(components):
    def results(nlp, i):
        text = f"Ketoconazole increases the concentration of midazolam+triazolam in group{i}. "
        doc = nlp.make_doc(text * (1 + 40 * (i % 2)))
        doc._.ddi_subject = "Halcion" if i % 3 else None
        doc = nlp(doc)
        spans = [span for ddi in doc._.ddis for span in (ddi.drug1, ddi.drug2)]
        return [(span.text, span.label_) for span in [*spans, *doc.ents]]

    zoned, plain = spacy.blank("en"), spacy.blank("en")
    for name in components:
        zoned.add_pipe(name)
        plain.add_pipe(name)
    sizes = set()
    for i in range(6):  # the weights are first loaded inside a zone
        with zoned.memory_zone():
            found = results(zoned, i)
        assert found == results(plain, i) != []
        sizes.add((len(list(zoned.vocab)), len(zoned.vocab.strings)))
    assert len(sizes) == 1
    assert results(zoned, 0) == results(plain, 0)
