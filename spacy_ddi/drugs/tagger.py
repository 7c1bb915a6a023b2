"""The recogniser's network: each distinct word is encoded once, then a few thin convolutions."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import srsly
import torch
from thinc.api import Model, get_torch_default_device
from thinc.types import Floats2d
from torch import Tensor, nn
from torch.nn import functional as F

from ..nets.row_cache import RowCache, Weights
from ..nets.word_table import WordTable, choose_vocabulary, hash_words
from ..nets.wrapper import Net, net_of, wrap
from ..words import normalise
from .lexicon import KINDS, Lexicon
from .passages import WordRun

_LETTERS = 16  # a longer word keeps its beginning and its end
_LETTER_WIDTH = 16
_SPELLING_WIDTH = 96
_FLAGS = 2 ** len(KINDS)
_CLUES = 2 * 4 * _FLAGS
_KNOWN_WORDS = 60_000  # about 30 MB
_CHUNK = 2048  # words at a time, so that they stay in the processor's cache


def _shape(word: str) -> int:
    if word.islower():
        return 0 if word.isalpha() else 1
    if word.isupper():
        return 2 + (len(word) > 1) + (len(word) > 4) if word.isalpha() else 5
    return 6 if word.istitle() else 7 if word.lower() != word else 8


def _letters(words: Sequence[str]) -> np.ndarray:
    clipped = [
        f"^{word}$" if len(word) <= _LETTERS - 2 else f"^{word[:6]}{word[8 - _LETTERS :]}$"
        for word in words
    ]
    codes = np.array(clipped, f"U{_LETTERS}").view(np.uint32).reshape(-1, _LETTERS)
    return np.where(codes < 128, codes, 128 + codes % 64).astype(np.int64)


class DrugTagger(Net):
    """A word is its vector, spelling and shape. In context it also has the listed names that it
    is part of, and whether a space precedes it. Nothing is read across a sentence boundary."""

    name_keys: Tensor
    name_values: Tensor
    layers: Any

    def __init__(
        self,
        *,
        word_width: int,
        width: int,
        dilations: Sequence[int],
        vectors: str | None,
        lexicon: str | None,
        max_words: int,
    ) -> None:
        super().__init__(word_width=word_width, width=width, dilations=list(dilations))
        self.vectors = vectors
        self.lexicon = lexicon
        self.max_words = max_words
        self._known = RowCache(_KNOWN_WORDS)

    def prepare(self, run: WordRun, tags: int) -> None:
        vocabulary = choose_vocabulary(
            Counter(run.normal[place] for place in run.places.tolist()),
            vectors=self.vectors,
            width=self.settings["word_width"],
            max_words=self.max_words,
            scale=0.5,
        )
        entries: Any = srsly.read_jsonl(self.lexicon) if self.lexicon else ()
        names = Lexicon.of((entry["name"], 1 << KINDS.index(entry["kind"])) for entry in entries)
        self.build(
            words=len(vocabulary.words),
            trained=vocabulary.trained,
            names=len(names.keys),
            tags=tags,
        )
        self.words.fill(vocabulary)
        self.name_keys, self.name_values = map(torch.from_numpy, names)

    def build(self, **sizes: Any) -> None:
        super().build(**sizes)
        word_width, width = self.settings["word_width"], self.settings["width"]
        self.register_buffer("name_keys", torch.zeros(sizes["names"], dtype=torch.int64))
        self.register_buffer("name_values", torch.zeros(sizes["names"], dtype=torch.int16))
        self.words = WordTable(words=sizes["words"], trained=sizes["trained"], width=word_width)
        self.letters = nn.Embedding(192, _LETTER_WIDTH, padding_idx=0)
        self.spelling = nn.Linear(4 * _LETTER_WIDTH, _SPELLING_WIDTH)
        self.shapes = nn.Embedding(9, 16)
        self.mix = nn.Sequential(
            nn.Linear(word_width + _SPELLING_WIDTH + 16, 2 * width),
            nn.ReLU(),
            nn.Linear(2 * width, width),
        )
        self.clues = nn.Parameter(torch.randn(_CLUES, width) * 0.05)
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in self.settings["dilations"])
        self.output = nn.Linear(width, sizes["tags"])

    def forward(self, run: WordRun) -> Tensor:
        # A word's first state depends only on the word and its clues, so each of those is a row of
        # a table, and the first convolution is a sum of look-ups. Row 0 is padding.
        kinds, rows = np.unique(run.places * _CLUES + self._clues(run), return_inverse=True)
        words, clues = self.tensor(np.stack(np.divmod(kinds, _CLUES)))
        table = F.embedding(words, self._words(run.distinct)) + F.embedding(clues, self.clues)
        table = F.pad(table, (0, 0, 1, 0))
        terms = F.linear(table, torch.cat(self.layers[0].weight.chunk(3, dim=1)))
        # Sentences lie in one row, with padding between them that no convolution can span.
        gap, margin = max(self.settings["dilations"]), sum(self.settings["dilations"])
        slots = np.arange(len(run)) + gap * run.opens[:-1].cumsum()
        row = np.zeros(slots[-1] + 1 + 2 * margin, np.int64)
        row[slots + margin] = rows + 1
        logits = [
            self._in_context(row[at : at + _CHUNK + 2 * margin], table, terms)
            for at in range(0, slots[-1] + 1, _CHUNK)
        ]
        return torch.cat(logits).index_select(0, self.tensor(slots))

    def _words(self, words: Sequence[str]) -> Tensor:
        if torch.is_grad_enabled() or self.training or not self.clues.is_cpu:
            self._known.clear()
            return self._encode(words)
        return self._known.rows(words, self._encode, Weights(self.parameters()))

    def _encode(self, words: Sequence[str]) -> Tensor:
        size = _CHUNK // 4
        return torch.cat([self._mixed(words[at : at + size]) for at in range(0, len(words), size)])

    def _mixed(self, words: Sequence[str]) -> Tensor:
        normal = list(map(normalise, words))
        hashes = self.tensor(hash_words(normal))
        if self.training:  # learn to do without a word's vector, as for a new drug
            hashes = hashes * (torch.rand(len(hashes), device=hashes.device) > self.dropout / 2)
        letters = self.letters(self.tensor(_letters(normal)))
        windows = letters.flatten(1).unfold(1, 4 * _LETTER_WIDTH, _LETTER_WIDTH)
        spelling = torch.tanh(self.spelling(windows.contiguous()).amax(dim=1))
        shapes = self.shapes(self.tensor(list(map(_shape, words))))
        return self.mix(self.drop(torch.cat([self.words(hashes), spelling, shapes], dim=1)))

    def _clues(self, run: WordRun) -> np.ndarray:
        """For each word: the kinds of the longest name that holds it, its place in that name
        (alone, first, inside or last), and whether it touches the word before."""
        lexicon = Lexicon(self.name_keys.cpu().numpy(), self.name_values.cpu().numpy())
        clues = np.zeros(len(run), np.int64)
        for starts, length, kinds in lexicon.matches(run.hashes, run.places, ~run.opens[1:]):
            if self.training:  # and without the lists
                kept = np.random.random(len(starts)) > self.dropout / 2
                starts, kinds = starts[kept], kinds[kept]
            for i in range(length):
                place = 0 if length == 1 else 1 if i == 0 else 3 if i == length - 1 else 2
                clues[starts + i] = kinds + _FLAGS * place
        clues[1:] += 4 * _FLAGS * ((run.starts[1:] == run.ends[:-1]) & ~run.opens[1:-1])
        return clues

    def _in_context(self, row: np.ndarray, table: Tensor, terms: Tensor) -> Tensor:
        """Logits for a stretch of the row but for its margins, which the convolutions use up."""
        (first, d), *others = zip(self.layers, self.settings["dilations"], strict=True)
        windows = self.tensor(3 * np.stack(_taps(row, d), axis=1) + np.arange(3))
        responses = F.embedding_bag(windows, terms.view(-1, table.shape[1]), mode="sum")
        centres = self.tensor(row[d:-d])
        states = F.embedding(centres, table)
        states += self.drop((responses + first.bias).relu_(), 0.5)
        real = (centres[:, None] > 0).float()
        for layer, d in others:
            taps, weights = _taps(states.mul_(real), d), layer.weight.T.chunk(3)
            responses = torch.addmm(layer.bias, taps[0], weights[0])
            responses.addmm_(taps[1], weights[1]).addmm_(taps[2], weights[2])
            states, real = taps[1] + self.drop(responses.relu_(), 0.5), real[d:-d]
        return self.output(states)


def _taps(values: Any, dilation: int) -> list[Any]:
    """What is to the left of each place, at it, and to the right of it."""
    return [values[: -2 * dilation], values[dilation:-dilation], values[2 * dilation :]]


def tagger_model(net: DrugTagger) -> Model[WordRun, Floats2d]:
    """A row of tag probabilities for each word."""
    return Model(
        "drug_tagger", _forward, init=_initialize, layers=[wrap(net)], attrs={"dropout_rate": 0.0}
    )


def _initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    net_of(model).prepare(X, Y.shape[1])
    net_of(model).to(get_torch_default_device())


def _forward(model: Model, run: WordRun, is_train: bool) -> tuple[Floats2d, Callable]:
    net_of(model).dropout = model.attrs["dropout_rate"]
    logits, backprop = model.layers[0](run, is_train)
    return model.ops.softmax(logits), backprop
