"""Cut a set of PubMed citations into smaller sets, without parsing it."""

import re
from dataclasses import dataclass

from spacy_ddi.documents.xml_records import citation_tags
from spacy_ddi.documents.xml_stream import root_name

# Between these, what looks like a tag is not one.
_QUOTES = ((b"<!--", b"-->"), (b"<![CDATA[", b"]]>"), (b"<?", b"?>"))


@dataclass(frozen=True)
class Seams:
    """The places where one record ends and the next starts. The first starts at `prologue`."""

    prologue: int
    seam: re.Pattern[bytes]
    end_tag: bytes

    def find(self, data: bytearray, start: int) -> int | None:
        """The first seam from `start` on, if there is one and it is real."""
        match = self.seam.search(data, max(start, self.prologue))
        return match.end() if match and not _is_quoted(data, self.prologue, match.end()) else None

    def cut_off(self, data: bytearray, seam: int) -> tuple[bytes, int]:
        """Take the records before a seam out of `data`. Gives them as a file, and their lines."""
        content = b"".join((memoryview(data)[:seam], self.end_tag))
        del data[self.prologue : seam]
        return content, content.count(b"\n", self.prologue)


def find_seams(head: bytes) -> Seams | None:
    """None unless the file is a set of citations, and one of them comes first in it."""
    root = root_name(head)
    if not (tags := "|".join(citation_tags(root))):
        return None
    before_record = rf"\s*(?=<(?:{tags})[\s>])"
    opening = re.search(rf"<{root}(?:\s[^<>]*)?>({before_record})?".encode(), head)
    if not opening or opening[1] is None or _is_quoted(head, 0, opening.end()):
        return None
    seam = re.compile(rf"</(?:{tags})>{before_record}".encode())
    return Seams(opening.end(), seam, f"</{root}>".encode())


def _is_quoted(data: bytes | bytearray, start: int, at: int) -> bool:
    for opener, closer in _QUOTES:
        opened = data.rfind(opener, start, at)
        if opened >= 0 and data.find(closer, opened + len(opener), at) < 0:
            return True
    return False
