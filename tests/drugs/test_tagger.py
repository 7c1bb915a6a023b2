import copy
import pickle
import random

import numpy as np
import pytest
import spacy
import torch
from spacy.training import Example
from thinc.api import Adam
from torch.nn import functional as F

from spacy_ddi.drugs.passages import WordRun
from spacy_ddi.nets.wrapper import net_of

WORDS = "warfarin oral contraceptives , and ( ) vitamin K Zocor of acid folic β 5 - 😀".split()


def random_texts(count, seed=0):
    rng = random.Random(seed)
    return [" ".join(rng.choices(WORDS, k=rng.randrange(1, 40))) for _ in range(count)]


@pytest.fixture
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("ddi_drugs").ensure_weights()
    return nlp


def tagger(nlp):
    return nlp.get_pipe("ddi_drugs").model


def plain_logits(net, text):
    """One sentence through ordinary convolutions, with nothing kept or shared."""
    run = WordRun([text])
    states = net._encode(run.distinct)[run.places] + net.clues[net._clues(run)]
    for layer, d in zip(net.layers, net.settings["dilations"], strict=True):
        weights = layer.weight.unflatten(1, (3, -1)).transpose(1, 2)
        states = states + F.conv1d(states.T, weights, layer.bias, padding=d, dilation=d).relu().T
    return net.output(states)


def test_logits_and_gradients_equal_those_of_plain_convolutions(nlp):
    net, texts = net_of(tagger(nlp)).eval(), random_texts(300)
    results = []
    for logits in (net(WordRun(texts)), torch.cat([plain_logits(net, text) for text in texts])):
        results.append([logits, *torch.autograd.grad(logits.square().mean(), net.parameters())])
    for ours, plain in zip(*results, strict=True):
        assert torch.allclose(ours, plain, rtol=1e-3, atol=1e-3)


def is_current(nlp, text="Zocor and vitamin K"):
    scores = tagger(nlp).predict(WordRun([text]))
    with torch.no_grad():
        plain = plain_logits(net_of(tagger(nlp)).eval(), text).softmax(1)
    return np.allclose(scores, plain, atol=1e-5)


def test_known_words_are_bounded_and_change_no_score(nlp):
    known = net_of(tagger(nlp))._known
    known.size = 8
    for text in random_texts(50):
        assert is_current(nlp, text)
        assert 0 < len(known) <= 8


def test_known_words_follow_the_weights(nlp, annotate):
    pipe, sgd = nlp.get_pipe("ddi_drugs"), Adam(0.05, use_averages=True)
    doc, saved = annotate("Zocor {and} vitamin K", vocab_of=nlp), pipe.to_bytes()
    for _ in range(3):
        assert is_current(nlp)
        pipe.update([Example(doc, doc)])
        assert is_current(nlp)
        pipe.finish_update(sgd)
    assert is_current(nlp)
    with nlp.use_params(sgd.averages):
        assert is_current(nlp)
    assert is_current(nlp)
    pipe.from_bytes(saved)
    assert is_current(nlp)
    with torch.no_grad():
        net_of(pipe.model).mix[0].weight.mul_(0.5)
    assert is_current(nlp)


def test_a_copy_starts_without_known_words(nlp):
    nlp("Zocor and vitamin K")
    net = net_of(tagger(nlp))
    assert len(net._known) == 4
    assert len(copy.deepcopy(net)._known) == len(pickle.loads(pickle.dumps(net))._known) == 0
