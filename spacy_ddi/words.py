"""The package's own words, cut from characters so that no model depends on the host tokenizer."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import count

import numpy as np

# A run of letters and digits (with any accents, soft hyphens and zero-width marks inside it), or
# one other visible character. Trade marks and invisible characters are not words.
_IGNORED = "\u00ad\u200b-\u200f\u2060\ufeff"
_WORD = re.compile(
    r"([a-zA-Z0-9]++(?![^\0-\x7f])|[(),.]|"  # the commonest cases of what follows, for speed
    rf"[^\W_]+(?:[\u0300-\u036f{_IGNORED}]+[^\W_]*)*|[^\s®™©{_IGNORED}])"
)
_INVISIBLE = re.compile(f"[{_IGNORED}]")
_PLAIN = str.maketrans("‐‑‒–—−‘’“”", "------''\"\"")


def split_words(text: str) -> list[str]:
    return _WORD.findall(text)


def locate_words(text: str) -> tuple[list[str], np.ndarray]:
    """The words, and an array of their start and end offsets."""
    pieces = _WORD.split(text)
    bounds = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
    return pieces[1::2], bounds[:-1].reshape(-1, 2)


def number_words(words: Iterable[str]) -> tuple[list[str], np.ndarray]:
    """The distinct words in order of appearance, and each word's place among them."""
    distinct: dict[str, int] = defaultdict(count().__next__)
    places = np.fromiter(map(distinct.__getitem__, words), np.int64)
    return list(distinct), places


@lru_cache(maxsize=100_000)
def normalise(word: str) -> str:
    """Lower case with plain punctuation; every number is "0"."""
    if not word.isascii():
        word = unicodedata.normalize("NFKC", _INVISIBLE.sub("", word)).translate(_PLAIN)
    word = word.lower().replace(" ", "")  # NFKC spells a lone accent with a space
    return "0" if word.isdecimal() else word


def normal_words(text: str) -> list[str]:
    return list(map(normalise, split_words(text)))
