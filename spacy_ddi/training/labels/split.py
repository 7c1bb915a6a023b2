"""Divide the annotated labels so that no ingredient and no sentence is in two parts."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import spacy
import srsly

from ...corpus.files import read_docs
from ...corpus.label_sets.nlm import read_nlm
from ...corpus.label_sets.pk import read_pk
from ...corpus.label_sets.statements import Fact, Statement
from ...corpus.label_sets.tac import read_tac
from ...drugs.name_table import core_name, name_key
from ...errors import InputError
from ...pipeline.drugs import passages
from ...schema import Mention
from ..text import fingerprint

PARTS = ("train", "dev", "test")
_LARGEST_HELD_OUT = 4  # ingredients that combination products tie together


def split(labels: Path, corpus: Path) -> None:
    """Write LABELS' sentences to CORPUS/labels, less repeats and those of CORPUS' 2013 sets."""
    nlm = list(read_nlm(labels / "nlm"))
    tac = read_tac(labels / "tac2018_train", {s.document: s.ingredients for s in nlm})
    nlp = spacy.blank("en")

    def sentences(*names: str) -> set[str]:
        docs = (doc for name in names for doc in read_docs(nlp, corpus / f"{name}.spacy"))
        return {fingerprint(passage.text) for doc in docs for passage in passages(doc)}

    parts = divide(
        [*nlm, *tac, *read_pk(labels / "pk_ddi")],
        barred=sentences("dev", "test", "test_ner"),
        trained=sentences("train"),
    )
    (corpus / "labels").mkdir(exist_ok=True)
    for name, statements in parts.items():
        srsly.write_jsonl(corpus / "labels" / f"{name}.jsonl", (s._asdict() for s in statements))
        for source, count in Counter(s.source for s in statements).items():
            own = [s for s in statements if s.source == source]
            documents, facts = len({s.document for s in own}), sum(len(s.facts) for s in own)
            print(f"{name}, {source}: {documents} documents, {count} sentences, {facts} pairs")


def divide(
    statements: Sequence[Statement], *, barred: Collection[str], trained: Collection[str]
) -> dict[str, list[Statement]]:
    """No part has a `barred` fingerprint, and only the training part has a `trained` one."""
    places = _places({s.ingredients for s in statements})
    parts: dict[str, list[Statement]] = {}
    earlier: set[str] = set()
    for part in PARTS:
        kept: dict[tuple[str, str], Statement] = {}
        for s in statements:
            if places[s.ingredients] == part:
                plain, blind = fingerprint(s.text), _blind_fingerprint(s)
                known = part != "train" and (plain in trained or {plain, blind} & earlier)
                if plain and plain not in barred and not known:
                    kept.setdefault((s.source, blind), s)
        parts[part] = list(kept.values())
        earlier |= {blind for _, blind in kept} | {fingerprint(s.text) for s in kept.values()}
    return parts


def read_statements(path: Path) -> list[Statement]:
    if not path.is_file():
        raise InputError(f"{path} does not exist: run the step labels-split first.")
    lines: Any = srsly.read_jsonl(path)
    return [
        Statement(
            line["source"],
            line["document"],
            tuple(line["ingredients"]),
            tuple(line["subject"]),
            line["text"],
            tuple(Mention(*mention[:3]) for mention in line["mentions"]),
            tuple(
                Fact(a and tuple(a), b and tuple(b), tuple(labels), *rest)
                for a, b, labels, *rest in line["facts"]
            ),
        )
        for line in lines
    ]


def held_out_texts(labels: Path) -> list[str]:
    return [s.text for part in PARTS[1:] for s in read_statements(labels / f"{part}.jsonl")]


def _blind_fingerprint(statement: Statement) -> str:
    """Labels of one class share sentences that differ only in the product's name."""
    own = set(re.findall(r"\w+", " ".join((*statement.subject, *statement.ingredients)).lower()))
    words = re.findall(r"\w+", statement.text.lower())
    return fingerprint(" ".join(word for word in words if word not in own))


def _ingredients(names: Iterable[str]) -> set[str]:
    """The first word of each ingredient. Some labels list them with nothing but a space between."""
    parts = re.split(r",|/|-(?=[a-z])| and | (?=\w+sartan)", " and ".join(names).lower())
    return {core_name(name_key(part)).split()[0] for part in parts if part.strip()}


def _places(products: Collection[tuple[str, ...]]) -> dict[tuple[str, ...], str]:
    """Products that share an ingredient go to one part, by a hash of its name."""
    families: dict[str, set[str]] = {}
    for names in map(_ingredients, products):
        family = names.union(*(families.get(name, ()) for name in names))
        families.update(dict.fromkeys(family, family))
    places = {}
    for product in products:
        family = families[min(_ingredients(product))]
        lot = hashlib.sha256(min(family).encode()).digest()[0] / 256
        held_out = len(family) <= _LARGEST_HELD_OUT
        places[product] = "train" if lot >= 0.5 or not held_out else "dev" if lot >= 0.3 else "test"
    return places
