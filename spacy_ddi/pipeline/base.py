"""What both components share: shipped weights, saving, and the training step."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from .. import __version__
from ..devices import torch_device
from ..errors import ModelError
from ..grouping import grouped
from ..nets.wrapper import averaged_weights, nets

WEIGHTS = Path(__file__).parents[1] / "weights"
FORMAT = 1

_LESSONS = "ddi_lessons"
_LOADING = threading.RLock()
_TOKENS_A_BATCH = 50_000  # which keeps memory flat


class _Lessons(list):
    """Training items that ride on a Doc. spaCy deep-copies Docs before every update."""

    def __deepcopy__(self, memo: dict) -> "_Lessons":
        return self


def carrier(vocab: Vocab, lessons: Iterable[Any]) -> Example:
    """An Example that brings a component a ready batch, of pairs or sentences from many Docs."""
    doc = Doc(vocab, user_data={_LESSONS: _Lessons(lessons)})
    return Example(doc, doc)


class ShippedPipe(TrainablePipe):
    """A component that uses the package's weights unless it is trained or loaded first."""

    shipped: str  # its folder of weights

    def __init__(self, vocab: Vocab, model: Model, name: str, *, scorer: Callable | None) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.cfg: dict[
            str, Any
        ] = {}  # what was learnt beside the weights; empty until there are any
        self._digest = ""

    def ensure_weights(self) -> None:
        with _LOADING:
            if not self.cfg:
                try:
                    self.from_disk(WEIGHTS / self.shipped)
                except ModelError as error:
                    raise ModelError(
                        f"{error} Train it first, or use the default model."
                    ) from error

    @property
    def labels(self) -> tuple[str, ...]:
        cfg = self.cfg or srsly.read_json(WEIGHTS / self.shipped / "cfg")
        return tuple(cfg["labels"])  # type: ignore[index, call-overload]

    @property
    def digest(self) -> str:
        self.ensure_weights()
        self._digest = self._digest or _digest(self.model.to_bytes())
        return self._digest

    @property
    def is_shipped(self) -> bool:
        """Whether the weights are the package's own, of this release or of an earlier one."""
        self.ensure_weights()
        return "shipped" in self.cfg

    @property
    def model_version(self) -> str:
        """The package's version and a digest of the weights."""
        return f"{__version__}+{'.'.join(self.digests())}"

    def digests(self) -> list[str]:
        """Of all the weights that the component's results depend on."""
        return [self.digest]

    # Annotating

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in grouped(stream, len, _TOKENS_A_BATCH, most=batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    # Training

    def lessons(self, reference: Doc) -> Sequence[Any]:
        """What there is to learn from an annotated Doc."""
        raise NotImplementedError

    def start(self, lessons: Sequence[Any]) -> None:
        """Make new weights, and set `cfg`."""
        raise NotImplementedError

    def learn(self, lessons: Sequence[Any]) -> float:
        """Add the gradient for these lessons, and give the loss."""
        raise NotImplementedError

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        keep_weights: bool = False,
    ) -> None:
        """Start training afresh or, with `keep_weights`, from the shipped or loaded weights.

        A bare `nlp.initialize()` brings no data, and so keeps the weights too.
        """
        references = [] if keep_weights else [example.reference for example in get_examples()]
        if [doc.text.split() for doc in references[:2]] in ([], [["x", "y", "z"]]):
            self.ensure_weights()
        else:
            self.start([lesson for doc in references for lesson in self.lessons(doc)])
            self._digest = ""

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        self.ensure_weights()
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        lessons = [
            lesson
            for example in examples
            for lesson in example.reference.user_data.get(_LESSONS)
            or self.lessons(example.reference)
        ]
        if lessons:
            set_dropout_rate(self.model, drop)
            losses[self.name] += self.learn(lessons)
            if sgd:
                self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self.cfg.pop("shipped", False):
            self.cfg["tuned_from_shipped"] = True
        self.model.finish_update(sgd)
        self._digest = ""
        for _, net in nets(self.model):
            net.after_update()
            net.own_weights()

    def use_params(self, params: dict) -> Iterator[None]:  # type: ignore[override]
        """A bare generator, which is what `nlp.use_params` drives."""
        with self.model.use_params(params), averaged_weights(self.model, params):
            yield

    # Saving

    def _parts(self) -> dict[str, bytes]:
        self.ensure_weights()
        cfg = srsly.json_dumps({**self.cfg, "format": FORMAT}, indent=2) + "\n"
        return {"cfg": cfg.encode(), "model": self.model.to_bytes()}

    def _restore(self, cfg: bytes, model: bytes) -> "ShippedPipe":
        try:
            learnt: Any = srsly.json_loads(cfg)
            if learnt["format"] > FORMAT:
                raise ValueError("they were saved by a newer spacy-ddi")
            self.model.from_bytes(model)
        except (ValueError, KeyError, RuntimeError) as error:
            raise ModelError(f"{self.name} cannot load its weights: {error}.") from error
        self.cfg, self._digest = learnt, _digest(model)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._parts())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "ShippedPipe":
        return self._restore(**srsly.msgpack_loads(bytes_data))  # type: ignore[arg-type]

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        parts = self._parts()
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, data in parts.items():
            Path(path, name).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ShippedPipe":
        return self._restore(Path(path, "cfg").read_bytes(), Path(path, "model").read_bytes())


def shipped_model(make: Callable[[], Model], folder: str) -> Model:
    """One of the package's helping models, where thinc's ops are now."""
    return _loaded(make, folder, str(torch_device()))


@cache
def _loaded(make: Callable[[], Model], folder: str, device: str) -> Model:
    return make().from_bytes((WEIGHTS / folder / "model").read_bytes())


@cache
def shipped_digest(folder: str) -> str:
    return _digest((WEIGHTS / folder / "model").read_bytes())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:8]
