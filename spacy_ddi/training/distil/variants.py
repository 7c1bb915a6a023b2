"""New views made from old ones. Their meaning may change, so teachers have to label them."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch

from ...candidates.views import DRUG1, DRUG2, Words
from ...nets.vectors import read_vectors, resize
from .views import LONGEST_VIEW

_PAIR = (DRUG1, DRUG2)


def similar_words(vectors: Path, *, words: int = 9000, count: int = 8) -> dict[str, list[str]]:
    """The nearest neighbours of the most frequent words."""
    known, rows = read_vectors(vectors)
    chosen = [i for i, word in enumerate(known[:words]) if word.isalpha()]
    rows = resize(rows, rows.shape[1])[chosen]
    nearest = (
        torch.from_numpy(rows @ rows.T).topk(min(count + 1, len(rows))).indices[:, 1:].tolist()
    )
    return {
        known[i]: [known[chosen[j]] for j in row] for i, row in zip(chosen, nearest, strict=True)
    }


def variants(
    sources: Sequence[Words], weights: np.ndarray, similar: Mapping[str, Sequence[str]], count: int
) -> list[Words]:
    """Up to `count` new views, from sources that are drawn by weight."""
    rng = random.Random(0)
    drawn = rng.choices(sources, weights.tolist(), k=2 * count)
    made = []
    for view, other in zip(drawn[:count], drawn[count:], strict=True):
        chance = rng.random()
        if chance < 0.3:
            view = _splice(view, other, rng)
        elif chance < 0.45:
            view = _insert(view, other, rng)
        elif chance < 0.6:
            view = _cut(view, rng)
        if chance >= 0.6 or rng.random() < 0.3:
            view = _reword(view, similar, rng)
        made.append(view)
    known = set(sources)
    return [view for view in dict.fromkeys(made) if view not in known and len(view) <= LONGEST_VIEW]


def _splice(head: Words, tail: Words, rng: random.Random) -> Words:
    """One view up to one of the two drugs, and the other from there on."""
    drug = rng.choice(_PAIR)
    return head[: head.index(drug)] + tail[tail.index(drug) :]


def _stretch(view: Words, rng: random.Random) -> slice:
    start = rng.randrange(len(view))
    return slice(start, start + rng.randint(1, 10))


def _insert(view: Words, other: Words, rng: random.Random) -> Words:
    at = rng.randrange(len(view))
    return (*view[:at], *(w for w in other[_stretch(other, rng)] if w not in _PAIR), *view[at:])


def _cut(view: Words, rng: random.Random) -> Words:
    part = _stretch(view, rng)
    return (*view[: part.start], *(w for w in view[part] if w in _PAIR), *view[part.stop :])


def _reword(view: Words, similar: Mapping[str, Sequence[str]], rng: random.Random) -> Words:
    """Replace up to a third of the words by similar ones."""
    words = list(view)
    for place in rng.choices(range(len(view)), k=1 + int(rng.random() * len(view) / 3)):
        if options := similar.get(view[place]):
            words[place] = rng.choice(options)
    return tuple(words)
