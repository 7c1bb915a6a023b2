"""Group a stream by the amount of text in it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from spacy_ddi.documents import Document
from spacy_ddi.documents.parts import Part

T = TypeVar("T")

_LEAST = 200  # characters that anything counts as, which bounds the length of a group


def grouped(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Runs of items. Each ends with the item that brings its size to `limit`."""
    group, total = [], 0
    for item in items:
        group.append(item)
        total += size(item)
        if total >= limit:
            yield group
            group, total = [], 0
    if group:
        yield group


def characters(item: object) -> int:
    if isinstance(item, Document):
        return max(_LEAST, sum(len(section.text) for section in item.sections))
    return max(_LEAST, item.characters) if isinstance(item, Part) else _LEAST
