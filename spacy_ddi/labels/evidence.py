"""The findings that follow from the label model's answers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..candidates.pairs import Candidate
from ..schema import DENIED, OPPOSITE, TYPES, inference, interaction
from .blend import (
    RELATION_SHARE,
    RESCUE_SHARE,
    Answers,
    Group,
    Verdict,
    blended,
    mixed_type,
    with_odds,
)
from .cues import is_about_treatment, is_measured, is_preclinical, may_be_kinetic, may_deny
from .denials import telling
from .direction import SURE_IF_INFERRED, direction
from .model import Answer
from .questions import Asked, Questions, Weights
from .readings import role_in
from .subject import OWN
from .synonyms import are_one_product

Finding = dict[str, Any]

DENIAL, SURE_DENIAL = 0.6, 0.8
DOUBT = 0.15  # below this, the label model overrules the relation model on a trial's drugs
FIRM = 0.9  # unless the relation model's score reaches this
SURE_MECHANISM = 0.85  # from this, the label model adds a mechanism without a subject


class Findings(NamedTuple):
    stated: list[Finding]
    inferred: list[Finding]
    denied: list[Finding]


class Evidence(Questions):
    def findings(self, answers: Answers) -> Findings:
        found = Findings([], [], [])
        for asked in self._asked.values():
            stated, denied = self._verdicts(asked, answers)
            implied = [v for group in asked.partners if (v := self._implied(asked, group, answers))]
            denied = _unless_listed(denied, implied)
            if self.shares and self.subject:
                stated = _unless_listed(stated, [*implied, *stated])
            for findings, verdicts in ((found.stated, stated), (found.denied, denied)):
                findings += (
                    interaction(*pair.drugs, label, score) | direction(pair, label, answers[pair])
                    for pair, label, score in verdicts
                )
            for verdict in implied:
                findings = found.denied if verdict.label == DENIED else found.inferred
                findings.append(_inference(asked, verdict, answers[verdict.pair]))
        return found

    def _verdicts(self, asked: Asked, answers: Answers) -> tuple[list[Verdict], list[Verdict]]:
        """A sentence's interactions and its denials."""
        stated, denied = [], []
        for group in asked.groups:
            if passed := [v for v in self._scored(group, answers) if v.score >= self.threshold]:
                stated += passed
            elif asked.may_deny:
                sure = [pair for pair in group.pairs if answers[pair].denied >= DENIAL]
                if sure and not is_preclinical(self._text(sure[0].sentence)):
                    score = max(answers[pair].denied for pair in sure)
                    denied.append(Verdict(min(sure, key=_remoteness), DENIED, score))
        return self._real(stated), telling(self._real(denied))

    def _scored(self, group: Group, answers: Answers) -> list[Verdict]:
        if self.shares and self.subject:
            return [blended(group, answers, RELATION_SHARE)]
        verdicts = [Verdict(c, pair.label, pair.score) for c, pair in group.pairs.items()]
        is_reviewed = self.shares and self.threshold
        return self._reviewed(group, verdicts, answers) if is_reviewed else verdicts

    def _reviewed(self, group: Group, verdicts: list[Verdict], answers: Answers) -> list[Verdict]:
        """Without a subject the relation model's verdicts stand, unless the label model is sure of
        a denial, of a comparison or a regimen, or of a mechanism."""
        given, text = [answers[c] for c in group.pairs], self._text(verdicts[0].pair.sentence)
        if min(answer.denied for answer in given) >= SURE_DENIAL and may_deny(text):
            return []
        best = max(verdict.score for verdict in verdicts)
        is_doubted = best < FIRM and max(answer.interacts for answer in given) < DOUBT
        if is_doubted and is_about_treatment(text):
            return []
        if max(answer.mechanism for answer in given) < SURE_MECHANISM or not may_be_kinetic(text):
            return verdicts
        if best < self.threshold:
            return [blended(group, answers, RESCUE_SHARE)]
        return [
            Verdict(pair, mixed_type(group.pairs[pair], answers[pair], RESCUE_SHARE), score)
            for pair, _, score in verdicts
        ]

    def _real(self, verdicts: list[Verdict]) -> list[Verdict]:
        return [v for v in verdicts if self.weights is Weights.OWN or not self._is_no_pair(v.pair)]

    def _is_no_pair(self, pair: Candidate) -> bool:
        """Whether one side is a laboratory value, or both are one product."""
        sentence = self._text(pair.sentence)
        measured = any(is_measured(self.page.name(drug), sentence) for drug in pair.drugs)
        return measured or are_one_product(self.page.text, *pair.drugs)

    def _implied(
        self, asked: Asked, mentions: Sequence[Candidate], answers: Answers
    ) -> Verdict | None:
        """What is said of one drug and the drug that its sentence only implies."""
        best = max(mentions, key=lambda candidate: 1 - answers[candidate].verdicts[0])
        answer, sentence = answers[best], self._text(best.sentence)
        if is_measured(self.page.name(best.drugs[1]), sentence):
            return None
        if (score := with_odds(answer.interacts, self.odds**2)) >= self.threshold:
            return Verdict(best, TYPES[answer.types.argmax()], score)
        text = f"{asked.context} {sentence}"
        if answer.denied >= DENIAL and may_deny(text) and not is_preclinical(text):
            return Verdict(best, DENIED, answer.denied)
        return None


def _remoteness(pair: Candidate) -> tuple[int, int]:
    """Least for the mentions that are no brands and stand nearest."""
    first, second = pair.drugs
    return sum(drug.label == "brand" for drug in pair.drugs), second.start - first.end


def _unless_listed(verdicts: list[Verdict], others: Sequence[Verdict]) -> list[Verdict]:
    """Drop a pair of drugs that are both surer partners of the subject: in "risks rise with A
    and B", A and B stand on one side."""
    scores = {
        pair.sentence.mentions[partner]: score
        for pair, _, score in others
        for own, partner in (pair[1:], pair[:0:-1])
        if role_in(pair.sentence, own) == OWN
    }
    return [v for v in verdicts if min(scores.get(drug, 0) for drug in v.pair.drugs) <= v.score]


def _inference(asked: Asked, verdict: Verdict, answer: Answer) -> Finding:
    pair, label, score = verdict
    if acts := direction(pair, label, answer, SURE_IF_INFERRED):
        # The model reads the implied drug first, and a finding has it second.
        acts["precipitant"] = OPPOSITE[acts["precipitant"]]
    return inference(pair.drugs[1], asked.implied, asked.context, label, score) | acts
