"""Tell a file's format from its content, and read it."""

import re
from collections.abc import Callable, Iterator

from spacy_ddi.documents import delimited, json_records, medline, plaintext, pubtator
from spacy_ddi.documents.records import Document, Tally
from spacy_ddi.documents.source import ENCODING_ADVICE, Item, Source, Stretch
from spacy_ddi.errors import InputError

Reader = Callable[[Source], Iterator[Item]]

_FOREIGN = {
    b"%PDF-": "a PDF; save it as plain text",
    b"{\\rtf": "an RTF document; save it as plain text",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as xlsx or plain text",
}
_XML = re.compile(
    r"\s*<(\?xml|!DOCTYPE|!--|html|Pubmed|Medline|pmc-|article|document|collection)", re.IGNORECASE
)


def read_source(source: Source, reader: Reader | None = None) -> Iterator[Item]:
    documents = 0
    for item in (reader or _choose_reader(source))(source):
        documents += isinstance(item, Document)
        yield item
    if source.remarks or source.stretch != Stretch():
        _, is_first, is_last = source.stretch
        yield Tally(source.name, documents, dict(source.remarks), is_first, is_last)


def starts_as_xml(source: Source) -> bool:
    return bool(_XML.match(source.head_text))


def _choose_reader(source: Source) -> Reader:
    """Content decides. The extension only names the reader for content that tells nothing."""
    head = source.head_text
    if not source.head:
        raise InputError("is empty")
    for signature, description in _FOREIGN.items():
        if source.head.startswith(signature):
            raise InputError(f"is {description}")
    if starts_as_xml(source):
        return _read_xml
    if json_records.START.match(head):
        return json_records.read_json
    if pubtator.START.match(head):
        return pubtator.read_pubtator
    if medline.START.match(head):
        return medline.read_medline
    if source.suffix in (".xml", ".nxml"):
        return _read_xml
    if source.suffix in (".zip", ".gz", ".tgz", ".tar", ".xlsx"):
        raise InputError(f"is not a {source.suffix} file; was the download complete?")
    if head.count("\0") * 10 > len(head):
        raise InputError(f"is binary, or text in UTF-16; {ENCODING_ADVICE}")
    if source.suffix in (".json", ".jsonl", ".ndjson"):
        return json_records.read_json
    if source.suffix == ".pubtator":
        return pubtator.read_pubtator
    if source.suffix == ".nbib":
        return medline.read_medline
    if source.suffix in (".csv", ".tsv", ".tab") or delimited.looks_like_table(source):
        return delimited.read_delimited
    if source.suffix in ("", ".txt", ".text", ".md"):
        return plaintext.read_plaintext
    raise InputError("is in no known format; if it is plain text, name it .txt")


def _read_xml(source: Source) -> Iterator[Item]:
    from spacy_ddi.documents.xml_records import read_xml

    return read_xml(source)
