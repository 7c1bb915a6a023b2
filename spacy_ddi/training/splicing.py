"""A new sentence made from two old ones. Its meaning is new too, so a model has to label it."""

import random

from ..drugs.passages import Passage
from ..schema import Mention


def splice(head: Passage, tail: Passage, rng: random.Random) -> Passage:
    """One sentence up to one of its drugs, then another from just after one of its own."""
    i, j = rng.randrange(len(head.mentions)), rng.randrange(len(tail.mentions))
    cut, resume = head.mentions[i].end, tail.mentions[j].end
    moved = [
        Mention(m.start + cut - resume, m.end + cut - resume, m.label)
        for m in tail.mentions[j + 1 :]
        if m.start >= resume
    ]
    kept = [m for m in head.mentions if m.end <= cut]
    return Passage(head.text[:cut] + tail.text[resume:], kept + moved)
