"""What a network computes from a word alone, kept from one batch to the next."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor


class Weights:
    """Equal to a later `Weights` of the same tensors unless one was replaced or written to."""

    def __init__(self, tensors: Iterable[Tensor] = ()) -> None:
        self._held = [tensor.detach() for tensor in tensors]  # so that no address is used again
        self._marks = [(tensor.data_ptr(), tensor._version) for tensor in self._held]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Weights) and self._marks == other._marks


class RowCache:
    """A float32 row for each of at most `size` words. Threads may share it, and a copy is empty."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.clear()

    def __reduce__(self) -> tuple[Any, ...]:
        return RowCache, (self.size,)

    def __len__(self) -> int:
        return len(self._rows)

    def clear(self) -> None:
        self._rows: dict[str, bytes] = {}
        self._weights = Weights()

    def rows(
        self, words: Sequence[str], compute: Callable[[Sequence[str]], Tensor], weights: Weights
    ) -> Tensor:
        """`compute(words)`, for distinct words and a function of `weights` that runs on the CPU."""
        if weights != self._weights:
            self._rows, self._weights = {}, weights
        known = self._rows
        if new := [word for word in words if word not in known]:
            # BLAS rounds a very few rows differently, and results must not depend on the past.
            computed = compute(new + new[:1] * (-len(new) % 8)).numpy()
            known.update(zip(new, map(np.ndarray.tobytes, computed), strict=False))
        rows = bytearray().join(map(known.__getitem__, words))
        if len(known) > self.size:  # start again from this batch, which has the common words
            self._rows = {word: known[word] for word in words[: self.size // 2]}
        return torch.frombuffer(rows, dtype=torch.float32).view(len(words), -1)
