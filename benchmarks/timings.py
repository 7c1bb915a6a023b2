"""The parts of `speed.py`. Each takes a `Sample`, and yields the name and value of its rows."""

import gc
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import scale
import spacy
from baselines import bert_base, padded_scores
from samples import annotate, count_words, seconds
from spacy.training import Example
from spacy.util import minibatch

from spacy_ddi.batch import extract
from spacy_ddi.documents import Section
from spacy_ddi.nets.wrapper import net_of
from spacy_ddi.output import write_results
from spacy_ddi.pipeline import relation
from spacy_ddi.training.pretrain import pretrain

PAPER = Path(__file__).parents[1] / "configs" / "paper.cfg"
ROUNDS = 5  # rivals take turns, so that a busy moment slows them all
FOR_WORKERS = 1_000_000  # words
JOINED = "Ketoconazole increases the concentration of midazolam+triazolam. "

COLD = """
import sys, time, spacy
start = time.process_time()
text, *subject = sys.argv[1:]
try:
    {}
finally:
    print(time.process_time() - start)
"""
FIRST_RESULTS = {
    "Python": "nlp = spacy.blank('en'); nlp.add_pipe('ddi_relation'); doc = nlp.make_doc(text); "
    "doc._.ddi_subject = subject; print(nlp(doc)._.ddis)",
    "`spacy-ddi extract`": "from spacy_ddi.cli import main; "
    "sys.argv[1:] = ['extract', '--text', text, *('--subject=' + s for s in subject)]; main()",
}


def rate(value, unit, baseline=None):
    return f"{value:,.0f} {unit}/s" + (f", **{value / baseline:,.1f}x**" if baseline else "")


def spread(items, count):
    """About `count` items, from all over the list."""
    return items[:: max(len(items) // count, 1)]


def in_turns(work, rivals, items):
    """The seconds that each rival takes to do `work` on all the items."""
    parts = list(minibatch(items, -(-len(items) // ROUNDS)))
    return np.sum([[seconds(work, rival, part) for rival in rivals] for part in parts], axis=0)


def pipes(sample):
    """`nlp.pipe` from raw text, against stock `ner`."""
    choices = [["ddi_relation"], ["ddi_drugs", "ddi_relation"], ["ddi_drugs"]]
    rivals = [sample.ner(), *(sample.pipeline(*names) for names in choices)]
    baseline, *rates = sample.words / in_turns(annotate, rivals, sample.timed)
    yield "`nlp.pipe`: stock `ner`", rate(baseline, "words")
    for names, value in zip(choices, rates, strict=True):
        yield f"`nlp.pipe`: `{'` + `'.join(names)}`", rate(value, "words", baseline)


def sentences(sample):
    """`nlp()` on one sentence at a time, against stock `ner`."""

    def call(nlp, texts):
        return [nlp(text)._.ddis for text in texts]

    texts = spread([sentence.text for doc in sample.annotated for sentence in doc.sents], 500)
    baseline, ours = in_turns(call, [sample.ner(), sample.pipeline("ddi_relation")], texts)
    yield "`nlp()` on a sentence: stock `ner`", rate(len(texts) / baseline, "calls")
    yield (
        "`nlp()` on a sentence: `ddi_relation`",
        rate(len(texts) / ours, "calls", len(texts) / baseline),
    )


def stages(sample):
    """Where the time goes from files to JSON Lines. A stage excludes those that it calls."""
    nlp, spent, running = sample.pipeline("ddi_relation"), Counter(), ["outside"]
    pipe = nlp.get_pipe("ddi_relation")
    steps = [
        ("tokenising", nlp, "make_doc"),
        ("tokenising", relation, "warm_tokenizer"),
        ("sentences", relation, "ensure_sentences"),
        ("drugs", pipe, "find_mentions"),
        ("candidates", pipe, "predict"),
        ("classifier", pipe, "classify_quickly"),
        ("label model", relation, "ask"),
        ("label rules and annotations", pipe, "set_annotations"),
    ]

    class Timed:
        def __init__(self, stage, work):
            self.stage, self.work = stage, work

        def __getattr__(self, name):
            return getattr(self.work, name)

        def __call__(self, *args):
            running.append(self.stage)
            start = time.process_time()
            result = self.work(*args)
            spent[running.pop()] += (taken := time.process_time() - start)
            spent[running[-1]] -= taken
            return result

    with tempfile.TemporaryDirectory() as folder, ExitStack() as patches:
        rows = Path(folder, "rows.jsonl")
        write_results(extract(sample.early[-20:], nlp), rows)
        gc.collect()
        for stage, owner, name in steps:
            patches.enter_context(patch.object(owner, name, Timed(stage, getattr(owner, name))))
        Timed("rows and writing", write_results)(extract(sample.timed, nlp), rows)
    spent["reading"] = seconds(sample.read) * sample.words / count_words(sample.read())
    names = ["reading", *dict.fromkeys(stage for stage, _, _ in steps), "rows and writing"]
    total = sum(spent[name] for name in names)
    for name in names:
        share = spent[name] / total
        yield f"Stage: {name}", f"{1e6 * spent[name] / sample.words:.1f} µs a word, {share:.0%}"


def classifiers(sample):
    """Candidates to probabilities. The paper's CNN has new weights, which are as quick as any."""
    paper = spacy.util.load_model_from_config(spacy.util.load_config(PAPER), auto_fill=True)
    paper.initialize(lambda: [Example(doc, doc) for doc in sample.annotated])
    cnn, default = (
        nlp.get_pipe("ddi_relation") for nlp in (paper, sample.pipeline("ddi_relation"))
    )
    bert = bert_base(sample.annotated).get_pipe("ddi_relation")
    pairs = [lesson.candidate for doc in sample.annotated for lesson in default.lessons(doc)]
    yield "Words for each candidate pair", f"{sample.words / len(pairs):.0f}"

    def speed(classify, count, runs):
        some = spread(pairs, count)
        classify(some if runs > 1 else some[:2])
        return len(some) / np.median([seconds(classify, some) for _ in range(runs)])

    def padded(some):
        return padded_scores(net_of(cnn.model), some)

    np.testing.assert_allclose(cnn.classify(pairs[:200]), padded(pairs[:200]), atol=1e-5)
    slow, ours = speed(padded, 600, 1), speed(cnn.classify, len(pairs), 5)
    yield "Classifier: the paper's padded procedure", rate(slow, "pairs")
    yield "Classifier: the paper's CNN, same scores", rate(ours, "pairs", slow)
    slow, ours = speed(bert.classify, 40, 1), speed(default.classify_quickly, len(pairs), 3)
    yield "Classifier: BERT-base", rate(slow, "pairs")
    yield "Classifier: the default", rate(ours, "pairs", slow)


def growth(sample):
    """All of a text at once, against the mean of its ten tenths."""
    nlp = sample.pipeline("ddi_relation")
    nlp.max_length = sys.maxsize
    parts = [replace(d, sections=(section,)) for d in sample.timed for section in d.sections]

    def as_one(documents):
        text = "\n\n".join(document.sections[0].text for document in documents)
        return [replace(documents[0], sections=(Section("", text),))]

    joined = [replace(parts[0], sections=(Section("", JOINED),))] * 5000
    annotate(nlp, parts)  # so that neither run meets a new word
    for name, items, shape in (
        ("more documents", parts, list),
        ("one longer document", parts, as_one),
        ("one document with a token to split in each sentence", joined, as_one),
    ):
        tenth = np.mean([seconds(annotate, nlp, shape(items[i::10])) for i in range(10)])
        whole = seconds(annotate, nlp, shape(items))
        yield f"Ten times the input: {name}", f"{whole / tenth:.1f}x the time"


def cold(sample):
    """A new process's time beyond `import spacy`, on the first sentence with a result."""
    doc = next(doc for doc in sample.annotated if doc._.ddis)
    arguments = [doc._.ddis[0].sentence.text, *doc._.ddi_subject]
    for name, code in FIRST_RESULTS.items():
        command = [sys.executable, "-c", COLD.format(code), *arguments]
        runs = [subprocess.run(command, capture_output=True, check=True) for _ in range(2)]
        taken = min(float(run.stdout.split()[-1]) for run in runs)
        yield f"First result from a cold start: {name}", f"{taken:.2f} s"


def training(sample):
    """One pass from new weights over the shipped models' annotations, against training `ner`."""
    docs = spread(sample.annotated, len(sample.annotated) * 20_000 // sample.words)
    docs += [next(doc for doc in sample.annotated if doc._.ddis)]
    words, baseline = sum(len(doc.text.split()) for doc in docs), None
    for name in ("ner", "ddi_drugs", "ddi_relation"):
        nlp = spacy.blank("en")
        nlp.add_pipe(name)
        examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
        optimizer = nlp.initialize(examples.copy)
        start = time.process_time()
        for batch in minibatch(examples, 8):
            nlp.update(batch, sgd=optimizer, drop=0.2)
        value = words / (time.process_time() - start)
        yield f"Training: `{name}`", rate(value, "words", baseline)
        baseline = baseline or value
    with tempfile.TemporaryDirectory() as folder:
        text, vectors = Path(folder, "text.txt"), Path(folder, "vectors.bin")
        text.write_text("\n\n".join(doc.text for doc in sample.annotated), "utf-8")
        pretrain(text, vectors, epochs=1)  # numba compiles
        value = sample.words / seconds(pretrain, text, vectors)
    yield "Pretraining vectors, four passes", rate(value, "words", baseline)


def workers(sample):
    """The whole command's wall time and memory, on files that hold enough for two workers."""
    texts = scale.read_texts(sample.paths)
    if (words := sum(len(text.split()) for text in texts)) < FOR_WORKERS:
        return
    for shape in scale.SHAPES:
        one, two = scale.two_against_one(texts, shape)
        yield f"One worker: {shape}", rate(words / one.seconds, "words")
        yield f"Two workers: {shape}", rate(words / two.seconds, "words", words / one.seconds)
    peaks = scale.a_tenth(texts, shape).worker_peak, two.worker_peak
    yield "A worker's peak memory: a tenth of the input; all", "{:.0f} MB; {:.0f} MB".format(*peaks)


PARTS = {
    part.__name__: part
    for part in (pipes, sentences, stages, classifiers, growth, cold, training, workers)
}
