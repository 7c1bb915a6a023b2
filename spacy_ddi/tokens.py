"""Fit character offsets to a host's tokens."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from spacy.attrs import IDX, LENGTH, SENT_START
from spacy.tokens import Doc

from .schema import Extent, Mention
from .sentences import split_sentences
from .splitting import split_tokens


def token_bounds(doc: Doc) -> tuple[np.ndarray, np.ndarray]:
    """The start and the end offset of each token."""
    starts, lengths = doc.to_array([IDX, LENGTH]).view(np.int64).T
    return starts, starts + lengths


def align_tokens(doc: Doc, mentions: Sequence[Mention]) -> None:
    """Split any token that holds a mention's edge, such as "aspirin+clopidogrel"."""
    edges = {edge for m in mentions if doc.char_span(m.start, m.end) is None for edge in m[:2]}
    cuts = defaultdict(list)
    for edge in sorted(edges):
        holder = doc.char_span(edge, edge + 1, alignment_mode="expand")
        if holder and holder.start_char < edge < holder.end_char:
            cuts[holder.start].append(edge - holder.start_char)
    if cuts:
        split_tokens(doc, {i: _pieces(doc[i].text, offsets) for i, offsets in cuts.items()})


def _pieces(text: str, cuts: Sequence[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def set_sentences(doc: Doc, sentences: Sequence[Extent]) -> None:
    _open_sentences(doc, sentences, token_bounds(doc)[1])


def _open_sentences(doc: Doc, sentences: Sequence[Extent], ends: np.ndarray) -> np.ndarray:
    """Write each token's `SENT_START`, and give it."""
    flags = np.full(len(doc) + 1, -1, np.int64)
    flags[ends.searchsorted([0, *(start for start, _ in sentences[1:])], side="right")] = 1
    doc.from_array([SENT_START], flags[:-1].view(np.uint64))  # type: ignore[arg-type]
    return flags[:-1]


def ensure_sentences(doc: Doc, text: str) -> list[Extent]:
    """The extents of the Doc's sentences. A Doc without boundaries gets ours."""
    if not len(doc):
        return []
    starts, ends = token_bounds(doc)
    if doc.has_annotation("SENT_START"):
        flags = doc.to_array(SENT_START)
    else:
        flags = _open_sentences(doc, split_sentences(text), ends)
    lasts = (flags[1:] == 1).nonzero()[0]
    opened, closed = [0, *starts[lasts + 1].tolist()], [*ends[lasts].tolist(), int(ends[-1])]
    return list(zip(opened, closed, strict=True))
