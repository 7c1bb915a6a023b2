"""Keep the cache of spaCy's tokenizer filled.

The tokenizer caches nothing more from a text once it has met a special case, such as a line end,
"e.g." or "vs.". On labels and abstracts it therefore works out the same words again and again.
Giving it a word alone puts that word in the cache, and changes no token.
"""

from collections import Counter
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokenizer import Tokenizer

_WORDS = 100_000  # about 40 MB in all
_LONGEST = 40  # characters
_SPACY_DEFAULT = 10_000

# For each pipeline: the words that it has met, and those that its tokenizer was given.
_HISTORY: WeakKeyDictionary[Language, tuple[set[str], set[str]]] = WeakKeyDictionary()


def warm_tokenizer(nlp: Language, texts: Iterable[str]) -> None:
    """Cache the words of these texts that occur a second time. A memory zone caches nothing."""
    tokenizer = nlp.tokenizer
    if not isinstance(tokenizer, Tokenizer) or nlp.vocab.in_memory_zone:  # type: ignore[attr-defined]
        return
    met, given = _HISTORY.setdefault(nlp, (set(), set()))
    if len(given) >= _WORDS:
        met.clear()
        return
    if tokenizer.max_cache_size == _SPACY_DEFAULT:
        tokenizer.max_cache_size = 2 * _WORDS  # it caches some words by itself
    if len(met) >= _WORDS:
        met.clear()
    for word, count in Counter(" ".join(texts).split()).items():
        if word not in given and len(word) <= _LONGEST:
            if count > 1 or word in met:
                given.add(word)
                tokenizer(word)
            else:
                met.add(word)
