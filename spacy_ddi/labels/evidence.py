"""A Doc's questions for the label model, and the findings that follow from its answers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..candidates.filters import special_case
from ..candidates.pairs import Candidate, Sentence
from ..schema import CLASS_TYPES, DENIED, OPPOSITE, TYPES, Mention, inference, interaction
from .cues import contradicts, is_about_treatment, is_measured, may_be_kinetic, may_deny, may_imply
from .layout import Page, Setting, is_quiet, settings
from .model import VERDICTS, Answer
from .readings import drug_name, name_pair, names_subject, partners, role_in, with_subject
from .subject import OTHER, OWN, Subject, one_product, subject_of

Finding = dict[str, Any]
Answers = Mapping[Candidate, Answer]
Verdict = tuple[Candidate, str, float]

RELATION_SHARE = 0.35  # of a pair's score on a label; the label model has the rest
PARTNER_SHARE = 0.4  # of a score with the subject, from the view that has the subject in front
BYSTANDER_ODDS = 0.4  # for a pair on a label that is neither its drug nor its class
QUIET_ODDS = 0.1  # in a quiet section; twice over for an inferred pair
DENIAL, SURE_DENIAL = 0.5, 0.8
DOUBT = 0.05  # below this, the label model overrules the relation model on a trial's drugs
HOPE, SURE_MECHANISM = 0.01, 0.9  # from these, the label model adds a mechanism without a subject
SURE, SURE_IF_INFERRED = 0.75, 0.95  # a wrong direction is worse than none
_CERTAIN = Answer(np.eye(len(VERDICTS))[1], np.zeros(0), np.zeros(0))  # of an interaction


class Weights(Enum):
    """Where the relation model's weights came from, which settles who else has a say."""

    SHIPPED = auto()  # the label model shares in deciding which pairs interact
    TUNED = auto()  # it only adds to them
    OWN = auto()  # and even pairs with a laboratory value, or of one product, are kept


class Judged(NamedTuple):
    """What the relation model made of a pair: its best type, and a probability for each."""

    candidate: Candidate
    label: str
    score: float
    types: np.ndarray


class Findings(NamedTuple):
    stated: list[Finding]
    inferred: list[Finding]
    denied: list[Finding]


@dataclass
class _Asked:
    """One sentence's questions. Each pair is keyed by its form in the label model's reading."""

    pairs: dict[Candidate, Judged] = field(default_factory=dict)
    partners: list[Candidate] = field(default_factory=list)
    is_row: bool = False
    implied: str = ""  # the name of the partners' other side, if the sentence lacks it
    context: str = ""

    def partners_by_name(self) -> dict[str, list[Candidate]]:
        named: dict[str, list[Candidate]] = defaultdict(list)
        for candidate in self.partners:
            named[drug_name(candidate.sentence, candidate.second)].append(candidate)
        return named


class Evidence:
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
        self.odds = QUIET_ODDS if is_quiet(section) else 1.0
        self._asked: dict[int, _Asked] = defaultdict(_Asked)  # by the start of the first drug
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
    def shares(self) -> bool:
        return self.weights is Weights.SHIPPED

    # Questions

    @property
    def questions(self) -> Iterator[Candidate]:
        for asked in self._asked.values():
            yield from asked.pairs
            yield from asked.partners

    def _add_pairs(self, sentence: Sentence, pairs: Sequence[Judged]) -> None:
        reading = with_subject(sentence, self.subject)
        least = self._least_score(self._text(sentence))
        for pair in pairs:
            if pair.score >= least:
                candidate = Candidate(reading, *pair.candidate[1:])
                if OTHER in self._roles(candidate) or OWN not in self._roles(candidate):
                    self._asked[sentence.mentions[0].start].pairs[candidate] = pair

    def _least_score(self, text: str) -> float:
        """What a pair needs from the relation model, for the label model to be asked."""
        if self.subject or may_deny(text):
            return 0
        return min(HOPE, self.threshold) if self.shares and may_be_kinetic(text) else self.threshold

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
            asked.partners = partners(sentence, self.page, setting, subject)
            asked.is_row, asked.context = setting.is_row, context
            asked.implied = "" if is_named else subject.names[0]

    def _drop_idle(self, asked: _Asked) -> None:
        """Ask nothing that could not lead to a finding, whatever the answer."""
        if asked.pairs and not may_deny(self._text(next(iter(asked.pairs)).sentence)):
            for group, fronted in self._groups(asked):
                group.sort(key=lambda candidate: self._roles(candidate) == {OTHER})
                answers = dict.fromkeys([*group, *fronted], _CERTAIN)
                if self._blended(asked, group, fronted, answers)[2] < self.threshold:
                    for candidate in group:
                        del asked.pairs[candidate]
        if not asked.implied:
            used = {candidate for _, fronted in self._groups(asked) for candidate in fronted}
            asked.partners = [candidate for candidate in asked.partners if candidate in used]

    def _groups(self, asked: _Asked) -> list[tuple[list[Candidate], list[Candidate]]]:
        """The pairs of each two drugs, and the same with the subject in front if it is one."""
        groups: dict[frozenset[str], list[Candidate]] = defaultdict(list)
        for candidate in asked.pairs:
            groups[name_pair(candidate)].append(candidate)
        named = asked.partners_by_name()
        return [
            (group, [c for name in names for c in named.get(name, ())])
            if OWN in self._roles(group[0])
            else (group, [])
            for names, group in groups.items()
        ]

    def _suggests(self, sentence: Sentence, context: str) -> bool:
        text = f"{context} {self._text(sentence)}"
        return may_imply(f"{self.section} {text}") or may_deny(text)

    def _only_drug(self, extents: Sequence[tuple[int, int]]) -> Subject:
        """For want of a subject: the one drug in a lead-in, a header or a heading."""
        drugs = {self.page.name(m): m for extent in extents for m in self.page.drugs_in(extent)}
        named = [self._text(drug) for drug in drugs.values() if drug.label not in CLASS_TYPES]
        return subject_of(tuple(named) if len(drugs) == 1 else ())

    def _text(self, part: Sentence | Mention) -> str:
        return self.page.text[part.start : part.end]

    @staticmethod
    def _roles(candidate: Candidate) -> set[str]:
        return {role_in(candidate.sentence, place) for place in candidate[1:]}

    # Findings

    def findings(self, answers: Answers) -> Findings:
        found = Findings([], [], [])
        for asked in self._asked.values():
            earlier = len(found.denied)
            for group, fronted in self._groups(asked):
                self._decide_pair(asked, group, fronted, answers, found)
            if denials := found.denied[earlier:]:
                sentence = next(iter(asked.pairs)).sentence
                found.denied[earlier:] = self._across_sides(self._of_examples(denials, sentence))
            for group in asked.partners_by_name().values() if asked.implied else ():
                self._decide_partner(asked, group, answers, found)
        return found

    def _decide_pair(
        self,
        asked: _Asked,
        group: Sequence[Candidate],
        fronted: Sequence[Candidate],
        answers: Answers,
        found: Findings,
    ) -> None:
        """`group` holds a sentence's pairs of the same two drugs."""
        verdicts: list[Verdict] = [(c, asked.pairs[c].label, asked.pairs[c].score) for c in group]
        if self.shares and self.subject:
            verdicts = [self._blended(asked, group, fronted, answers)]
        elif self.shares and self.threshold:
            verdicts = self._reviewed(asked, group, verdicts, answers)
        verdicts = [verdict for verdict in verdicts if verdict[2] >= self.threshold]
        findings = found.stated
        if not verdicts:
            best = max(group, key=lambda candidate: answers[candidate].denied)
            if answers[best].denied < DENIAL or not may_deny(self._text(best.sentence)):
                return
            verdicts, findings = [(best, DENIED, answers[best].denied)], found.denied
        for candidate, label, score in verdicts:
            if self.weights is Weights.OWN or not self._is_no_pair(candidate):
                direction = self._direction(candidate, label, answers[candidate], SURE)
                findings.append(interaction(*candidate.drugs, label, score) | direction)

    def _of_examples(self, denials: Sequence[Finding], sentence: Sentence) -> list[Finding]:
        """Drop the denial of a class whose examples are denied too. A study of "antacids (calcium
        carbonate)" does not clear all antacids."""
        drugs, name = sentence.mentions, self.page.name
        examples = {
            (name(drugs[general]), name(drugs[example]))
            for general, example in special_case(sentence)
            if drugs[general].label in CLASS_TYPES
        }
        pairs = [set(self._names(denial)) for denial in denials]
        return [
            denial
            for denial, pair in zip(denials, pairs, strict=True)
            if not any(a in pair and pair - {a} | {b} in pairs for a, b in examples)
        ]

    def _names(self, finding: Finding) -> list[str]:
        return [self.page.name(Mention(**finding[drug])) for drug in OPPOSITE]

    def _across_sides(self, denials: Sequence[Finding]) -> list[Finding]:
        """Drop the denial of two drugs that are both more surely denied with a third: in "A did
        not affect B or C", B and C stand on one side."""
        kept = []
        denied_with: dict[str, set[str]] = defaultdict(set)
        for denial in sorted(denials, key=lambda finding: -finding["score"]):
            first, second = self._names(denial)
            if denied_with[first].isdisjoint(denied_with[second]):
                denied_with[first].add(second)
                denied_with[second].add(first)
                kept.append(denial)
        return kept

    def _reviewed(
        self, asked: _Asked, group: Sequence[Candidate], verdicts: list[Verdict], answers: Answers
    ) -> list[Verdict]:
        """Without a subject the relation model's verdicts stand, unless the label model is sure."""
        if self._overruled(group, answers):
            return []
        is_sure = max(answers[c].mechanism for c in group) >= SURE_MECHANISM
        if not is_sure or not may_be_kinetic(self._text(group[0].sentence)):
            return verdicts
        if max(score for _, _, score in verdicts) < self.threshold:
            return [self._blended(asked, group, (), answers)]
        return [
            (c, _mixed_type(asked.pairs[c], answers[c], RELATION_SHARE), s) for c, _, s in verdicts
        ]

    def _overruled(self, group: Sequence[Candidate], answers: Answers) -> bool:
        """Whether a pair is surely denied, or surely a comparison, a regimen or the like."""
        text = self._text(group[0].sentence)
        if min(answers[c].denied for c in group) >= SURE_DENIAL and may_deny(text):
            return True
        return max(answers[c].interacts for c in group) < DOUBT and is_about_treatment(text)

    def _blended(
        self,
        asked: _Asked,
        group: Sequence[Candidate],
        fronted: Sequence[Candidate],
        answers: Answers,
    ) -> Verdict:
        """One verdict on two drugs, at the mentions that state it best."""
        share = 0.0 if asked.is_row else RELATION_SHARE  # the 2013 corpus has no tables
        best = max(group, key=lambda candidate: answers[candidate].interacts)
        judged = max((asked.pairs[candidate] for candidate in group), key=lambda pair: pair.score)
        score = share * judged.score + (1 - share) * answers[best].interacts
        if fronted:
            score += PARTNER_SHARE * (max(answers[c].interacts for c in fronted) - score)
        is_bystander = self.subject and self._roles(best) == {OTHER}
        odds = self.odds * (BYSTANDER_ODDS if is_bystander else 1)
        return best, _mixed_type(judged, answers[best], share), _with_odds(score, odds)

    def _decide_partner(
        self, asked: _Asked, group: Sequence[Candidate], answers: Answers, found: Findings
    ) -> None:
        """`group` holds a sentence's mentions of one drug."""
        best = max(group, key=lambda candidate: 1 - answers[candidate].verdicts[0])
        answer, drug, sentence = answers[best], best.drugs[1], self._text(best.sentence)
        if is_measured(self.page.name(drug), sentence):
            return
        if (score := _with_odds(answer.interacts, self.odds**2)) >= self.threshold:
            label, findings = TYPES[answer.types.argmax()], found.inferred
        elif answer.denied >= DENIAL and may_deny(f"{asked.context} {sentence}"):
            label, score, findings = DENIED, answer.denied, found.denied
        else:
            return
        if direction := self._direction(best, label, answer, SURE_IF_INFERRED):
            # The model reads the implied drug first, and a finding has it second.
            direction["precipitant"] = OPPOSITE[direction["precipitant"]]
        findings.append(inference(drug, asked.implied, asked.context, label, score) | direction)

    def _direction(self, pair: Candidate, label: str, answer: Answer, sure: float) -> Finding:
        actor, change = answer.direction(sure)
        if label not in ("mechanism", DENIED) or not actor:
            return {}
        for place, drug in zip(OPPOSITE, pair.drugs, strict=True):
            if contradicts(drug, self._text(drug), acts=place == actor):
                return {}
        return {"precipitant": actor, "exposure": change if label != DENIED else ""}

    def _is_no_pair(self, candidate: Candidate) -> bool:
        """Whether one side is a laboratory value, or both are one product. The table of names is
        slow to build, so it is asked only about what may be a brand."""
        names, sentence = list(map(self._text, candidate.drugs)), self._text(candidate.sentence)
        may_be_brand = (
            drug.label == "brand" or (drug.label.isupper() and not name.islower())
            for drug, name in zip(candidate.drugs, names, strict=True)
        )
        measured = any(is_measured(name.lower(), sentence) for name in names)
        return measured or (any(may_be_brand) and one_product(*names))


def _mixed_type(judged: Judged, answer: Answer, share: float) -> str:
    return TYPES[(share * judged.types + (1 - share) * answer.types).argmax()]


def _with_odds(probability: float, odds: float) -> float:
    probability = min(probability, 1.0)
    return probability * odds / (probability * odds + 1 - probability)
