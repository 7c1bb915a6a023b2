"""Files of views, with or without the teachers' answers."""

import random
from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
import srsly
from spacy.tokens import Doc

from ...candidates.filters import FILTERS, kept_pairs
from ...candidates.pairs import Sentence
from ...candidates.views import DRUG0, Words, folded_view
from ...words import number_words
from ..evaluate import component
from .pool import find_drugs

_A_SENTENCE = 16  # pairs at most
LONGEST_VIEW = 100  # words


class Taught(NamedTuple):
    views: list[Words]
    logits: np.ndarray  # a row for each view, which is empty until a teacher has read it

    @classmethod
    def join(cls, *parts: "Taught") -> "Taught":
        views = [view for part in parts for view in part.views]
        return cls(views, np.concatenate([part.logits for part in parts]))


def lengths_of(views: Sequence[Words]) -> np.ndarray:
    return np.fromiter(map(len, views), np.int32)


def write_views(path: Path, views: Sequence[Words], logits: np.ndarray | None = None) -> None:
    words, places = number_words(chain.from_iterable(views))
    rows = np.zeros((len(views), 0)) if logits is None else logits
    stored = [words, places.astype(np.int32), lengths_of(views), rows.astype(np.float16)]
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    srsly.write_msgpack(partial, stored)
    partial.replace(path)


def read_views(path: Path) -> Taught:
    stored: Any = srsly.read_msgpack(path)
    words, places, lengths, logits = stored
    flat = tuple(np.array(words, object)[places].tolist())
    views = [flat[start:end] for start, end in pairwise([0, *lengths.cumsum().tolist()])]
    return Taught(views, logits.astype(np.float32))


def views(recogniser: str, pool: Path, sentences: Path, pairs: Path) -> None:
    """Blind POOL's drugs. Write the SENTENCES that have any, and the distinct views of PAIRS."""
    nlp, rng = spacy.load(recogniser), random.Random(0)
    no_doc = Doc(nlp.vocab)
    blinded: dict[Words, None] = {}
    distinct: dict[Words, None] = {}
    for text, mentions in find_drugs(component(nlp, "ddi_drugs"), pool):
        if 0 < len(mentions) <= 30:
            sentence = Sentence(no_doc, text, 0, len(text), mentions)
            blinded[tuple(word for gap in sentence.gaps for word in (DRUG0, *gap))[1:]] = None
            own = dict.fromkeys(map(folded_view, kept_pairs(sentence, FILTERS)))
            new = [view for view in own if view not in distinct and len(view) <= LONGEST_VIEW]
            distinct |= dict.fromkeys(rng.sample(new, min(len(new), _A_SENTENCE)))
    write_views(sentences, list(blinded))
    write_views(pairs, list(distinct))
    print(f"{len(blinded):,} sentences and {len(distinct):,} pairs")
