"""The steps that make the default classifier: teachers, their answers, and a student."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.util import fix_random_seed, load_config, load_model_from_config
from torch import Tensor
from torch.nn import functional as F

from ...candidates.filters import FILTERS
from ...candidates.targets import LabelledPair
from ...candidates.views import folded_view
from ...corpus.files import read_docs
from ...devices import torch_device, use_gpu
from ...nets.wrapper import net_of
from ...pipeline.relation import target_rows
from ..batches import PairBatcher
from ..evaluate import component
from ..fitting import fit
from .teaching import ask, interest, learn, times_an_epoch
from .variants import similar_words, variants
from .views import Taught, read_views, write_views

_GOLD_LOGIT = 9.0  # by which an annotator's label leads the others
_GOLD_SOURCES = 0.35  # the share of the variants that come from the corpus
_GOLD_LESSONS = 0.05  # the share of a student's lessons that are the corpus's own


def _untrained(config: Path, gpu_id: int, seed: int, **paths: Any) -> tuple[Language, Any]:
    use_gpu(gpu_id)
    fix_random_seed(seed)
    overrides = {f"paths.{name}": str(path) for name, path in paths.items()}
    nlp = load_model_from_config(load_config(config, overrides), auto_fill=True)
    return nlp, component(nlp, "ddi_relation")


class _Gold(PairBatcher):
    """The corpora's pairs. Each epoch draws anew from the sentences that have many."""

    def __init__(self, nlp: Language, corpora: Sequence[Path]) -> None:
        filters = dict.fromkeys(FILTERS, True)
        super().__init__(size=32, pool=3, filters=filters, distinct=True, max_a_sentence=10)
        self.contents = [self.read(doc) for path in corpora for doc in read_docs(nlp, path)]

    def epochs(self, count: int) -> list[list[LabelledPair]]:
        return [batch for _ in range(count) for batch in self.batches(self.contents)]

    def epoch(self) -> list[LabelledPair]:
        return [pair for batch in self.epochs(1) for pair in batch]


def teachers(
    config: Path,
    encoder: Path,
    output: Path,
    corpora: list[Path],
    seeds: int = 2,
    epochs: int = 4,
    rate: float = 3e-5,
    gpu_id: int = -1,
) -> None:
    """Fine-tune ENCODER on the CORPORA with each seed, into pipelines in the folder OUTPUT."""
    gold = _Gold(spacy.blank("en"), corpora)
    output.mkdir(parents=True, exist_ok=True)
    for seed in range(seeds):
        nlp, pipe = _untrained(config, gpu_id, seed, encoder=encoder)
        pipe.start(gold.epoch())
        _fine_tune(pipe, gold.epochs(epochs), rate)
        nlp.to_disk(output / f"{seed}-{encoder.name}")


def _fine_tune(pipe: Any, batches: Sequence[Sequence[LabelledPair]], rate: float) -> None:
    net = net_of(pipe.model)
    net.dropout = 0.1

    def loss(batch: Sequence[LabelledPair]) -> Tensor:
        targets = net.tensor(target_rows(batch, pipe.labels).astype(np.float32))
        logits = net([folded_view(pair.candidate) for pair in batch])
        return F.cross_entropy(logits, targets)

    fit(net, batches, loss, steps=len(batches), rate=rate, decay=0.01)
    net.round_to_half()


def pairs(
    teachers: Path,
    natural: Path,
    train: Path,
    vectors: Path,
    output: Path,
    made: int = 600_000,
    gpu_id: int = -1,
) -> None:
    """Have the pipelines in TEACHERS label the NATURAL views, and --made variants of these and of
    TRAIN's. Write both to the folder OUTPUT."""
    use_gpu(gpu_id)
    fix_random_seed(0)
    pipes = [component(spacy.load(path), "ddi_relation") for path in sorted(teachers.iterdir())]
    nets = [net_of(pipe.model) for pipe in pipes]
    gold = [folded_view(pair.candidate) for pair in _Gold(spacy.blank("en"), [train]).epoch()]
    views = gold + read_views(natural).views
    logits = ask(nets, views, most=len(nets))
    write_views(output / "natural.msgpack", views[len(gold) :], logits[len(gold) :])

    weights = interest(logits)
    weights[: len(gold)] += weights[: len(gold)].mean()  # the teachers have no doubts on these
    weights[: len(gold)] *= _GOLD_SOURCES / weights[: len(gold)].sum()
    weights[len(gold) :] *= (1 - _GOLD_SOURCES) / weights[len(gold) :].sum()
    new = variants(views, weights, similar_words(vectors), made)
    write_views(output / "made.msgpack", new, ask(nets, new, most=3))


def student(
    config: Path,
    distilled: Path,
    train: Path,
    vectors: Path,
    output: Path,
    steps: int = 8000,
    size: int = 768,
    rate: float = 6e-3,
    dropout: float = 0.1,
    gpu_id: int = -1,
) -> None:
    """Train CONFIG's classifier on the views in DISTILLED and on TRAIN, and write it to OUTPUT."""
    nlp, pipe = _untrained(config, gpu_id, 0, word_vectors=vectors)
    gold = _Gold(nlp, [train]).epoch()
    pipe.start(gold)
    natural, made = (read_views(distilled / f"{name}.msgpack") for name in ("natural", "made"))
    own = [pipe.model.attrs["view"](pair.candidate) for pair in gold]
    own_logits = (target_rows(gold, pipe.labels) * _GOLD_LOGIT).astype(np.float32)
    taught = Taught.join(Taught(own, own_logits), natural, made)
    repeats = np.ones(len(taught.views), int)
    repeats[len(own) :][: len(natural.views)] = times_an_epoch(natural.logits)
    repeats[: len(own)] = 1 + _GOLD_LESSONS * repeats.sum() // len(own)

    net = net_of(pipe.model)
    net.prepare(own * 2 + natural.views, len(pipe.labels) + 1)
    net.to(torch_device()).dropout = dropout
    learn(net, taught, repeats, steps=steps, size=size, rate=rate)
    net.round_to_half()
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
