"""What reading yields: plain, frozen and picklable values."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Entity:
    """A chemical that the file annotates, at `section.text[start:end]`."""

    start: int
    end: int
    label: str
    kb_id: str = ""


@dataclass(frozen=True, slots=True)
class Section:
    """A run of text with the name that its format gives it, or "" where it has none.

    `offset` is where the text starts in the document's own coordinates, as BioC and PubTator
    define them, and 0 in other formats. `entities` is None where the file has no annotations.
    """

    name: str
    text: str
    offset: int = 0
    entities: tuple[Entity, ...] | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """One label, article, table row or text file.

    `source` is the path, continued by the member's name inside a zip. `url` is its PubMed, PMC or
    DailyMed page, or "". `subject` holds the names of the drug that the document is about.
    """

    source: str
    id: str
    sections: tuple[Section, ...]
    title: str = ""
    url: str = ""
    subject: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Failure:
    """Input that was not read. `record` says where ("line 12"), or is "" for a whole file."""

    source: str
    record: str
    cause: str

    def __str__(self) -> str:
        return ": ".join(part for part in (self.source, self.record, self.cause) if part)


@dataclass(frozen=True, slots=True)
class Notice:
    """Something the user should know about a file that was read in full."""

    source: str
    message: str

    def __str__(self) -> str:
        return f"{self.source}: {self.message}"


@dataclass(frozen=True, slots=True)
class Tally:
    """How many of the documents in a file, or in a stretch of it, each remark applies to."""

    source: str
    documents: int
    remarks: dict[str, int]
    is_first: bool
    is_last: bool
