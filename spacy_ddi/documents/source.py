"""One open, uncompressed file, as the format readers see it."""

import io
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import IO, NamedTuple

from spacy_ddi.documents import limits
from spacy_ddi.documents.records import Document, Failure, Notice, Tally
from spacy_ddi.errors import InputError

Item = Document | Failure | Notice | Tally

HEAD_SIZE = 1 << 16
ENCODING_ADVICE = 'save the file as UTF-8 ("CSV UTF-8" in Excel), or give --encoding'


@dataclass(frozen=True)
class Options:
    text_column: str | None
    id_column: str | None
    encoding: str


class Stretch(NamedTuple):
    """Where a run of records stands in its file. The default is the whole file."""

    lines_left_out: int = 0
    is_first: bool = True
    is_last: bool = True


@dataclass
class Source:
    """`head` is a copy of the start of `stream`. `filename` has lost any ".gz".

    `remarks` counts the documents to which a remark applies, so that each makes one notice a file.
    """

    name: str
    filename: PurePath
    head: bytes
    stream: IO[bytes]
    options: Options
    stretch: Stretch = Stretch()
    remarks: Counter[str] = field(default_factory=Counter)
    title_only_remark: str = "no abstract, so only the title was read"
    _records: int = 0

    @property
    def default_id(self) -> str:
        """The id of the record being built, if it has none of its own."""
        return f"{self.filename.stem}:{self._records}"

    @property
    def suffix(self) -> str:
        return self.filename.suffix.lower()

    @cached_property
    def head_text(self) -> str:
        return self.head.decode(self.options.encoding, "replace")

    @cached_property
    def text(self) -> IO[str]:
        # Undecodable bytes survive as surrogates, so that they fail their own record only.
        return io.TextIOWrapper(self.stream, self.options.encoding, "surrogateescape", newline="")

    def lines(self) -> Iterator[str]:
        """Lines with their ends. An oversized one is cut, but stays over the record limit."""
        size = limits.MAX_RECORD_SIZE + 1
        while line := self.text.readline(size):
            yield line
            while len(line) == size and line[-1] not in "\r\n":
                line = self.text.readline(size)

    def read_line_groups(
        self,
        starts_record: Callable[[str], bool],
        parse: Callable[["Source", list[str]], Document],
    ) -> Iterator[Item]:
        """Parse the records of a format that spreads each over lines, ignoring blank ones."""

        def build() -> Document:
            limits.check_record_size(size)
            return parse(self, group)

        group: list[str] = []
        first = size = 0
        for number, raw in enumerate(self.lines(), 1):
            # Files that were joined end to end have a byte-order mark at each seam.
            line = raw.rstrip("\r\n").lstrip("\ufeff")
            if not line.strip():
                continue
            if starts_record(line) and size:
                yield self.attempt(f"line {first}", build)
                group, first, size = [], 0, 0
            first = first or number
            size += len(raw)
            if size <= limits.MAX_RECORD_SIZE:
                group.append(line)
        if size:
            yield self.attempt(f"line {first}", build)

    def attempt(self, record: str, build: Callable[[], Document]) -> Document | Failure:
        """Build and check one document. A fault in it fails this record alone."""
        self._records += 1
        try:
            document = build()
            texts = [section.text for section in document.sections]
            limits.check_record_size(sum(map(len, texts)))
            if not any(text.strip() for text in texts):
                raise InputError("has no text")
            _check_characters(document)
        except InputError as error:
            return Failure(self.name, record, str(error))
        if all(section.name.lower() == "title" for section in document.sections):
            self.remarks[self.title_only_remark] += 1
        return document


def _check_characters(document: Document) -> None:
    strings = [document.id, document.title, *document.subject]
    for section in document.sections:
        strings += [section.name, section.text]
        for entity in section.entities or ():
            strings.append(entity.kb_id)
    for string in strings:
        try:
            string.encode()
        except UnicodeEncodeError as error:
            before = string[max(0, error.start - 30) : error.start]
            raise InputError(
                f"has a character that cannot be decoded, after {before!r}; {ENCODING_ADVICE}"
            ) from None
