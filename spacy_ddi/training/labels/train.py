"""Train the label model on its lessons."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from spacy.util import fix_random_seed
from torch import Tensor

from ...classifiers.neural.classifier import PairNet
from ...devices import torch_device, use_gpu
from ...labels.model import COLUMNS, label_model
from ...nets.wrapper import net_of
from ..distil.views import lengths_of
from ..fitting import fit, like_lengths
from .lessons import Lesson, read_lessons

# How many lessons of each source an epoch has. It has all those of the annotated labels.
_AN_EPOCH = {
    "2013": 8000,
    "made": 6500,
    "interactions": 1800,
    "denials": 700,
    "kinetics": 3500,
    "quiet": 900,
    "warnings": 700,
    "papers": 1500,
}


def train(
    gathered: Path,
    vectors: Path,
    output: Path,
    steps: int = 8000,
    rate: float = 6e-3,
    gpu_id: int = -1,
) -> None:
    """Train the label model on the lessons in GATHERED, and write it to OUTPUT."""
    use_gpu(gpu_id)
    fix_random_seed(0)
    sources = read_lessons(gathered / "lessons.msgpack")
    model = label_model(str(vectors))
    net = net_of(model)
    net.prepare([item.view for item in _epoch(sources)], COLUMNS[-1].stop)
    net.to(torch_device()).dropout = 0.3
    study(net, sources, steps=steps, rate=rate)
    net.round_to_half()
    output.parent.mkdir(parents=True, exist_ok=True)
    model.to_disk(output)


def study(
    net: PairNet, sources: Mapping[str, Sequence[Lesson]], *, steps: int, rate: float
) -> None:
    def batches() -> Iterator[list[Lesson]]:
        while True:
            epoch = _epoch(sources)
            lengths = lengths_of([item.view for item in epoch])
            for rows in like_lengths(np.arange(len(epoch)), lengths, size=64, pool=12):
                yield [epoch[i] for i in rows]

    def loss(batch: Sequence[Lesson]) -> Tensor:
        allowed = net.tensor([item.allowed for item in batch])
        return partial_loss(net([item.view for item in batch]), allowed)

    fit(net, batches(), loss, steps=steps, rate=rate, decay=0.03)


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
