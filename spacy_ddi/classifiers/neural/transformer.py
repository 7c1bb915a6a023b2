"""A Hugging Face encoder that reads one view at a time."""

import json
from collections.abc import Mapping, Sequence
from itertools import chain
from types import ModuleType
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...candidates.views import CUT, DRUG0, DRUG1, DRUG2, SAME1, SAME2, Words
from ...devices import half_precision
from ...errors import ModelError
from .classifier import Batch, PairNet

# A marker is the encoder's own word "drug" plus a learnt role, so no vocabulary has to grow.
# Other words have the role of their place: before, between or after the drugs.
_ROLES = {DRUG0: 3, DRUG1: 4, DRUG2: 5, SAME1: 6, SAME2: 7}
_SPELLING = dict.fromkeys(_ROLES, "drug") | {CUT: "..."}
_FASTER = 10.0  # new layers learn this many times faster than the encoder
_MAX_PIECES = 4  # of one word; views have at most 123 words, and encoders take 512 pieces
_KNOWN_WORDS = 200_000


def import_transformers() -> ModuleType:
    try:
        import transformers
    except ImportError as error:
        raise ModelError("A transformer classifier needs the extra `transformers`.") from error
    return transformers


class Speller(dict[str, list[int]]):
    """Each word's pieces, from a `tokenizers.Tokenizer` that is saved as JSON. `markers` gives
    the text that stands for each marker other than a drug's."""

    def __init__(self, saved: str, markers: Mapping[str, str] | None = None) -> None:
        from tokenizers import Tokenizer

        self.tokenizer = Tokenizer.from_str(saved)
        self.tokenizer.no_padding()
        self.spelling = {**_SPELLING, **(markers or {})}

    def __missing__(self, word: str) -> list[int]:
        if len(self) > _KNOWN_WORDS:
            self.clear()
        text = " " + self.spelling.get(word, word)
        self[word] = self.tokenizer.encode(text, add_special_tokens=False).ids[:_MAX_PIECES]
        return self[word]

    def spell(self, words: Sequence[str], places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pieces of `words[places]` in one row, and the number of pieces of each."""
        spellings = [self[word] for word in words]
        sizes = np.array(list(map(len, spellings)))
        used = np.arange(_MAX_PIECES) < sizes[:, None]
        table = np.zeros(used.shape, np.int64)
        table[used] = list(chain.from_iterable(spellings))
        return table[places][used[places]], sizes[places]


class PairTransformer(PairNet):
    """The encoder's config, tokenizer and weights are all saved, so loading needs no network."""

    def __init__(self, *, encoder: str, markers: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self.source, self.markers = encoder, markers

    def prepare(self, views: Sequence[Words], labels: int) -> None:
        tokenizer = import_transformers().AutoTokenizer.from_pretrained(self.source)
        encoder = import_transformers().AutoModel.from_pretrained(self.source, dtype=torch.float32)
        self.build(
            labels=labels,
            config=encoder.config.to_json_string(use_diff=False),
            tokenizer=tokenizer.backend_tokenizer.to_str(),
            ends=tokenizer("")["input_ids"],
            markers=self.markers,
        )
        self.encoder.load_state_dict(encoder.state_dict())
        spread = encoder.get_input_embeddings().weight.std().item()
        nn.init.normal_(self.roles.data[3:], std=spread / _FASTER)

    def build(self, **sizes: Any) -> None:
        super().build(**sizes)
        config = import_transformers().AutoConfig.for_model(**json.loads(sizes["config"]))
        self.speller = Speller(sizes["tokenizer"], sizes.get("markers"))
        self.encoder = import_transformers().AutoModel.from_config(config)
        embeddings = self.encoder.get_input_embeddings().requires_grad_(False)
        self.roles = nn.Parameter(torch.zeros(3 + len(_ROLES), embeddings.embedding_dim))
        self.output = nn.Linear(3 * config.hidden_size, sizes["labels"])
        nn.init.normal_(self.output.weight, std=0.01)  # from zero, the encoder's states collapse

    def forward(self, views: Sequence[Words]) -> Tensor:
        pieces, roles, real = self.tensor(self._encode(Batch.of(views)))
        inputs = self.encoder.get_input_embeddings()(pieces)
        # As a product, since a GPU is slow to add up the gradient of a few rows by look-up.
        one_hot = roles[..., None] == torch.arange(len(self.roles), device=self.device)
        inputs = inputs + one_hot.to(inputs.dtype) @ self.roles * _FASTER
        with half_precision(self.device):
            states = self.encoder(inputs_embeds=inputs, attention_mask=real).last_hidden_state
        masks = torch.stack([real, roles == _ROLES[DRUG1], roles == _ROLES[DRUG2]], dim=1).float()
        pooled = (masks / masks.sum(-1, keepdim=True)) @ states.float()
        return self.output(self.drop(pooled.flatten(1)) * _FASTER**0.5)

    def _encode(self, batch: Batch) -> np.ndarray:
        """Three grids: each view's pieces, their roles, and which of them are not padding."""
        columns = np.arange(batch.grid.shape[1])
        real = columns < batch.lengths[:, None]
        places = batch.grid[real]
        pieces, sizes = self.speller.spell(batch.words, places)
        marked = np.array([_ROLES.get(word, 0) for word in batch.words])[places]
        roles = np.where(marked, marked, (columns[:, None] > batch.drugs[:, None]).sum(-1)[real])
        lengths = np.add.reduceat(sizes, batch.lengths.cumsum() - batch.lengths)[:, None]
        if lengths.max() > 500:
            raise ModelError("A view is too long for the encoder: use spacy_ddi.folded_view.v1.")
        opening, closing = self.sizes["ends"][:1], self.sizes["ends"][1:]
        at = np.arange(-len(opening), lengths.max() + len(closing))
        inside = (at >= 0) & (at < lengths)
        grids = np.zeros((3, *inside.shape), np.int64)
        grids[0][inside], grids[1][inside] = pieces, roles.repeat(sizes)
        grids[2] = at < lengths + len(closing)
        grids[0][(grids[2] > 0) & ~inside] = self.sizes["ends"] * len(lengths)
        return grids
