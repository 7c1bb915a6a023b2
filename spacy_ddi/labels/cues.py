"""Words that a finding needs, or that rule it out. They spare the label model most sentences,
and keep it from guessing at text that is unlike any it has seen."""

import re

from ..schema import Mention

NEGATION = re.compile(
    r"\b(?:no|not|neither|nor|none|(?<!and )(?<!or )without|un(?:changed|affected|altered|likely)|"
    r"similar|comparable|negligible|minimal(?:ly)?|little|insignificant|lack|failed|bioequivalent|"
    r"absence)\b|n['’]t\b|↔",
    re.IGNORECASE,
)
# The patterns without flags are for text in lower case, which is several times quicker to search.
_DENIABLE = re.compile(
    r"kinetic|interact|[ae]ffect|alter|chang|influenc|impact|interfer|modif|concentration|level|"
    r"exposure|auc|c ?max|clearance|absor|bioavail|bioequiv|metaboli|half-li|disposition|↔",
)
TOGETHER = (
    r"concomitant|concurrent|co-?administ|interact|together|simultaneous|potentiat|additive|"
    r"synerg|antagoni[sz]|avoid|contraindicat|induce[rs]|substrate|cyp ?\d|p-?gp"
)
_SUGGESTS = re.compile(
    rf"{TOGETHER}|combin|conjunction|increas|decreas|reduc|enhanc|augment|exaggerat|exacerbat|"
    r"aggravat|inhibit|interfer|impair|lower|rais|elevat|prolong|diminish|attenuat|blunt|block|"
    r"revers|\balter|affect|bind|risk|caution|monitor|recommended|compatib|separat|"
    r"adjust(?:ed|ment)|adjust\w* (?:\w+ ){0,3}dos|"
    r"\btak(?:e|es|ing)\b|receiv|treated with|\busing|\bused? (?:of|with)|given with|patients on|"
    r"discontinu|withdraw|\bstop|hours? (?:before|after)|\bmay (?:cause|result|lead|occur)|"
    r"not (?:be )?(?:use|give|administ|exceed|drink|eat|consume|mix)|limit|[↑↓↔]|no change",
)
KINETIC = r"pharmacokinet|clearance|auc\b|c ?max|concentration|absorption|metaboli|exposure"
_KINETIC = re.compile(rf"{KINETIC}|levels?\b|bioavail|half-li|elimination|excretion|c ?min\b")
_GIVEN_TOGETHER = re.compile(
    r"concomitant(?:ly| (?:use|admin))|concurrent(?:ly| (?:use|admin))|co-?administ|together with|"
    r"given with|administered with|pretreat|inhibitors? of cyp|cyp ?\w+ (?:inhibitor|inducer)"
)
_CHANGES = re.compile(r"increas|decreas|reduc|elevat|lower|higher|rais")
_INTERPLAY = re.compile(
    rf"{TOGETHER}|{KINETIC}|inhibit(?!or)|block(?!er)|induc|enhanc|attenuat|revers|pretreat|"
    r"half-li|level|abolish|augment|suppress|presence|toxic",
)
_TRIAL = re.compile(
    r"patients|trial|regimen|chemotherapy|randomi|placebo|versus|compared|efficacy|\bthan\b|"
    r"effective|treatment|therapy|benefi|tolerated|\bboth drugs"
)
_PRECLINICAL = re.compile(
    r"in.vitro|protein.binding|binding (?:of|to)|microsom|"
    r"\b(?:rats?|mice|dogs?|monkeys?|rabbits?)\b"
)
_CLINICAL = re.compile(r"in.vivo|clinical|subjects|volunteers|patients")
_ANALYTES = frozenset(
    "sodium potassium calcium magnesium chloride phosphate phosphorus bicarbonate glucose albumin "
    "creatinine bilirubin cholesterol triglycerides hemoglobin urea lactate ammonia".split()
) | {"uric acid"}
_MEASURED = re.compile(
    r"\b(?:serum|plasma|blood|urin\w+|levels?|excretion|retention|laborator\w+|electrolytes?)\b",
    re.IGNORECASE,
)
_GIVEN = re.compile(
    r"supplement|containing|salts?\b|antacid|cation|absor|chelat|intake|infus|intraven", re.I
)
_ACTED_ON = re.compile(r"substrate|metaboli[sz]ed|cleared|transported", re.IGNORECASE)
_ACTING = re.compile(r"inhibit|induc", re.IGNORECASE)


def may_deny(text: str) -> bool:
    return bool(NEGATION.search(text) and _DENIABLE.search(text.lower()))


def is_preclinical(text: str) -> bool:
    """Whether a result is from a test tube or an animal, which clears no two drugs for patients."""
    return bool(_PRECLINICAL.search(text.lower())) and not _CLINICAL.search(text.lower())


def may_imply(text: str) -> bool:
    """Whether the text has any word by which labels speak of interactions."""
    return bool(_SUGGESTS.search(text.lower()))


def may_be_kinetic(text: str) -> bool:
    return bool(_KINETIC.search(text.lower()))


def reports_change(text: str) -> bool:
    """Whether something is said to rise or fall when drugs are given together."""
    return bool(_GIVEN_TOGETHER.search(text := text.lower()) and _CHANGES.search(text))


def is_about_treatment(text: str) -> bool:
    """Whether a sentence has the words of a trial, and none by which papers state interactions."""
    return bool(_TRIAL.search(text.lower())) and not _INTERPLAY.search(text.lower())


def is_measured(name: str, sentence: str) -> bool:
    """Whether a name is a laboratory value here, as potassium is in "monitor serum potassium"."""
    return name in _ANALYTES and bool(_MEASURED.search(sentence)) and not _GIVEN.search(sentence)


def contradicts(drug: Mention, name: str, *, acts: bool) -> bool:
    """Whether a class's own name gives it the other role: substrates are acted on."""
    return drug.label == "enzyme_class" and bool((_ACTED_ON if acts else _ACTING).search(name))
