"""What a view's own words say of direction: in "lowers the AUC of B", B is acted on, and falls."""

import re

from ..candidates.views import Words
from ..schema import EXPOSURES

_LEVEL = (
    r"concentrations?|levels?|exposures?|auc\w*|[ct] ?m(?:ax|in)|(?:bio)?availability|absorption"
)
_LOSS = r"clearance|metabolism|elimination(?! half)|excretion"
_QUANTITY = rf"(?:{_LEVEL}|{_LOSS}|half - li[fv]es?|(?:pharmaco)?kinetics?|pk|disposition|curve)"
_WHICH = (
    r"(?:(?:' s|plasma|serum|blood|whole|mean|peak|trough|steady|state|-|systemic|oral|renal|total|"
    r"apparent|maximum|minimum|average|free) )*"
)
_MARK = r"(?:<(?:own|kin|class)> )*"
_AFTER = r"(?:(?:values?|parameters|profile|rate|\( [^()]{0,20}\)|\)) ){0,3}"
_BEFORE = r"(?:(?:the|an?|oral|both|either|single|doses?|-|of|co|(?:co)?administered) )*"
_LIST = rf"(?:{_MARK}<drug0> (?:, )?(?:and |or )?){{0,4}}"
_MEASURED = re.compile(
    rf"\b{_QUANTITY} {_AFTER}(?:of|for|(?<=exposure )to) {_BEFORE}{_LIST}{_MARK}<(drug|same)([12])>"
    rf"|<(drug|same)([12])>(?= (?:(?:and|or) <drug0> )?{_WHICH}{_QUANTITY}\b(?! of))"
    rf"|^(?:<label> )?for {_MARK}<(drug|same)([12])>(?= , (?:the )?{_WHICH}{_QUANTITY}\b(?! of))"
)
_WAYS = (
    re.compile(r"\b(?:increas|elevat|rais|ris(?:e|ing)|higher|greater|doubl|enhanc|accelerat)|↑"),
    re.compile(r"\b(?:decreas|reduc|lower|diminish|f[ae]ll|impair|inhibit(?!or))|↓"),
)
_KINDS = (re.compile(rf"\b(?:{_LEVEL})\b"), re.compile(rf"\b(?:{_LOSS})\b"))
_TWIST = re.compile(r"discontinu|withdraw|stop|cessation|\bno\b|\bnot\b|alone|without|absence")


def measured_mentions(view: Words) -> set[tuple[str, str]]:
    """The markers whose pharmacokinetics a view speaks of, as ("drug" or "same", "1" or "2")."""
    return {(a or c or e, b or d or f) for a, b, c, d, e, f in _MEASURED.findall(" ".join(view))}


def stated_actor(view: Words) -> str | None:
    """If only one of the two drugs is measured, at any of its mentions: the other."""
    measured = {number for _, number in measured_mentions(view)}
    return None if len(measured) != 1 else "drug2" if "1" in measured else "drug1"


def stated_change(view: Words) -> str | None:
    """The change in exposure, if a view has one kind of quantity and moves it only one way."""
    text = " ".join(view)
    (up, down), (level, loss) = ([bool(p.search(text)) for p in pair] for pair in (_WAYS, _KINDS))
    if up == down or level == loss or _TWIST.search(text):
        return None
    return EXPOSURES[down != loss]
