"""The `ddi_drugs` component."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

from ..candidates.targets import gold_mentions
from ..drugs.lexicon import Lexicon
from ..drugs.passages import Passage, WordRun
from ..errors import InputError
from ..extensions import get_subject
from ..labels.layout import Page
from ..labels.subject import subject_of
from ..schema import DRUG_LABELS, Extent, Mention
from ..sentences import split_sentences
from ..tokens import align_tokens, ensure_sentences
from ..words import normal_words
from .base import ShippedPipe

WordSpan = tuple[int, int, str]  # first word, last word, label

_SHARES_A_HEAD = re.compile(r"\w*\d\w*|[A-Z]{3,}\w*|Pgp|(?i:inhibitor|inducer|substrate)s?")


def passages(reference: Doc) -> list[Passage]:
    """An annotated Doc's sentences."""
    text = reference.text
    page = Page(text, ensure_sentences(reference, text), gold_mentions(reference))
    return [
        Passage(
            text[start:end],
            [
                Mention(m.start - start, m.end - start, m.label)
                for m in page.drugs_in((start, end))
                if m.end <= end
            ],
        )
        for start, end in page.sentences
    ]


class DrugRecogniser(ShippedPipe):
    """Finds drugs, brands and classes, and adds them to `doc.ents`."""

    shipped = "drugs"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        names: Iterable[str] | Mapping[str, str],
        scorer: Callable | None,
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer)
        if isinstance(names, str) or not all(isinstance(name, str) for name in names):
            raise InputError("names is a list of names, or a dict from each name to its label.")
        labelled = names if isinstance(names, Mapping) else dict.fromkeys(names, "drug")
        # One entry for names that differ only in case or spacing.
        labelled = {" ".join(normal_words(name)): label for name, label in labelled.items()}
        self._name_labels = ["", *dict.fromkeys(labelled.values())]
        self._names = Lexicon.of((n, self._name_labels.index(v)) for n, v in labelled.items())

    def find(
        self,
        texts: Sequence[str],
        sentences: Sequence[Sequence[Extent]] = (),
        subjects: Sequence[tuple[str, ...]] = (),
    ) -> list[list[Mention]]:
        """The mentions in each text, in order. The names of a text's subject are always found."""
        self.ensure_weights()
        run = WordRun(texts, sentences)
        if not len(run):
            return run.mentions([])
        firsts, lasts, columns = run.decode(to_numpy(self.model.predict(run)))
        labels = self.labels
        tagged = zip(firsts.tolist(), lasts.tolist(), [labels[c] for c in columns], strict=True)
        spans = [span for span in run.trimmed(tagged) if not _is_scrap(run, span)]
        found = run.mentions(self._with_names(run, spans) if self._name_labels[1:] else spans)
        for i, names in enumerate(subjects):
            if names:
                found[i] = subject_of(names).complete(texts[i], found[i])
        return found

    def _with_names(self, run: WordRun, spans: list[WordSpan]) -> Iterator[WordSpan]:
        """Add the user's names. The longer of two overlapping mentions wins, or else the user's."""
        listed = [
            (start, start + length - 1, self._name_labels[value])
            for starts, length, values in self._names.matches(
                run.hashes, run.places, ~run.opens[1:]
            )
            for start, value in zip(starts.tolist(), values.tolist(), strict=True)
        ]
        taken = np.zeros(len(run), bool)
        for first, last, label in sorted(listed + spans, key=lambda span: span[0] - span[1]):
            if not taken[first : last + 1].any():
                taken[first : last + 1] = True
                yield first, last, label

    def predict(self, docs: Iterable[Doc]) -> list[list[Mention]]:
        docs = list(docs)
        texts = [doc.text for doc in docs]
        sentences = [
            ensure_sentences(doc, text)
            if doc.has_annotation("SENT_START")
            else split_sentences(text)
            for doc, text in zip(docs, texts, strict=True)
        ]
        return self.find(texts, sentences, list(map(get_subject, docs)))

    def set_annotations(self, docs: Iterable[Doc], mentions: Iterable[list[Mention]]) -> None:
        """Drugs that a Doc has already stay. Other entities give way where ours overlap them."""
        drug_labels = {label.lower() for label in DRUG_LABELS}
        for doc, found in zip(docs, mentions, strict=True):
            earlier = [Mention.from_span(ent) for ent in doc.ents]
            align_tokens(doc, found)
            spans = [mention.to_span(doc) for mention in found]
            if earlier:
                drugs = [m.to_span(doc) for m in earlier if m.label.lower() in drug_labels]
                others = [m.to_span(doc) for m in earlier if m.label.lower() not in drug_labels]
                spans = drugs + _clear_of(drugs, spans)
                spans += _clear_of(spans, others)
            doc.set_ents(spans, default="outside")

    def lessons(self, reference: Doc) -> list[Passage]:
        return passages(reference)

    def start(self, lessons: Sequence[Passage]) -> None:
        labels = sorted({mention.label for lesson in lessons for mention in lesson.mentions})
        if not labels:
            raise InputError(f"The training data has no drugs for {self.name} to learn.")
        run = WordRun([lesson.text for lesson in lessons])
        self.model.initialize(X=run, Y=self.model.ops.alloc2f(1, 1 + 2 * len(labels)))
        self.cfg = {"labels": labels}

    def learn(self, lessons: Sequence[Passage]) -> float:
        labels = self.labels
        if unknown := {m.label for lesson in lessons for m in lesson.mentions} - set(labels):
            raise InputError(
                f"The model has no label {min(unknown)!r}: it knows {', '.join(labels)}."
            )
        run = WordRun([lesson.text for lesson in lessons])
        if not len(run):
            return 0.0
        gold = np.arange(len(run)), run.tags([lesson.mentions for lesson in lessons], labels)
        scores, backprop = self.model.begin_update(run)
        gradient = to_numpy(scores).copy()
        loss = -np.log(gradient[gold].clip(1e-9)).mean()
        gradient[gold] -= 1
        backprop(self.model.ops.asarray(gradient / len(run), dtype="float32"))
        return float(loss)


def _is_scrap(run: WordRun, span: WordSpan) -> bool:
    """An enzyme class of one word is an enzyme or a role with a shared head. Any other such word
    is what remains of a phrase that the model was unsure of."""
    first, last, label = span
    if label != "enzyme_class" or first < last:
        return False
    return not _SHARES_A_HEAD.fullmatch(run.distinct[run.places[first]])


def _clear_of(taken: Sequence[Span], spans: Sequence[Span]) -> list[Span]:
    tokens = {i for span in taken for i in range(span.start, span.end)}
    return [span for span in spans if tokens.isdisjoint(range(span.start, span.end))]
