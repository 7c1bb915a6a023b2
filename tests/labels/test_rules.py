"""The rules around the label model, with answers that the tests choose."""

import re

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from spacy_ddi.candidates.pairs import Candidate, Sentence
from spacy_ddi.labels.direction import direction
from spacy_ddi.labels.measured import stated_actor, stated_change
from spacy_ddi.labels.model import VERDICTS, Answer
from spacy_ddi.labels.readings import CLASS, label_view
from spacy_ddi.labels.synonyms import merged_names
from spacy_ddi.pipeline import relation
from spacy_ddi.schema import Mention

UNSAID = np.array([0.0, 0.0, 1.0])
KINDS = {"{": "drug", "[": "group", "<": "brand"}


def sentence(marked):
    """Drugs stand in braces, classes in square brackets and brands in angle brackets."""
    mentions = [
        Mention(match.start() - 2 * i, match.end() - 2 * i - 2, KINDS[match[0][0]])
        for i, match in enumerate(re.finditer(r"[{[<].*?[]}>]", marked))
    ]
    text = re.sub(r"[][{}<>]", "", marked)
    return Sentence(Doc(spacy.vocab.Vocab()), text, 0, len(text), mentions)


def answer(verdict, chance=0.99):
    verdicts = chance * np.equal(VERDICTS, verdict)
    verdicts[0] += 1 - chance
    return Answer(verdicts, UNSAID, UNSAID)


@pytest.fixture
def judge(shipped, monkeypatch):
    """Run the pipeline on marked text, with one relation score and a function for a label model."""

    def run(marked, reply, score=0.0, subject=None):
        def rows(self, pairs):
            return np.tile([1 - score, 0, 0, score, 0], (len(pairs), 1))

        for method in [name for name in vars(relation.RelationExtractor) if "classify" in name]:
            monkeypatch.setattr(relation.RelationExtractor, method, rows)
        monkeypatch.setattr(relation, "ask", lambda _, pairs: {c: reply(c) for c in pairs})
        made = sentence(marked)
        doc = shipped.make_doc(made.doc_text)
        doc.ents, doc._.ddi_subject = [m.to_span(doc) for m in made.mentions], subject
        return shipped.get_pipe("ddi_relation")(doc)

    return run


def names(findings):
    return [f"{finding.drug1}|{finding.drug2}" for finding in findings]


@pytest.mark.parametrize(
    ("text", "actor", "change"),
    [
        ("{Foo} increased the mean AUC of {bar}.", "drug1", "increase"),
        ("{Foo} plasma clearance is lower with {bar}.", "drug2", "increase"),
        ("Giving {foo} with {bar} reduced exposure to {foo}.", "drug2", "decrease"),
        ("{Foo} raised the AUC of {bar} and lowered its clearance.", "drug1", None),
        ("Stopping {foo} increased {bar} levels.", "drug1", None),
        ("{Foo} levels rose and {bar} levels fell.", None, "decrease"),
        ("{Foo} potentiates {bar}.", None, None),
    ],
)
def test_the_measured_drug_is_acted_on(text, actor, change):
    view = label_view(Candidate(sentence(text), 0, 1))
    assert stated_actor(view) == actor
    assert not actor or stated_change(view) == change


@pytest.mark.parametrize(
    ("text", "first_acts", "expected"),
    [
        ("{Foo} increased the AUC of {bar}.", 0.6, "drug1"),
        ("{Foo} with {bar} increased the AUC.", 0.6, None),
        ("{Foo} with {bar} increased the AUC.", 0.99, "drug1"),
        ("The AUC of {foo} was increased by {bar}.", 0.99, None),
    ],
)
def test_a_direction_needs_the_words_or_a_sure_model(text, first_acts, expected):
    given = answer("mechanism")._replace(actors=np.array([first_acts, 1 - first_acts, 0]))
    pair = Candidate(sentence(text), 0, 1)
    assert direction(pair, "mechanism", given).get("precipitant") == expected
    assert not direction(pair, "effect", given)


def test_a_view_marks_classes():
    view = label_view(Candidate(sentence("[Azoles] raise {bar}"), 0, 1))
    assert view == (CLASS, "<drug1>", "raise", "<drug2>")


@pytest.mark.parametrize(
    ("text", "are_one"),
    [
        ("[monoamine oxidase inhibitors] ([MAOIs])", True),
        ("[hypoglycemics] [agents that CYP2C9 clears]", True),
        ("{amlodipine besylate} raised {amlodipine}", True),
        ("<Lipitor> raised {atorvastatin}", True),
        ("<Lipitor> raised {digoxin}", False),
        ("[antidepressants] ([SSRIs])", False),
        ("[azoles] ({ketoconazole})", False),
        ("{calcium carbonate} and {calcium}", False),
    ],
)
def test_names_of_one_drug(text, are_one):
    first, second = merged_names(sentence(text))
    assert (first == second) == are_one


def test_a_class_and_its_short_form_give_one_row_on_a_label(judge):
    text = "Avoid [monoamine oxidase inhibitors] ([MAOIs])"
    stated = judge(f"{text} with {{zorb}}.", lambda _: answer("advice"), 0.9, "zorb")
    inferred = judge(f"{text}.", lambda _: answer("advice"), 0.9, "zorb")
    assert (len(stated._.ddis), len(inferred._.ddi_inferred)) == (1, 1)


def test_two_partners_of_the_subject_are_no_pair(judge):
    doc = judge("Risks increase with {foo} and {bar}.", lambda _: answer("effect"), 0.9, "zorb")
    assert names(doc._.ddi_inferred) == ["foo|zorb", "bar|zorb"]
    assert not doc._.ddis


@pytest.mark.parametrize(
    ("text", "score", "chance", "labels"),
    [
        ("Coadministration of {foo} increased the AUC of {bar}.", 0.15, 0.99, ["mechanism"]),
        ("{Foo} doubled the AUC of {bar}.", 0.3, 0.99, ["mechanism"]),
        ("{Foo} doubled the AUC of {bar}.", 0.3, 0.7, []),
        ("{Foo} doubled the AUC of {bar}.", 0.0, 0.99, []),
        ("{Foo} doubled the AUC of {bar}.", 0.6, 0.99, ["mechanism"]),
        ("{Foo} doubled the harm of {bar}.", 0.3, 0.99, []),
        ("{Foo} doubled the harm of {bar}.", 0.6, 0.99, ["advice"]),
    ],
)
def test_a_sure_mechanism_is_added_or_retyped(judge, text, score, chance, labels):
    doc = judge(text, lambda _: answer("mechanism", chance), score)
    assert [ddi.label for ddi in doc._.ddis] == labels


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{Foo} did not affect levels of {bar} or {baz}.", ["Foo|bar", "Foo|baz"]),
        ("{Foo} did not affect levels of [azoles] such as {bar}.", ["Foo|bar"]),
        ("{Foo} did not affect levels of {bar}, a [CYP3A substrate].", ["Foo|bar"]),
        ("{Foo} did not affect levels of [azoles].", ["Foo|azoles"]),
        ("<Lipitor> ({atorvastatin}) did not affect levels of {bar}.", ["atorvastatin|bar"]),
        ("{Foo} did not affect the protein binding of {bar}.", []),
        ("In rats, {foo} did not affect levels of {bar}.", []),
    ],
)
def test_which_denials_are_stated(judge, text, expected):
    doc = judge(text, lambda pair: answer("no_interaction", 0.9 if pair.first else 0.99))
    assert names(doc._.ddi_non_interactions) == expected


@pytest.mark.parametrize(("score", "count"), [(0.8, 0), (0.95, 1)])
def test_a_regimen_is_dropped_unless_the_relation_model_is_firm(judge, score, count):
    doc = judge("Patients received {foo} and {bar}.", lambda _: answer("none"), score)
    assert len(doc._.ddis) == count


def test_a_drug_and_its_salt_are_no_pair(judge):
    text = "{Methylphenidate hydrochloride} raised {methylphenidate} levels."
    assert not judge(text, lambda _: answer("mechanism"), 0.9)._.ddis
