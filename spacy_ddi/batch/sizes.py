"""How much text an item of input counts as."""

from spacy_ddi.documents import Document
from spacy_ddi.documents.parts import Part

_LEAST = 200  # characters that anything counts as, which bounds the length of a group


def characters(item: object) -> int:
    if isinstance(item, Document):
        return max(_LEAST, sum(len(section.text) for section in item.sections))
    return max(_LEAST, item.characters) if isinstance(item, Part) else _LEAST
