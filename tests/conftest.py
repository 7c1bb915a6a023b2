import re

import pytest
import spacy
import torch
from thinc.compat import has_cupy_gpu

from spacy_ddi.corpus.records import Record, to_doc

torch.set_num_threads(1)


@pytest.fixture(autouse=True)
def gpu_tests(request):
    """A test that is marked `gpu` needs one, and leaves the next test on the CPU."""
    is_marked = request.node.get_closest_marker("gpu")
    if is_marked and not (has_cupy_gpu and torch.cuda.is_available()):
        pytest.skip("needs CuPy and a GPU")
    yield
    if is_marked:
        spacy.require_cpu()


@pytest.fixture(scope="session")
def annotate():
    """A Doc from text whose drugs are in braces, and pairs of drug numbers with their labels."""
    nlp = spacy.blank("en")

    def make(marked, *pairs, vocab_of=nlp, **fields):
        drugs = [
            (str(i), "drug", [(match.start() - 2 * i, match.end() - 2 * i - 2)])
            for i, match in enumerate(re.finditer(r"\{.*?\}", marked))
        ]
        labelled = [(str(first), str(second), label) for first, second, label in pairs]
        text = re.sub("[{}]", "", marked)
        return to_doc(vocab_of, Record("test", "t", text, drugs=drugs, pairs=labelled, **fields))

    return make


@pytest.fixture(scope="session")
def shipped():
    """The one-line pipeline. Tests that change a pipeline make their own."""
    nlp = spacy.blank("en")
    nlp.add_pipe("ddi_relation")
    return nlp


@pytest.fixture(scope="session")
def triples():
    return lambda doc: [(ddi.drug1.text, ddi.drug2.text, ddi.label) for ddi in doc._.ddis]


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of an untrained BERT that knows these words."""

    def make(known):
        transformers = pytest.importorskip("transformers")
        folder = tmp_path_factory.mktemp("encoder")
        words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "drug", *known]
        (folder / "vocab.txt").write_text("\n".join(words))
        sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
        sizes |= {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
        config = transformers.BertConfig(
            vocab_size=len(words), num_attention_heads=2, initializer_range=0.3, **sizes
        )
        transformers.BertModel(config).save_pretrained(folder)
        return str(folder)

    return make
