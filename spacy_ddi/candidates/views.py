"""Drug blinding: a pair as the words that a classifier reads."""

from collections.abc import Callable

from .pairs import Candidate

# No text can spell a marker, because "<" is a word of its own.
DRUG0, DRUG1, DRUG2 = "<drug0>", "<drug1>", "<drug2>"
SAME1, SAME2 = "<same1>", "<same2>"
CUT = "<cut>"
PAPER_REACH = 150  # words from either drug

Words = tuple[str, ...]
View = Callable[[Candidate], Words]

_COMMAS = ([","], [";"], [",", "and"], [",", "or"], [";", "and"], [",", "and", "/", "or"])
_CONJUNCTIONS = (["and"], ["or"], ["and", "/", "or"])


def paper_view(candidate: Candidate) -> Words:
    """Liu et al. 2016, section 2.1: the two drugs, and one marker for every other."""
    sentence, first, second = candidate
    markers = {first: DRUG1, second: DRUG2}
    words: list[str] = []
    for i, gap in enumerate(sentence.gaps[:-1]):
        words += gap
        words.append(markers.get(i, DRUG0))
    return _near_drugs(words + sentence.gaps[-1], reach=PAPER_REACH)


def folded_view(candidate: Candidate) -> Words:
    """As the paper's, but other mentions of the two names are marked, and a list of bystanders
    is one marker. The items of a long list then share a view, which is classified once."""
    sentence, first, second = candidate
    markers = {sentence.names[second]: SAME2, sentence.names[first]: SAME1}
    words: list[str] = []
    previous, folding = "", False
    for i, (gap, name) in enumerate(zip(sentence.gaps, sentence.names, strict=False)):
        marker = DRUG1 if i == first else DRUG2 if i == second else markers.get(name, DRUG0)
        folding = marker == previous == DRUG0 and (
            gap in _COMMAS or (folding and gap in _CONJUNCTIONS)
        )
        if not folding:
            words += gap
            words.append(marker)
        previous = marker
    return _near_drugs(words + sentence.gaps[-1], reach=30)


def _near_drugs(words: list[str], reach: int) -> Words:
    """The words within `reach` of either drug, so that a pair's cost has a bound."""
    first, second = words.index(DRUG1), words.index(DRUG2)
    start, end = max(first - reach, 0), second + reach + 1
    if second - first <= 2 * reach + 2:
        return tuple(words[start:end])
    return (*words[start : first + reach + 1], CUT, *words[second - reach : end])
