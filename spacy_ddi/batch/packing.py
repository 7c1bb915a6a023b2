"""A shard's results as gzipped JSON, which is how they travel and how they are stored."""

import gzip
import json
import operator
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import astuple
from typing import Any

from spacy_ddi.documents import Document, Failure, Notice, Section
from spacy_ddi.documents.records import Tally
from spacy_ddi.output import Findings, Result, Row
from spacy_ddi.schema import Mention

Outcome = Result | Failure | Notice | Tally

_FLAT = {kind.__name__: kind for kind in (Failure, Notice, Tally)}


def pack(outcomes: Iterable[Outcome], *, keeps_text: bool) -> bytes:
    """Unless it `keeps_text`, a result keeps only its rows and its document's source and id."""
    entries = [
        ["Result", *_result_fields(item, keeps_text)]
        if isinstance(item, Result)
        else [type(item).__name__, *astuple(item)]
        for item in outcomes
    ]
    text = json.dumps(entries, separators=(",", ":"), default=operator.index)
    return gzip.compress(text.encode(), compresslevel=1, mtime=0)


def unpack(packed: bytes) -> Iterator[Outcome]:
    for kind, *fields in json.loads(gzip.decompress(packed)):
        yield _result(*fields) if kind == "Result" else _FLAT[kind](*fields)


def is_intact(packed: bytes) -> bool:
    """Whether the length and the checksum hold."""
    try:
        return bool(gzip.decompress(packed))
    except (EOFError, gzip.BadGzipFile, zlib.error):
        return False


def _result_fields(result: Result, keeps_text: bool) -> list[Any]:
    document = result.document
    parts = [
        [f.rows, f.non_interactions, f.mentions, f.section.name, f.section.text, f.section.offset]
        if keeps_text
        else [f.rows, f.non_interactions, (), "", ""]
        for f in result.findings
        if keeps_text or f.rows or f.non_interactions
    ]
    return [parts, document.source, document.id, *[document.title, document.url] * keeps_text]


def _result(parts: list[Any], source: str, doc_id: str, *description: Any) -> Result:
    findings = tuple(
        Findings(Section(*section), _mentions(mentions), _rows(rows), _rows(denials))
        for rows, denials, mentions, *section in parts
    )
    sections = tuple(part.section for part in findings)
    return Result(Document(source, doc_id, sections, *description), findings)


def _rows(rows: list[Any]) -> tuple[Row, ...]:
    made, last, mentions = [], None, _mentions([])
    for *fields, listed in rows:
        if listed != last:  # The rows of a sentence share its mentions.
            last, mentions = listed, _mentions(listed)
        made.append(Row._make((*fields, mentions)))
    return tuple(made)


def _mentions(mentions: list[Any]) -> tuple[Mention, ...]:
    return tuple(Mention(*mention[:4]) for mention in mentions)
