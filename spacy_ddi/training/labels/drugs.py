"""Sentences of today's labels for the recogniser."""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy
import srsly

from ...corpus.files import write_docs
from ...corpus.label_sets.statements import Statement
from ...drugs.passages import Passage
from ...schema import Mention
from ..class_patterns import find_classes, with_classes
from ..distil.pool import passage_doc
from ..evaluate import component
from ..text import fingerprint
from .split import held_out_texts, read_statements

_A_WORDING = 4  # sentences for each wording of a class
_LONGEST_NAME = 4  # words
# A mention that starts with one of these points at a drug, or is a part of a longer one.
_VAGUE = frozenset(
    "drug drugs agent agents medications st some other alternative oral direct inhibitor "
    "inhibitors inducers substrates".split()
)


def drugs(teacher: str, labels: Path, pool: Path, output: Path) -> None:
    """Write LABELS' training sentences, and those of POOL with classes, as TEACHER marks them."""
    nlp = spacy.load(teacher)
    find = component(nlp, "ddi_drugs").find
    annotated = [s for s in read_statements(labels / "train.jsonl") if s.mentions]
    texts = list(_with_new_classes(pool, set(map(fingerprint, held_out_texts(labels)))))
    found = [with_classes(passage) for passage in map(Passage, texts, find(texts))]
    found += 2 * list(map(_completed, annotated, find([s.text for s in annotated])))
    write_docs((passage_doc(nlp, passage) for passage in found), output)
    print(f"{len(annotated):,} annotated sentences, and {len(texts):,} others")


def _with_new_classes(pool: Path, barred: set[str]) -> Iterator[str]:
    lines: Any = srsly.read_jsonl(pool)
    texts = [line["text"] for line in lines]
    random.Random(0).shuffle(texts)
    seen: Counter[str] = Counter()
    for text in texts:
        names = [text[start:end].lower() for start, end, *_ in find_classes(text)]
        if any(seen[name] < _A_WORDING for name in names) and fingerprint(text) not in barred:
            seen.update(names)
            yield text


def _completed(statement: Statement, found: list[Mention]) -> Passage:
    """The sets mark only some drugs, with other edges than the 2013 corpus. So the teacher's
    mentions stand, and the annotators add what it missed."""
    text = statement.text
    mentions = list(with_classes(Passage(text, found)).mentions)
    for gold in statement.mentions:
        words = text[gold.start : gold.end].lower().split()
        is_name = 0 < len(words) <= _LONGEST_NAME and words[0] not in _VAGUE
        if is_name and words[-1] not in ("of", "the") and not any(map(gold.overlaps, mentions)):
            is_class = words[-1].endswith("s") and gold.label == "drug"
            mentions.append(gold._replace(label="group") if is_class else gold)
    return Passage(text, sorted(mentions))
