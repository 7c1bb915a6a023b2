"""Word embeddings, looked up by hash so that a model stores no text."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from spacy.strings import hash_string  # type: ignore[attr-defined]
from torch import Tensor, nn

from .vectors import read_vectors, resize


def hash_words(words: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(hash_string, words), np.uint64).view(np.int64)


def find(sorted_keys: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A place in `sorted_keys`, which is not empty, for each key, and whether it is there."""
    places = sorted_keys[:-1].searchsorted(keys)
    return places, sorted_keys[places] == keys


class Vocabulary(NamedTuple):
    """A table's first contents. The first `trained` words learn; the others keep their vectors."""

    words: list[str]
    trained: int
    rows: np.ndarray


def choose_vocabulary(
    counts: Counter[str], *, vectors: str | None, width: int, max_words: int, scale: float
) -> Vocabulary:
    """The words seen twice in training, then the first of those that only `vectors` has."""
    known, known_rows = read_vectors(Path(vectors)) if vectors else ([], np.zeros((0, width)))
    trained = ["", *(word for word, n in counts.most_common(max_words - 1) if n > 1)]
    words = list(dict.fromkeys([*trained, *(w for w in known if w in counts), *known]))[:max_words]
    rows = np.random.normal(0, scale, (len(words), width))
    if known:
        known_rows = resize(known_rows, width) * scale * width**0.5
        places = {word: i for i, word in enumerate(known)}
        for i, word in enumerate(words):
            if word in places:
                rows[i] = known_rows[places[word]]
    return Vocabulary(words, len(trained), rows.astype(np.float16).astype(np.float32))


class WordTable(nn.Module):
    """Row 0 stands for unknown words."""

    hashes: Tensor
    places: Tensor
    fixed: Tensor

    def __init__(self, *, words: int, trained: int, width: int) -> None:
        super().__init__()
        self.trained = nn.Parameter(torch.zeros(trained, width))
        self.register_buffer("fixed", torch.zeros(words - trained, width))
        self.register_buffer("hashes", torch.zeros(words, dtype=torch.int64))
        self.register_buffer("places", torch.zeros(words, dtype=torch.int32))

    def fill(self, vocabulary: Vocabulary) -> None:
        rows = torch.from_numpy(vocabulary.rows)
        self.trained.data, self.fixed = rows[: vocabulary.trained], rows[vocabulary.trained :]
        self.hashes, places = torch.from_numpy(hash_words(vocabulary.words)).sort()
        self.places = places.int()

    def locate(self, hashes: Tensor) -> Tensor:
        """Each word's row."""
        at = torch.searchsorted(self.hashes, hashes).clamp(max=len(self.hashes) - 1)
        return self.places[at].long() * (self.hashes[at] == hashes)

    def forward(self, hashes: Tensor) -> Tensor:
        places = self.locate(hashes)
        rows = self.trained.index_select(0, places.clamp(max=len(self.trained) - 1))
        if not len(self.fixed):
            return rows
        beyond = places - len(self.trained)
        return torch.where(
            beyond[:, None] < 0, rows, self.fixed.index_select(0, beyond.clamp(min=0))
        )
