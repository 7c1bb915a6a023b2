"""The readers of annotated labels, their split, the lessons and the scores."""

import random

import pytest
import torch

from spacy_ddi.corpus.label_sets.nlm import read_nlm
from spacy_ddi.corpus.label_sets.pk import read_pk
from spacy_ddi.corpus.label_sets.statements import Fact, Statement
from spacy_ddi.corpus.label_sets.tac import read_tac
from spacy_ddi.drugs.passages import Passage
from spacy_ddi.errors import InputError
from spacy_ddi.labels.model import COLUMNS, QUESTIONS
from spacy_ddi.schema import Mention
from spacy_ddi.training.class_patterns import find_classes, with_classes
from spacy_ddi.training.labels.lessons import statement_lessons
from spacy_ddi.training.labels.patterns import made_statements
from spacy_ddi.training.labels.score import all_figures, match
from spacy_ddi.training.labels.split import divide
from spacy_ddi.training.labels.train import partial_loss
from spacy_ddi.training.text import fingerprint

NLM = """<document setID="s"><labelDrug name="Zorbex"/><generic name="zorb"/><sentence text="x"/>
<sentence text="&lt;item&gt;Azoles (foo) raise levels.">
<entity id="a" charOffset="6:12" type="Drug_Class"/><entity id="b" charOffset="14:17" type="Drug"/>
<entity id="t" charOffset="19:31" text="raise levels" type="Increase_Interaction"/>
<drugClassMembership drug="b" drugClass="a"/>
<drugInteraction><interaction trigger="t"><relations>
<relation type="hasPrecipitant"><entity id="a"/></relation>
<relation type="hasObject"><labelDrug/></relation></relations></interaction></drugInteraction>
<pair ddi="true" e1="labelDrug" e2="a"/></sentence></document>"""
TAC_SENTENCE = """<Sentence><SentenceText>It lowers foo.</SentenceText><Mention id="m" span="10 3"/>
<Interaction type="Pharmacokinetic interaction" precipitant="m" effect="C54358"/></Sentence>"""
PK = """FileName,Precipitant Type,Precipitant,Precipitant Span Start,Precipitant Span End,\
Object Type,Object,Object Span Start,Object Span End,Modality
1.txt,Active ingredient,Foo ,14,17,Active ingredient,bar ,25,28,Negative"""


def test_nlm(tmp_path):
    (tmp_path / "a.xml").write_text(NLM)
    [statement] = read_nlm(tmp_path)
    assert statement.text == "      Azoles (foo) raise levels."
    assert statement.facts == (
        Fact((6, 12), None, ("mechanism",), True, "increase"),
        Fact((14, 17), None, ("mechanism",), True, "increase", link="example"),
    )


def test_nlm_links_a_pronoun_to_its_antecedent(tmp_path):
    link = """<anaphoraRelation><anaphoraEntity id="p" charOffset="25:28"/>
    <antecedentEntity id="b"/></anaphoraRelation><pair ddi="true" e1="a" e2="p"/>"""
    (tmp_path / "a.xml").write_text(NLM.replace('<pair ddi="true" e1="labelDrug" e2="a"/>', link))
    [statement] = read_nlm(tmp_path)
    links = {fact[:2]: fact.link for fact in statement.facts}
    assert (links[(6, 12), (25, 28)], links[(6, 12), (14, 17)]) == ("", "antecedent")


def test_tac_counts_a_repeated_sentence_once(tmp_path):
    label = f'<Label drug="Zorbex" setid="s"><Sentences>{TAC_SENTENCE * 2}</Sentences></Label>'
    (tmp_path / "a.xml").write_text(label)
    [statement] = read_tac(tmp_path, {"s": ("zorb",)})
    assert statement.subject == ("Zorbex", "zorb")
    assert statement.facts == (Fact(None, (10, 13), ("mechanism",), True, "decrease"),)


def test_pk_mends_drifted_offsets(tmp_path):
    (tmp_path / "sections").mkdir()
    (tmp_path / "sections" / "1.txt").write_text("Bar is good. Foo spares bar.")
    (tmp_path / "all.csv").write_text(PK)
    first, second = read_pk(tmp_path)
    assert (first.facts, first.ingredients) == ((), ("bar",))
    assert second.facts == (Fact((0, 3), (11, 14), ("no_interaction",), True),)


def test_missing_sets_are_named(tmp_path):
    for read in (read_nlm, read_pk):
        with pytest.raises(InputError, match="docs/labels.md"):
            list(read(tmp_path))


def test_parts_share_no_ingredient_and_no_sentence():
    rng, drugs = random.Random(0), [f"drug{a}{b}" for a in "abcdefgh" for b in "abcdefgh"]
    statements = []
    for _ in range(50):
        own = " and ".join(rng.sample(drugs, rng.choice([1, 1, 1, 2])))
        texts = [f"{own} meets {other}." for other in rng.sample(drugs, 8)] + ["Old.", "Test."]
        statements += [Statement("nlm", own, (own,), (own,), text, (), ()) for text in texts]
    parts = divide(statements, barred={fingerprint("test")}, trained={fingerprint("old")})
    assert all(parts.values())
    for key in (lambda s: s.ingredients[0].split(" and "), lambda s: s.text.split()[-1:]):
        sets = [{item for s in part for item in key(s)} for part in parts.values()]
        assert sum(map(len, sets)) == len(set.union(*sets))
    assert "Test." not in {s.text for part in parts.values() for s in part}
    assert "Old." not in {s.text for name in ("dev", "test") for s in parts[name]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Avoid CYP3A or P-gp inhibitors.", ["CYP3A", "P-gp inhibitors"]),
        ("Avoid strong or moderate CYP3A4/5 inducers.", ["strong or moderate CYP3A4/5 inducers"]),
        ("Avoid substrates of CYP2C8 and BCRP.", ["substrates of CYP2C8", "BCRP"]),
        (
            "Stop drugs known to prolong the QT interval.",
            ["drugs known to prolong the QT interval"],
        ),
        ("Zorb is a CYP3A substrate, and these drugs may increase mortality.", []),
        ("Avoid St. John’s wort.", ["St. John’s wort"]),
    ],
)
def test_class_patterns(text, expected):
    assert [text[m.start : m.end] for m in find_classes(text)] == expected


def test_a_class_never_swallows_a_drug():
    passage = Passage("Avoid drugs that raise digoxin levels.", [Mention(23, 30, "drug")])
    assert with_classes(passage) == passage


def allowed(lesson):
    return [
        [answer for answer, ok in zip(answers, lesson.allowed[part], strict=True) if ok]
        for answers, part in zip(QUESTIONS, COLUMNS, strict=True)
    ]


def test_lessons_put_the_subject_in_front_and_keep_the_direction():
    mentions = (Mention(0, 3, "drug"), Mention(11, 17, "drug"))
    fact = Fact((0, 3), (11, 17), ("mechanism",), True, "increase")
    statement = Statement("nlm", "", (), ("Zorbex",), "Foo raises Zorbex", mentions, (fact,))
    plain, pair, fronted = statement_lessons(statement, mentions)
    assert plain.view == ("<drug1>", "raises", "<drug2>") and plain.allowed == pair.allowed
    assert pair.view == ("<label>", "<drug1>", "raises", "<own>", "<drug2>")
    assert allowed(pair) == [["mechanism"], ["drug1"], ["increase"]]
    assert fronted.view == ("<drug1>", "<implied>", "<drug2>", "raises", "<own>", "<same1>")
    assert allowed(fronted) == [["mechanism"], ["drug2"], ["increase"]]


def test_a_class_that_is_an_example_is_not_taught_as_no_interaction():
    text = "Zorbex boosts sedatives such as opioids"
    mentions = (Mention(0, 6, "brand"), Mention(14, 23, "group"), Mention(32, 39, "group"))
    fact = Fact((0, 6), (14, 23), ("effect",))
    statement = Statement("nlm", "", (), ("Zorbex",), text, mentions, (fact,))
    lessons = list(statement_lessons(statement, mentions))
    assert [allowed(lesson)[0] for lesson in lessons] == [["effect"]] * 3
    assert lessons[0].view == ("<drug1>", "boosts", "<class>", "<drug2>", "such", "as", "<drug0>")


def test_a_long_sentence_keeps_the_mark_of_a_label():
    text = "so " * 40 + "Foo raises Zorbex"
    mentions = (Mention(120, 123, "drug"), Mention(131, 137, "drug"))
    statement = Statement("nlm", "", (), ("Zorbex",), text, (), ())
    assert [lesson.view[0] for lesson in statement_lessons(statement, mentions)] == [
        "so",
        "<label>",
        "<drug1>",
    ]


def test_every_made_sentence_is_complete_and_teaches_an_answer():
    for statement in made_statements(600, random.Random(0)):
        assert not set("{}@") & set(statement.text)
        for lesson in statement_lessons(statement, statement.mentions):
            assert all(allowed(lesson))


def test_an_open_question_teaches_nothing():
    logits = torch.zeros(1, COLUMNS[-1].stop, requires_grad=True)
    mask = torch.ones_like(logits, dtype=torch.bool)
    mask[0, 0] = False
    partial_loss(logits, mask).backward()
    assert logits.grad[0, 0] > 0
    assert not logits.grad[0, COLUMNS[1].start :].any()


def test_a_gold_item_is_matched_once():
    assert match([1, 2], [1, 1, 3], int.__eq__) == (1, 2, 1)


def test_gold_that_we_cannot_find_is_a_miss(shipped):
    text = "Rifampin decreases the AUC of digoxin in elderly people."
    found, unfound = (Fact((0, 8), drug, ("mechanism",), True) for drug in ((30, 37), (41, 48)))
    statements = [
        Statement(source, "d", (), (), text, (), (found, unfound)) for source in ("nlm", "pk")
    ]
    figures = all_figures(shipped, statements)
    assert (figures["NLM pairs"]["p"], figures["NLM pairs"]["r"]) == (1, 0.5)
    assert [figures["PK-DDI direction"][key] for key in ("accuracy", "share of all")] == [1, 0.5]
