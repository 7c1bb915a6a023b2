"""Score the shipped pipeline on held-out labels, from raw text."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ...corpus.label_sets.statements import EXAMPLE, Fact, Statement
from ...extensions import get_ddis, get_denied, get_inferred, set_subject
from ...labels.subject import OWN, subject_of
from ...schema import CLASS_TYPES, DENIED, Extent, Mention
from ...scoring import Outcome, interval, micro
from ..evaluate import load
from .split import read_statements

Read = tuple[Statement, Doc]
Pair = Sequence[Any]  # two extents, of which the label's own drug may be None


def score(statements: Path, output: Path, model: str = "shipped") -> None:
    """Score --model on STATEMENTS, a part of the split, and write the figures to OUTPUT as JSON."""
    figures = all_figures(load(model), read_statements(statements))
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, figures)
    for name, values in figures.items():
        shown = (f"{k} {v:.1%}" if isinstance(v, float) else f"{k} {v}" for k, v in values.items())
        print(f"{name}:", ", ".join(shown))


def all_figures(nlp: Language, statements: Sequence[Statement]) -> dict[str, dict[str, Any]]:
    nlm, tac, pk = (
        read(nlp, [s for s in statements if s.source == k]) for k in ("nlm", "tac", "pk")
    )
    unnamed = read(nlp, [statement._replace(subject=()) for statement, _ in nlm])
    return {
        "NLM pairs": _f1(nlm, stated_pairs),
        "NLM pairs, with those of a class's examples": _f1(nlm, stated_pairs, examples=True),
        "NLM pairs, with those of the label's drug": _f1(nlm, all_pairs),
        "NLM pairs, given no subject": _f1(unnamed, stated_pairs),
        "TAC drugs": _f1(tac, partner_drugs),
        "PK-DDI direction": directions(pk),
        "PK-DDI non-interactions": _f1(pk, denials),
        "PK-DDI non-interactions, less our classes and foods": _f1(pk, denials, classes=False),
        "NLM and TAC exposure": exposures([*nlm, *tac]),
    }


def read(nlp: Language, statements: Sequence[Statement]) -> list[Read]:
    docs = [nlp.make_doc(statement.text) for statement in statements]
    for statement, doc in zip(statements, docs, strict=True):
        set_subject(doc, statement.subject)
    return list(zip(statements, nlp.pipe(docs), strict=True))


def _f1(items: Sequence[Read], count: Callable, **options: bool) -> dict[str, Any]:
    outcomes: list[Outcome] = []
    for statement, doc in items:
        right, wrong, missed = count(statement, doc, **options)
        for n, labels in ((right, ("y", "y")), (wrong, ("none", "y")), (missed, ("y", "none"))):
            outcomes += [Outcome(*labels, statement.document)] * n
    low, high = interval(outcomes)
    gold = sum(outcome.gold == "y" for outcome in outcomes)
    return {**micro(outcomes), "from": low, "to": high, "gold": gold}


def _meet(a: Extent | None, b: Extent | None) -> bool:
    return a is b is None or bool(a and b and Mention(*a, "").overlaps(b))


def _same_pair(a: Pair, b: Pair) -> bool:
    return any(_meet(a[0], x) and _meet(a[1], y) for x, y in (b[:2], b[1::-1]))


def match(gold: Iterable[Any], found: Iterable[Any], same: Callable) -> tuple[int, int, int]:
    """The numbers right, wrong and missed. Each gold item is matched once at most."""
    left, found = list(gold), list(found)
    size = len(left)
    for item in found:
        if hits := [other for other in left if same(other, item)]:
            left.remove(hits[0])
    return size - len(left), len(found) - size + len(left), len(left)


def _extents(finding: Any) -> Pair:
    return [*(mention[:2] for mention in finding.mentions), None][:2]


def _gold_pairs(statement: Statement, examples: bool = False) -> list[Pair]:
    facts = (fact for fact in statement.facts if fact.link in ("", EXAMPLE * examples))
    return list({frozenset(fact[:2]): fact[:2] for fact in facts}.values())


def stated_pairs(statement: Statement, doc: Doc, examples: bool = False) -> tuple[int, int, int]:
    gold = [pair for pair in _gold_pairs(statement, examples) if all(pair)]
    return match(gold, map(_extents, get_ddis(doc)), _same_pair)


def all_pairs(statement: Statement, doc: Doc) -> tuple[int, int, int]:
    """The corpus gives a drug one pair, so an inferred one counts only where we state none."""
    found = list(map(_extents, get_ddis(doc)))
    paired = {extent for pair in found for extent in pair}
    found += [pair for pair in map(_extents, get_inferred(doc)) if pair[0] not in paired]
    return match(_gold_pairs(statement), found, _same_pair)


def _name(statement: Statement, extent: Extent) -> str:
    return statement.text[slice(*extent)].lower().strip()


def _same_drug(statement: Statement, a: Extent | None, b: Extent | None) -> bool:
    """Overlapping mentions, or two mentions of one name."""
    return _meet(a, b) or bool(a and b and _name(statement, a) == _name(statement, b))


def _partner(statement: Statement, finding: Any) -> Extent | None:
    """The drug that a finding pairs with the label's own."""
    subject, text = subject_of(statement.subject), statement.text
    others = [m for m in finding.mentions if subject.role(text[m.start : m.end], m.label) != OWN]
    return others[0][:2] if len(others) == 1 else None


def partner_drugs(statement: Statement, doc: Doc) -> tuple[int, int, int]:
    found = (_partner(statement, finding) for finding in (*get_ddis(doc), *get_inferred(doc)))
    gold, ours = (
        {_name(statement, extent): extent for extent in extents if extent}.values()
        for extents in ((fact.first or fact.second for fact in statement.facts), found)
    )
    return match(gold, ours, lambda a, b: _same_drug(statement, a, b))


def _order(statement: Statement, fact: Pair, finding: Any) -> str:
    """Which of a finding's drugs is the fact's first, or "" if they are other drugs."""
    first, second = _extents(finding)
    for name, pair in (("drug1", (first, second)), ("drug2", (second, first))):
        if all(_same_drug(statement, a, b) for a, b in zip(fact[:2], pair, strict=True)):
            return name
    return ""


def _distinct(statement: Statement, denied: bool) -> list[Fact]:
    """PK-DDI's facts, one for each two names in their order."""
    facts = (fact for fact in statement.facts if (DENIED in fact.labels) == denied)
    return list({tuple(_name(statement, e) for e in f[:2] if e): f for f in facts}.values())


def denials(statement: Statement, doc: Doc, classes: bool = True) -> tuple[int, int, int]:
    """A denial is of a pair of names, whichever of the two is said not to act."""
    facts = _distinct(statement, denied=True)
    gold = {frozenset(_name(statement, e) for e in f[:2] if e): f for f in facts}.values()
    found = [
        denial
        for denial in get_denied(doc)
        if classes or not any(drug.label in CLASS_TYPES for drug in denial.mentions)
    ]
    return match(gold, found, lambda fact, denial: _order(statement, fact, denial))


def directions(items: Sequence[Read]) -> dict[str, Any]:
    counts: Counter[str] = Counter()
    for statement, doc in items:
        for fact in _distinct(statement, denied=False):
            found = [ddi for ddi in get_ddis(doc) if _order(statement, fact, ddi)]
            given = [ddi for ddi in found if "precipitant" in ddi]
            right = all(ddi["precipitant"] == _order(statement, fact, ddi) for ddi in given)
            counts.update(gold=1, found=bool(found), given=bool(given), right=bool(given) and right)
            counts["mechanism"] += any(ddi.label == "mechanism" for ddi in found)
    return {
        "accuracy": counts["right"] / max(counts["given"], 1),
        "share of all": counts["given"] / max(counts["gold"], 1),
        "share of those found": counts["given"] / max(counts["found"], 1),
        "share of those found as mechanism": counts["given"] / max(counts["mechanism"], 1),
        "gold": counts["gold"],
    }


def exposures(items: Sequence[Read]) -> dict[str, Any]:
    """Whether both the drug that is acted on and the change in its exposure are right."""
    counts: Counter[str] = Counter()
    for statement, doc in items:
        findings = [f for f in (*get_ddis(doc), *get_inferred(doc)) if f.exposure]
        for fact in {f[:2]: f for f in statement.facts if f.exposure and not f.link}.values():
            drug = fact.first or fact.second
            given = [
                f
                for f in findings
                if _order(statement, fact, f)
                or (not all(fact[:2]) and _meet(drug, _partner(statement, f)))
            ]
            counts.update(gold=1, given=bool(given))
            for finding in given[:1]:
                actor = _extents(finding)[finding["precipitant"] == "drug2"]
                acts = _same_drug(statement, drug, actor) == (drug == fact.first)
                counts["right"] += acts and finding.exposure == fact.exposure
    return {
        "accuracy": counts["right"] / max(counts["given"], 1),
        "share of all": counts["given"] / max(counts["gold"], 1),
        "gold": counts["gold"],
    }
