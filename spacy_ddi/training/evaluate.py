"""Score a pipeline as the 2013 challenge did: `python -m spacy_ddi.training.evaluate`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import scoring
from ..candidates.targets import gold_sentences
from ..corpus.files import read_docs
from ..devices import use_gpu
from ..extensions import ddi_key, get_ddis
from ..pipeline.scorers import mention_outcomes, pair_outcomes
from .command import run
from .registered import make_example


def load(model: str) -> Language:
    """A saved or installed pipeline, or for "shipped" the package's own weights."""
    if model != "shipped":
        return spacy.load(model)
    nlp = spacy.blank("en")
    nlp.add_pipe("ddi_drugs")
    nlp.add_pipe("ddi_relation")
    return nlp


def component(nlp: Language, factory: str) -> Any:
    """The pipeline's component from this factory, under whatever name, or None."""
    return next((pipe for name, pipe in nlp.pipeline if nlp.pipe_factories[name] == factory), None)


def predict(nlp: Language, docs: Sequence[Doc], *, gold_entities: bool) -> list[Example]:
    examples = [make_example(nlp, doc, gold_entities=gold_entities) for doc in docs]
    return list(map(Example, nlp.pipe(example.predicted for example in examples), docs))


def by_threshold(
    nlp: Language, docs: Sequence[Doc], thresholds: Sequence[float]
) -> dict[float, list[scoring.Outcome]]:
    """The gold-entity outcomes at each threshold."""
    pipe = component(nlp, "ddi_relation")
    setting, outcomes = pipe.threshold_setting, {}
    for threshold in thresholds:
        pipe.threshold = threshold
        outcomes[threshold] = pair_outcomes(predict(nlp, docs, gold_entities=True))
    pipe.threshold = setting
    return outcomes


def submission(examples: Sequence[Example]) -> Iterator[str]:
    """Task 9.2's lines, for every pair: the official scorer ignores one that is left out."""
    for example in examples:
        labels = {ddi_key(ddi): ddi.label for ddi in get_ddis(example.predicted)}
        for sentence in gold_sentences(example.reference):
            for pair in sentence.pairs():
                first, second = (drug.id for drug in pair.drugs)
                label = labels.get(pair.key, "null").replace("advice", "advise")
                sentence_id = first.rpartition(".")[0]
                yield f"{sentence_id}|{first}|{second}|{int(label != 'null')}|{label}\n"


def evaluate(
    model: str,
    corpus: Path,
    output: Path,
    raw_text: bool = True,
    thresholds: bool = False,
    gpu_id: int = -1,
) -> None:
    """Score MODEL (a pipeline, or "shipped") on CORPUS, and write the results to folder OUTPUT."""
    use_gpu(gpu_id)
    nlp = load(model)
    docs = list(read_docs(nlp, corpus))
    output.mkdir(parents=True, exist_ok=True)
    reports = {}
    relations = component(nlp, "ddi_relation") and any(map(get_ddis, docs))
    if relations:
        examples = predict(nlp, docs, gold_entities=True)
        reports["gold entities"] = scoring.report(pair_outcomes(examples))
        (output / "task9.2.txt").write_text("".join(submission(examples)), encoding="utf-8")
    if raw_text:
        examples = predict(nlp, docs, gold_entities=False)
        if relations:
            reports["raw text"] = scoring.report(pair_outcomes(examples))
        if component(nlp, "ddi_drugs"):
            reports["drugs"] = scoring.report(mention_outcomes(examples))
    srsly.write_json(output / "scores.json", reports)
    for name, report in reports.items():
        print("\n".join(_table(name, report)), end="\n\n")
    if thresholds:
        for threshold, outcomes in by_threshold(nlp, docs, [0.1, 0.3, 0.5, 0.7, 0.9]).items():
            print(_row(f"threshold {threshold}", scoring.micro(outcomes)))


def _row(name: str, scores: dict[str, float]) -> str:
    return f"{name:26}" + "".join(f"{100 * scores[key]:8.2f}" for key in "prf")


def _table(title: str, report: dict[str, Any]) -> Iterator[str]:
    rows = {
        "micro, {:.1%} to {:.1%}".format(*report["interval"]): report["micro"],
        "macro": report["macro"],
        "detection (any type)": report["detection"],
        **report["per_type"],
        **{name: subset["micro"] for name, subset in report["subsets"].items()},
    }
    yield f"{title.upper():26}{'P':>8}{'R':>8}{'F1':>8}"
    yield from map(_row, rows, rows.values())
    yield "gold \\ predicted".ljust(18) + "".join(f"{label:>10}" for label in report["confusion"])
    for label, counts in report["confusion"].items():
        yield f"{label:18}" + "".join(f"{count:10}" for count in counts.values())


if __name__ == "__main__":
    run(evaluate)
