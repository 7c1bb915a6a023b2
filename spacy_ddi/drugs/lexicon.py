"""Lists of names, matched word by word through hashes, so that a model stores no text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..nets.word_table import find, hash_words
from ..words import normal_words

# The kinds of name in the lists that the recogniser is trained with.
KINDS = ("drug", "synonym", "brand", "group")
_MIX = 1_000_003


class Lexicon(NamedTuple):
    """The sorted hashes of every name and of its beginnings, with a value of 0 for the latter."""

    keys: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, names: Iterable[tuple[str, int]]) -> "Lexicon":
        """The values of equal names are joined as bit flags."""
        table = {0: 0}
        for name, value in names:
            key = 0
            for word in hash_words(normal_words(name)).tolist():
                key = (key * _MIX + word) % 2**64
                table.setdefault(key, 0)
            table[key] |= value
        keys = np.array(list(table), np.uint64).view(np.int64)
        order = keys.argsort()
        return cls(keys[order], np.array(list(table.values()), np.int16)[order])

    def matches(
        self, hashes: np.ndarray, words: np.ndarray, joined: np.ndarray
    ) -> Iterator[tuple[np.ndarray, int, np.ndarray]]:
        """The starts, length and values of the names among words, by rising length.

        `words` are places in `hashes`. `joined` says of each whether the next is in its sentence.
        """
        starts = np.flatnonzero(find(self.keys, hashes)[1][words])
        keys, length = hashes[words[starts]], 1
        while len(starts):
            places, found = find(self.keys, keys)
            values = self.values[places] * found
            yield starts[values > 0], length, values[values > 0]
            going = found & joined[starts + length - 1]
            starts = starts[going]
            keys = keys[going] * _MIX + hashes[words[starts + length]]
            length += 1
