"""The sentences of unlabelled text, each with what the pipeline would read beside it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.util import minibatch
from tqdm import tqdm

from ...documents import Document, read_documents
from ...labels.layout import Page, Setting, is_quiet, settings
from ...labels.subject import Subject, subject_of
from ...schema import Extent, Mention
from ...sentences import split_sentences
from ..text import fingerprint

Find = Callable[..., list[list[Mention]]]

_PLACES = {
    "interactions": re.compile(r"drug.?interactions|:di "),
    "pharmacology": re.compile(r"clinical.pharmacology|pharmacokinetics"),
    "warnings": re.compile(r"warnings|dosage.and|specific.pop|medguide|patient"),
}
_LONGEST = 700  # characters of a sentence
_TELLING = 25  # letters beside its drugs, from which a sentence is known by them alone


class Excerpt(NamedTuple):
    """`kind` is "papers", "quiet", one of `_PLACES`, or empty."""

    page: Page
    setting: Setting
    subject: Subject
    kind: str

    @property
    def parts(self) -> tuple[Extent, ...]:
        return (*self.setting.before, self.setting.sentence, *self.setting.after)

    @property
    def text(self) -> str:
        return " ".join(self.page.text[start:end] for start, end in self.parts)


def excerpts(text: Path, find: Find, held_out: Iterable[str]) -> Iterator[Excerpt]:
    """Each distinct sentence with a drug. None is, or is read with, a sentence of `held_out`,
    whatever drugs it names: the label model would see no difference."""
    barred = {
        key
        for page in _pages(list(held_out), find)
        for extent in page.sentences
        for key in _fingerprints(page, extent)
    }
    documents = (item for item in read_documents([str(text)]) if isinstance(item, Document))
    sections = ((document, section) for document in documents for section in document.sections)
    seen: set[str] = set()
    for batch in minibatch(tqdm(sections, unit=" sections", mininterval=10), 200):
        pages = _pages([section.text for _, section in batch], find)
        for (document, section), page in zip(batch, pages, strict=True):
            kind = _kind(document, section.name)
            subject = subject_of(() if kind == "papers" else document.subject or main_drug(page))
            for setting in settings(page):
                excerpt, (start, end) = Excerpt(page, setting, subject, kind), setting.sentence
                if end - start < _LONGEST and not setting.covered and excerpt.text not in seen:
                    seen.add(excerpt.text)
                    if all(barred.isdisjoint(_fingerprints(page, e)) for e in excerpt.parts):
                        yield excerpt


def main_drug(page: Page) -> tuple[str, ...]:
    """A guess at a label's names: its commonest brand and its commonest drug."""
    names = []
    for label in ("brand", "drug"):
        counts = Counter(page.name(m) for m in page.mentions if m.label == label)
        names += [name for name, count in counts.most_common(1) if count > 1]
    return tuple(names)


def _pages(texts: list[str], find: Find) -> list[Page]:
    sentences = list(map(split_sentences, texts))
    return list(map(Page, texts, sentences, find(texts, sentences)))


def _fingerprints(page: Page, extent: Extent) -> list[str]:
    """A sentence's fingerprint with its drugs, and without."""
    edges = [extent[0], *(at for m in page.drugs_in(extent) for at in m[:2]), extent[1]]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    blind = fingerprint(" ".join(page.text[start:end] for start, end in gaps))
    return [fingerprint(page.text[slice(*extent)]), *[blind] * (len(blind) >= _TELLING)]


def _kind(document: Document, section: str) -> str:
    if "pubmed" in document.source:
        return "papers"
    place = f"{document.id} {section}".lower()
    kinds = (kind for kind, pattern in _PLACES.items() if pattern.search(place))
    return next(kinds, "quiet" if is_quiet(place) else "")
