"""Group a stream by the size of its items."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def grouped(
    items: Iterable[T], size: Callable[[T], int], limit: int, most: int | None = None
) -> Iterator[list[T]]:
    """Runs of items. Each ends with the item that brings its size to `limit`, or its length to
    `most`."""
    group, total = [], 0
    for item in items:
        group.append(item)
        total += size(item)
        if total >= limit or len(group) == most:
            yield group
            group, total = [], 0
    if group:
        yield group
