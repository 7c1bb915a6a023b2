"""A Doc's questions for the label model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from spacy.tokens import Doc

from ..candidates.pairs import Candidate, Sentence
from ..schema import CLASS_TYPES, Extent, Mention
from .blend import BYSTANDER_ODDS, QUIET_ODDS, Group, Judged, best_possible
from .cues import may_be_kinetic, may_deny, may_imply, reports_change
from .layout import Page, Setting, is_quiet, settings
from .readings import drug_name, name_pair, names_subject, partners, role_in, with_subject
from .subject import OTHER, OWN, Subject, subject_of

HOPE = 0.05  # the relation model's score from which the label model may add a mechanism


class Weights(Enum):
    """Where the relation model's weights came from, which settles who else has a say."""

    SHIPPED = auto()  # the label model shares in deciding which pairs interact
    TUNED = auto()  # it only adds to them
    OWN = auto()  # and even pairs with a laboratory value, or of one product, are kept


@dataclass
class Asked:
    """One sentence's questions."""

    groups: list[Group] = field(default_factory=list)
    may_deny: bool = False
    implied: str = ""  # the name of a drug that the sentence lacks
    partners: list[list[Candidate]] = field(default_factory=list)  # of that drug, by their name
    context: str = ""


class Questions:
    def __init__(
        self,
        doc: Doc,
        page: Page,
        judged: Sequence[Judged],
        *,
        subject: Subject,
        section: str,
        threshold: float,
        max_drugs: int,
        weights: Weights,
    ) -> None:
        self.page, self.subject, self.section = page, subject, section
        self.threshold, self.weights = threshold, weights
        self.shares = weights is Weights.SHIPPED
        self.odds = QUIET_ODDS if is_quiet(section) else 1.0
        self._asked: dict[int, Asked] = defaultdict(Asked)  # by the start of the first drug
        by_sentence: dict[Sentence, list[Judged]] = defaultdict(list)
        for pair in judged:
            by_sentence[pair.candidate.sentence].append(pair)
        for sentence, pairs in by_sentence.items():
            self._add_pairs(sentence, pairs)
        if subject or "\n" in page.text:
            for setting in settings(page):
                drugs = page.drugs_in(setting.sentence)
                if len(drugs) <= max_drugs and not setting.covered:
                    self._add_partners(Sentence(doc, page.text, *setting.sentence, drugs), setting)
        if subject and self.shares:
            for asked in self._asked.values():
                self._drop_idle(asked)

    @property
    def questions(self) -> Iterator[Candidate]:
        for asked in self._asked.values():
            for group in asked.groups:
                yield from group.pairs
            for mentions in asked.partners:
                yield from mentions

    def _add_pairs(self, sentence: Sentence, pairs: Sequence[Judged]) -> None:
        text = self._text(sentence)
        denies = may_deny(text)
        least = 0 if self.subject or denies else self._least_score(text)
        if not (pairs := [pair for pair in pairs if pair.score >= least]):
            return
        reading = with_subject(sentence, self.subject)
        roles = [role_in(reading, place) for place in range(len(reading.mentions))]
        groups: dict[frozenset[str], Group] = defaultdict(Group)
        for pair in pairs:
            _, i, j = pair.candidate
            if OTHER in (sides := {roles[i], roles[j]}) or OWN not in sides:
                group = groups[name_pair(candidate := Candidate(reading, i, j))]
                group.pairs[candidate] = pair
                odds = BYSTANDER_ODDS if self.subject and sides == {OTHER} else 1
                group.odds = max(group.odds, self.odds * odds)
        self._asked[sentence.mentions[0].start] = Asked(list(groups.values()), denies)

    def _least_score(self, text: str) -> float:
        """What a pair in plain text needs from the relation model, to be asked about."""
        if not (self.shares and may_be_kinetic(text)):
            return self.threshold
        return 0 if reports_change(text) else min(HOPE, self.threshold)

    def _add_partners(self, sentence: Sentence, setting: Setting) -> None:
        around = [*setting.before, *setting.after]
        subject = self.subject or self._only_drug(setting.before)
        if not subject and setting.heading:
            subject, around = self._only_drug([setting.heading]), [setting.heading, *around]
        if not subject or all(
            subject.role(self._text(m), m.label) == OWN for m in sentence.mentions
        ):
            return
        context = " ".join(self.page.text[start:end] for start, end in around)
        is_named = names_subject(sentence, subject)
        suggests = (setting.is_row or not is_named) and self._suggests(sentence, context)
        if setting.is_row and self.shares and self.subject and not suggests:
            self._asked.pop(sentence.mentions[0].start, None)  # the arms of a trial, side by side
        elif self.subject if is_named else suggests:
            asked = self._asked[sentence.mentions[0].start]
            for group in asked.groups:
                group.is_row = setting.is_row
            if not is_named:
                asked.partners = _by_drug(partners(sentence, self.page, setting, subject))
                asked.implied, asked.context = subject.names[0], context

    def _drop_idle(self, asked: Asked) -> None:
        """Ask nothing that could not lead to a finding, whatever the answer."""
        if not asked.may_deny:
            asked.groups = [g for g in asked.groups if best_possible(g) >= self.threshold]

    def _suggests(self, sentence: Sentence, context: str) -> bool:
        text = f"{context} {self._text(sentence)}"
        return may_imply(f"{self.section} {text}") or may_deny(text)

    def _only_drug(self, extents: Sequence[Extent]) -> Subject:
        """For want of a subject: the one drug in a lead-in, a header or a heading."""
        drugs = {self.page.name(m): m for extent in extents for m in self.page.drugs_in(extent)}
        named = [self._text(drug) for drug in drugs.values() if drug.label not in CLASS_TYPES]
        return subject_of(tuple(named) if len(drugs) == 1 else ())

    def _text(self, part: Sentence | Mention) -> str:
        return self.page.text[part.start : part.end]


def _by_drug(fronted: Sequence[Candidate]) -> list[list[Candidate]]:
    mentions: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in fronted:
        mentions[drug_name(candidate.sentence, candidate.second)].append(candidate)
    return list(mentions.values())
