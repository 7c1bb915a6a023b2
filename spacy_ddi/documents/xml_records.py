"""XML files. The root element tells the format."""

from collections.abc import Callable, Iterator
from functools import partial

from spacy_ddi.documents.bioc import bioc_xml_document
from spacy_ddi.documents.jats import jats_document
from spacy_ddi.documents.pubmed import pubmed_document
from spacy_ddi.documents.records import Document, Failure, Notice
from spacy_ddi.documents.safe_xml import Element, local_name, spell_out_entities
from spacy_ddi.documents.source import Item, Source
from spacy_ddi.documents.spl import spl_document
from spacy_ddi.documents.xml_stream import root_name, stream_elements
from spacy_ddi.errors import InputError

Builder = Callable[[Source, Element], Document]

# Root element: the reader, and the children that are records. With none, the root is the record.
_FORMATS: dict[str, tuple[Builder, tuple[str, ...]]] = {
    "PubmedArticleSet": (pubmed_document, ("PubmedArticle", "PubmedBookArticle")),
    "PubmedBookArticleSet": (pubmed_document, ("PubmedBookArticle",)),
    "BookDocumentSet": (pubmed_document, ("BookDocument",)),
    "MedlineCitationSet": (pubmed_document, ("MedlineCitation",)),
    "PubmedArticle": (pubmed_document, ()),
    "PubmedBookArticle": (pubmed_document, ()),
    "pmc-articleset": (jats_document, ("article",)),
    "article": (jats_document, ()),
    "collection": (bioc_xml_document, ("document",)),
    "document": (spl_document, ()),
}
_BIOC_METADATA = ("source", "date", "key", "infon")


def citation_tags(root: str) -> tuple[str, ...]:
    """The records of a set of PubMed citations, which need nothing from the rest of the file."""
    build, record_names = _FORMATS.get(root, (None, ()))
    return record_names if build is pubmed_document else ()


def read_xml(source: Source) -> Iterator[Item]:
    root = root_name(source.head)
    if root not in _FORMATS:
        raise InputError(
            f"has the root element <{root}>, so it is not PubMed, JATS, SPL or BioC XML"
        )
    build, record_names = _FORMATS[root]

    def document(record: Element) -> Document:
        spell_out_entities(record)
        return build(source, record)

    found = stream_elements(source.stream, root, record_names, source.stretch)
    for place, element, problem in found:
        if element is None:
            yield Failure(source.name, place, problem)
        elif (name := local_name(element)) in (record_names or (root,)):
            yield source.attempt(place, partial(document, element))
        elif name in ("DeleteCitation", "DeleteDocument"):
            yield Notice(
                source.name,
                f"PubMed withdraws {len(element):,} earlier citations here; "
                "their rows from other files are not removed",
            )
        elif name not in _BIOC_METADATA:
            content = " ".join(" ".join(element.itertext()).split())[:200]
            yield Failure(source.name, place, f"<{name}> is not a record: {content!r}")
