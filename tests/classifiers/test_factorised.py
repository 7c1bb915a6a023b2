import random
import sys

import numba
import numpy as np
import pytest
import torch
from thinc.api import Adam, fix_random_seed

from spacy_ddi.candidates.targets import gold_sentences
from spacy_ddi.candidates.views import folded_view, paper_view
from spacy_ddi.classifiers.neural import factorised, pooling
from spacy_ddi.nets.wrapper import net_of
from spacy_ddi.pipeline.factories import make_cnn

PAPER = {"context_layers": 0, "pool_pieces": False, "filter_widths": [3, 4, 5], "view": paper_view}


@pytest.fixture(scope="module")
def candidates(annotate):
    """With drugs side by side, at the ends, and further apart than a view reaches."""
    rng, found = random.Random(0), []
    for _ in range(40):
        sizes = rng.choices([0, 1, 2, 7, 145, 310], [4, 2, 2, 4, 1, 1], k=rng.randrange(3, 7))
        gaps = [" ".join(rng.choices("abcdefg,", k=size)) for size in sizes]
        for sentence in gold_sentences(annotate(" {drug} ".join(gaps).strip())):
            found += sentence.pairs()
    return found


def make_model(candidates, **settings):
    fix_random_seed(0)
    model = make_cnn(word_width=8, filters=11, max_words=8, **PAPER | settings)
    model.initialize(X=candidates, Y=np.zeros((1, 3), "f"))
    torch.nn.init.normal_(net_of(model).bias)
    return model


def plain_scores(model, candidates):
    with torch.no_grad():
        return net_of(model).eval()(list(map(model.attrs["view"], candidates))).softmax(dim=1)


@pytest.mark.parametrize(
    "settings",
    [{}, {"position_width": 0}, {"filter_widths": [1]}, {"filter_widths": [2, 7]}]
    + [{"view": folded_view}],
)
def test_scores_equal_the_networks_in_any_order(candidates, settings, monkeypatch):
    monkeypatch.setattr(factorised, "_PAIRS_AT_ONCE", 50)
    model = make_model(candidates, **settings)
    assert factorised.suits(net_of(model), candidates)
    for pairs in (candidates, random.Random(0).sample(candidates, 100)):
        assert np.allclose(model.predict(pairs), plain_scores(model, pairs), atol=1e-5)


def test_scores_follow_the_weights(candidates):
    model = make_model(candidates)
    before, saved = model.predict(candidates), model.to_bytes()
    scores, backprop = model.begin_update(candidates)
    backprop(scores)
    model.finish_update(Adam(0.1))
    net_of(model).own_weights()
    assert np.allclose(model.predict(candidates), plain_scores(model, candidates), atol=1e-5)
    assert not np.allclose(model.predict(candidates), before, atol=1e-3)
    assert np.allclose(model.from_bytes(saved).predict(candidates), before, atol=1e-6)


def test_other_networks_and_a_few_pairs_do_not_use_it(candidates):
    assert not factorised.suits(net_of(make_model(candidates)), candidates[:3])
    for settings in ({"context_layers": 1}, {"pool_pieces": True}):
        assert not factorised.suits(net_of(make_model(candidates, **settings)), candidates)


def test_without_numba_the_network_answers(candidates, monkeypatch):
    monkeypatch.setitem(sys.modules, pooling.__name__, None)
    monkeypatch.setattr(factorised, "_pool", factorised._pool.__wrapped__)
    model = make_model(candidates)
    assert not factorised.suits(net_of(model), candidates)
    assert np.allclose(model.predict(candidates), plain_scores(model, candidates), atol=1e-5)


def test_it_compiles_where_numba_has_no_folder_for_its_cache():
    scope = {}
    exec("def double(x): return 2 * x", scope)
    with pytest.raises(RuntimeError, match="cannot cache"):
        numba.njit(scope["double"], cache=True)
    assert pooling._compiled(scope["double"])(2) == 4
