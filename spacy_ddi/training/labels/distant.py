"""Lessons from unlabelled text, by the section that a sentence stands in and the words in it."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ...candidates.filters import FILTERS, kept_pairs
from ...candidates.pairs import Candidate
from ...labels.cues import KINETIC, NEGATION, TOGETHER, is_about_treatment, reports_change
from ...labels.measured import measured_mentions, stated_actor
from ...labels.readings import label_view, name_pair, partners, role_in
from ...labels.subject import OTHER, OWN
from ...schema import DENIED, NONE, TYPES
from .excerpts import Excerpt
from .lessons import Lesson, as_read, lesson, sentence_of

_SAYS = re.compile(
    rf"{TOGETHER}|increas|decreas|reduc|monitor|enhanc|caution|adjust|recommended|[↑↓]", re.I
)
_DOUBTS = re.compile(
    r"stud(?:y|ied|ies)|evaluated|in vitro|unknown|\bis an? |assay|\btests?\b", re.I
)
_FORBIDS = re.compile(
    r"(?:do|should|must|is|are) not (?:be |use|take|co|admin|exceed|recomm)", re.I
)
_DENIES = re.compile(
    r"\bno (?:clinically |statistically )?(?:significant |relevant |meaningful |important )?"
    r"(?:pharmacokinetic |drug[- ])*(?:effect|difference|change|interaction|impact|influence)|"
    r"\bnot (?:\w+ly )?(?:affect|alter|chang|influenc)|un(?:changed|affected|altered)",
    re.IGNORECASE,
)
_QUALIFIED = re.compile(
    r"increas|decreas|reduc|higher|lower|\bbut\b|however|although|whereas|while|except|vitro|"
    r"\bage\b|impairment|\brats?\b|\bif\b",
    re.IGNORECASE,
)
_ASKS = re.compile(r"evaluat|investigat|assess|whether|determin|impairment|\bif\b", re.IGNORECASE)
# What a sentence of each kind lacks, if it is to count as stating no interaction.
_HINTS = {
    "quiet": re.compile(rf"{TOGETHER}|{KINETIC}|given in combination|also receiving", re.I),
    "warnings": re.compile(
        rf"{TOGETHER}|{KINETIC}|tak(?:e|ing)|receiv|combin|risk|caution|drugs|agents|medicines|"
        r"not (?:be )?(?:use|give|admin|recomm)|increas|decreas|enhanc|\buse of|\bused? with|"
        r"patients on|effects? of|therapy with|treated with",
        re.IGNORECASE,
    ),
}


def distant_lessons(excerpts: Iterable[Excerpt]) -> dict[str, list[Lesson]]:
    """Lessons by their source."""
    lessons: dict[str, list[Lesson]] = defaultdict(list)
    for excerpt in excerpts:
        for source, found in _sentence_lessons(excerpt):
            lessons[source] += found
    return lessons


def _sentence_lessons(excerpt: Excerpt) -> Iterator[tuple[str, list[Lesson]]]:
    page, setting, subject, kind = excerpt
    sentence, read = sentence_of(page, setting), excerpt.text
    fronted = partners(sentence, page, setting, subject) if subject else []
    kept = kept_pairs(sentence, FILTERS)
    pairs = as_read(kept, subject)
    if kind != "quiet" and reports_change(read) and not _hedges(read):
        yield "kinetics", _kinetic_lessons(pairs, as_read(kept), fronted)
    if kind in (*_HINTS, "papers"):
        if not _HINTS[kind].search(read) if kind in _HINTS else is_about_treatment(read):
            yield kind, _few(pairs, (NONE,)) + _few(fronted, (NONE,))
        return
    roles = [{role_in(pair.sentence, place) for place in pair[1:]} for pair in pairs]
    with_own = [pair for pair, role in zip(pairs, roles, strict=True) if role == {OWN, OTHER}]
    bystanders = [pair for pair, role in zip(pairs, roles, strict=True) if role == {OTHER}]
    if kind and _DENIES.search(read) and re.search(f"{KINETIC}|interaction", read, re.IGNORECASE):
        if with_own and not bystanders and not _QUALIFIED.search(read):
            unnamed = as_read([Candidate(sentence, *pair[1:]) for pair in with_own])
            denied = [
                found for group in (with_own, unnamed, fronted) for found in _few(group, (DENIED,))
            ]
            yield "denials", denied
    elif kind == "interactions" and _affirms(read):
        counts = Counter(map(name_pair, with_own))
        once = [pair for pair in with_own if counts[name_pair(pair)] == 1]
        yield kind, _few(fronted, TYPES) + _few(once, TYPES)
        yield kind, _few(bystanders if with_own else [], (NONE,))


def _hedges(text: str) -> bool:
    return bool(NEGATION.search(text) or _ASKS.search(text))


def _kinetic_lessons(
    pairs: Sequence[Candidate], unnamed: Sequence[Candidate], fronted: Sequence[Candidate]
) -> list[Lesson]:
    """For a sentence that reports a change when drugs are given together. The drug that it measures
    is acted on. That is surely a mechanism where the measured mention meets the subject, or the
    only other drug."""
    are_two = len(set(map(name_pair, pairs))) == 1
    lessons = []
    for pair, plain in zip(pairs, unnamed, strict=True):
        roles = {role_in(pair.sentence, place) for place in pair[1:]}
        view = label_view(pair)
        if len(name_pair(pair)) == 2 and stated_actor(view):
            is_here = any(marker == "drug" for marker, _ in measured_mentions(view))
            is_sure = is_here and (are_two or roles == {OWN, OTHER})
            verdicts = ("mechanism",) if is_sure else (NONE, "mechanism")
            lessons += [lesson(pair, verdicts), lesson(plain, verdicts)]
    stated = [partner for partner in fronted if stated_actor(label_view(partner))]
    chosen = random.Random(len(lessons)).sample(lessons, min(len(lessons), 6))
    return chosen + _few(stated, (NONE, "mechanism"))


def _affirms(text: str) -> bool:
    doubted = NEGATION.search(_FORBIDS.sub("", text)) or _DOUBTS.search(text)
    return bool(_SAYS.search(text)) and not doubted


def _few(candidates: Sequence[Candidate], verdicts: Sequence[str]) -> list[Lesson]:
    chosen = random.Random(len(candidates)).sample(candidates, min(len(candidates), 2))
    return [lesson(candidate, verdicts) for candidate in chosen]
