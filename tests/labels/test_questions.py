import random

import pytest

from spacy_ddi.labels.evidence import Evidence
from spacy_ddi.pipeline import relation

DRUGS = ["Zocor", "simvastatin", "statins", "other statins", "ketoconazole", "warfarin", "digoxin"]
SENTENCES = [
    "{} increases the plasma concentration of {} and {}.",
    "Patients received {}, {} or placebo with {}.",
    "{} did not affect the pharmacokinetics of {}.",
    "Avoid {} in patients who take {}, as well as {}.",
    "Headache occurred with {} and with {}.",
    "{} | {} | 20% increase in AUC",
    "Monitor patients on {}.",
]


@pytest.mark.parametrize("section", ["Drug Interactions", "Adverse Reactions"])
def test_questions_that_are_not_asked_change_no_finding(shipped, section, monkeypatch):
    rng, asked, ask = random.Random(0), [], relation.ask
    text = "\n".join(rng.choice(SENTENCES).format(*rng.choices(DRUGS, k=3)) for _ in range(150))
    monkeypatch.setattr(relation, "ask", lambda model, q: asked.append(len(q)) or ask(model, q))

    def findings():
        doc = shipped.make_doc(text)
        doc._.ddi_subject, doc._.ddi_section = ["Zocor", "simvastatin"], section
        doc = shipped(doc)
        found = [*doc._.ddis, *doc._.ddi_inferred, *doc._.ddi_non_interactions]
        return [{**item, "score": None} for item in found], [item.score for item in found]

    found, scores = findings()
    monkeypatch.setattr(Evidence, "_drop_idle", lambda *_: None)
    assert findings() == (found, pytest.approx(scores, abs=1e-4))
    assert found and asked[0] < asked[1]
