"""Fine-tune on a reviewer's decisions without forgetting the rest.

The training corpus is not at hand, so the model rehearses its own earlier answers on sentences that
are spliced together from the package's patterns and from the reviewed sentences.
"""

import random
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np
from spacy.tokens import Doc
from spacy.util import fix_random_seed
from thinc.api import Adam
from tqdm import tqdm

from ..candidates.filters import kept_pairs
from ..candidates.pairs import Sentence
from ..candidates.targets import LabelledPair, labelled_pairs
from ..candidates.views import folded_view
from ..corpus.files import read_docs
from ..corpus.jsonl import read_jsonl
from ..drugs.passages import Passage
from ..errors import InputError, ModelError
from ..nets.wrapper import nets
from ..pipeline.drugs import passages
from ..pipeline.relation import RelationExtractor, decide, temper
from ..schema import NONE, Mention
from .evaluate import component, load
from .splicing import splice

_REVIEWED, _REHEARSED = 16, 32  # pairs in a batch
_EPOCHS = 10
_MIN_STEPS = 60
_SPLICES = 1500
_RATE = 3e-4


def finetune(reviews: Path, output: Path, *, base: str | None = None) -> str:
    """Write `base`, or the shipped pipeline, tuned on `reviews` to `output`. Gives a summary."""
    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise InputError(f"{output} is not empty: choose a new folder.")
    nlp = load(base or "shipped")
    pipe = component(nlp, "ddi_relation")
    if pipe is None or not any(nets(pipe.model)):
        raise ModelError(f"{base} has no neural ddi_relation to fine-tune.")
    docs = list(read_docs(nlp, reviews))
    reviewed = [lesson for doc in docs for lesson in pipe.lessons(doc)]
    filtered = sum(len(labelled_pairs(doc, {})) for doc in docs) - len(reviewed)
    unused = _inferred_note(reviews)
    if not reviewed:
        raise InputError(f"{unused}{reviews} has no decisions on pairs that reach the model.")
    fix_random_seed(0)
    rehearsed = rehearsal(pipe, docs, reviewed)
    before, earlier = _answers(pipe, reviewed), _answers(pipe, rehearsed)
    optimizer = Adam(_RATE, use_averages=False)
    for _ in tqdm(range(max(_MIN_STEPS, _EPOCHS * len(reviewed) // _REVIEWED)), disable=None):
        batch = random.sample(reviewed, min(_REVIEWED, len(reviewed)))
        pipe.learn(batch + random.choices(rehearsed, k=_REHEARSED))
        pipe.finish_update(optimizer)
    nlp.to_disk(output)
    wanted = np.array([max(lesson.target, key=lesson.target.__getitem__) for lesson in reviewed])
    return (
        f"The model agreed with {(before == wanted).sum()} of {len(reviewed)} decisions, "
        f"and now agrees with {(_answers(pipe, reviewed) == wanted).sum()}. It keeps "
        f"{(_answers(pipe, rehearsed) == earlier).mean():.0%} of its answers on rehearsed pairs. "
        + (f"{filtered} decisions were on pairs that a filter drops. " if filtered else "")
        + f"{unused}Saved to {output}."
    )


def _inferred_note(reviews: Path) -> str:
    paths = reviews.rglob("[!.]*") if reviews.is_dir() else [reviews]
    exports = (path for path in paths if path.suffix.lower() == ".jsonl")
    count = sum(record.inferred for path in exports for record in read_jsonl(path))
    why = "fine-tuning learns only from pairs that one sentence names"
    return f"Ignored {count} of the decisions, on inferred rows: {why}. " if count else ""


def _answers(pipe: RelationExtractor, lessons: Sequence[LabelledPair]) -> np.ndarray:
    rows = pipe.classify([lesson.candidate for lesson in lessons])
    return np.array((NONE, *pipe.labels))[decide(rows, pipe.threshold)]


def _patterns() -> list[Passage]:
    """The lines of rehearsal.txt, with a name of its own for each @."""
    patterns = []
    for line in files(__package__).joinpath("rehearsal.txt").read_text("utf-8").splitlines():
        text = re.sub("@", lambda _: f"drug{random.randrange(10**6):06}", line)
        mentions = [Mention(*match.span(), "drug") for match in re.finditer(r"drug\d+", text)]
        patterns.append(Passage(text, mentions))
    return patterns


def rehearsal(
    pipe: RelationExtractor, docs: Sequence[Doc], reviewed: Sequence[LabelledPair]
) -> list[LabelledPair]:
    """Pairs that nobody judged, with the probabilities that the model gives them now."""
    rng, patterns = random.Random(0), _patterns()
    own = [passage for doc in docs for passage in passages(doc) if 1 < len(passage.mentions) < 8]
    sources = patterns + rng.sample(own, min(len(own), 4 * len(patterns)))
    made = [splice(rng.choice(sources), rng.choice(sources), rng) for _ in range(_SPLICES)]
    views = {
        folded_view(candidate): candidate
        for text, mentions in patterns + made
        for candidate in kept_pairs(Sentence(docs[0], text, 0, len(text), mentions), pipe.filters)
    }
    for lesson in reviewed:
        views.pop(folded_view(lesson.candidate), None)
    # Training sees the probabilities before calibration.
    rows = temper(pipe.classify(list(views.values())), 1 / pipe.cfg["temperature"]).tolist()
    return [
        LabelledPair(candidate, dict(zip((NONE, *pipe.labels), row, strict=True)))
        for candidate, row in zip(views.values(), rows, strict=True)
    ]
