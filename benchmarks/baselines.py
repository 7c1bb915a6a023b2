"""What the benchmarks measure against."""

import numpy as np
import spacy
import torch
from spacy.training import Example
from torch.nn import functional as F

from spacy_ddi.candidates.views import paper_view
from spacy_ddi.classifiers.neural.classifier import Batch
from spacy_ddi.nets.word_table import hash_words

BERT = {
    "@architectures": "spacy_ddi.PairTransformer.v1",
    "encoder": "google-bert/bert-base-uncased",
}
PADDED_TO, PAPERS_BATCH = 150, 50


def stock_ner():
    return spacy.load(
        "en_core_web_sm",
        exclude=["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"],
    )


def bert_base(docs):
    """A pipeline with BERT-base, not fine-tuned, as the classifier for these annotated Docs."""
    nlp = spacy.blank("en")
    nlp.add_pipe("ddi_relation", config={"model": BERT})
    nlp.initialize(lambda: [Example(doc, doc) for doc in docs])
    return nlp


@torch.no_grad()
def padded_scores(net, candidates):
    """The paper's procedure: each pair is padded to 150 words, and all of them are convolved."""
    rows = []
    for at in range(0, len(candidates), PAPERS_BATCH):
        batch = Batch.of(list(map(paper_view, candidates[at : at + PAPERS_BATCH])))
        grid = np.pad(batch.grid, [(0, 0), (0, max(PADDED_TO - batch.grid.shape[1], 0))])
        places, reach = np.arange(grid.shape[1]), net.positions.shape[1] // 2
        distances = (places - batch.drugs.T[..., None]).clip(-reach, reach) + reach
        words = net.words(torch.from_numpy(hash_words(batch.words)))
        inputs = [words[grid], net.positions[0][distances[0]], net.positions[1][distances[1]]]
        real = torch.from_numpy(places < batch.lengths[:, None])[:, None]
        states = torch.cat(inputs, dim=-1).transpose(1, 2) * real
        responses = [
            F.conv1d(states, weights.permute(2, 0, 1), padding=weights.shape[1] // 2)
            for weights in net.filters
        ]
        joined = torch.cat([part[..., : len(places)] for part in responses], dim=1)
        features = torch.tanh(joined + net.bias[:, None]).masked_fill(~real, -1).amax(dim=-1)
        rows.append(net.output(features).softmax(dim=1))
    return torch.cat(rows).numpy()
