"""Sentences made from patterns.txt, with what each says."""

import random
import re
from collections.abc import Iterator
from importlib.resources import files
from itertools import combinations, product
from typing import Any

from ...corpus.label_sets.statements import Fact, Statement
from ...schema import NONE, Mention

NO_CHANGE = "="  # as a fact's exposure: the text is known to give none

_RULE = re.compile(r"(\w+)( >)?(?: (\w+|=))?: (.*)")
_SLOT = re.compile(r"\{(\w+)\}")
_DRUG = re.compile(r"\b([abxyk])drug\d+(?P<class>s)?")
_RUN_IN = 0.06  # the share of sentences with a class before them, as a heading that lost its line
_TWO_NAMES = 0.05  # the share of single drugs that are written as "BRAND (ingredient)"
_LISTS = (
    *["@1"] * 10,
    *["@1s"] * 3,  # a plural is a class
    "@1 or @2",
    "@1s or @2s",
    "@1, @2s and @3",
    "the @K @1",
    "the @K @1 and @2",
    "@1 (a @K)",
    "@1 (@2)",
    "@1 (250 mg) or @2 (40 mg)",
    "@1 (@K), @2 (@K) or @3",
    "@1 and @2",
    "either @1 or @2",
    "@1 plus @2 (400 mg twice daily) or @3/@4",
    "@1s (@2 30 mcg and @3 150 mcg)",
    "potent @1s, such as @2, @3, or @4,",
    "@1, @2, or @3",
    "@1, @2, @3 and @4",
    "@1s (e.g., @2, @3)",
    "@1s such as @2",
    "@1s such as @2s, @3 or @4s",
    "@1s, including @2 and @3,",
)


def made_statements(count: int, rng: random.Random) -> Iterator[Statement]:
    choices, rules = {}, []
    for line in files(__package__).joinpath("patterns.txt").read_text("utf-8").splitlines():
        if rule := _RULE.fullmatch(line):
            rules.append(rule)
        elif line and not line.startswith("#"):
            name, options = line.split(" = ")
            choices[name] = [option.strip() for option in options.split(";")]
    # Rules about direction have the most wordings to show.
    weights = [2.5 if rule[2] and "\\n" not in rule[4] else 1 for rule in rules]
    for rule in rng.choices(rules, weights, k=count):
        text = rule[4].replace("\\n", "\n\n")
        if "@A" in text and "@B" in text and "\n" not in text and rng.random() < 0.15:
            text = _with_aside(text, rng)
        while _SLOT.search(text):
            text = _SLOT.sub(lambda slot: rng.choice(choices[slot[1]]), text)
        yield _statement(text, rule[1], bool(rule[2]), rule[3] or "", rng)


def _with_aside(text: str, rng: random.Random) -> str:
    """Add a clause about a bystander, which may say the opposite of the first."""
    clauses = [text.removesuffix("."), "{aside}"]
    rng.shuffle(clauses)
    return rng.choice([", but ", "; however, ", ", whereas ", ", and "]).join(clauses) + "."


def _statement(text: str, label: str, directed: bool, change: str, rng: random.Random) -> Statement:
    absent = [side for side in "ab" if f"@{side.upper()}" not in text]
    # In a list or a table, the label's own drug is the one above.
    above = re.findall("@([AB])", text.partition("\n")[0]) if "\n" in text else []
    own = (absent or [side.lower() for side in above] or [rng.choice("ab")])[0]
    if above and re.fullmatch(r"[\d. ]*@[AB]", text.partition("\n")[0]):  # a heading is the other
        own = "b" if above == ["A"] else "a"
    if "\n" not in text and len(absent) < 2 and rng.random() < _RUN_IN:
        text = f"{rng.choice(['', '7.1 '])}{'b' if own == 'a' else 'a'}drug0s {text}"
    for side in "abx":
        listed = side != own and text.count(f"@{side.upper()}") == 1
        words = rng.choice(_LISTS) if listed else "@1"
        if words == "@1" and rng.random() < _TWO_NAMES:
            words = "@1 (@1)"
        text = text.replace(f"@{side.upper()}", re.sub(r"@(?=\d)", f"{side}drug", words))
    text = re.sub("@Y", lambda slot: f"ydrug{slot.start()}", text)
    text = re.sub("@K", lambda slot: f"kdrug{slot.start()}s", text)
    text = re.sub(r" +(?=[ ,.])|^ +|(?<=\n) +", "", text)
    drugs = {
        Mention(*match.span(), "group" if match["class"] else "drug"): match[1]
        for match in _DRUG.finditer(text)
    }
    acting, affected = ([m[:2] for m, side in drugs.items() if side == s] for s in "ab")
    implied: list[Any] = [None]
    pairs = product(acting or implied, affected or implied)
    facts = [Fact(a, b, (label,), directed, change) for a, b in pairs]
    for first, second in combinations(drugs, 2):  # what a bystander does is left open
        if label != NONE and {drugs[first], drugs[second]} in ({"a", "x"}, {"b", "x"}):
            facts.append(Fact(first[:2], second[:2], ()))
    subject = (f"{own}drug1",) if absent or "\n" in text or rng.random() < 0.4 else ()
    return Statement("made", "", (), subject, text, tuple(drugs), tuple(facts))
