"""What the shipped weights make of labels."""

import json
import pickle
import random

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_ddi.errors import InputError
from spacy_ddi.extensions import get_mentions

LABEL = (
    "Avoid concomitant use with strong CYP3A inhibitors. Zorbex did not affect the "
    "pharmacokinetics of digoxin. Rifampin decreased the plasma concentration of zorblatinib."
)
SUBJECT = ("Zorbex", "zorblatinib")


@pytest.fixture
def read(shipped):
    def run(text, subject=SUBJECT, section="", nlp=shipped):
        doc = nlp.make_doc(text)
        doc._.ddi_subject, doc._.ddi_section = subject, section
        return nlp(doc)

    return run


def names(findings):
    return [(finding.drug1.text, str(finding.drug2)) for finding in findings]


def test_the_three_kinds_are_kept_apart(read):
    doc = read(LABEL)
    assert names(doc._.ddi_inferred) == [("strong CYP3A inhibitors", "Zorbex")]
    assert names(doc._.ddi_non_interactions) == [("Zorbex", "digoxin")]
    assert names(doc._.ddis) == [("Rifampin", "zorblatinib")]
    assert doc._.ddi_inferred[0].label == "advice"
    assert doc._.ddi_non_interactions[0].label == "no_interaction"
    assert not read(LABEL, subject=None)._.ddi_inferred


@pytest.mark.parametrize(
    ("text", "drugs"),
    [
        (
            "Do not use with the following drugs:\n• pimozide\n• cisapride",
            ["pimozide", "cisapride"],
        ),
        ("Interacting Agents | Recommendation\n\nGemfibrozil | Avoid use", ["Gemfibrozil"]),
        (
            "7.2 Warfarin\n\nConcomitant use may increase the risk of serious bleeding.",
            ["Warfarin"],
        ),
        ("Avoid grapefruit juice during treatment.", ["grapefruit juice"]),
        ("Advise patients to avoid St. John's wort.", ["St. John's wort"]),
        ("Avoid use with CYP3A or P-gp inhibitors.", ["CYP3A", "P-gp inhibitors"]),
        ("Avoid drugs that prolong the QT interval.", ["drugs that prolong the QT interval"]),
        ("Patients were randomized to docetaxel or placebo.", []),
        ("Sodium hydroxide is added to adjust pH.", []),
        ("Monitor serum potassium and magnesium levels.", []),
        ("Adverse reaction | Zorbex | Docetaxel\n\nNausea | 12 | 14", []),
    ],
)
def test_inferred(read, text, drugs):
    doc = read(text)
    assert names(doc._.ddi_inferred) == [(drug, "Zorbex") for drug in drugs]
    assert not doc._.ddis


def test_a_lead_in_stands_in_for_a_subject(shipped):
    lead = "The following drugs may increase the plasma concentration of digoxin:"
    [found] = shipped(f"{lead}\n• amiodarone")._.ddi_inferred
    assert (found.precipitant.text, found.object, found.exposure) == (
        "amiodarone",
        "digoxin",
        "increase",
    )
    assert found.context == lead


def test_the_recogniser_types_classes_and_foods(shipped):
    doc = shipped("Avoid moderate CYP2C9 inducers, P-gp substrates and grapefruit juice.")
    assert [m.label for m in get_mentions(doc)] == ["enzyme_class", "enzyme_class", "food"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ketoconazole increases the AUC of midazolam.", ("Ketoconazole", "midazolam", "increase")),
        ("Cimetidine reduces the clearance of diazepam.", ("Cimetidine", "diazepam", "increase")),
        ("Rifampin increases the metabolism of quinidine.", ("Rifampin", "quinidine", "decrease")),
        (
            "Plasma levels of digoxin are decreased by cholestyramine.",
            ("cholestyramine", "digoxin", "decrease"),
        ),
        ("Phenytoin may alter the metabolism of warfarin.", ("Phenytoin", "warfarin", "None")),
        ("Aspirin may enhance the anticoagulant effect of heparin.", ("None", "None", "None")),
    ],
)
def test_direction(shipped, text, expected):
    [ddi] = shipped(text)._.ddis
    assert tuple(map(str, (ddi.precipitant, ddi.object, ddi.exposure))) == expected


def test_what_was_not_studied_is_not_denied(shipped):
    denied = shipped("Metformin did not alter the pharmacokinetics of sitagliptin.")
    assert names(denied._.ddi_non_interactions) == [("Metformin", "sitagliptin")]
    unknown = shipped("The effect of rifampin on the exposure of sitagliptin has not been studied.")
    assert not unknown._.ddi_non_interactions


@pytest.mark.parametrize(
    "text",
    [
        "Patients with advanced gastric cancer received docetaxel plus cisplatin chemotherapy.",
        "Patients had less nausea with granisetron than with metoclopramide.",
        "Furosemide may lower serum potassium and magnesium levels.",
    ],
)
def test_regimens_comparisons_and_laboratory_values_are_no_interactions(shipped, text):
    assert not shipped(text)._.ddis


def test_a_product_never_interacts_with_itself(shipped, read):
    assert not shipped("Plavix increases the plasma concentration of clopidogrel.")._.ddis
    assert not read("Zorbex increases the plasma concentration of zorblatinib.")._.ddis


def test_its_class_is_no_partner_unless_others_are_meant(read):
    doc = read("NSAIDs may reduce the antihypertensive effect of ACE inhibitors.", "lisinopril")
    assert names(doc._.ddi_inferred) == [("NSAIDs", "lisinopril")]
    doc = read("Avoid concomitant use with other ACE inhibitors.", "lisinopril")
    assert names(doc._.ddi_inferred) == [("ACE inhibitors", "lisinopril")]


def test_a_quiet_section_lowers_scores(read):
    plain, quiet = (read(LABEL, section=name)._.ddis[0].score for name in ("", "DESCRIPTION"))
    assert quiet < plain


def test_tuned_weights_decide_pairs_alone_and_keep_the_rest(read, annotate):
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("ddi_relation")
    taught = annotate("{A} raises {B}.", (0, 1, "mechanism"), vocab_of=nlp)
    nlp.update([Example(taught, taught)], sgd=nlp.create_optimizer())
    doc = read(LABEL, nlp=nlp)
    assert doc._.ddis[0].score == pytest.approx(1 - pipe.explain(doc)[-1].probabilities["none"])
    assert doc._.ddi_inferred
    assert not nlp("Plavix increases the plasma concentration of clopidogrel.")._.ddis


def test_the_version_covers_all_three_models(shipped):
    assert len(set(shipped.get_pipe("ddi_relation").model_version.split("+")[1].split("."))) == 3


FIELDS = ["ddis", "ddi_inferred", "ddi_non_interactions", "ddi_subject", "ddi_section"]


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(doc.vocab))


@pytest.mark.parametrize(
    "journey",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: doc[:].as_doc(copy_user_data=True),
        lambda doc: Doc(doc.vocab).from_json(json.loads(json.dumps(doc.to_json(FIELDS)))),
        Doc.copy,
        through_docbin,
    ],
)
def test_everything_survives(read, journey):
    doc = read(LABEL, section="7 DRUG INTERACTIONS")
    after = journey(doc)
    assert all(doc._.get(name) and doc._.get(name) == after._.get(name) for name in FIELDS)
    assert after._.ddis[0].precipitant.text == "Rifampin"


def test_slices_and_joins(read, shipped):
    doc = read(LABEL)
    last = list(doc.sents)[-1].as_doc(copy_user_data=True)
    assert (last._.ddi_subject, last._.ddi_inferred, len(last._.ddis)) == (SUBJECT, [], 1)
    both = Doc.from_docs([doc, doc])
    assert (both._.ddi_subject, names(both._.ddi_inferred)) == (
        SUBJECT,
        names(doc._.ddi_inferred) * 2,
    )
    assert Doc.from_docs([doc, shipped(LABEL)])._.ddi_subject == ()
    assert Doc.from_docs([doc, read(LABEL, "aspirin")])._.ddi_subject == ()


def test_the_setter_keeps_direction_when_it_reorders(read):
    doc = read(LABEL)
    [ddi] = doc._.ddis
    doc._.ddis = [{**ddi, "drug1": ddi["drug2"], "drug2": ddi["drug1"], "precipitant": "drug2"}]
    assert doc._.ddis == [ddi]
    with pytest.raises(InputError, match="ddi_inferred"):
        doc._.ddis = doc._.ddi_inferred


@pytest.mark.parametrize("subject", [7, [""], ["a", None], "  ", b"aspirin"])
def test_a_bad_subject_is_refused(shipped, subject):
    with pytest.raises(InputError, match="A subject is"):
        shipped.make_doc("Text.")._.ddi_subject = subject


def test_no_text_gives_a_pair_two_verdicts_or_a_product_itself(read):
    rng = random.Random(0)
    parts = "Zorbex|zorblatinib|warfarin|NSAIDs|did not affect|increases|Avoid|with|:|.|\n\n|• "
    for _ in range(60):
        doc = read(" ".join(rng.choices([*parts.split("|"), "|"], k=14)))
        found = [*doc._.ddis, *doc._.ddi_inferred, *doc._.ddi_non_interactions]
        assert len({tuple(finding.mentions) for finding in found}) == len(found)
        assert not any(set(pair) <= set(SUBJECT) for pair in names(found))
        assert all(0 < finding.score <= 1 for finding in found)
