"""The inner loops of `factorised`, which numba compiles for the processor at hand."""

from collections.abc import Callable

import numba
import numpy as np


def _compiled(function: Callable) -> Callable:
    try:
        return numba.njit(function, fastmath=True, nogil=True, cache=True)
    except RuntimeError:  # no folder can be written to
        return numba.njit(function, fastmath=True, nogil=True)


@_compiled
def pool(
    words: np.ndarray,
    pairs: np.ndarray,
    taps: np.ndarray,
    word_terms: np.ndarray,
    place_terms: np.ndarray,
    best: np.ndarray,
) -> None:
    """Write each filter's greatest response for each pair into `best`.

    A row of `pairs` has the places in `words` of a sentence's start and end, and of the two drugs.
    `factorised.Tables` describes the other arrays.
    """
    filters, width = word_terms.shape[2], best.shape[1]
    _, lefts, rights, distances, _ = place_terms.shape
    reach = distances // 2
    shared = np.empty(((pairs[:, 1] - pairs[:, 0]).max(), width), np.float32)
    running = np.empty((2, width), np.float32)  # LLVM does not vectorise a max in place
    for n in range(len(pairs)):
        start, length = pairs[n, 0], pairs[n, 1] - pairs[n, 0]
        if n == 0 or start != pairs[n - 1, 0]:
            shared[:length] = 0
            for at in range(length):
                for tap in range(len(taps)):
                    centre, column = at - taps[tap, 0], taps[tap, 1]
                    if 0 <= centre < length:
                        total = shared[centre, column : column + filters]
                        term = word_terms[words[start + at], tap]
                        for i in range(filters):
                            total[i] += term[i]
        running[0] = -1e30
        for at in range(length):
            left, right = min(at, lefts - 1), min(length - 1 - at, rights - 1)
            to_first = min(max(start + at - pairs[n, 2], -reach), reach) + reach
            to_second = min(max(start + at - pairs[n, 3], -reach), reach) + reach
            a, b = place_terms[0, left, right, to_first], place_terms[1, left, right, to_second]
            own, before = shared[at], running[at % 2]
            after = running[1 - at % 2] if at < length - 1 else best[n]
            for i in range(width):
                after[i] = max(before[i], own[i] + a[i] + b[i])
