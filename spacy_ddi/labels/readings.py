"""Sentences as the label model reads them: with the label's own drug marked, or put in front."""

from collections.abc import Sequence
from copy import copy

from ..candidates.pairs import Candidate, Sentence
from ..candidates.views import DRUG1, DRUG2, Words, folded_view
from ..schema import CLASS_TYPES, Extent, Mention
from ..words import normal_words
from .layout import Page, Setting
from .subject import KIN, OTHER, OWN, Subject
from .synonyms import merged_names

# Like the views' markers, these cannot be spelled by any text.
LABEL, IMPLIED, BREAK, CLASS = "<label>", "<implied>", "<break>", "<class>"
_OWN_NAME = "<own>"
_FURTHER = frozenset({"other", "another", "additional", "alternative"})


def label_view(candidate: Candidate) -> Words:
    """The folded view, with a mark before either drug if it is a class or a food. However much is
    cut, its start tells a label's sentence from a partner's reading and from plain text."""
    view = folded_view(candidate)
    for marker, drug in zip((DRUG1, DRUG2), candidate.drugs, strict=True):
        if drug.label in CLASS_TYPES:
            at = view.index(marker)
            view = (*view[:at], CLASS, *view[at:])
    is_cut = view[0] != LABEL and candidate.sentence.gaps[0][:1] == [LABEL]
    return (LABEL, *view) if is_cut else view


def with_subject(sentence: Sentence, subject: Subject) -> Sentence:
    """The sentence with the names of each drug made one, and the subject and its class marked."""
    if not subject:
        reading = copy(sentence)
        reading.names = merged_names(sentence)
        return reading
    page = Page(sentence.doc_text, (), sentence.mentions)
    return _joined(sentence, page, [(sentence.start, sentence.end)], subject, [], [[LABEL]])


def partners(sentence: Sentence, page: Page, setting: Setting, subject: Subject) -> list[Candidate]:
    """Each of the sentence's other drugs, paired with the subject. The subject stands at the start,
    as a mention without characters."""
    parts = [*setting.before, setting.sentence, *setting.after]
    ghost = Mention(parts[0][0], parts[0][0], OWN)
    reading = _joined(sentence, page, parts, subject, [ghost], [[], [IMPLIED]])
    start, end = setting.sentence
    return [
        Candidate(reading, 0, i)
        for i, mention in enumerate(reading.mentions)
        if role_in(reading, i) == OTHER and start <= mention.start < end
    ]


def names_subject(sentence: Sentence, subject: Subject) -> bool:
    text = sentence.doc_text
    return any(subject.role(text[m.start : m.end], m.label) == OWN for m in sentence.mentions)


def name_pair(candidate: Candidate) -> frozenset[str]:
    """Equal for the pairs of a reading that join the same two drugs."""
    return frozenset(drug_name(candidate.sentence, i) for i in candidate[1:])


def drug_name(reading: Sentence, place: int) -> str:
    return reading.names[place].removesuffix("s")


def role_in(reading: Sentence, place: int) -> str:
    """What a reading's mention is to the subject."""
    if reading.names[place] == _OWN_NAME:
        return OWN
    return KIN if reading.gaps[place][-1:] == [f"<{KIN}>"] else OTHER


def _joined(
    sentence: Sentence,
    page: Page,
    parts: Sequence[Extent],
    subject: Subject,
    mentions: list[Mention],
    gaps: list[list[str]],
) -> Sentence:
    """One Sentence from stretches of the page, which goes on from `mentions` and `gaps`."""
    names = [_OWN_NAME] * len(mentions)
    for number, (at, end) in enumerate(parts):
        gaps[-1] += [BREAK] * bool(number)
        for mention in page.drugs_in((at, end)):
            role = subject.role(page.text[mention.start : mention.end], mention.label)
            gaps[-1] += normal_words(page.text[at : mention.start])
            if role == KIN and not _FURTHER.isdisjoint(gaps[-1][-3:]):  # "other diuretics"
                role = OTHER
            gaps[-1] += [f"<{role}>"] * (role != OTHER)
            gaps.append([])
            mentions.append(mention)
            names.append(_OWN_NAME if role == OWN else page.name(mention))
            at = max(at, mention.end)
        gaps[-1] += normal_words(page.text[at:end])
    reading = Sentence(sentence.doc, page.text, sentence.start, sentence.end, mentions)
    reading.gaps, reading.names = gaps, names
    merged = zip(names, merged_names(reading), strict=True)
    reading.names = [name if _OWN_NAME in (name, new) else new for name, new in merged]
    return reading
