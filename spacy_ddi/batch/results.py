"""From a document's annotated Docs to its rows."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span

from spacy_ddi.documents import Document, Failure, Section
from spacy_ddi.drugs.abbreviations import find_abbreviations
from spacy_ddi.extensions import get_ddis, get_denied, get_inferred, get_mentions, get_skipped
from spacy_ddi.labels.subject import subject_of
from spacy_ddi.output import Findings, Result, Row
from spacy_ddi.schema import DDI, DENIED, Inferred, Mention


class Cut(NamedTuple):
    """The part of a section that becomes one Doc."""

    section: int
    start: int
    end: int


class Piece(NamedTuple):
    """What was found in a cut, as plain values, so that its Doc can be freed."""

    section: int
    mentions: list[Mention]
    rows: list[Row]
    skipped: list[Failure]


class _Sentence(NamedTuple):
    start: int
    end: int
    text: str
    mentions: tuple[Mention, ...]


def read_piece(document: Document, cut: Cut, doc: Doc, model_version: str) -> Piece:
    section = document.sections[cut.section]
    found: list[DDI | Inferred] = [*get_ddis(doc), *get_inferred(doc), *get_denied(doc)]
    # A later component may have added interactions between drugs of its own.
    named = [drug for finding in found for drug in finding.mentions]
    unique = {mention[:2]: mention for mention in (*named, *get_mentions(doc))}
    mentions = [_moved(mention, cut.start) for mention in sorted(unique.values())]
    rows, sentence = [], None
    for ddi in sorted(found, key=lambda finding: finding.mentions):
        drugs = _drugs(ddi, cut.start)
        if not sentence or drugs[0].start < sentence.start or drugs[-1].end > sentence.end:
            sentence = _sentence(ddi, cut.start, section.text, mentions)
        rows.append(_row(document, section, sentence, ddi, cut.start, model_version))
    skipped = [_skipped(document, cut, span) for span in get_skipped(doc)]
    return Piece(cut.section, mentions, rows, skipped)


def build_result(document: Document, pieces: Sequence[Piece]) -> Result:
    sections = document.sections
    mentions: list[list[Mention]] = [[] for _ in sections]
    rows: list[list[Row]] = [[] for _ in sections]
    for piece in pieces:
        mentions[piece.section] += piece.mentions
        rows[piece.section] += piece.rows
    if any(rows):
        texts = [section.text for section in sections]
        long_forms = find_abbreviations(zip(texts, mentions, strict=True))
        rows = [[_named(row, long_forms, document) for row in its] for its in rows]
    return Result(document, tuple(map(_findings, sections, mentions, rows)))


def _named(row: Row, long_forms: Mapping[str, str], document: Document) -> Row:
    name1, name2 = (long_forms.get(drug, drug) for drug in (row.drug1, row.drug2))
    if subject := subject_of(document.subject):
        name1, name2 = map(subject.merged_name, (name1, name2))
    return row._replace(drug1_name=name1, drug2_name=name2)


def _findings(section: Section, mentions: Sequence[Mention], rows: Sequence[Row]) -> Findings:
    interactions = tuple(row for row in rows if row.label != DENIED)
    denials = tuple(row for row in rows if row.label == DENIED)
    return Findings(section, tuple(mentions), interactions, denials)


def _skipped(document: Document, cut: Cut, span: Span) -> Failure:
    section = document.sections[cut.section]
    start = section.offset + cut.start + span.start_char
    place = filter(None, (f"document {document.id}", section.name, f"character {start}"))
    cause = f"skipped the sentence {span[:8].text[:60]!r}...: {span.label_}"
    return Failure(document.source, ", ".join(place), cause)


def _moved(mention: Mention, by: int) -> Mention:
    return Mention(mention.start + by, mention.end + by, mention.label, mention.kb_id)


def _drugs(ddi: DDI | Inferred, by: int) -> list[Mention]:
    return [_moved(mention, by) for mention in ddi.mentions]


def _sentence(ddi: DDI | Inferred, by: int, text: str, mentions: Sequence[Mention]) -> _Sentence:
    span, drugs = ddi.sentence, _drugs(ddi, by)
    padded = text[by + span.start_char : by + span.end_char]
    start = min(by + span.end_char - len(padded.lstrip()), drugs[0].start)
    end = max(by + span.start_char + len(padded.rstrip()), *(drug.end for drug in drugs))
    low, high = (bisect_left(mentions, at, key=lambda m: m.start) for at in (start, end))
    inside = tuple(_moved(m, -start) for m in mentions[low:high] if m.end <= end)
    return _Sentence(start, end, text[start:end], inside)


def _row(
    document: Document,
    section: Section,
    sentence: _Sentence,
    ddi: DDI | Inferred,
    by: int,
    model_version: str,
) -> Row:
    first, *others = _drugs(ddi, by - sentence.start)
    second = others[0] if others else None
    drug1 = sentence.text[first.start : first.end]
    drug2 = sentence.text[second.start : second.end] if second else ddi["implied"]
    orders = {"drug1": (drug1, drug2), "drug2": (drug2, drug1), "": ("", "")}
    precipitant, object_ = orders[ddi.get("precipitant", "")]
    has_linker = Span.has_extension("kb_ents")
    return Row(
        source=document.source,
        doc_id=document.id,
        section=section.name,
        sentence=sentence.text,
        drug1=drug1,
        drug2=drug2,
        label=ddi.label,
        score=round(ddi.score, 4),
        inferred=not second,
        precipitant=precipitant,
        object=object_,
        exposure=ddi.exposure or "",
        context=ddi.get("context", ""),
        drug1_start=first.start,
        drug1_end=first.end,
        drug2_start=second.start if second else None,
        drug2_end=second.end if second else None,
        sentence_start=section.offset + sentence.start,
        drug1_type=first.label,
        drug2_type=second.label if second else "",
        drug1_name=drug1,
        drug2_name=drug2,
        drug1_id="",
        drug2_id="",
        drug1_kb_id=first.kb_id,
        drug2_kb_id=second.kb_id if second else "",
        drug1_links=_links(ddi.drug1) if has_linker else "",
        drug2_links=_links(ddi.drug2) if has_linker and isinstance(ddi, DDI) else "",
        title=document.title,
        url=document.url,
        model_version=model_version,
        mentions=sentence.mentions,
    )


def _links(drug: Span) -> str:
    """What scispaCy's `EntityLinker` found, best first."""
    return "|".join(f"{concept}={score:.2f}" for concept, score in drug._.kb_ents or ())
