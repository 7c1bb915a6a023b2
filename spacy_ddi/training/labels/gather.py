"""Gather the lessons for the label model's teachers, and the views that they are to label."""

import random
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.tokens import Doc

from ...candidates.targets import gold_mentions, gold_sentences
from ...corpus.files import read_docs
from ...corpus.label_sets.statements import Fact, Statement
from ...extensions import get_ddis
from ...labels.layout import Page
from ...pipeline.drugs import passages
from ...schema import Mention
from ..distil.views import write_views
from ..evaluate import component
from .distant import distant_lessons
from .excerpts import Find, excerpts, main_drug
from .lessons import Lesson, statement_lessons, write_lessons
from .natural import natural_views
from .patterns import made_statements
from .split import held_out_texts, read_statements

_A_SENTENCE = 16  # lessons from the 2013 corpus


def gather(
    recogniser: str,
    corpus: Path,
    text: Path,
    output: Path,
    views: int = 320_000,
    made: int = 20_000,
) -> None:
    """Write to the folder OUTPUT the lessons from CORPUS, --made patterns and the unlabelled TEXT,
    and up to --views of TEXT's views. RECOGNISER finds the drugs."""
    nlp, rng = spacy.load(recogniser), random.Random(0)
    find = component(nlp, "ddi_drugs").find
    held_out = held_out_texts(corpus / "labels") + [
        passage.text
        for name in ("dev", "test", "test_ner")
        for doc in read_docs(nlp, corpus / f"{name}.spacy")
        for passage in passages(doc)
    ]
    unlabelled = list(excerpts(text, find, held_out))
    found = distant_lessons(unlabelled)
    for source, own in _annotated_lessons(corpus / "labels" / "train.jsonl", find):
        found[source] += own
    for doc in read_docs(nlp, corpus / "train.spacy"):
        for statement in _statements_2013(doc):
            found["2013"] += _some_lessons(statement, _A_SENTENCE, rng)
    for statement in made_statements(made, rng):
        found["made"] += _some_lessons(statement, 3, rng)
    found = {source: list(dict.fromkeys(group)) for source, group in found.items() if group}
    natural = natural_views(unlabelled, views)
    write_views(output / "views.msgpack", natural)
    write_lessons(output / "lessons.msgpack", found)
    counts = ", ".join(f"{len(group):,} {source}" for source, group in found.items())
    print(f"{len(natural):,} views, and these lessons: {counts}")


def _annotated_lessons(path: Path, find: Find) -> Iterator[tuple[str, Iterator[Lesson]]]:
    """A section of PK-DDI is read both without a subject and with its likeliest one."""
    statements = [s._replace(subject=s.subject or s.ingredients) for s in read_statements(path)]
    drugs = find([s.text for s in statements], subjects=[s.subject for s in statements])
    for statement, ours in zip(statements, drugs, strict=True):
        missed = [m for m in statement.mentions if not any(map(m.overlaps, ours))]
        yield statement.source, statement_lessons(statement, sorted(ours + missed))


def _some_lessons(statement: Statement, most: int, rng: random.Random) -> list[Lesson]:
    lessons = list(dict.fromkeys(statement_lessons(statement, statement.mentions)))
    return rng.sample(lessons, min(len(lessons), most))


def _statements_2013(doc: Doc) -> Iterator[Statement]:
    text, ddis = doc.text, get_ddis(doc)
    subject = main_drug(Page(text, (), gold_mentions(doc)))
    for sentence in gold_sentences(doc):
        at = sentence.start
        facts = []
        for ddi in ddis:
            first, second = ((d["start"] - at, d["end"] - at) for d in (ddi["drug1"], ddi["drug2"]))
            if 0 <= first[0] < sentence.end - at:
                facts.append(Fact(first, second, (ddi.label,)))
        mentions = tuple(Mention(m.start - at, m.end - at, m.label) for m in sentence.mentions)
        yield Statement("2013", "", (), subject, text[at : sentence.end], mentions, tuple(facts))
