"""The four negative filters of Liu et al. 2016, section 2.1.

Each takes a sentence and gives the pairs of mentions in it that do not interact with each other.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from ..errors import InputError
from .pairs import Candidate, Sentence

Pairs = Iterable[tuple[int, int]]
Filter = Callable[[Sentence], Pairs]

_ASIDE = r"(?:\( [^()]{0,40}\) )?"
_MODIFIER = (
    r"(?:(?:other|some|certain|the|oral|systemic|intravenous|possibly|both|many|most|also|"
    r"selective|potent|strong|moderate|long - acting|containing|\*) )*"
)
_HEAD = r"(?:(?:agents?|drugs?|products?|compounds|preparations|derivatives|medications?|\*) )?"
_SEPARATOR = re.compile(
    rf"{_HEAD}{_ASIDE}(?:[)\]] )?(?:(?:[,;] )?(?:and / or|and|or|&) |[,;/-] )?" + _MODIFIER
)
_FOR_EXAMPLE = (
    r"(?:such as|like|including|e \. ?g(?: \.)?|eg(?: \.)?|i \. ?e(?: \.)?|ie|for example|"
    r"especially|particularly|namely)"
)
_EXAMPLES = re.compile(rf"{_HEAD}(?:(?:[,(\[] )?{_FOR_EXAMPLE} (?:[,:] )?|[(\[] ){_MODIFIER}")
_CONJUNCTION = re.compile(r"\b(?:and|or)\b")


def _gaps(sentence: Sentence) -> list[str]:
    """The words between each mention and the next, each word followed by a space."""
    return [" ".join([*gap, ""]) for gap in sentence.gaps[1:-1]]


def same_name(sentence: Sentence) -> Pairs:
    """Both drugs have the same name, apart from a plural s."""
    names = [name.removesuffix("s") for name in sentence.names]
    return ((i, j) for i, j in combinations(range(len(names)), 2) if names[i] == names[j])


def abbreviation(sentence: Sentence) -> Pairs:
    """One drug is short for the other: "cyclosporine (CsA)", or by scispaCy's detector."""
    names = sentence.names
    aliases = set(sentence.abbreviations)
    for i in range(len(names) - 1):
        if sentence.gaps[i + 1] in (["("], ["["]) and sentence.gaps[i + 2][:1] in ([")"], ["]"]):
            aliases.add(frozenset(names[i : i + 2]))
    if not aliases:
        return ()
    pairs = combinations(range(len(names)), 2)
    return ((i, j) for i, j in pairs if frozenset((names[i], names[j])) in aliases)


def _runs(gaps: Sequence[str]) -> Iterator[range]:
    """The runs of mentions that are joined by little but commas, conjunctions and examples."""
    first = 0
    for i, gap in enumerate(gaps):
        if i == first:  # in "warfarin and aspirin, heparin or ...", the list starts at aspirin
            joined = _SEPARATOR.fullmatch(gap) and not _CONJUNCTION.search(gap)
        else:
            joined = bool(_SEPARATOR.fullmatch(gap) or _EXAMPLES.fullmatch(gap))
        if not joined:
            yield range(first, i + 1)
            first = i + 1
    yield range(first, len(gaps) + 1)


def coordination(sentence: Sentence) -> Pairs:
    """Both drugs are items of one list of three or more."""
    if len(sentence.mentions) < 3:
        return
    gaps = _gaps(sentence)
    for items in _runs(gaps):
        joints = gaps[items.start : items.stop - 1]
        if len(items) > 2 and joints[-1] == ", " and _CONJUNCTION.search(joints[-2]):
            items = items[:-1]  # "with aspirin, heparin or alteplase, warfarin may ..."
        if len(items) > 2 and any("," in joint or ";" in joint for joint in joints):
            yield from combinations(items, 2)


def special_case(sentence: Sentence) -> Pairs:
    """One drug is given as an example of the other: "azoles such as ketoconazole"."""
    gaps = _gaps(sentence)
    for general, gap in enumerate(gaps):
        if _EXAMPLES.fullmatch(gap):
            yield general, general + 1
            for i in range(general + 1, len(gaps)):
                # "NSAIDs, including diclofenac, and warfarin" names one example.
                aside = i == general + 1 and gap.startswith(",") and gaps[i].startswith(", and")
                if aside or gaps[i].startswith((")", "]")) or not _SEPARATOR.fullmatch(gaps[i]):
                    break
                yield general, i + 1


FILTERS: dict[str, Filter] = {
    rule.__name__: rule for rule in (same_name, abbreviation, coordination, special_case)
}


def chosen_filters(switches: Mapping[str, bool]) -> dict[str, Filter]:
    """The filters that are not switched off."""
    if unknown := sorted(set(switches) - set(FILTERS)):
        raise InputError(f"Unknown filter {unknown[0]!r}: the filters are {', '.join(FILTERS)}.")
    return {name: rule for name, rule in FILTERS.items() if switches.get(name, True)}


def dropped_pairs(sentence: Sentence, filters: Mapping[str, Filter]) -> dict[tuple[int, int], str]:
    """Each pair that a filter drops, with the name of the first one that does."""
    return {pair: name for name, rule in reversed(list(filters.items())) for pair in rule(sentence)}


def kept_pairs(sentence: Sentence, filters: Mapping[str, Filter]) -> list[Candidate]:
    dropped = dropped_pairs(sentence, filters)
    return [candidate for candidate in sentence.pairs() if candidate[1:] not in dropped]
