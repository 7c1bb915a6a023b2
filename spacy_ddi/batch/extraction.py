"""Documents in, results out, in the same order and in bounded memory."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from spacy_ddi.documents import Document, Failure
from spacy_ddi.errors import InputError, ModelError
from spacy_ddi.extensions import set_mentions, set_section, set_subject
from spacy_ddi.grouping import grouped
from spacy_ddi.output import Result
from spacy_ddi.schema import Mention, subject_names
from spacy_ddi.sentences import split_sentences
from spacy_ddi.tokens import align_tokens

from .loading import load_pipeline, model_version
from .results import Cut, Piece, build_result, read_piece
from .sizes import characters

BATCH_CHARACTERS = 200_000


def extract(
    documents: Iterable[Document | Failure],
    nlp: Language | None = None,
    *,
    subject: str | Iterable[str] = (),
) -> Iterator[Result | Failure]:
    """A `Result` for each document, from `nlp` or else the shipped model.

    The readers' failures pass through. Further ones name each document that the pipeline could not
    take, and each sentence that it skipped for exceeding a limit. `subject` is that of the
    documents that have none.
    """
    nlp = nlp or load_pipeline()
    version = model_version(nlp)
    if names := subject_names(subject):
        documents = (
            replace(d, subject=d.subject or names) if isinstance(d, Document) else d
            for d in documents
        )
    for batch in grouped(documents, characters, BATCH_CHARACTERS):
        yield from _process(batch, nlp, version)


def _process(
    batch: Sequence[Document | Failure], nlp: Language, version: str
) -> list[Result | Failure]:
    """If a batch fails, its halves are tried apart, until the document at fault is alone."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"\S+ skipped ")  # These become failures.
            return list(_results(batch, nlp, version))
    except (ModelError, OSError):
        raise
    except Exception as error:  # A host pipeline can raise anything.
        first, middle = batch[0], len(batch) // 2
        if middle:
            return _process(batch[:middle], nlp, version) + _process(batch[middle:], nlp, version)
        if isinstance(first, Failure):
            raise
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        return [Failure(first.source, f"document {first.id}", cause)]


def _results(
    batch: Sequence[Document | Failure], nlp: Language, version: str
) -> Iterator[Result | Failure]:
    cuts = [
        (index, item, cut)
        for index, item in enumerate(batch)
        if isinstance(item, Document)
        for cut in _cuts(item, nlp.max_length)
    ]
    pieces: list[list[Piece]] = [[] for _ in batch]
    # spaCy holds all the Docs of a call at once, so a long document takes several calls.
    for group in grouped(cuts, lambda entry: entry[2].end - entry[2].start, 2 * BATCH_CHARACTERS):
        docs = nlp.pipe(_make_doc(nlp, document, cut) for _, document, cut in group)
        for (index, document, cut), doc in zip(group, docs, strict=True):
            pieces[index].append(read_piece(document, cut, doc, version))
        del doc  # before the next is made
    for item, its_pieces in zip(batch, pieces, strict=True):
        yield build_result(item, its_pieces) if isinstance(item, Document) else item
        for piece in its_pieces:
            yield from piece.skipped


def _cuts(document: Document, limit: int) -> Iterator[Cut]:
    """Whole sections, but one that is too long for spaCy is cut between sentences."""
    for index, section in enumerate(document.sections):
        start, length = 0, len(section.text)
        if length > limit:
            edges = [edge for edge, _ in split_sentences(section.text)]
            for edge, following in zip(edges, [*edges[1:], length], strict=True):
                if following - start > limit and edge > start:
                    yield Cut(index, start, edge)
                    start = edge
                if following - start > limit:
                    raise InputError(f"It has a sentence of more than {limit:,} characters.")
        if start < length:
            yield Cut(index, start, length)


def _make_doc(nlp: Language, document: Document, cut: Cut) -> Doc:
    section = document.sections[cut.section]
    doc = nlp.make_doc(section.text[cut.start : cut.end])
    if names := [name for name in document.subject if any(map(str.isalnum, name))]:
        set_subject(doc, names)
        set_section(doc, section.name)
    if section.entities is not None:
        mentions = [
            Mention(e.start - cut.start, min(e.end, cut.end) - cut.start, e.label, e.kb_id)
            for e in section.entities
            if cut.start <= e.start < cut.end
        ]
        align_tokens(doc, mentions)
        set_mentions(doc, mentions)
    return doc
