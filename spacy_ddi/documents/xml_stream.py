"""Take elements one at a time from an XML file of any size."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import IO, NamedTuple

from lxml import etree

from spacy_ddi.documents import limits
from spacy_ddi.documents.safe_xml import PARSER_OPTIONS, Element, local_name
from spacy_ddi.documents.source import Stretch
from spacy_ddi.errors import InputError

_CHUNK_SIZE = 1 << 16
_LONGEST_PROLOGUE = 1 << 16
_LONGEST_TAG = 32


class Found(NamedTuple):
    """An element, or else the reason why the stretch at `place` gave none."""

    place: str
    element: Element | None
    problem: str = ""


def root_name(head: bytes) -> str:
    parser = etree.XMLPullParser(("start",), **PARSER_OPTIONS)
    for start in [*range(0, len(head), 512), len(head)]:
        error = _feed(parser, head[start : start + 512])
        for _, root in parser.read_events():
            return local_name(root)
        if error:
            raise InputError(error.describe(0))
    raise InputError("has no root element")


def stream_elements(
    stream: IO[bytes], root: str, records: Sequence[str], stretch: Stretch
) -> Iterator[Found]:
    """Each child of the root once it is complete, or the root itself if it has no `records`.

    A syntax error ends an XML parser for good. To save the records after one, a new parser is
    given the start of the file again, and then goes on from the next record's start tag.
    """
    start_tag = re.compile(rf"<(?:{'|'.join(records) or '(?!)'})[\s>]".encode())
    boundary = re.compile(rf"<(/?)(?:{'|'.join(records) or root})[\s>]".encode())
    parser = _RecordParser(root, records, stretch.lines_left_out)
    prologue = bytearray()
    in_prologue = between_records = True
    line = first_unread = 1 + stretch.lines_left_out
    problem = ""
    for piece in chain(_pieces(stream, boundary), [b""]):
        if start_tag.match(piece):
            if problem:
                yield Found(f"lines {first_unread}-{line}", None, problem)
                parser = _RecordParser(root, records, line - 1 - prologue.count(b"\n"))
            if problem or between_records:
                first_unread = line
            problem = problem and parser.feed(bytes(prologue))[1]
            in_prologue = between_records = False
        elif in_prologue and records:
            prologue += piece
        line += piece.count(b"\n")
        if problem:
            continue
        elements, problem = parser.feed(piece)
        for element in elements:
            between_records, first_unread = True, line
            yield Found(f"line {element.sourceline + parser.line_shift}", element)
        if problem and (in_prologue or len(prologue) > _LONGEST_PROLOGUE):
            break
    if problem and stretch.is_last:
        raise InputError(problem)
    if problem:
        yield Found(f"lines {first_unread}-{line}", None, problem)


class _RecordParser:
    def __init__(self, root: str, records: Sequence[str], line_shift: int) -> None:
        tags = [f"{{*}}{name}" for name in (root, *records)]
        self._parser = etree.XMLPullParser(("end",), tag=tags, **PARSER_OPTIONS)
        self._has_records = bool(records)
        self._newest: Element | None = None
        self._size = 0
        self.line_shift = line_shift

    def feed(self, piece: bytes) -> tuple[list[Element], str]:
        """The elements that the piece completes, and what is wrong with it. b"" is the end."""
        self._size += len(piece)
        try:
            limits.check_record_size(self._size)
        except InputError as too_large:
            return [], str(too_large)
        error = _feed(self._parser, piece)
        ended = [element for _, element in self._parser.read_events()]
        if error:
            # After an error lxml reports the open elements as ended. Nothing follows those.
            ended = [e for e in ended if e.tail or e.getnext() is not None]
        elements = [element for end in ended for element in self._completed_by(end)]
        if elements:
            self._size = 0
        return elements, error.describe(self.line_shift) if error else ""

    def _completed_by(self, element: Element) -> Iterator[Element]:
        parent = element.getparent()
        if parent is None and not self._has_records:
            yield element
        elif parent is None:
            yield from (child for child in element.iterchildren("*") if child is not self._newest)
        elif self._has_records and parent.getparent() is None:
            # The parser still points at the newest child, so each is removed a turn later.
            for earlier in list(element.itersiblings(preceding=True))[::-1]:
                if earlier is not self._newest and isinstance(earlier.tag, str):
                    yield earlier
                parent.remove(earlier)
            self._newest = element
            yield element


class _SyntaxError(NamedTuple):
    message: str
    line: int

    def describe(self, line_shift: int) -> str:
        # The other line numbers in a message would be off by the shift.
        message = re.sub(r",? line \d+(, column \d+)?", "", self.message.strip())
        return f"is not well-formed XML at line {self.line + line_shift} ({message})"


def _feed(parser: etree.XMLPullParser, piece: bytes) -> _SyntaxError | None:
    error = None
    try:
        if piece:
            parser.feed(piece)
        else:
            parser.close()
    except etree.XMLSyntaxError as raised:
        error = _SyntaxError(raised.msg, raised.lineno or 1)
    # lxml raises nothing for an undeclared entity, although the parser has stopped.
    fatals = parser.feed_error_log.filter_from_fatals()
    return _SyntaxError(fatals[0].message, fatals[0].line) if fatals else error


def _pieces(stream: IO[bytes], boundary: re.Pattern[bytes]) -> Iterator[bytes]:
    """The stream, cut before each record's start tag and after its end tag."""
    held = b""
    while chunk := stream.read(_CHUNK_SIZE):
        data = held + chunk
        last_tag = data.rfind(b"<", -_LONGEST_TAG)
        end = last_tag if last_tag >= 0 else len(data)
        tags = boundary.finditer(data, 0, end)
        cuts = [0, *(tag.end() if tag[1] else tag.start() for tag in tags), end]
        yield from (data[start:stop] for start, stop in pairwise(cuts) if start < stop)
        held = data[end:]
    if held:
        yield held
