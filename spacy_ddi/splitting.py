"""Split tokens in time that grows only with the Doc, however many of them there are."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import get_array_module

# Each of the retokenizer's splits goes over the whole Doc. Beyond this many, refilling is quicker.
_FEW = 32
_ANNOTATIONS = "NORM TAG POS MORPH LEMMA HEAD DEP SENT_START ENT_IOB ENT_TYPE ENT_KB_ID ENT_ID"
_DOC_ATTRS = "cats has_unknown_spaces sentiment user_hooks user_span_hooks user_token_hooks"
_BEGINS, _INSIDE = 3, 1  # values of ENT_IOB


def split_tokens(doc: Any, splits: Mapping[int, Sequence[str]]) -> None:
    """Put pieces in place of the tokens at these indices, which are in rising order.

    Pieces inherit their token's annotations. The first takes its place in a parse, and the others
    hang from it. Sentence boundaries stay as they were.
    """
    counts = np.ones(len(doc), np.int64)
    counts[list(splits)] = list(map(len, splits.values()))
    origins = np.repeat(np.arange(len(doc)), counts)  # of each new token
    is_piece, is_later = counts[origins] > 1, np.diff(origins, prepend=-1) == 0
    words, spaces = doc.to_array(["ORTH", "SPACY"])[origins].T
    words[is_piece] = [doc.vocab[piece].orth for pieces in splits.values() for piece in pieces]
    spaces[:-1][is_later[1:]] = 0
    columns = _annotations(doc, origins, is_later)
    columns["NORM"][is_piece] = 0
    if "LEMMA" in columns:
        columns["LEMMA"][is_piece] = words[is_piece]
    tensor, doc.tensor = doc.tensor, np.zeros(0, np.float32)
    if len(splits) > _FEW:
        _refill(doc, words.tolist(), spaces.astype(bool).tolist())
    else:
        with doc.retokenize() as retokenizer:
            for i, pieces in splits.items():
                retokenizer.split(doc[i], pieces, [(doc[i], n) for n in range(len(pieces))])
    doc.from_array(list(columns), np.column_stack(list(columns.values())))
    if tensor is not None and tensor.size:
        tensor = tensor[get_array_module(tensor).asarray(origins)]
    doc.tensor = tensor


def _annotations(doc: Any, origins: np.ndarray, is_later: np.ndarray) -> dict[str, np.ndarray]:
    """For the new tokens, each annotation that the Doc has."""
    names = _ANNOTATIONS.split()
    old = dict(zip(names, doc.to_array(names).T, strict=True))
    new = {name: values[origins] for name, values in old.items() if values.any()}
    if "ENT_IOB" in new:
        new["ENT_IOB"][is_later & (new["ENT_IOB"] == _BEGINS)] = _INSIDE
    if "SENT_START" in new:
        new["SENT_START"].view(np.int64)[is_later] = -1 if old["SENT_START"][1:].any() else 0
    if "DEP" in new:
        heads = origins + old["HEAD"].view(np.int64)[origins] * ~is_later
        new["HEAD"] = (np.flatnonzero(~is_later)[heads] - np.arange(len(heads))).view(np.uint64)
        new["DEP"][is_later] = doc.vocab.strings.add("dep")
    return new


def _refill(doc: Any, words: list[Any], spaces: list[bool]) -> None:
    """Start the same Doc again with other tokens."""
    kept = {name: getattr(doc, name) for name in _DOC_ATTRS.split()}
    memory, spans = doc.mem, doc.spans
    Doc.__init__(doc, doc.vocab, words, spaces, user_data=doc.user_data)
    doc.mem.refs.append(memory)  # Tokens that were taken from the Doc point into it
    doc.spans.update(spans)
    for name, value in kept.items():
        setattr(doc, name, value)
