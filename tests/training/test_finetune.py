import json

import pytest
import spacy

from spacy_ddi.errors import InputError
from spacy_ddi.training.finetune import finetune

OTHERS = [
    "Verapamil raises the serum concentration of dofetilide.",
    "Tramadol must not be combined with selegiline.",
    "Ethanol potentiates the depressant effects of diazepam.",
    "Atenolol was compared with losartan.",
]


def test_it_learns_a_decision_and_keeps_the_rest(tmp_path, shipped, triples):
    text = "Aspirin reduced the efficacy of enalapril in an obsolete assay."
    assert shipped(text)._.ddis
    drugs = [{"id": "a", "start": 0, "end": 7}, {"id": "b", "start": 32, "end": 41}]
    pairs = [{"drug1": "a", "drug2": "b", "label": "none"}]
    reviews = tmp_path / "reviews.jsonl"
    inferred = [{"drug1": "a", "drug2": "Zorbex", "label": "none"}]
    record = {"text": text, "drugs": drugs, "inferred": inferred, "complete": False}
    reviews.write_text(json.dumps(record | {"pairs": []}))
    with pytest.raises(InputError, match="Ignored 1 of the decisions, on inferred rows"):
        finetune(reviews, tmp_path / "tuned")
    reviews.write_text(json.dumps(record | {"pairs": pairs}))
    summary = finetune(reviews, tmp_path / "tuned")
    assert "0 of 1 decisions, and now agrees with 1" in summary and "Ignored 1 of" in summary
    tuned = spacy.load(tmp_path / "tuned")
    assert tuned(text)._.ddis == []
    assert [triples(tuned(other)) for other in OTHERS] == [
        triples(shipped(other)) for other in OTHERS
    ]
    with pytest.raises(InputError, match="is not empty"):
        finetune(reviews, tmp_path / "tuned")
