"""Which of a sentence's mentions mean the same drug."""

import re

from ..candidates.pairs import Sentence
from ..schema import CLASS_TYPES, Mention
from .subject import core_of, one_product

_SHORT = re.compile(r"\S*[A-Z]\S*[A-Z]\S*")


def merged_names(sentence: Sentence) -> list[str]:
    """The sentence's `names`, made equal for a drug and its salt or brand, a name and its short
    form, and the halves of a class that was found in two pieces."""
    drugs, names = sentence.mentions, list(map(core_of, sentence.names))
    for i in range(1, len(names)):
        if sentence.gaps[i] in ([], ["("]) and _renames(sentence, i):
            names = [names[i - 1] if name == names[i] else name for name in names]
    for brand in {name for name, drug in zip(names, drugs, strict=True) if drug.label == "brand"}:
        plain = (name for name, drug in zip(names, drugs, strict=True) if drug.label == "drug")
        if len(held := {name for name in plain if one_product(brand, name)}) == 1:
            names = [min(held) if name == brand else name for name in names]
    return names


def _renames(sentence: Sentence, place: int) -> bool:
    """Whether a mention only goes on with the one before, or is short for it."""
    drugs = sentence.mentions[place - 1 : place + 1]
    first, second = (sentence.doc_text[drug.start : drug.end] for drug in drugs)
    if sentence.gaps[place]:
        return sentence.gaps[place + 1][:1] == [")"] and _abbreviates(second, first)
    return all(drug.label in CLASS_TYPES for drug in drugs) and not second[:1].isupper()


def _abbreviates(short: str, long: str) -> bool:
    letters = iter(long.lower())
    return (
        bool(_SHORT.fullmatch(short))
        and short[0].lower() == long[:1].lower()
        and all(letter in letters for letter in short.removesuffix("s").lower() if letter.isalpha())
    )


def are_one_product(text: str, *drugs: Mention) -> bool:
    """Whether two mentions are a drug and its salt, or a brand and its ingredient. The table of
    names is slow to build, so it is asked only about what may be a brand."""
    names = [text[drug.start : drug.end] for drug in drugs]
    short, long = sorted(map(str.lower, names), key=len)
    if short != long and core_of(long) == short:
        return True
    may_be_brand = (
        drug.label == "brand" or (drug.label.isupper() and not name.islower())
        for drug, name in zip(drugs, names, strict=True)
    )
    return any(may_be_brand) and one_product(*names)
