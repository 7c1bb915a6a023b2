"""An annotated document as every corpus reader gives it, its checks, and its Doc."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

from ..errors import InputError
from ..extensions import Origin, pair_key, set_ddis, set_judged, set_mentions, set_origin
from ..schema import NONE, Extent, Mention, interaction
from ..sentences import split_sentences
from ..tokens import align_tokens, set_sentences


@dataclass
class Record:
    file: str
    id: str
    text: str = ""
    subset: str = ""
    complete: bool = True
    sentences: list[Extent] = field(default_factory=list)  # empty: ours are used
    drugs: list[tuple[str, str, list[Extent]]] = field(default_factory=list)  # id, label, parts
    pairs: list[tuple[str, str, str]] = field(default_factory=list)  # two drug ids and a label
    inferred: int = 0  # decisions on inferred interactions, which no Doc holds


@contextmanager
def naming(file: object, record: object) -> Iterator[None]:
    """Report whatever is wrong with a record under its file and id."""
    try:
        yield
    except KeyError as error:
        raise InputError(f"{file}, {record}: {error} is missing.") from error
    except (ValueError, TypeError, SyntaxError) as error:
        raise InputError(f"{file}, {record}: {error}") from error


def relation_label(name: str) -> str:
    name = str.lower(name).strip()
    return {"advise": "advice"}.get(name, name)


def to_doc(nlp: Language, record: Record) -> Doc:
    """A Doc with the record's sentences, mentions and interactions."""
    with naming(record.file, record.id):
        mentions = _mentions(record)
        labels = _labels(record, mentions)
        doc = nlp.make_doc(record.text)
    ordered = sorted(mentions.values())
    align_tokens(doc, ordered)
    if len(doc):
        whole = [m[:2] for m in ordered] + [(first.start, second.end) for first, second in labels]
        set_sentences(doc, record.sentences or whole_sentences(record.text, whole))
    doc.ents = filter_spans(m.to_span(doc) for m in ordered if not m.fragments)
    set_mentions(doc, ordered)
    set_ddis(doc, [interaction(*pair, label, 1) for pair, label in labels.items() if label != NONE])
    if not record.complete:
        set_judged(doc, {pair_key(*p): {NONE: 1.0} for p, label in labels.items() if label == NONE})
    set_origin(doc, Origin(record.id, record.subset, record.complete))
    return doc


def _mentions(record: Record) -> dict[str, Mention]:
    uses = Counter(part for _, _, parts in record.drugs for part in parts)
    mentions = {}
    for id_, label, parts in record.drugs:
        if id_ in mentions:
            raise ValueError(f"two drugs have the id {id_}.")
        for start, end in parts:
            if not 0 <= start < end <= len(record.text) or record.text[start:end].isspace():
                raise ValueError(f"drug {id_} at {start}-{end} is not a word of the text.")
        # A discontinuous mention stands where it differs from its neighbours.
        anchor = parts[0]
        if len(parts) > 1:
            anchor = min(
                parts, key=lambda p: sum(a < p[1] and p[0] < b for a, b in uses.elements())
            )
        fragments = tuple(parts) if len(parts) > 1 else ()
        mentions[id_] = Mention(*anchor, label, id=id_, fragments=fragments)
    for first, second in pairwise(sorted(mentions.values())):
        if first[:2] == second[:2]:
            raise ValueError(f"drugs {first.id} and {second.id} mark the same words.")
    return mentions


def _labels(record: Record, mentions: dict[str, Mention]) -> dict[tuple[Mention, Mention], str]:
    labels: dict[tuple[Mention, Mention], str] = {}
    for id1, id2, label in record.pairs:
        if id1 == id2 or id1 not in mentions or id2 not in mentions:
            raise ValueError(f"the pair {id1}, {id2} does not name two of the record's drugs.")
        first, second = sorted([mentions[id1], mentions[id2]])
        if not label or labels.setdefault((first, second), label) != label:
            raise ValueError(f"the pair {id1}, {id2} needs exactly one label.")
    return labels


def whole_sentences(text: str, whole: Sequence[Extent]) -> list[Extent]:
    """Our sentences, joined wherever a boundary would cut one of the stretches in `whole`."""
    starts = [s for s, _ in split_sentences(text) if not any(a < s < b for a, b in whole)]
    return list(pairwise([*starts, len(text)]))
