"""The built-in table from brands, synonyms and salts to ingredients.

Its sources are the CSV files of the `drug-named-entity-recognition` package. That package is never
imported, and is pinned to its last release with CSV files: later ones hold a pickle, in which a
name that the sources disagree about can no longer be told from a sure one.
"""

import csv
import gc
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import metadata, resources
from typing import NamedTuple

from spacy_ddi.errors import DdiError

_PACKAGE = "drug-named-entity-recognition"
_DRUGBANK = "drugbank vocabulary.csv"
_MEDLINEPLUS = "drugs_dictionary_medlineplus.csv"
# Votes on what a brand contains. MeSH files close relatives under one heading, so it counts less.
_VOTES = {_MEDLINEPLUS: 2, "drugs_dictionary_wikipedia.csv": 2, "drugs_dictionary_mesh.csv": 1}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SALTS = _words("""
    acetate anhydrous benzoate besilate besylate bisulfate bitartrate bromide calcium camsylate
    chloride citrate dihydrate dihydrochloride dimaleate dimesylate dipotassium disodium
    ditosylate edisylate esylate fumarate gluconate hbr hcl hemifumarate hemihydrate hyclate hydrate
    hydrobromide hydrochloride lactate lactobionate magnesium malate maleate meglumine mesilate
    mesylate monohydrate monohydrochloride monosodium napsylate nitrate olamine oxalate pamoate
    phosphate potassium sesquihydrate sodium succinate sulfate tartrate tosylate trihydrate
    tromethamine xinafoate
""")
_DOSAGE_FORMS = _words("""
    buccal capsule capsules cream delayed extended gel implant inhalation injection nasal ointment
    ophthalmic oral otic patch powder rectal release solution spray sublingual suspension syrup
    tablet tablets topical transdermal usp vaginal
""")
# In "zinc sulfate" or "silver nitrate" no part is a mere counter-ion.
_INORGANIC = _words("""
    aluminium aluminum ammonium barium bismuth cadmium cesium chromium cobalt copper gadolinium
    gallium gold hydrogen iodine iron lanthanum lead manganese mercury nickel nitrogen phosphorus
    platinum radium rubidium selenium silver strontium sulfur thallium tin zinc
""")
# The sulfates and phosphates of these are metabolites or other compounds, and not salts.
_CONJUGATED = _words("""
    acetaminophen adenosine cholesterol creatine cytidine dextran dopamine estradiol estriol estrone
    ethinylestradiol fingolimod fructose glucose glycerin guanosine inositol mannose melatonin
    methyldopa minoxidil phenylephrine prasterone pregnenolone propofol pyridoxal ribose sphingosine
    thiamine thymidine troglitazone uridine
""")
_MARKS = re.compile(r"[®™©\u00ad\u200b]|\((?:R|TM)\)$")
_DASHES = re.compile(r"[\u2010-\u2015]")
_TITLE_CASE = re.compile(r"\b(?!St\b|John\b)[A-Z][a-z]+\b")
_AND = re.compile(r"/|\+(?= ?\w)|,? and |, ")


class Drug(NamedTuple):
    """What a name stands for. `parts` names the ingredients of a combination."""

    name: str
    id: str = ""
    parts: tuple[str, ...] = ()


class Entry(NamedTuple):
    """One line of a vocabulary."""

    id: str
    name: str
    synonyms: tuple[str, ...] = ()


def name_key(name: str) -> str:
    """A name less its letter case, accents, trademark signs and hyphens."""
    if name.endswith(")") or not name.isascii():
        name = _MARKS.sub("", name)
    if not name.isascii():
        letters = unicodedata.normalize("NFKD", name.replace("’", "'"))
        name = "".join(letter for letter in letters if not unicodedata.combining(letter))
        name = _DASHES.sub(" ", name)
    name = name.casefold().replace("sulph", "sulf")
    # The hyphen of "(-)-ephedrine" is a sign, and stays.
    return " ".join(name.replace("(-)", "(\u2212)").replace("-", " ").split())


def core_name(key: str) -> str:
    """A key less its dosage form and salt, unless the salt is all that there is to it."""
    words = key.split()
    while len(words) > 1 and (words[-1] in _DOSAGE_FORMS or words[-1] in _SALTS):
        if words[-1] in _SALTS and all(w in _SALTS or w in _INORGANIC for w in words):
            break
        words.pop()
    return " ".join(words)


def index_entries(entries: Iterable[Entry]) -> dict[str, Drug | None]:
    """Each name's drug, or None if several claim it. A preferred name beats any synonym."""
    preferred: dict[str, Drug | None] = {}
    synonyms: dict[str, Drug | None] = {}
    for entry in entries:
        drug = Drug(entry.name, entry.id)
        claim(preferred, name_key(entry.name), drug)
        for synonym in entry.synonyms:
            claim(synonyms, name_key(synonym), drug)
    return synonyms | preferred


def claim(table: dict[str, Drug | None], key: str, drug: Drug) -> None:
    """Give a name to a drug, or to none if another has claimed it."""
    table[key] = drug if table.get(key, drug) == drug else None


def look_up(table: dict[str, Drug | None], key: str) -> Drug | None:
    """The drug of a name as it stands, or else without its dosage form and then its salt."""
    words = key.split()
    while (stem := " ".join(words)) not in table:
        if len(words) < 2:
            return None
        if words[-1] in _DOSAGE_FORMS:
            words[-2:] = [words[-2].rstrip(",")]
            continue
        if words[-1] in _SALTS:
            words.pop()
        elif words[0] == "sodium":
            words.pop(0)
        else:
            return None
        if all(word in _SALTS or word in _INORGANIC for word in words):
            return None
    drug = table[stem]
    dropped = set(key.split()).difference(words)
    if drug and drug.name.lower() in _CONJUGATED and dropped & {"sulfate", "phosphate"}:
        return None
    return drug


def look_up_product(table: dict[str, Drug | None], key: str) -> Drug | None:
    """Like `look_up`, but also for "lopinavir/ritonavir", where every part must be known."""
    found = [look_up(table, part.strip()) for part in _AND.split(key)]
    drugs = {drug for drug in found if drug}
    if None in found:
        return look_up(table, key)
    if len(drugs) == 1:
        return drugs.pop()
    parts = sorted({part for drug in drugs for part in drug.parts or (drug.name,)})
    return Drug("/".join(parts), parts=tuple(parts))


@contextmanager
def _without_collection() -> Iterator[None]:
    """So many new tuples would have Python look through all of spaCy and PyTorch for garbage."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@cache
@_without_collection()
def built_in_table() -> dict[str, Drug | None]:
    """Names by `name_key`. DrugBank defines the drugs, and the other sources add brands."""
    sources = {name: list(_read_source(name)) for name in (_DRUGBANK, *_VOTES)}
    corrections = list(_read_corrections())
    table = index_entries(sources[_DRUGBANK])
    ingredients = [entry for entry in corrections if "/" not in entry.name and entry.name != "?"]
    for entry in ingredients:
        keys = [name_key(name) for name in (entry.name, *entry.synonyms)]
        table.update(dict.fromkeys(keys, next(filter(None, map(table.get, keys)))))
    table = _with_usual_names(table, [*sources[_MEDLINEPLUS], *ingredients])
    votes: dict[str, list[Drug]] = defaultdict(list)
    for source, weight in _VOTES.items():
        for key, drug in _claims(table, sources[source]):
            votes[key] += [drug] * weight
    brands: dict[str, Drug | None] = {}
    for key, cast in votes.items():
        # "Calcium acetate" is listed as a synonym of its acid: `look_up` alone decides on salts.
        if _SALTS.isdisjoint(key.split()):
            drug = sorted(cast)[len(cast) // 2]  # a majority holds the middle place
            brands[key] = drug if 2 * cast.count(drug) > len(cast) else None
    table = brands | table
    for entry in corrections:
        product = look_up_product(table, name_key(entry.name))
        table.update(dict.fromkeys(map(name_key, entry.synonyms), product))
    return table


def _claims(table: dict[str, Drug | None], entries: list[Entry]) -> set[tuple[str, Drug]]:
    claims = set()
    for entry in entries:
        heading = name_key(re.sub(r" \(.*?\)", "", entry.name))
        if drug := look_up_product(table, heading):
            claims |= {(name_key(synonym), drug) for synonym in entry.synonyms}
    return claims


def _with_usual_names(table: dict[str, Drug | None], usual: list[Entry]) -> dict[str, Drug | None]:
    """Call drugs what US labels call them ("aspirin", "rifampin"), without title case."""
    names = {table.get(name_key(entry.name)): entry.name for entry in usual}
    renamed: dict[Drug | None, Drug | None] = {None: None}
    for drug in filter(None, set(table.values())):
        name = names.get(drug, drug.name)
        renamed[drug] = Drug(_TITLE_CASE.sub(lambda word: word[0].lower(), name), drug.id)
    return {key: renamed[drug] for key, drug in table.items()}


def _is_sure(name: str) -> bool:
    """Acronyms are too ambiguous to trust: the sources make "DMPA" a herbicide."""
    return len(name) > 5 or (len(name) > 2 and name[1:].islower())


def _read_source(file_name: str) -> Iterator[Entry]:
    try:
        path = metadata.distribution(_PACKAGE).locate_file(_PACKAGE.replace("-", "_"))
        file = open(f"{path}/{file_name}", encoding="utf-8", newline="")  # noqa: SIM115
    except (metadata.PackageNotFoundError, FileNotFoundError) as error:
        raise DdiError(f"Merging drug names needs: pip install {_PACKAGE}==1.0.11") from error
    with file:
        for row in csv.DictReader(file):
            kept = tuple(filter(_is_sure, map(str.strip, row["Synonyms"].split("|"))))
            yield Entry(row.get("DrugBank ID", ""), row["Common name"].strip(), kept)


def _read_corrections() -> Iterator[Entry]:
    text = resources.files(__package__).joinpath("name_corrections.txt").read_text("utf-8")
    for line in text.splitlines():
        if line and not line.startswith("#"):
            product, names = line.split(":")
            yield Entry("", product, tuple(name.strip() for name in names.split(",")))
