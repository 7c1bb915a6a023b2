"""Fit a model's temperature and threshold: `python -m spacy_ddi.training.calibrate`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from spacy.tokens import Doc

from .. import scoring
from ..corpus.files import read_docs
from ..pipeline.relation import RelationExtractor, temper
from ..schema import NONE
from .command import run
from .evaluate import by_threshold, component, load

_FOLDS = 5
_THRESHOLDS = [round(0.05 * n, 2) for n in range(3, 16)]


def calibrate(model: str, dev: Path, output: Path) -> None:
    """Write MODEL (or "shipped") to OUTPUT with the temperature and threshold that suit DEV."""
    nlp = load(model)
    pipe = component(nlp, "ddi_relation")
    docs = list(read_docs(nlp, dev))
    pipe.ensure_weights()
    pipe.cfg["temperature"] *= fit_temperature(pipe, docs)
    outcomes = by_threshold(nlp, docs, _THRESHOLDS)

    # Each fold is scored at the threshold that is best for the others; their mean is kept.
    chosen, held_out = [], []
    for fold in range(_FOLDS):
        others = {
            t: [o for o in outcomes[t] if o.document not in range(fold, len(docs), _FOLDS)]
            for t in outcomes
        }
        # Neighbouring thresholds are averaged, since few pairs lie between two of them.
        curve = np.convolve(
            [scoring.capped(others[t])["f"] for t in _THRESHOLDS], [1, 2, 3, 2, 1], "valid"
        )
        chosen.append(_THRESHOLDS[2 + curve.argmax()])
        held_out += [
            o for o in outcomes[chosen[-1]] if o.document in range(fold, len(docs), _FOLDS)
        ]
    pipe.cfg["threshold"] = round(float(np.mean(chosen)), 2)
    nlp.to_disk(output)
    print(
        f"Temperature {pipe.cfg['temperature']:.2f}, "
        f"threshold {pipe.cfg['threshold']} from {chosen}; "
        f"cross-validated F1 {scoring.micro(held_out)['f']:.2%}"
    )


def fit_temperature(pipe: RelationExtractor, docs: Sequence[Doc]) -> float:
    """The temperature at which `score` best predicts whether a pair interacts (least log loss)."""
    lessons = [lesson for doc in docs for lesson in pipe.lessons(doc)]
    rows = pipe.classify([lesson.candidate for lesson in lessons])
    negative = np.array([NONE in lesson.target for lesson in lessons])
    sizes = Counter(lesson.candidate.sentence for lesson in lessons)
    weights = [min(1, scoring.SENTENCE_CAP / sizes[each.candidate.sentence]) for each in lessons]

    def loss(temperature: float) -> float:
        none = temper(rows, temperature)[:, 0].clip(1e-9, 1 - 1e-9)
        return -float(np.dot(weights, np.log(np.where(negative, none, 1 - none))))

    return min((n / 20 for n in range(10, 81)), key=loss)


if __name__ == "__main__":
    run(calibrate)
