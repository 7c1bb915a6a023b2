"""Annotated sentences as views, each with the answers that its annotation allows.

The sets say different things. The 2013 corpus does not tell a denial from silence, PK-DDI marks
no effects, and TAC marks only what interacts with the label's drug. So a lesson allows a set of
answers to each question, and all of them where nothing is known.

They also choose different mentions of a drug that a sentence repeats. A view's form tells whose
choice holds: with the subject marked it is the NLM corpus's, and otherwise any mention will do.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import srsly
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...candidates.filters import FILTERS, kept_pairs, special_case
from ...candidates.pairs import Candidate, Sentence
from ...candidates.views import Words
from ...corpus.label_sets.statements import Fact, Statement
from ...labels.cues import NEGATION
from ...labels.layout import Page, Setting, settings
from ...labels.measured import stated_actor, stated_change
from ...labels.model import ACTORS, CHANGES, UNSAID, VERDICTS
from ...labels.readings import (
    drug_name,
    label_view,
    name_pair,
    names_subject,
    partners,
    with_subject,
)
from ...labels.subject import OTHER, OWN, Subject, subject_of
from ...schema import CLASS_TYPES, DENIED, NONE, Extent, Mention
from ...sentences import split_sentences
from .patterns import NO_CHANGE

_NO_DOC = Doc(Vocab())  # no view reads a sentence's Doc
_NAMED_ONLY = ("2013", "pk")  # these mark nothing where the other drug is only implied


class Lesson(NamedTuple):
    view: Words
    allowed: tuple[bool, ...]  # for each column of the label model


def lesson(
    candidate: Candidate,
    verdicts: Collection[str],
    actor: str | None = None,
    change: str | None = None,
) -> Lesson:
    """No verdicts leave that question open. So does None for the others, unless the pair may be a
    mechanism or is denied, and the words settle them."""
    view = label_view(candidate)
    if "mechanism" in verdicts or set(verdicts) == {DENIED}:
        stated = stated_actor(view)
        actor = stated if actor is None else actor
        if change is None and stated and stated == actor and "mechanism" in verdicts:
            change = stated_change(view)
    allowed = [verdict in verdicts or not verdicts for verdict in VERDICTS]
    allowed += [actor in (None, option) for option in ACTORS]
    allowed += [change in (None, option) for option in CHANGES]
    return Lesson(view, tuple(allowed))


def write_lessons(path: Path, sources: Mapping[str, Sequence[Lesson]]) -> None:
    srsly.write_msgpack(path, sources)


def read_lessons(path: Path) -> dict[str, list[Lesson]]:
    stored: Any = srsly.read_msgpack(path, use_list=False)
    return {source: [Lesson(*item) for item in group] for source, group in stored.items()}


def sentence_of(page: Page, setting: Setting) -> Sentence:
    return Sentence(_NO_DOC, page.text, *setting.sentence, page.drugs_in(setting.sentence))


def as_read(pairs: Sequence[Candidate], subject: Subject | None = None) -> list[Candidate]:
    """A sentence's pairs as the label model reads them."""
    if not pairs:
        return []
    reading = with_subject(pairs[0].sentence, subject or subject_of(()))
    return [Candidate(reading, *pair[1:]) for pair in pairs]


def silence(text: str) -> tuple[str, ...]:
    """The verdicts for a pair that does not interact, where denials were not marked."""
    return (NONE, DENIED) if NEGATION.search(text) else (NONE,)


def statement_lessons(statement: Statement, mentions: Sequence[Mention]) -> Iterator[Lesson]:
    """`mentions` are the drugs as the pipeline would find them. They meet the facts by overlap."""
    text, source = statement.text, statement.source
    page = Page(text, split_sentences(text) if source == "made" else [(0, len(text))], mentions)
    subject = subject_of(statement.subject)
    unmarked = {"made": (NONE,), "pk": (NONE, "effect", "advice", "int")}.get(source, silence(text))
    for setting in settings(page):
        sentence = sentence_of(page, setting)
        if source != "tac":
            pairs = kept_pairs(sentence, FILTERS)
            yield from _pair_lessons(as_read(pairs), statement, unmarked, on_label=False)
            if subject:
                marked = as_read(pairs, subject)
                yield from _pair_lessons(marked, statement, unmarked, on_label=True)
        if subject:
            candidates = partners(sentence, page, setting, subject)
            if source not in _NAMED_ONLY or names_subject(sentence, subject):
                yield from _partner_lessons(candidates, statement, subject, unmarked)


def _meets(mention: Mention, extent: Extent | None) -> bool:
    return extent is not None and mention.overlaps(extent)


def _taught(
    candidate: Candidate, fact: Fact, first_acts: bool, verdicts: Collection[str]
) -> Lesson:
    actor = ACTORS[not first_acts] if fact.directed else None
    if fact.exposure == NO_CHANGE:
        return lesson(candidate, verdicts, actor or UNSAID, UNSAID if fact.directed else None)
    return lesson(candidate, verdicts, actor, fact.exposure or None)


def _pair_lessons(
    pairs: Sequence[Candidate], statement: Statement, unmarked: tuple[str, ...], *, on_label: bool
) -> Iterator[Lesson]:
    marked: dict[Candidate, list[tuple[Fact, int]]] = {}  # with the place of the fact's first drug
    for pair in pairs:
        for fact in statement.facts:
            for i, j in (pair[1:], pair[:0:-1]):
                mentions = pair.sentence.mentions
                if _meets(mentions[i], fact.first) and _meets(mentions[j], fact.second):
                    marked.setdefault(pair, []).append((fact, i))
    by_names: dict[frozenset[str], list[tuple[Fact, int]]] = {}
    for pair, facts in marked.items():
        by_names.setdefault(name_pair(pair), []).extend(facts)
    repeats, kindred = Counter(map(name_pair, pairs)), _by_example(marked)
    for pair in pairs:
        if not (facts := by_names.get(name_pair(pair), [])):
            # PK-DDI leaves classes unmarked, and the NLM corpus a class that is an example.
            has_class = any(drug.label in CLASS_TYPES for drug in pair.drugs)
            if not (has_class and statement.source == "pk") and pair not in kindred:
                yield lesson(pair, unmarked)
            continue
        # Other mentions of two drugs that interact have the same direction.
        verdicts = {label for fact, _ in marked.get(pair, ()) for label in fact.labels}
        if pair not in marked:
            is_chosen = on_label and statement.source == "nlm"
            verdicts = {NONE} if is_chosen else {NONE, *facts[0][0].labels}
        elif on_label and statement.source in _NAMED_ONLY and repeats[name_pair(pair)] > 1:
            verdicts |= {NONE} if DENIED not in verdicts else set()
        elif on_label and statement.source == "made" and verdicts - {DENIED}:
            # As in the NLM corpus, the first mention of one drug acts on the last of the other.
            ends = max(facts, key=lambda item: (item[0].second, -(item[0].first or (0,))[0]))
            verdicts = verdicts if ends in marked[pair] else {NONE}
        fact, place = max(marked.get(pair, facts), key=lambda item: item[0].directed)
        actors = {drug_name(pair.sentence, i) for other, i in facts if other.directed}
        if len(actors) > 1:
            yield lesson(pair, verdicts)
        else:
            acts = drug_name(pair.sentence, place) == drug_name(pair.sentence, pair.first)
            yield _taught(pair, fact, acts, verdicts)


def _by_example(pairs: Collection[Candidate]) -> set[Candidate]:
    """The pairs that have, in place of a class in one of these, an example of that class."""
    found = set()
    for sentence, *places in pairs:
        for general, example in special_case(sentence):
            if general in places and sentence.mentions[general].label in CLASS_TYPES:
                found.add(Candidate(sentence, *sorted([example, sum(places) - general])))
    return found


def _partner_lessons(
    candidates: Sequence[Candidate],
    statement: Statement,
    subject: Subject,
    unmarked: tuple[str, ...],
) -> Iterator[Lesson]:
    def role(extent: Extent | None) -> str:
        return subject.role(statement.text[slice(*extent)], "group") if extent else OWN

    found: dict[str, list[tuple[Fact, bool]]] = {}  # with whether the subject comes first
    for candidate in candidates:
        for fact in statement.facts:
            for own, other in (fact[:2], fact[1::-1]):
                if role(own) != OTHER and _meets(candidate.drugs[1], other):
                    name = drug_name(candidate.sentence, candidate.second)
                    found.setdefault(name, []).append((fact, own == fact.first))
    kindred = _by_example([c for c in candidates if drug_name(c.sentence, c.second) in found])
    for candidate in candidates:
        if facts := found.get(drug_name(candidate.sentence, candidate.second)):
            fact, acts = max(facts, key=lambda item: item[0].directed)
            yield _taught(candidate, fact, acts, {v for other, _ in facts for v in other.labels})
        elif candidate not in kindred and not _may_be_unmarked(statement, candidate, bool(found)):
            yield lesson(candidate, unmarked)


def _may_be_unmarked(statement: Statement, partner: Candidate, has_partners: bool) -> bool:
    """PK-DDI marks no class. The NLM corpus may mark a pair across sentences, or through a class
    that we do not know to be the subject's."""
    if statement.source == "pk":
        return partner.drugs[1].label in CLASS_TYPES
    return statement.source == "nlm" and bool(statement.mentions) and not has_partners
