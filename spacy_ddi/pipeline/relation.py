"""The `ddi_relation` component."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from thinc.api import Model, to_numpy

from ..candidates.filters import chosen_filters, dropped_pairs, kept_pairs
from ..candidates.pairs import Candidate, Sentence, sentences_with_pairs
from ..candidates.targets import LabelledPair, labelled_pairs
from ..classifiers.neural.screen import screen_model, screened
from ..errors import InputError
from ..extensions import get_section, get_subject, set_ddis, set_denied, set_inferred, set_skipped
from ..labels.blend import Judged
from ..labels.evidence import Evidence
from ..labels.layout import Page
from ..labels.model import ask, label_model
from ..labels.questions import Weights
from ..labels.subject import subject_of
from ..schema import NONE, TYPES
from ..tokens import ensure_sentences
from .base import ShippedPipe, shipped_digest, shipped_model
from .mentions import MentionFinder
from .tokenizer_cache import warm_tokenizer


class Prediction(NamedTuple):
    """One Doc's classified pairs, and the sentences that were over the limit."""

    candidates: list[Candidate]
    probabilities: np.ndarray
    skipped: list[Sentence]
    page: Page


class Explanation(NamedTuple):
    """What became of a pair: the rule that dropped it, or a probability for each label."""

    drug1: Span
    drug2: Span
    dropped_by: str | None
    probabilities: dict[str, float]


def temper(probabilities: np.ndarray, temperature: float) -> np.ndarray:
    """What the softmax would have given for the logits divided by `temperature`."""
    scaled = probabilities.astype(np.float64) ** (1 / temperature)
    return scaled / scaled.sum(axis=1, keepdims=True)


def decide(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    """The best type's column where an interaction of any type is likely enough, else 0."""
    return (probabilities[:, 1:].argmax(axis=1) + 1) * (1 - probabilities[:, 0] >= threshold)


class RelationExtractor(ShippedPipe):
    """Classifies the pairs of drugs in each sentence, and writes `doc._.ddis`.

    The model gives one row for each candidate: the probability of `none`, then of each label.
    The shipped label model adds directions, inferred interactions and stated non-interactions.
    """

    shipped = "relation"

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        *,
        drug_labels: Iterable[str],
        filters: Mapping[str, bool],
        threshold: float | None,
        max_drugs: int,
        scorer: Callable | None,
    ) -> None:
        super().__init__(nlp.vocab, model, name, scorer=scorer)
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"threshold is a probability from 0 to 1, not {threshold}.")
        self.find_mentions = MentionFinder(nlp, self, drug_labels)
        self.filters = chosen_filters(filters)
        self.max_drugs = max_drugs
        self.threshold_setting = threshold

    @property
    def threshold(self) -> float:
        """The user's setting, or else the one that was chosen for the weights."""
        self.ensure_weights()
        return self.cfg["threshold"] if self.threshold_setting is None else self.threshold_setting

    @threshold.setter
    def threshold(self, value: float | None) -> None:
        self.threshold_setting = value

    def _pages(self, docs: Sequence[Doc]) -> list[Page]:
        """Each Doc's text, sentences and drugs. Boundaries and drugs that it lacks are added."""
        texts = [doc.text for doc in docs]
        warm_tokenizer(self.find_mentions.nlp, texts)
        extents = list(map(ensure_sentences, docs, texts))
        return list(map(Page, texts, extents, self.find_mentions(docs, texts, extents)))

    def digests(self) -> list[str]:
        return [self.digest, self.find_mentions.digest(), shipped_digest("labels")]

    def classify(self, candidates: list[Candidate]) -> np.ndarray:
        self.ensure_weights()
        if not candidates:
            return np.zeros((0, 1 + len(self.labels)))
        return temper(to_numpy(self.model.predict(candidates)), self.cfg["temperature"])

    def classify_quickly(self, candidates: list[Candidate]) -> np.ndarray:
        """`classify`, except for pairs far below the threshold. The screen suits only the weights
        that it was shipped with."""
        if not self.is_shipped or self.digest != shipped_digest(self.shipped):
            return self.classify(candidates)
        screen = shipped_model(screen_model, "screen")
        return screened(screen, self.classify, candidates, self.threshold)

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        docs = list(docs)
        pages = self._pages(docs)
        found = list(map(_with_pairs, docs, pages))
        candidates = [
            [c for s in sentences if self._fits(s) for c in kept_pairs(s, self.filters)]
            for sentences in found
        ]
        rows = self.classify_quickly([candidate for group in candidates for candidate in group])
        parts = np.split(rows, np.cumsum([len(group) for group in candidates], dtype=int))
        return [
            Prediction(group, part, [s for s in sentences if not self._fits(s)], page)
            for group, part, sentences, page in zip(candidates, parts, found, pages, strict=False)
        ]

    def _fits(self, sentence: Sentence) -> bool:
        return len(sentence.mentions) <= self.max_drugs

    def set_annotations(self, docs: Iterable[Doc], predictions: Iterable[Prediction]) -> None:
        docs, predictions = list(docs), list(predictions)
        evidence = list(map(self._evidence, docs, predictions))
        questions = [candidate for item in evidence for candidate in item.questions]
        answers = ask(shipped_model(label_model, "labels"), questions) if questions else {}
        why = f"more than {self.max_drugs} drugs in one sentence"
        for doc, item, (_, _, skipped, _) in zip(docs, evidence, predictions, strict=True):
            found = item.findings(answers)
            set_ddis(doc, found.stated)
            set_inferred(doc, found.inferred)
            set_denied(doc, found.denied)
            set_skipped(doc, {(s.start, s.end): why for s in skipped})
            for s in skipped:
                opening = s.doc_text[s.start : s.start + 40]
                warnings.warn(f"{self.name} skipped {opening!r}...: {why}.", stacklevel=2)

    def _evidence(self, doc: Doc, prediction: Prediction) -> Evidence:
        candidates, rows, _, page = prediction
        labels = self.labels
        best = [labels[column - 1] for column in decide(rows, 0).tolist()] if candidates else []
        return Evidence(
            doc,
            page,
            list(map(Judged, candidates, best, (1 - rows[:, 0]).tolist(), rows[:, 1:])),
            subject=subject_of(get_subject(doc)),
            section=get_section(doc),
            threshold=self.threshold,
            max_drugs=self.max_drugs,
            weights=self._origin,
        )

    @property
    def _origin(self) -> Weights:
        if self.is_shipped:
            return Weights.SHIPPED
        return Weights.TUNED if "tuned_from_shipped" in self.cfg else Weights.OWN

    def explain(self, doc: Doc) -> list[Explanation]:
        """Every pair of drugs that share a sentence, in text order."""
        reasons: dict[Candidate, str | None] = {}
        [page] = self._pages([doc])
        for sentence in _with_pairs(doc, page):
            if self._fits(sentence):
                dropped = dropped_pairs(sentence, self.filters)
                reasons |= {c: dropped.get(c[1:]) for c in sentence.pairs()}
        kept = [candidate for candidate, reason in reasons.items() if reason is None]
        rows = dict(zip(kept, self.classify(kept).tolist(), strict=True))
        return [
            Explanation(
                candidate.drugs[0].to_span(doc),
                candidate.drugs[1].to_span(doc),
                reason,
                dict(zip((NONE, *self.labels), rows.get(candidate, ()), strict=False)),
            )
            for candidate, reason in reasons.items()
        ]

    def lessons(self, reference: Doc) -> list[LabelledPair]:
        return labelled_pairs(reference, self.filters)

    def start(self, lessons: Sequence[LabelledPair]) -> None:
        seen = {label for lesson in lessons for label in lesson.target} - {NONE}
        if not seen:
            raise InputError(
                f"The training data has no interactions for {self.name} to learn. "
                "A DocBin keeps them only if it is made with store_user_data=True."
            )
        labels = [label for label in TYPES if label in seen] + sorted(seen - set(TYPES))
        targets = self.model.ops.asarray2f(target_rows(lessons, labels).tolist())
        self.model.initialize(X=[lesson.candidate for lesson in lessons], Y=targets)
        self.cfg = {"labels": labels, "threshold": 0.5, "temperature": 1.0}

    def learn(self, lessons: Sequence[LabelledPair]) -> float:
        """Cross-entropy. A teacher's probabilities are matched at temperature 2 (Hinton et al.
        2015), where its doubts about the less likely labels count for more."""
        targets = target_rows(lessons, self.labels)
        scores, backprop = self.model.begin_update([lesson.candidate for lesson in lessons])
        rows = to_numpy(scores)
        soft = np.array([[len(lesson.target) > 1] for lesson in lessons])
        gradient = np.where(soft, 2 * (temper(rows, 2) - temper(targets, 2)), rows - targets)
        backprop(self.model.ops.asarray(gradient / len(lessons), dtype="float32"))
        return float(-(targets * np.log(rows.clip(1e-9))).sum() / len(lessons))


def _with_pairs(doc: Doc, page: Page) -> list[Sentence]:
    return list(sentences_with_pairs(doc, *page))


def target_rows(lessons: Sequence[LabelledPair], labels: Sequence[Any]) -> np.ndarray:
    columns = (NONE, *labels)
    if unknown := {label for lesson in lessons for label in lesson.target} - set(columns):
        raise InputError(f"The model has no label {min(unknown)!r}: it knows {', '.join(columns)}.")
    return np.array([[lesson.target.get(label, 0.0) for label in columns] for lesson in lessons])
