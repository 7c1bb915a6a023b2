"""What every classifier must do, each as its config file describes it."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from textwrap import indent

import numpy as np
import pytest
import spacy
from spacy.training import Example
from spacy.util import fix_random_seed, load_config
from thinc.api import Adam

from spacy_ddi.corpus.files import write_docs

CONFIGS = Path(__file__).parents[2] / "configs"
FITTED = ["sl", "apg", "kbsps", "moara", "vote"]
CLASSIFIERS = [*FITTED, "paper", "default", "transformer", "mixed vote"]
VERBS = {"inhibits": "mechanism", "potentiates": "effect", "precludes": "advice", "resembles": None}

FRESH_PROCESS = """
import json, sys
from pathlib import Path
import spacy
from spacy.tokens import DocBin

spacy.blank("en")
results = {"eager imports": sorted({"sklearn", "scipy.sparse"} & set(sys.modules))}
unpickled = []
sys.addaudithook(lambda event, args: event == "pickle.find_class" and unpickled.append(args))
for path in sys.argv[2:]:
    unpickled.clear()
    nlp = spacy.load(path)
    result = results[Path(path).name] = {"unpickled": len(unpickled)}
    for processes in (1, 2):
        docs = DocBin().from_disk(sys.argv[1]).get_docs(nlp.vocab)
        docs = nlp.pipe(docs, n_process=processes, batch_size=2)
        result[processes] = [doc._.ddis for doc in docs]
print(json.dumps(results))
"""


def model_config(name, tiny_encoder):
    if name == "mixed vote":
        members = {each: model_config(each, tiny_encoder) for each in ("default", "sl", "paper")}
        return {"@architectures": "spacy_ddi.Vote.v1", "rule": "mean", "*": members}
    overrides = {"paths.encoder": tiny_encoder(VERBS)} if name == "transformer" else {}
    config = load_config(CONFIGS / f"{name}.cfg", overrides=overrides, interpolate=True)
    return config["components"]["ddi_relation"]["model"]


@pytest.fixture(scope="module")
def unseen(clause):
    return lambda: [clause(verb, "lithium", "heparin") for verb in VERBS]


@pytest.fixture(scope="module")
def trained(clause, tiny_encoder):
    tails = ("", "././1/punct")  # a network knows only the words of two views or more
    docs = [clause(v, label=label, tail=tail) for v, label in VERBS.items() for tail in tails]
    examples = [Example(doc, doc) for doc in docs]
    pipelines = {}

    def train(name):
        if name not in pipelines:
            fix_random_seed(0)
            model = model_config(name, tiny_encoder)
            nlp = pipelines[name] = spacy.blank("en")
            nlp.add_pipe("ddi_relation", config={"model": model})
            nlp.initialize(lambda: examples)
            optimizer = Adam(0.005)
            for _ in range(1 if name in FITTED else 80 if name == "transformer" else 25):
                nlp.update(examples, sgd=optimizer)
        return pipelines[name]

    return train


@pytest.fixture(scope="module")
def reloaded(trained, unseen, tmp_path_factory):
    """One fresh process loads them all, since starting one takes seconds."""
    folder = tmp_path_factory.mktemp("saved")
    write_docs(unseen(), folder / "docs.spacy")
    names = [name for name in CLASSIFIERS if name != "transformer" or find_spec("transformers")]
    for name in names:
        trained(name).to_disk(folder / name)
    (folder / "reload.py").write_text(f"if __name__ == '__main__':{indent(FRESH_PROCESS, ' ')}")
    command = [sys.executable, "reload.py", "docs.spacy", *(str(folder / name) for name in names)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def summary(ddis_of_docs):
    found = [(i, ddi) for i, ddis in enumerate(ddis_of_docs) for ddi in ddis]
    return {(i, ddi["label"]): ddi["score"] for i, ddi in found}


@pytest.mark.parametrize("name", CLASSIFIERS)
class TestEveryClassifier:
    def test_overfits(self, trained, unseen, name):
        found = summary(doc._.ddis for doc in trained(name).pipe(unseen()))
        assert list(found) == [(0, "mechanism"), (1, "effect"), (2, "advice")]

    def test_gives_probabilities_that_do_not_depend_on_the_batch(
        self, trained, random_parse, pairs_of, name
    ):
        pairs = [pair for seed in range(5) for pair in pairs_of(random_parse(seed))]
        model = trained(name).get_pipe("ddi_relation").model
        rows = model.predict(pairs)
        assert rows.min() >= 0 and rows.sum(axis=1) == pytest.approx(1, abs=1e-5)
        assert np.vstack([model.predict([p]) for p in pairs]) == pytest.approx(rows, abs=1e-4)

    def test_takes_empty_input(self, trained, parsed, name):
        nlp = trained(name)
        assert nlp.get_pipe("ddi_relation").model.predict([]).shape == (0, 4)
        assert list(nlp.pipe([])) == []
        assert nlp(parsed("aspirin/NN/1/nsubj works/VBZ/1/ROOT"))._.ddis == []

    @pytest.mark.parametrize("processes", ["1", "2"])
    def test_reloads_in_a_fresh_process(self, trained, reloaded, unseen, name, processes):
        expected = summary(doc._.ddis for doc in trained(name).pipe(unseen()))
        assert summary(reloaded[name][processes]) == pytest.approx(expected, abs=1e-5)
        assert not reloaded[name]["unpickled"]


def test_a_blank_pipeline_imports_no_learner(reloaded):
    assert reloaded["eager imports"] == []
