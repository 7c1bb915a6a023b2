"""One score for two drugs, from the relation model and the label model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..candidates.pairs import Candidate
from ..schema import TYPES
from .model import Answer

Answers = Mapping[Candidate, Answer]

RELATION_SHARE = 0.35  # of a pair's score on a label; the label model has the rest
RESCUE_SHARE = 0.5  # the same for a mechanism in plain text that the label model is sure of
BYSTANDER_ODDS = 0.4  # for a pair on a label that is neither its drug nor its class
QUIET_ODDS = 0.1  # in a quiet section; twice over for an inferred pair


class Judged(NamedTuple):
    """What the relation model made of a pair: its best type, and a probability for each."""

    candidate: Candidate
    label: str
    score: float
    types: np.ndarray


class Verdict(NamedTuple):
    pair: Candidate
    label: str
    score: float


@dataclass
class Group:
    """A sentence's pairs of the same two drugs, keyed by the label model's reading of each."""

    pairs: dict[Candidate, Judged] = field(default_factory=dict)
    is_row: bool = False
    odds: float = 0.0


def blended(group: Group, answers: Answers, share: float) -> Verdict:
    """One verdict on two drugs, at the mentions that state it best."""
    share = 0.0 if group.is_row else share  # the 2013 corpus has no tables
    best = max(group.pairs, key=lambda candidate: answers[candidate].interacts)
    judged = max(group.pairs.values(), key=lambda pair: pair.score)
    score = share * judged.score + (1 - share) * answers[best].interacts
    return Verdict(best, mixed_type(judged, answers[best], share), with_odds(score, group.odds))


def best_possible(group: Group) -> float:
    """The score on a label if the label model were certain."""
    share = 0.0 if group.is_row else RELATION_SHARE
    return with_odds(1 - share * (1 - max(pair.score for pair in group.pairs.values())), group.odds)


def mixed_type(judged: Judged, answer: Answer, share: float) -> str:
    return TYPES[(share * judged.types + (1 - share) * answer.types).argmax()]


def with_odds(probability: float, odds: float) -> float:
    probability = min(probability, 1.0)
    return probability * odds / (probability * odds + 1 - probability)
