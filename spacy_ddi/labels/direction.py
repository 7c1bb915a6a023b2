"""Which drug of a finding acts on the other, and which way. A wrong answer is worse than none."""

from ..candidates.pairs import Candidate
from ..schema import DENIED, OPPOSITE
from .cues import contradicts
from .measured import stated_actor
from .model import ACTORS, CHANGES, UNSAID, Answer
from .readings import label_view

SURE, SURE_IF_INFERRED = 0.8, 0.95
SURE_IF_STATED = 0.5  # where the sentence measures only the other drug
SURE_CHANGE = 0.85


def direction(pair: Candidate, label: str, answer: Answer, sure: float = SURE) -> dict[str, str]:
    """A finding's `precipitant` and `exposure`, if the model is `sure` and the words agree."""
    if label not in ("mechanism", DENIED) or not (actor := ACTORS[answer.actors.argmax()]):
        return {}
    stated = stated_actor(label_view(pair))
    if stated not in (None, actor) or answer.actors.max() < (SURE_IF_STATED if stated else sure):
        return {}
    for place, drug in zip(OPPOSITE, pair.drugs, strict=True):
        if contradicts(drug, pair.sentence.doc_text[drug.start : drug.end], acts=place == actor):
            return {}
    is_sure = label != DENIED and answer.changes.max() >= max(SURE_CHANGE, 0 if stated else sure)
    change = CHANGES[answer.changes.argmax()] if is_sure else UNSAID
    return {"precipitant": actor, "exposure": change}
