"""The paper's CNN on a CPU, by look-ups alone.

A convolution is linear, so a filter's response is a sum of word terms, which all the pairs of a
sentence share, and of one term for the distance to each drug. Sentences are read with every drug
as a bystander: the terms for distance 0 turn it into the first or the second drug.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor

from ...candidates.pairs import Candidate, Sentence
from ...candidates.views import DRUG0, DRUG1, DRUG2, PAPER_REACH, View, paper_view
from ...nets.row_cache import Weights
from ...nets.word_table import hash_words
from ...nets.wrapper import avoid_fork_deadlock
from ...words import number_words

_FEWEST_PAIRS = 64  # a first result should not wait for numba
_PAIRS_AT_ONCE = 512
_LARGEST_TABLE = 100_000_000  # numbers; the paper's has 48 million


class Tables:
    """A tap is one place in the window of one width of filters. `taps` gives its offset from the
    window's centre, and the first column of its filters.

    `word_terms` is words x taps x filters, and fills as words are met. `place_terms` is drugs x
    words to the left x words to the right x distances x columns: near an end, taps read padding.
    """

    def __init__(self, net: Any) -> None:
        self.weights = Weights(net.parameters())
        filters, widths = net.settings["filters"], net.settings["filter_widths"]
        self.taps = np.array(
            [(i - k // 2, n * filters) for n, k in enumerate(widths) for i in range(k)]
        )
        self._matrix, *by_distance = torch.cat(list(net.filters), dim=1).split(
            [net.settings["word_width"], *[net.settings["position_width"]] * 2]
        )
        self.word_terms = np.empty((net.sizes["words"], len(self.taps), filters), np.float32)
        self._filled = np.zeros(len(self.word_terms), bool)

        terms = torch.einsum("ndw,nwtf->ndtf", net.positions, torch.stack(by_distance)).numpy()
        bystander, *drugs = self.word_terms[self.rows(net, [DRUG0, DRUG1, DRUG2])]
        reach = terms.shape[1] // 2
        terms[:, reach] += np.array(drugs) - bystander
        left, right = max(widths) // 2, (max(widths) - 1) // 2
        distances = np.arange(-left, 2 * reach + left + 1)
        shape = 2, left + 1, right + 1, len(distances), len(widths) * filters
        self.place_terms = np.zeros(shape, np.float32)
        for tap, (offset, column) in enumerate(self.taps):
            part = self.place_terms[:, max(-offset, 0) :, max(offset, 0) :]
            term = terms[:, (distances + offset).clip(0, 2 * reach), tap]
            part[..., column : column + filters] += term[:, None, None]

    def rows(self, net: Any, words: Sequence[str]) -> np.ndarray:
        """Where these words are in `word_terms`."""
        hashes = torch.from_numpy(hash_words(words))
        rows = net.words.locate(hashes).numpy()
        new, firsts = np.unique(rows[~self._filled[rows]], return_index=True)
        if len(new):
            vectors = net.words(hashes[~self._filled[rows]][firsts])
            self.word_terms[new] = torch.tensordot(vectors, self._matrix, 1).numpy()
            self._filled[new] = True
        return rows


_TABLES: WeakKeyDictionary[Any, Tables] = WeakKeyDictionary()


def suits(net: Any, candidates: Sequence[Candidate]) -> bool:
    """Whether `logits` can stand in for a network, and would be quicker."""
    settings = net.settings
    return (
        len(candidates) >= _FEWEST_PAIRS
        and settings["network"] == "PairCNN"
        and not (settings["context_layers"] or settings["pool_pieces"])
        and net.bias.is_cpu
        and net.sizes["words"] * sum(settings["filter_widths"]) * settings["filters"]
        <= _LARGEST_TABLE
        and _pool() is not None
    )


@cache
def _pool() -> Callable | None:
    try:
        from .pooling import pool
    except ImportError:  # numba is optional
        return None
    return pool


@torch.no_grad()
def logits(net: Any, view: View, candidates: Sequence[Candidate]) -> Tensor:
    avoid_fork_deadlock()
    tables = _TABLES.get(net)
    if tables is None or tables.weights != Weights(net.parameters()):
        tables = _TABLES[net] = Tables(net)
    distinct, places, pairs = _in_a_row(view, candidates)
    words = tables.rows(net, distinct)[places]
    pool: Any = _pool()
    rows = []
    for part in np.split(pairs, range(_PAIRS_AT_ONCE, len(pairs), _PAIRS_AT_ONCE)):
        best = torch.empty(len(part), len(net.bias))
        pool(words, part, tables.taps, tables.word_terms, tables.place_terms, best.numpy())
        halves = best.add_(net.bias).mul_(2).sigmoid_()  # PyTorch's tanh is three times slower
        rows.append(net.output(halves.mul_(2).sub_(1)))
    return torch.cat(rows)


def _in_a_row(
    view: View, candidates: Sequence[Candidate]
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The distinct words, all the sentences as places among those, and the `pairs` of `pool`."""
    gaps: list[Sequence[str]] = []
    pairs: list[int] = []  # as numbers of gaps: each is followed by a drug or a sentence's end
    previous: Sentence | None = None
    for candidate in candidates:
        sentence, first, second = candidate
        if sentence is not previous:
            previous, opening = sentence, len(gaps)
            gaps += sentence.gaps
            closing = len(gaps) - 1
            length = sum(map(len, sentence.gaps)) + closing - opening
        if view is paper_view and (length <= PAPER_REACH or len(view(candidate)) == length):
            pairs += opening, closing, opening + first, opening + second
        else:  # a view that is not the whole sentence has nothing to share
            words = view(candidate)
            a, b, at = words.index(DRUG1), words.index(DRUG2), len(gaps)
            gaps += words[:a], words[a + 1 : b], words[b + 1 :]
            pairs += at, at + 2, at, at + 1
    distinct, places = number_words([DRUG0, *chain.from_iterable(gaps)])
    sizes = np.fromiter(map(len, gaps), np.int64, len(gaps))
    row = np.insert(places[1:], sizes.cumsum(), 0)
    numbers = np.array(pairs).reshape(-1, 4)
    bounds = ((sizes + 1).cumsum() - 1)[numbers]
    bounds[:, 0] -= sizes[numbers[:, 0]]
    return distinct, row, bounds
