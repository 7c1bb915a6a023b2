"""The NLM corpus of cardiovascular labels. Only sentences with an interaction have drugs marked."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from ...documents.safe_xml import Element
from ...schema import TYPES, Extent, Mention
from .statements import ANTECEDENT, EXAMPLE, Fact, Statement, xml_files

_DRUGS = {"Drug": "drug", "Drug_Class": "group", "Substance": "drug_n"}
_TRIGGERS = {
    "Increase_Interaction": (("mechanism",), "increase"),
    "Decrease_Interaction": (("mechanism",), "decrease"),
    "Specific_Interaction": (("effect",), ""),
    "Caution_Interaction": (("advice", "int"), ""),
}
_MARKUP = re.compile(r"</?[a-z]+>")
# The corpus also files "reduce the dose" and "increases the effect" under Increase and Decrease.
_KINETIC = re.compile(
    r"concentr|level|exposure|auc|c ?max|clearance|absor|bioavail|metaboli|half|excret|elimin", re.I
)


def read_nlm(folder: Path) -> Iterator[Statement]:
    for label in xml_files(folder):
        brand, generic = (label.xpath(f"string({tag}/@name)") for tag in ("labelDrug", "generic"))
        for sentence in label.findall("sentence")[1:]:  # the first only names the drug
            text = _MARKUP.sub(lambda tag: " " * len(tag[0]), sentence.attrib["text"])
            entities = {entity.get("id"): entity for entity in sentence.iterfind("entity")}
            mentions = {
                Mention(*_extent(entity), _DRUGS[entity.get("type")])
                for entity in entities.values()
                if entity.get("type") in _DRUGS
            }
            yield Statement(
                "nlm",
                label.attrib["setID"],
                (generic,),
                (brand, generic),
                text,
                tuple(sorted(mentions)),
                tuple(_facts(sentence)),
            )


def _extent(entity: Element) -> Extent:
    """Of a discontinuous mention, its first part: "CYP3A" in "CYP3A or P-gp inhibitors"."""
    start, end = entity.attrib["charOffset"].split("|")[0].split(":")
    return int(start), int(end)


def _facts(sentence: Element) -> Iterator[Fact]:
    own = sentence.xpath("entity | anaphoraRelation/anaphoraEntity")
    entities = {entity.get("id"): entity for entity in own}
    for pair in sentence.iterfind("pair[@ddi='true']"):
        ids = [pair.get("e1"), pair.get("e2")]
        labels, exposure, directed = TYPES, "", False
        for interaction in sentence.iterfind("drugInteraction/interaction"):
            acting, affected = (_arguments(interaction, r) for r in ("hasPrecipitant", "hasObject"))
            trigger = entities.get(interaction.get("trigger"))
            for order in (ids, ids[::-1]):
                if order[0] in acting and order[1] in affected and trigger is not None:
                    found, change = _TRIGGERS.get(trigger.get("type"), (TYPES, ""))
                    if change and _KINETIC.search(trigger.get("text")):
                        ids, labels, exposure, directed = order, found, change, True
                    elif labels == TYPES and not change:
                        labels = found
                    break
        for sides in product(*(_linked(sentence, id_) for id_ in ids)):
            members, links = zip(*sides, strict=True)
            if len(set(members)) == 2 and all(id_ in entities or id_ in ids for id_ in members):
                first, second = (_extent(entities[i]) if i in entities else None for i in members)
                link = ANTECEDENT if ANTECEDENT in links else max(links)
                yield Fact(first, second, labels, directed, exposure, link)


def _linked(sentence: Element, id_: str) -> list[tuple[str, str]]:
    """The entity itself and those that it stands for, each with the kind of its link."""
    examples = sentence.xpath("drugClassMembership[@drugClass=$id]/@drug", id=id_)
    found = [(id_, ""), *((example, EXAMPLE) for example in examples)]
    path = "anaphoraRelation[anaphoraEntity/@id=$id]/antecedentEntity/@id"
    for antecedent in sentence.xpath(f"{path}[. = ../../../entity/@id]", id=id_):
        found += [(other, ANTECEDENT) for other, _ in _linked(sentence, antecedent)]
    return found


def _arguments(interaction: Element, role: str) -> set[str]:
    relations = interaction.findall(f"relations/relation[@type='{role}']")
    ids = {entity.get("id") for relation in relations for entity in relation.iterfind("entity")}
    return ids | {"labelDrug" for relation in relations if relation.find("entity") is None}
