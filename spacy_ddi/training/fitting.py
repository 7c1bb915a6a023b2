"""A bare training loop, for the long runs in which `spacy train` would keep a GPU waiting."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

T = TypeVar("T")


def fit(
    net: nn.Module,
    batches: Iterable[T],
    loss: Callable[[T], Tensor],
    *,
    steps: int,
    rate: float,
    decay: float = 0.05,
) -> None:
    """AdamW, whose rate rises for the first 6% of the steps and then falls to nothing."""
    weights = [each for each in net.parameters() if each.requires_grad]
    groups = [
        {"params": [each for each in weights if each.ndim > 1], "weight_decay": decay},
        {"params": [each for each in weights if each.ndim <= 1], "weight_decay": 0.0},
    ]
    optimizer = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), eps=1e-6, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.06 * steps), 1 - step / steps)
    )
    net.train()
    recent = []
    progress = tqdm(islice(batches, steps), total=steps, mininterval=10)
    for batch in progress:
        error = loss(batch)
        error.backward()
        nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        recent.append(error.detach())
        if len(recent) == 100:
            progress.set_postfix(loss=torch.stack(recent).mean().item(), refresh=False)
            recent.clear()


def like_lengths(rows: np.ndarray, lengths: np.ndarray, size: int, pool: int) -> list[np.ndarray]:
    """`rows` in random batches. `pool` batches at a time are sorted by length, to save padding."""
    batches: list[np.ndarray] = []
    for part in _pieces(np.random.permutation(rows), size * pool):
        batches += _pieces(part[lengths[part].argsort(kind="stable")], size)
    return [batches[i] for i in np.random.permutation(len(batches))]


def _pieces(rows: np.ndarray, size: int) -> Iterator[np.ndarray]:
    return (rows[at : at + size] for at in range(0, len(rows), size))
