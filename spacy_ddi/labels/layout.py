"""The text that a heading, a list item or a table row needs beside it to make sense."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..schema import Extent, Mention

_CELL = re.compile(r"(?:^| )\| |\t")
_ITEM = re.compile(r"[•●▪■◦]|[-–—*·o]\s|\(?(?:\d{1,2}|[a-z])[.)]\s")
_LEAD_IN = re.compile(r":$|\b(?:the following|listed below|as follows)\b(?!.*:)", re.IGNORECASE)
_CAPTION = re.compile(r"Table \d", re.IGNORECASE)
_IMPACT = re.compile(r"clinical (?:impact|effect)", re.IGNORECASE)
_EXAMPLES = re.compile(r"(?:examples?|specific drugs)\b", re.IGNORECASE)
_NUMBERED = re.compile(r"\d{1,2}\.\d{1,2} ")
_STOPPED = re.compile(r"[.!?][\"'”’)\]]*$")
_LETTERS = re.compile(r"[^\W\d]{2,}")
_LONGEST_CONTEXT = 400  # characters
_HEADING_WORDS = 6  # beside its drugs
_UNDER_HEADING = 2  # sentences
# Sections that compare, list and combine drugs, and seldom say that they interact.
_QUIET = re.compile(
    r"adverse.reac|clinical.(?:stud|trial)|description|how.supplied|indication(?<!contraindication)|"
    r"nonclinical|carcinogen|references|package.label|display.panel|ingredient|dosage.forms|"
    r"overdos|microbiology|animal.(?:pharm|tox)|storage|instructions.for.use|^purpose",
    re.IGNORECASE,
)


class Page(NamedTuple):
    """A Doc's text, sentences and drugs."""

    text: str
    sentences: Sequence[Extent]
    mentions: Sequence[Mention]

    def drugs_in(self, extent: Extent) -> Sequence[Mention]:
        start, end = extent
        return self.mentions[
            bisect_left(self.mentions, (start,)) : bisect_left(self.mentions, (end,))
        ]

    def name(self, mention: Mention) -> str:
        return " ".join(self.text[mention.start : mention.end].lower().split())


class Setting(NamedTuple):
    """A sentence with drugs, and the text that is read before and after it.

    `heading` is the one above it. A sentence that is `covered` is a heading whose drugs are named
    again below it.
    """

    sentence: Extent
    before: tuple[Extent, ...] = ()
    after: tuple[Extent, ...] = ()
    heading: Extent | None = None
    is_row: bool = False
    covered: bool = False


def is_quiet(section: str) -> bool:
    return bool(_QUIET.search(section)) and "interaction" not in section.lower()


def settings(page: Page) -> Iterator[Setting]:
    """A `Setting` for each sentence that has a drug."""
    text = page.text
    extents = [_trimmed(text, extent) for extent in page.sentences]
    lead: tuple[Extent, ...] = ()  # of the list or table that is open
    impact: tuple[Extent, ...] = ()
    heading, headed_at = None, 0
    is_row = is_item = False
    for i, (start, end) in enumerate(extents):
        sentence = text[start:end]
        starts_line = not i or "\n" in text[extents[i - 1][1] : start]
        is_heading = False
        before = lead
        if starts_line or _ITEM.match(sentence):
            was_row, is_row = is_row, bool(_CELL.search(sentence))
            is_item = bool(_ITEM.match(sentence))
            is_bare = not is_row and _is_bare(page, (start, end))
            is_heading = is_bare and not is_item and not _STOPPED.search(sentence)
            if is_row and not was_row and len(lead) < 2 and _is_header(page, (start, end)):
                lead = (*lead, (start, end))
            elif _NUMBERED.match(sentence) or not (is_row or is_item or is_bare):
                before = lead = impact = ()
            if _IMPACT.match(sentence):
                impact = ((start, end),)
            elif _EXAMPLES.match(sentence) and impact:
                before = impact
        elif not (is_row or is_item):
            before = lead = ()
        if drugs := page.drugs_in((start, end)):
            below = extents[i + 1 : i + 1 + _UNDER_HEADING] if is_heading else []
            below = below if below and not _is_bare(page, below[0]) else []
            named = {page.name(m).removesuffix("s") for e in below for m in page.drugs_in(e)}
            yield Setting(
                (start, end),
                tuple(map(_clipped, before)),
                tuple(map(_clipped, below[:1])),
                heading if i - headed_at <= _UNDER_HEADING and not is_heading else None,
                is_row,
                named >= {page.name(m).removesuffix("s") for m in drugs},
            )
        if is_heading:
            heading, headed_at = (start, end), i
        if (
            _CAPTION.match(sentence)
            or (_LEAD_IN.search(sentence) and not is_row and not is_heading)
            or is_heading
            and sentence.endswith(":")
            and not lead
        ):
            lead = ((start, end),)


def _trimmed(text: str, extent: Extent) -> Extent:
    piece = text[extent[0] : extent[1]]
    start = extent[1] - len(piece.lstrip())
    return start, start + len(piece.strip())


def _clipped(extent: Extent) -> Extent:
    return extent[0], min(extent[1], extent[0] + _LONGEST_CONTEXT)


def _is_bare(page: Page, extent: Extent) -> bool:
    """Whether a sentence is little but drugs."""
    words = len(_LETTERS.findall(page.text, *extent))
    names = sum(len(_LETTERS.findall(page.text, *m[:2])) for m in page.drugs_in(extent))
    return words - names <= _HEADING_WORDS


def _is_header(page: Page, row: Extent) -> bool:
    """The first cell of a header names no drug, and no cell is a sentence."""
    cell = _CELL.search(page.text, *row)
    text = page.text[row[0] : row[1]]
    first = row[0], cell.start() if cell else row[0]
    return not (page.drugs_in(first) or _STOPPED.search(text) or _IMPACT.match(text))
