"""The label model by way of transformers: teachers, their answers, and a student."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from spacy.util import fix_random_seed

from ...candidates.views import DRUG1, Words
from ...classifiers.neural.classifier import PairClassifier, PairNet, neural_classifier
from ...classifiers.neural.transformer import PairTransformer
from ...devices import torch_device, use_gpu
from ...labels.model import COLUMNS, VERDICTS, label_model
from ...labels.readings import BREAK, CLASS, IMPLIED, LABEL, label_view
from ...labels.subject import KIN, OWN
from ...nets.wrapper import net_of
from ...schema import DENIED
from ..distil.teaching import ask, interest, learn, softened, times_an_epoch
from ..distil.variants import similar_words, variants
from ..distil.views import Taught, read_views, write_views
from .lessons import read_lessons
from .train import study

_ANNOTATED = ("nlm", "tac", "pk")
# What an encoder reads for each marker.
_SPELLING = {
    LABEL: "label #",
    IMPLIED: "and #",
    BREAK: "//",
    CLASS: "class",
    f"<{OWN}>": "our",
    f"<{KIN}>": "our own",
}
_VERDICT = COLUMNS[0]
_RULED_OUT = 6.0  # by which a lesson lowers the logit of an answer that it does not allow
_LESSON_SOURCES = 0.3  # the share of the variants that come from annotated sentences
_MADE_LESSONS = 15_000  # that the student gets
_LESSON_REPEATS = 3
_POSSIBLE = 0.05  # the probability of a mechanism or a denial from which a direction stands


def _teacher_model(encoder: str = "") -> PairClassifier:
    return neural_classifier(PairTransformer(encoder=encoder, markers=_SPELLING), label_view)


def _save(model: PairClassifier, path: Path) -> None:
    net_of(model).round_to_half()
    path.parent.mkdir(parents=True, exist_ok=True)
    model.to_disk(path)


def teacher(
    gathered: Path,
    encoder: Path,
    output: Path,
    seed: int = 0,
    steps: int = 1200,
    rate: float = 4e-5,
    gpu_id: int = -1,
) -> None:
    """Fine-tune ENCODER on the lessons in GATHERED, into a file in the folder OUTPUT."""
    use_gpu(gpu_id)
    fix_random_seed(seed)
    model = _teacher_model(str(encoder))
    net = net_of(model)
    net.prepare([], COLUMNS[-1].stop)
    net.to(torch_device()).dropout = 0.1
    study(net, read_lessons(gathered / "lessons.msgpack"), steps=steps, rate=rate)
    _save(model, output / f"{seed}-{encoder.name}")


def read_teachers(folder: Path) -> list[PairNet]:
    return [net_of(_teacher_model().from_disk(path)) for path in sorted(folder.iterdir())]


def answers(
    gathered: Path,
    teachers: Path,
    vectors: Path,
    output: Path,
    made: int = 300_000,
    gpu_id: int = -1,
) -> None:
    """Have the TEACHERS label the views in GATHERED and --made variants of them, and settle what
    its lessons leave open. Write all three to the folder OUTPUT."""
    use_gpu(gpu_id)
    fix_random_seed(0)
    nets, sources = read_teachers(teachers), read_lessons(gathered / "lessons.msgpack")
    annotated = [item for source in (*_ANNOTATED, "2013") for item in sources.get(source, ())]
    lessons = annotated + sources["made"][:_MADE_LESSONS]
    known = [item.view for item in lessons]
    ruled_out = ~np.array([item.allowed for item in lessons])
    settled = ask(nets, known, most=1) - _RULED_OUT * ruled_out
    write_views(output / "lessons.msgpack", known, settled)

    natural = read_views(gathered / "views.msgpack").views
    logits = ask(nets, natural, most=3, question=_VERDICT)
    write_views(output / "natural.msgpack", natural, logits)

    own, other = interest(settled[: len(annotated), _VERDICT]), interest(logits[:, _VERDICT])
    weights = [own * _LESSON_SOURCES / own.sum(), other * (1 - _LESSON_SOURCES) / other.sum()]
    views = known[: len(annotated)] + natural
    new = _variants(views, np.concatenate(weights), similar_words(vectors), made)
    write_views(output / "made.msgpack", new, ask(nets, new, most=1))


def _opening(view: Words) -> Words:
    """The markers that start a view of this form."""
    return (DRUG1, IMPLIED) if IMPLIED in view else (LABEL,) if LABEL in view else ()


def _variants(
    views: Sequence[Words], weights: np.ndarray, similar: Mapping[str, Sequence[str]], count: int
) -> list[Words]:
    """Variants within each form of view, less those that lose or move its markers."""
    forms: dict[Words, list[int]] = {}
    for row, view in enumerate(views):
        forms.setdefault(_opening(view), []).append(row)
    made = []
    for opening, rows in forms.items():
        share = round(count * weights[rows].sum() / weights.sum())
        made += [
            view
            for view in variants([views[row] for row in rows], weights[rows], similar, share)
            if view[: len(opening)] == opening and not _opening(view[len(opening) :])
        ]
    return made


def student(
    taught: Path,
    vectors: Path,
    output: Path,
    steps: int = 4000,
    size: int = 768,
    rate: float = 8e-3,
    gpu_id: int = -1,
) -> None:
    """Train the label model on the answers in TAUGHT, and write it to OUTPUT."""
    use_gpu(gpu_id)
    fix_random_seed(0)
    lessons, natural, made = (
        read_views(taught / f"{name}.msgpack") for name in ("lessons", "natural", "made")
    )
    views, logits = Taught.join(lessons, natural, made)
    repeats = np.ones(len(views), int)
    repeats[: len(lessons.views)] = _LESSON_REPEATS
    repeats[len(lessons.views) :][: len(natural.views)] = times_an_epoch(
        natural.logits[:, _VERDICT]
    )

    model = label_model(str(vectors))
    net = net_of(model)
    net.prepare(lessons.views + natural.views, COLUMNS[-1].stop)
    net.to(torch_device()).dropout = 0.1
    everything = Taught(views, directed(logits))
    learn(net, everything, repeats, steps=steps, size=size, rate=rate, questions=COLUMNS)
    _save(model, output)


def directed(logits: np.ndarray) -> np.ndarray:
    """The logits, with direction unsaid as far as a view is surely no mechanism and no denial.
    No lesson taught the teachers what to answer there."""
    kinetic = np.isin(VERDICTS, ("mechanism", DENIED))
    kept = np.minimum(softened(logits[:, _VERDICT], 1) @ kinetic / _POSSIBLE, 1)[:, None]
    logits = logits.copy()
    for part in COLUMNS[1:]:
        chances = softened(logits[:, part], 1) * kept
        chances[:, -1:] += 1 - kept
        logits[:, part] = np.log(chances + 1e-4)
    return logits
