"""Several networks label views together, and another learns from their answers."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from tqdm import tqdm

from ...candidates.views import Words
from ...classifiers.neural.classifier import PairNet
from ..fitting import fit, like_lengths
from .views import Taught, lengths_of

TEMPERATURE = 2.0  # at which a teacher's doubts count for more (Hinton et al. 2015)
_ALL = slice(None)
_SURE = 0.99


def logits_of(net: PairNet, views: Sequence[Words]) -> np.ndarray:
    order = lengths_of(views).argsort(kind="stable")
    ordered = [views[i] for i in order.tolist()]
    net.eval()
    with torch.no_grad():
        parts = [net(ordered[part]) for part in net.batches(ordered)]
    logits = np.zeros((len(views), net.sizes["labels"]), np.float32)
    if parts:
        logits[order] = torch.cat(parts).cpu().numpy()
    return logits


def softened(logits: np.ndarray, temperature: float = TEMPERATURE) -> np.ndarray:
    return torch.softmax(torch.from_numpy(logits) / temperature, dim=1).numpy()


def ask(
    teachers: Sequence[PairNet], views: Sequence[Words], *, most: int, question: slice = _ALL
) -> np.ndarray:
    """The mean logits of up to `most` teachers for each view. Each view starts with another
    teacher, and those after its first two read it only if one of these is unsure of `question`."""
    total = np.zeros((len(views), teachers[0].sizes["labels"]), np.float32)
    votes = np.zeros((len(views), 1), np.float32)
    least = np.ones_like(total[:, question])
    waiting = np.arange(len(views))
    for turn in tqdm(range(min(most, len(teachers))), desc="Asking teachers"):
        if turn == 2:
            waiting = np.flatnonzero(least.max(axis=1) < _SURE)
        for number, teacher in enumerate(teachers):
            rows = waiting[(waiting + turn) % len(teachers) == number]
            logits = logits_of(teacher, [views[i] for i in rows.tolist()])
            total[rows] += logits
            least[rows] = np.minimum(least[rows], softened(logits[:, question], 1))
        votes[waiting] += 1
    return total / votes


def interest(logits: np.ndarray) -> np.ndarray:
    """How much each view has to teach: doubt, and any answer other than the first, `none`."""
    soft = softened(logits)
    return (1 - soft.max(axis=1) + 0.3 * (1 - soft[:, 0])) ** 1.5


def times_an_epoch(logits: np.ndarray) -> np.ndarray:
    """An epoch has a natural view once, and up to twice more if it has much to teach."""
    return 1 + np.digitize(interest(logits), [0.05, 0.2])


def learn(
    student: PairNet,
    taught: Taught,
    repeats: np.ndarray,
    *,
    steps: int,
    size: int,
    rate: float,
    questions: Sequence[slice] = (_ALL,),
) -> None:
    """Match the answers to the views, each `repeats` times an epoch, in batches of `size`."""
    rows, lengths = np.arange(len(repeats)).repeat(repeats), lengths_of(taught.views)

    def batches() -> Iterator[np.ndarray]:
        while True:
            yield from like_lengths(rows, lengths, size, pool=8)

    loss = partial(_mismatch, student, taught, questions)
    fit(student, batches(), loss, steps=steps, rate=rate)


def _mismatch(net: PairNet, taught: Taught, questions: Sequence[slice], rows: np.ndarray) -> Tensor:
    wanted = net.tensor(taught.logits[rows]) / TEMPERATURE
    given = net([taught.views[i] for i in rows.tolist()]) / TEMPERATURE
    losses = [
        F.kl_div(given[:, part].log_softmax(1), wanted[:, part].softmax(1), reduction="batchmean")
        for part in questions
    ]
    return torch.stack(losses).sum()
