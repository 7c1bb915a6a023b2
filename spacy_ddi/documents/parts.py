"""Input that is unpacked but not parsed, so that other processes can do the parsing."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO, Any, cast

from spacy_ddi.documents import limits
from spacy_ddi.documents.archives import FAULTS, guarded
from spacy_ddi.documents.formats import read_source, starts_as_xml
from spacy_ddi.documents.source import HEAD_SIZE, Item, Options, Source, Stretch

_XML_BYTES = 5  # for a character of text: 4 in labels, and 5 to 10 in PubMed


@dataclass(frozen=True, slots=True)
class Part:
    """A small file, or a stretch of a large one. `characters` is an estimate of its text."""

    name: str
    filename: PurePath
    options: Options
    stretch: Stretch
    content: bytes
    characters: int

    def read(self) -> Iterator[Item]:
        head, stream = self.content[:HEAD_SIZE], io.BytesIO(self.content)
        source = Source(self.name, self.filename, head, stream, self.options, self.stretch)
        return guarded(self.name, read_source(source), empty=self.stretch.is_first)


def split_source(source: Source, *, characters: int) -> Iterator[Item | Part]:
    """A small file as one `Part`, and PubMed XML as parts of about this many `characters`.

    Other large files are parsed here. Parts give the items that `read_source` would.
    """
    is_xml = starts_as_xml(source)
    scale = _XML_BYTES if is_xml else 1
    size = characters * scale
    ahead, stretch = _ReadAhead(source.stream), Stretch()

    def part(stretch: Stretch, content: bytes) -> Part:
        length = len(content) // scale
        return Part(source.name, source.filename, source.options, stretch, content, length)

    ahead.fill(2 * size)
    if is_xml and not ahead.is_complete:
        from spacy_ddi.documents.xml_seams import find_seams

        seams = find_seams(source.head)
        reach = size
        while seams and reach < min(len(ahead.data), limits.MAX_RECORD_SIZE):
            if cut := seams.find(ahead.data, reach):
                content, lines = seams.cut_off(ahead.data, cut)
                yield part(stretch._replace(is_last=False), content)
                stretch, reach = Stretch(stretch.lines_left_out + lines, is_first=False), 0
            reach += size
            ahead.fill(reach + size)
    if ahead.is_complete and len(ahead.data) <= 2 * size:
        yield part(stretch, bytes(ahead.data))
    else:
        head, rest = bytes(ahead.data[:HEAD_SIZE]), cast(IO[bytes], ahead)
        yield from read_source(
            Source(source.name, source.filename, head, rest, source.options, stretch)
        )


class _ReadAhead(io.RawIOBase):
    """Gives `data`, then the rest of the stream. A fault is raised after what came before it,
    which a `BufferedReader` on top would drop."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.data = bytearray()
        self.is_complete = False
        self._stream = stream
        self._fault: Exception | None = None

    def fill(self, size: int) -> None:
        while len(self.data) < size and not self.is_complete and not self._fault:
            try:
                self.data += (chunk := self._stream.read(HEAD_SIZE))
                self.is_complete = not chunk
            except FAULTS as fault:
                self._fault = fault

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.fill(1)
        if self._fault and not self.data:
            raise self._fault
        size = min(len(buffer), len(self.data))
        buffer[:size] = self.data[:size]
        del self.data[:size]
        return size
