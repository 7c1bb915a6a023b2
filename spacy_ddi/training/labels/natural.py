"""Views of unlabelled sentences, in each form that the pipeline asks the label model about."""

import random
import re
from collections.abc import Iterable, Iterator

from ...candidates.filters import FILTERS, kept_pairs
from ...candidates.pairs import Candidate
from ...candidates.views import Words
from ...labels.cues import KINETIC, TOGETHER, may_deny, may_imply
from ...labels.readings import label_view, partners
from ...labels.subject import subject_of
from ...schema import CLASS_TYPES
from ..distil.views import LONGEST_VIEW
from .excerpts import Excerpt
from .lessons import as_read, sentence_of

_PLAIN = re.compile(f"{TOGETHER}|{KINETIC}", re.IGNORECASE)
_A_FORM = 6  # views of a sentence at most
_MOST_DRUGS = 30


def natural_views(excerpts: Iterable[Excerpt], most: int) -> list[Words]:
    """Up to `most` distinct views, drawn by how likely they are to speak of an interaction."""
    rng = random.Random(0)
    lots: dict[Words, float] = {}
    for excerpt in excerpts:
        weight = _weight(excerpt)
        for form in _forms(excerpt, rng):
            for view in map(label_view, rng.sample(form, min(len(form), _A_FORM))):
                if len(view) <= LONGEST_VIEW:
                    lots.setdefault(view, rng.expovariate(weight))
    return sorted(lots, key=lots.__getitem__)[:most]


def _weight(excerpt: Excerpt) -> float:
    text = excerpt.text
    if excerpt.kind == "interactions":
        return 30
    words = 8 if _PLAIN.search(text) or may_deny(text) else 2 if may_imply(text) else 1
    return words * (0.4 if excerpt.kind == "papers" else 1)


def _forms(excerpt: Excerpt, rng: random.Random) -> Iterator[list[Candidate]]:
    """Plain pairs, pairs with the subject marked, and partners. Where the subject is not known,
    any drug of the sentence stands in for it."""
    page, setting, subject, kind = excerpt
    sentence = sentence_of(page, setting)
    if len(sentence.mentions) > _MOST_DRUGS:
        return
    yield (pairs := kept_pairs(sentence, FILTERS))
    if not subject and (kind != "papers" or _PLAIN.search(excerpt.text)):
        names = [page.name(drug) for drug in sentence.mentions if drug.label not in CLASS_TYPES]
        subject = subject_of((rng.choice(names),) if names and pairs else ())
    if subject:
        yield as_read(pairs, subject)
        yield partners(sentence, page, setting, subject)
