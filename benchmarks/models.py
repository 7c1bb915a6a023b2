"""Accuracy against speed: `python benchmarks/models.py PICTURE NAME=PIPELINE...`.

F1 is on corpus/test.spacy with gold entities. Speed is that of the whole pipeline on the same
tokenised Docs, on one thread, against a BERT-base classifier on every tenth document.

NAME=PIPELINE=SCORES takes the accuracy from a file that `evaluate` wrote, as on a GPU. PIPELINE is
then any of the same shape, or a number of encoders of BERT-base's size.
"""

import sys
import time
from pathlib import Path

import matplotlib.pyplot as plt
import spacy
import srsly
import torch
from baselines import bert_base
from spacy.training import Example

from spacy_ddi import scoring
from spacy_ddi.corpus.files import read_docs
from spacy_ddi.pipeline.scorers import pair_outcomes
from spacy_ddi.training.evaluate import component, load
from spacy_ddi.training.registered import make_example


def measure(nlp, docs):
    """Candidate pairs a second, and the outcomes."""
    pipe = component(nlp, "ddi_relation")
    pipe.ensure_weights()
    nlp.select_pipes(disable=[name for name in nlp.pipe_names if name == "ddi_drugs"])
    given = [make_example(nlp, doc, gold_entities=True).predicted for doc in docs]
    start = time.process_time()
    predicted = list(nlp.pipe(given))
    seconds = time.process_time() - start
    pairs = sum(len(pipe.lessons(doc)) for doc in docs)
    return pairs / seconds, pair_outcomes(map(Example, predicted, docs))


def main(picture, *models):
    torch.set_num_threads(1)
    docs = list(read_docs(spacy.blank("en"), Path("corpus/test.spacy")))
    baseline, _ = measure(bert_base(docs), docs[::10])
    print(f"BERT-base: {baseline:.0f} pairs/s\n")
    print("| Model | F1 | 95% interval | DrugBank | MEDLINE | Speed against BERT-base |")
    print("|---|---|---|---|---|---|")
    points = []
    for name, path, *scores in (model.split("=") for model in models):
        speed, outcomes = (
            (baseline / int(path), ()) if path.isdigit() else measure(load(path), docs)
        )
        report = srsly.read_json(*scores)["gold entities"] if scores else scoring.report(outcomes)
        f1, (low, high) = 100 * report["micro"]["f"], (100 * end for end in report["interval"])
        subsets = " | ".join(f"{100 * s['micro']['f']:.1f}" for s in report["subsets"].values())
        ratio = speed / baseline
        print(f"| {name} | {f1:.1f} | {low:.1f} to {high:.1f} | {subsets} | {ratio:.3g}x |")
        points.append((name, f1, low, high, ratio))
    draw(picture, points)


def draw(picture, points):
    figure, axes = plt.subplots(figsize=(8.5, 4.6), layout="constrained")
    for name, f1, low, high, ratio in points:
        axes.errorbar(ratio, f1, [[f1 - low], [high - f1]], fmt="o", color="C0", ecolor="#ccd")
        label = name.replace(", ", ",\n")
        axes.annotate(label, (ratio, f1), (6, 0), textcoords="offset points", va="center", size=8)
    axes.set(xscale="log", xlabel="Speed against BERT-base, one thread", ylabel="F1, 2013 test")
    axes.margins(x=0.2)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main(*sys.argv[1:])
