"""Go on with an encoder's masked-language training, on sentences as the classifiers read them."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.util import fix_random_seed
from torch import Tensor
from torch.nn import functional as F

from ...classifiers.neural.transformer import Speller, import_transformers
from ...devices import half_precision, torch_device, use_gpu
from ...words import number_words
from ..fitting import fit
from .views import read_views

_ROW = 96  # pieces
_MASKED = 0.2  # of the words


def adapt(
    encoder: str,
    sentences: Path,
    output: Path,
    steps: int = 1200,
    rows: int = 192,
    rate: float = 2e-4,
    gpu_id: int = -1,
) -> None:
    """Train ENCODER to restore whole words of SENTENCES, and write it to the folder OUTPUT."""
    use_gpu(gpu_id)
    fix_random_seed(0)
    device, transformers = torch_device(), import_transformers()
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    model = transformers.AutoModelForMaskedLM.from_pretrained(encoder, dtype=torch.float32)
    model.to(device)
    speller = Speller(tokenizer.backend_tokenizer.to_str())
    pieces, sizes = speller.spell(*number_words(chain.from_iterable(read_views(sentences).views)))
    asked = torch.zeros(0)

    def keep_asked(module: Any, inputs: Any, encoded: Any) -> None:
        """The output layer is the widest, and is needed only where a word was masked."""
        encoded.last_hidden_state = encoded.last_hidden_state.flatten(0, 1).index_select(0, asked)

    def loss(batch: tuple[np.ndarray, ...]) -> Tensor:
        nonlocal asked
        shown, asked, wanted = (torch.as_tensor(part, device=device) for part in batch)
        with half_precision(device):
            return F.cross_entropy(model(input_ids=shown).logits, wanted)

    model.base_model.register_forward_hook(keep_asked)
    batches = masked_rows(pieces, sizes, rows, tokenizer("")["input_ids"], tokenizer.mask_token_id)
    fit(model, batches, loss, steps=steps, rate=rate, decay=0.01)
    tokenizer.save_pretrained(output)
    model.save_pretrained(output)


def masked_rows(
    pieces: np.ndarray, sizes: np.ndarray, rows: int, ends: list[int], mask: int
) -> Iterator[tuple[np.ndarray, ...]]:
    """Endless batches of rows, each with the flat places of its hidden pieces and what they were.

    As in Devlin et al. 2019, a tenth of the chosen words are left, and a tenth are random.
    """
    owners = np.arange(len(sizes)).repeat(sizes)
    while True:
        starts = np.arange(np.random.randint(min(_ROW, len(pieces))), len(pieces), _ROW)
        for part in np.array_split(np.random.permutation(starts), max(len(starts) // rows, 1)):
            places = (part[:, None] + np.arange(_ROW)) % len(pieces)
            words = (np.diff(owners[places], prepend=-1) != 0).cumsum(axis=1) - 1
            chances = np.take_along_axis(np.random.random(places.shape), words, axis=1) / _MASKED
            true = pieces[places]
            true[:, 0], true[:, -1], chances[:, [0, -1]] = ends[0], ends[-1], 1
            shown = np.where(chances < 0.9, np.random.choice(pieces, true.shape), true)
            shown[chances < 0.8] = mask
            asked = np.flatnonzero(chances < 1)
            yield shown, asked, true.ravel()[asked]
