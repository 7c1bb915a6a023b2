"""A tiny network that spares the default classifier the pairs that surely do not interact."""

from collections.abc import Callable

import numpy as np
from thinc.api import to_numpy

from ...candidates.pairs import Candidate
from ...candidates.views import folded_view
from .classifier import PairClassifier, neural_classifier
from .cnn import PairCNN

BAR = 0.1  # the share of the threshold that a pair must reach to get past the screen


def screen_model(vectors: str | None = None) -> PairClassifier:
    net = PairCNN(
        word_width=32,
        position_width=4,
        context_layers=1,
        context_width=32,
        filters=32,
        filter_widths=[3],
        pool_pieces=True,
        max_norm=None,
        word_dropout=0.03,
        vectors=vectors,
        max_words=8000,
    )
    return neural_classifier(net, folded_view)


def screened(
    screen: PairClassifier,
    classify: Callable[[list[Candidate]], np.ndarray],
    candidates: list[Candidate],
    threshold: float,
) -> np.ndarray:
    """`classify(candidates)`, but with the screen's rows for those that it stops."""
    rows = to_numpy(screen.predict(candidates)).astype(np.float64)
    passed = np.flatnonzero(1 - rows[:, 0] >= BAR * threshold)
    rows[passed] = classify([candidates[i] for i in passed.tolist()])
    return rows
