"""Texts as one run of words, and mentions as tags on those words."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..nets.word_table import hash_words
from ..schema import Extent, Mention
from ..words import locate_words, normalise, number_words


class Passage(NamedTuple):
    """A sentence to learn from."""

    text: str
    mentions: Sequence[Mention]


def _closed(words: Sequence[str], end: int) -> bool:
    """Whether the first or last word is a paired bracket, as in "(+)-nicotine", or a charge."""
    partners = {"(": ")", "[": "]"} if end == 0 else {")": "(", "]": "[", "+": "+"}
    return partners.get(words[end]) in words


class WordRun:
    """The words of many texts in a row. Offsets count as if line ends joined the texts."""

    def __init__(self, texts: Sequence[str], sentences: Iterable[Sequence[Extent]] = ()) -> None:
        self.offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
        words, bounds = locate_words("\n".join(texts))
        self.starts, self.ends = bounds.T
        self.distinct, self.places = number_words(words)
        breaks = self.offsets.tolist()
        breaks += [
            at + start for at, part in zip(breaks, sentences, strict=False) for start, _ in part
        ]
        # Whether each word opens a sentence; one more entry closes the last.
        self.opens = np.zeros(len(words) + 1, bool)
        self.opens[np.searchsorted(self.starts, breaks)] = True

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def normal(self) -> list[str]:
        return list(map(normalise, self.distinct))

    @cached_property
    def hashes(self) -> np.ndarray:
        """Of the distinct words."""
        return hash_words(self.normal)

    def tags(self, mentions: Iterable[Sequence[Mention]], labels: Sequence[str]) -> np.ndarray:
        """0 outside a mention; 1 + 2n at the start of one with label n; 2 + 2n inside it."""
        tags = np.zeros(len(self), np.int64)
        for offset, group in zip(self.offsets.tolist(), mentions, strict=False):
            for mention in group:
                first = np.searchsorted(self.ends, offset + mention.start, side="right")
                stop = np.searchsorted(self.starts, offset + mention.end)
                tags[first:stop] = 2 + 2 * labels.index(mention.label)
                tags[first : min(first + 1, stop)] -= 1
        return tags

    def decode(self, probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The first word, last word and label of each mention.

        A doubtful word is bridged if the next one goes on with a mention, as in a long phrase.
        """
        named = probabilities[:, 0] < 0.5
        goes_on = (probabilities[:, 2::2].sum(1) > 0.5) & ~self.opens[:-1]
        bridged = np.zeros(len(named), bool)
        bridged[1:-1] = named[:-2] & goes_on[2:] & ~self.opens[1:-2]
        bridged &= ~named & (probabilities[:, 0] < 0.9)
        inside = np.flatnonzero(named | bridged)
        if not len(inside):
            return inside, inside, inside
        opening, going_on = probabilities[inside, 1::2], probabilities[inside, 2::2]
        apart = np.diff(inside, prepend=-2) > 1
        opens = (opening.sum(1) > going_on.sum(1)) & ~bridged[inside]
        firsts = np.flatnonzero(apart | self.opens[inside] | opens)
        labels = np.add.reduceat(opening + going_on, firsts).argmax(axis=1)
        return inside[firsts], inside[np.append(firsts[1:], len(inside)) - 1], labels

    def trimmed(self, spans: Iterable[tuple[int, int, str]]) -> Iterator[tuple[int, int, str]]:
        """Without stray punctuation at either end, and only if a letter is left."""
        for first, last, label in spans:
            words = [self.distinct[place] for place in self.places[first : last + 1].tolist()]
            if not any(map(str.isalpha, "".join(words))):
                continue
            start, stop = 0, len(words)
            while not (words[start][0].isalnum() or _closed(words[start:stop], 0)):
                start += 1
            while not (words[stop - 1][0].isalnum() or _closed(words[start:stop], -1)):
                stop -= 1
            yield first + start, first + stop - 1, label

    def mentions(self, spans: Iterable[tuple[int, int, str]]) -> list[list[Mention]]:
        """Each text's mentions, from their first and last words."""
        found: list[list[Mention]] = [[] for _ in self.offsets[1:]]
        if spans := sorted(spans):
            firsts, lasts, labels = map(list, zip(*spans, strict=True))
            texts = np.searchsorted(self.offsets, self.starts[firsts], side="right") - 1
            starts = (self.starts[firsts] - self.offsets[texts]).tolist()
            ends = (self.ends[lasts] - self.offsets[texts]).tolist()
            for text, mention in zip(
                texts.tolist(), map(Mention, starts, ends, labels), strict=True
            ):
                found[text].append(mention)
        return found
