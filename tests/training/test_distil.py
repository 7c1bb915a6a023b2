import json
import random

from spacy_ddi.corpus.files import write_docs
from spacy_ddi.drugs.passages import Passage
from spacy_ddi.schema import Mention
from spacy_ddi.training.distil.drugs import Usage
from spacy_ddi.training.distil.pool import pool
from spacy_ddi.training.splicing import splice
from spacy_ddi.training.variation import Variation

KEPT = "Fluconazole increases the blood levels of tacrolimus."


def test_the_pool_has_no_test_sentence_however_it_is_written(annotate, tmp_path):
    write_docs(
        [annotate("Take 5 mg of {warfarin}, but never with {aspirin}.")], tmp_path / "t.spacy"
    )
    (tmp_path / "a.txt").write_text(
        f"{KEPT} TAKE 10 mg of warfarin - but never with aspirin! {KEPT}"
    )
    pool(tmp_path / "a.txt", tmp_path / "pool.jsonl", [tmp_path / "t.spacy"])
    assert json.loads((tmp_path / "pool.jsonl").read_text()) == {"text": KEPT}


def test_a_words_usual_label_overrules_a_slip():
    tagged, missed = Passage("Zorvex helps", [Mention(0, 6, "brand")]), Passage("Try zorvex", [])
    wrong = Passage("It helps", [Mention(3, 8, "drug")])
    acronym = Passage("acute leukaemia (AL) hurts", [Mention(17, 19, "drug")])
    usage = Usage([tagged] * 4 + [missed, wrong, acronym], gold=[], listed=["AL", "Zorvex"])
    assert usage.overrule(missed).mentions == [Mention(4, 10, "brand")]
    assert usage.overrule(wrong).mentions == usage.overrule(acronym).mentions == []
    assert Usage([tagged], gold=[]).overrule(tagged).mentions == []
    assert Usage([tagged, wrong], gold=[wrong]).overrule(wrong) == wrong


def test_changed_sentences_keep_their_mentions_on_names(tmp_path):
    (tmp_path / "names.jsonl").write_text('{"name": "newmab", "kind": "drug", "typical": true}')
    vary, rng = Variation(lexicon=str(tmp_path / "names.jsonl"), swap=0.5), random.Random(0)
    passage = Passage(
        "Give Abc (not de) or fgh now.", [Mention(*p, "drug") for p in [(5, 8), (14, 16), (21, 24)]]
    )
    random.seed(0)
    for _ in range(200):
        for text, mentions in (
            vary(passage),
            splice(passage, passage, rng),
        ):
            assert mentions
            assert {text[m.start : m.end].lower() for m in mentions} <= {
                "abc",
                "de",
                "fgh",
                "newmab",
            }
