"""The thinc model around a network that reads views of pairs."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model, get_torch_default_device
from thinc.types import Floats2d

from ...candidates.pairs import Candidate
from ...candidates.views import DRUG1, DRUG2, View, Words
from ...nets.wrapper import Net, net_of, wrap
from ...words import number_words
from . import factorised

PairClassifier = Model[list[Candidate], Floats2d]

# The words in a batch, and the padding that is cheaper than a further batch.
_CPU_BATCH, _GPU_BATCH = (2048, 100), (65_536, 20_000)


class Batch(NamedTuple):
    """Views as a padded grid of places in `words`."""

    words: list[str]
    grid: np.ndarray  # pairs x longest view
    lengths: np.ndarray
    drugs: np.ndarray  # pairs x 2: the places of the two drugs in each view

    @classmethod
    def of(cls, views: Sequence[Words]) -> "Batch":
        words, places = number_words(chain.from_iterable(views))
        lengths = np.array([len(view) for view in views], np.int64)
        grid = np.zeros((len(views), lengths.max()), np.int64)
        grid[np.arange(grid.shape[1]) < lengths[:, None]] = places
        drugs = np.array([(view.index(DRUG1), view.index(DRUG2)) for view in views], np.int64)
        return cls(words, grid, lengths, drugs)


class PairNet(Net):
    """Takes a list of views and gives a row of logits for each."""

    def prepare(self, views: Sequence[Words], labels: int) -> None:
        """Build the network for training on these views."""
        raise NotImplementedError

    def batches(self, views: Sequence[Words]) -> Iterator[slice]:
        """Runs of views, which are sorted by length, that need little padding and little memory."""
        most, spare = _CPU_BATCH if self.device.type == "cpu" else _GPU_BATCH
        start = words = 0
        for i, view in enumerate(views):
            padded = (i + 1 - start) * len(view)
            words += len(view)
            if i > start and (padded > most or padded > 1.2 * words + spare):
                yield slice(start, i)
                start, words = i, len(view)
        if views:
            yield slice(start, len(views))


def neural_classifier(net: PairNet, view: View) -> PairClassifier:
    net.settings["view"] = view.__name__
    return Model(
        "pair_classifier",
        _forward,
        init=_initialize,
        layers=[wrap(net)],
        attrs={"view": view, "dropout_rate": 0.0},
    )


def _initialize(model: PairClassifier, X: Any = None, Y: Any = None) -> None:
    net = net_of(model)
    net.prepare(list(dict.fromkeys(map(model.attrs["view"], X))), Y.shape[1])
    net.to(get_torch_default_device())


def _forward(
    model: PairClassifier, candidates: list[Candidate], is_train: bool
) -> tuple[Floats2d, Callable]:
    """As with thinc's Softmax, the gradient that comes back is that of the logits."""
    net = net_of(model)
    if not is_train and factorised.suits(net, candidates):
        scores: Any = factorised.logits(net, model.attrs["view"], candidates).softmax(dim=1)
        return model.ops.asarray2f(scores.numpy()), lambda d_logits: []
    net.dropout = model.attrs["dropout_rate"]
    views = list(map(model.attrs["view"], candidates))
    distinct = sorted(dict.fromkeys(views), key=len)
    places = {view: i for i, view in enumerate(distinct)}
    rows = model.ops.asarray1i([places[view] for view in views])
    logits = model.ops.alloc2f(len(distinct), net.sizes["labels"])
    callbacks = []
    for part in net.batches(distinct):
        logits[part], callback = model.layers[0](distinct[part], is_train)
        callbacks.append((part, callback))

    def backprop(d_logits: Floats2d) -> list[Candidate]:
        summed = model.ops.alloc2f(*logits.shape)
        model.ops.scatter_add(summed, rows, d_logits)
        for part, callback in callbacks:
            callback(summed[part])
        return []

    return model.ops.softmax(logits)[rows] if views else logits, backprop
