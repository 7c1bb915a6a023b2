"""The label model: one small pair classifier that answers three questions about a pair."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from thinc.api import to_numpy

from ..candidates.pairs import Candidate
from ..classifiers.neural.classifier import PairClassifier, neural_classifier
from ..classifiers.neural.cnn import PairCNN
from ..schema import DENIED, EXPOSURES, NONE, TYPES
from .readings import label_view

UNSAID = ""
VERDICTS = (NONE, *TYPES, DENIED)
ACTORS = ("drug1", "drug2", UNSAID)
CHANGES = (*EXPOSURES, UNSAID)
QUESTIONS = (VERDICTS, ACTORS, CHANGES)
COLUMNS = [slice(*ends) for ends in pairwise(accumulate(map(len, QUESTIONS), initial=0))]


def label_model(vectors: str | None = None) -> PairClassifier:
    net = PairCNN(
        word_width=64,
        position_width=8,
        context_layers=2,
        context_width=56,
        filters=64,
        filter_widths=[3],
        pool_pieces=True,
        max_norm=None,
        word_dropout=0.06,
        vectors=vectors,
        max_words=12_000,
    )
    return neural_classifier(net, label_view)


class Answer(NamedTuple):
    """A probability for each of `VERDICTS`, `ACTORS` and `CHANGES`."""

    verdicts: np.ndarray
    actors: np.ndarray
    changes: np.ndarray

    @property
    def types(self) -> np.ndarray:
        return self.verdicts[1:-1]

    @property
    def interacts(self) -> float:
        return float(self.types.sum())

    @property
    def mechanism(self) -> float:
        return float(self.verdicts[VERDICTS.index("mechanism")])

    @property
    def denied(self) -> float:
        return float(self.verdicts[-1])


def ask(model: PairClassifier, candidates: Sequence[Candidate]) -> dict[Candidate, Answer]:
    if not candidates:
        return {}
    rows = to_numpy(model.predict(list(candidates))).astype(np.float64) + 1e-40
    # A slice of a softmax, scaled to 1, is the softmax of that slice.
    parts = [rows[:, part] / rows[:, part].sum(axis=1, keepdims=True) for part in COLUMNS]
    return dict(zip(candidates, map(Answer, *parts), strict=True))
