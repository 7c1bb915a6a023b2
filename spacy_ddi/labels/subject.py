"""The drug that a document is about, and which mentions mean it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from importlib import resources

from ..drugs.name_table import built_in_table, core_name, look_up_product, name_key
from ..schema import Mention
from ..words import normal_words

OWN, KIN, OTHER = "own", "kin", "other"  # the drug itself, its class, anything else

_AND = re.compile(r"\s*(?:[/;+&]|,(?!\d)|\band\b|\bwith\b|\bin\b)\s*", re.IGNORECASE)
# As in "Cardizem CD" and "Cardene I.V.". The letter of "vitamin K" is no such suffix.
_SUFFIX = re.compile(r"(?<=\w{4})(?:[ -]+(?:[A-Z]{2,3}|I\.V\.?|\d+(?:\.\d+)?%?))+$")
# First words that many drugs share, so that they stand for no one of them.
_FAMILIES = frozenset(
    "sodium potassium calcium magnesium zinc iron ferric ferrous aluminum vitamin interferon human "
    "oral nitric lactic".split()
)


class Subject:
    """A product by its names: brands and ingredients, with or without salts and dosage forms."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names
        cores = {core_of(part) for name in names for part in (name, *_AND.split(name))} - {""}
        cores |= {core_of(name) for core in cores for name in _ingredients(core)}
        self._spellings = {*cores, *map(name_key, names)}
        # Labels say "olmesartan" for "olmesartan medoxomil".
        firsts = {core.split()[0] for core in cores} - _FAMILIES
        self._keys = set(map(_squeezed, self._spellings | firsts))
        words = {word for core in cores for word in core.split()}
        self._classes = [name for stem, name in _classes() if any(map(stem.search, words))]
        self._roles: dict[tuple[str, str], str] = {}

    def __bool__(self) -> bool:
        return bool(self.names)

    def role(self, name: str, label: str) -> str:
        """What a mention is to the product."""
        if self and (name, label) not in self._roles:
            words = " ".join(word for word in normal_words(name) if word.isalnum())
            is_class = label.lower() not in ("drug", "brand")
            is_kin = is_class and any(kin.search(words) for kin in self._classes)
            is_own = self._is(name) or all(map(self._is, _AND.split(name)))
            self._roles[name, label] = OWN if is_own else KIN if is_kin else OTHER
        return self._roles.get((name, label), OTHER)

    def merged_name(self, name: str) -> str:
        """For a brand that the table of names lacks, the next of the product's names."""
        brand = self.names[0] if self.names[1:] and not self.names[0].islower() else None
        is_brand = brand and _squeezed(core_of(name)) == _squeezed(core_of(brand))
        return self.names[1] if is_brand and not _ingredients(core_of(name)) else name

    def complete(self, text: str, mentions: Sequence[Mention]) -> list[Mention]:
        """Add the product's names that a recogniser missed. `mentions` are in text order."""
        added = []
        for match in self._pattern.finditer(text) if self else ():
            is_brand = self.merged_name(match[0]) != match[0]
            new = Mention(*match.span(), "brand" if is_brand else "drug")
            at = bisect_left(mentions, new.end, key=lambda mention: mention.start)
            # A brand in lower case is an ordinary word, as "cough" is on the label of Cough.
            if not (at and mentions[at - 1].overlaps(new)) and not (
                is_brand and match[0].islower()
            ):
                added.append(new)
        return sorted([*mentions, *added])

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        names = sorted(
            (name for name in self._spellings if len(name) > 2), key=lambda n: (-len(n), n)
        )
        either = "|".join(r"[\s-]".join(map(re.escape, name.split())) for name in names)
        return re.compile(rf"(?<!\w)(?:{either or '(?!)'})(?!\w)", re.IGNORECASE)

    def _is(self, name: str) -> bool:
        core = core_of(name)
        if not self._keys.isdisjoint(map(_squeezed, (core, name_key(name)))):
            return True
        parts = _ingredients(core)
        return bool(parts) and all(_squeezed(core_of(part)) in self._keys for part in parts)


@lru_cache(maxsize=1000)
def subject_of(names: tuple[str, ...]) -> Subject:
    return Subject(names)


def one_product(first: str, second: str) -> bool:
    """Whether one name is a brand of the other, or of a combination that holds it."""
    parts = [set(_ingredients(core_of(name))) for name in (first, second)]
    return all(parts) and (parts[0] <= parts[1] or parts[1] <= parts[0])


@lru_cache(maxsize=50_000)
def core_of(name: str) -> str:
    """A name less its salt and dosage form."""
    return core_name(name_key(_SUFFIX.sub("", name.strip())))


def _squeezed(key: str) -> str:
    """Equal for "toprol xl" and "toprolxl"."""
    return "".join(filter(str.isalnum, key))


@lru_cache(maxsize=50_000)
def _ingredients(key: str) -> tuple[str, ...]:
    """What the built-in table knows a name to hold."""
    drug = look_up_product(built_in_table(), key)
    return (drug.parts or (drug.name,)) if drug else ()


@cache
def _classes() -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    lines = resources.files(__package__).joinpath("classes.txt").read_text("utf-8").splitlines()
    entries = (line.split(": ") for line in lines if not line.startswith("#"))
    return [(re.compile(f"(?:{a})$"), re.compile(rf"\b(?:{b})\b")) for a, b in entries]
