"""Which of a sentence's denied pairs are worth stating."""

from collections import defaultdict
from collections.abc import Sequence

from ..candidates.filters import special_case
from ..candidates.pairs import Sentence
from ..schema import CLASS_TYPES
from .blend import Verdict
from .readings import drug_name, name_pair

_ARTICLES = (["(", "a"], ["(", "an"], [",", "a"], [",", "an"])


def telling(denials: Sequence[Verdict]) -> list[Verdict]:
    if not denials:
        return []
    reading = denials[0].pair.sentence
    by_names = {name_pair(denial.pair): denial for denial in denials}
    examples = {(drug_name(reading, i), drug_name(reading, j)) for i, j in _examples(reading)}
    # A study of "antacids (calcium carbonate)" does not clear all antacids.
    kept = {
        pair: denial
        for pair, denial in by_names.items()
        if len(pair) == 2
        and not any(a in pair and (b in pair or pair - {a} | {b} in by_names) for a, b in examples)
    }
    return _across_sides(kept)


def _examples(reading: Sentence) -> list[tuple[int, int]]:
    """The places of each class and its example, as in "azoles such as ketoconazole", "the azole
    ketoconazole" and "ketoconazole, an azole"."""
    drugs, found = reading.mentions, list(special_case(reading))
    for i, gap in enumerate(reading.gaps[1:-1]):
        if not gap:
            found.append((i, i + 1))
        elif gap[:2] in _ARTICLES or gap[-2:] == ["which", "are"]:
            found.append((i + 1, i))
    return [(i, j) for i, j in found if drugs[i].label in CLASS_TYPES]


def _across_sides(denials: dict[frozenset[str], Verdict]) -> list[Verdict]:
    """Drop the denial of two drugs that are both more surely denied with a third: in "A did not
    affect B or C", B and C stand on one side."""
    kept = []
    denied_with: dict[str, set[str]] = defaultdict(set)
    for (first, second), denial in sorted(denials.items(), key=lambda item: -item[1].score):
        if denied_with[first].isdisjoint(denied_with[second]):
            denied_with[first].add(second)
            denied_with[second].add(first)
            kept.append(denial)
    return kept
