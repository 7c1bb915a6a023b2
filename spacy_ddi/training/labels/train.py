"""Train a network on lessons that may leave questions open."""

import random
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from ...classifiers.neural.classifier import PairNet
from ...labels.model import COLUMNS
from ..distil.views import lengths_of
from ..fitting import fit, like_lengths
from .lessons import Lesson

# How many lessons of each source an epoch has. It has all those of the annotated labels.
_AN_EPOCH = {
    "2013": 7000,
    "made": 5000,
    "interactions": 1200,
    "denials": 500,
    "kinetics": 2500,
    "quiet": 900,
    "warnings": 700,
    "papers": 900,
}


def study(
    net: PairNet, sources: Mapping[str, Sequence[Lesson]], *, steps: int, rate: float
) -> None:
    def batches() -> Iterator[list[Lesson]]:
        while True:
            epoch = _epoch(sources)
            lengths = lengths_of([item.view for item in epoch])
            for rows in like_lengths(np.arange(len(epoch)), lengths, size=64, pool=4):
                yield [epoch[i] for i in rows]

    def loss(batch: Sequence[Lesson]) -> Tensor:
        allowed = net.tensor([item.allowed for item in batch])
        return partial_loss(net([item.view for item in batch]), allowed)

    fit(net, batches(), loss, steps=steps, rate=rate, decay=0.01)


def partial_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """For each question, minus the log of the probability of all its allowed answers together."""
    kept = logits.masked_fill(~allowed, -1e4)
    losses = [logits[:, part].logsumexp(1) - kept[:, part].logsumexp(1) for part in COLUMNS]
    return torch.stack(losses).sum(0).mean()


def _epoch(sources: Mapping[str, Sequence[Lesson]]) -> list[Lesson]:
    return [
        item
        for source, group in sources.items()
        for item in random.sample(group, min(len(group), _AN_EPOCH.get(source, len(group))))
    ]
