"""The form that the three sets share: a sentence and what it says about pairs of drugs."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from ...documents.safe_xml import PARSER_OPTIONS, Element
from ...errors import InputError
from ...schema import Extent, Mention
from ..records import naming

EXAMPLE, ANTECEDENT = "example", "antecedent"


class Fact(NamedTuple):
    """Two drugs, of which None is the label's own where the annotators marked no words for it.

    `labels` holds each type that fits. If `directed`, the first drug acts on the second.
    A pair has a `link` if the annotators gave it only through one: from a class to an `EXAMPLE`,
    or from a word such as "its" to its `ANTECEDENT`.
    """

    first: Extent | None
    second: Extent | None
    labels: tuple[str, ...]
    directed: bool = False
    exposure: str = ""
    link: str = ""


class Statement(NamedTuple):
    """An annotated sentence. `source` is "nlm", "tac" or "pk".

    `ingredients` decide the split. `subject` is what a user would know of the label's drug.
    """

    source: str
    document: str
    ingredients: tuple[str, ...]
    subject: tuple[str, ...]
    text: str
    mentions: tuple[Mention, ...]
    facts: tuple[Fact, ...]


def xml_files(folder: Path) -> Iterator[Element]:
    if not (paths := sorted(folder.rglob("*.xml"))):
        raise InputError(f"{folder} holds no annotated labels: docs/labels.md lists the files.")
    for path in paths:
        with naming(path, "XML"):
            root = etree.parse(path, etree.XMLParser(**PARSER_OPTIONS)).getroot()
        yield root
