import random

import pytest
import spacy
from spacy.tokens import Span

from spacy_ddi.batch import extract, extraction, load_pipeline
from spacy_ddi.documents import Document, Entity, Failure, Section
from spacy_ddi.errors import InputError

from .toy import NLP, document, results, rows, toy_pipeline


def test_a_row_holds_the_words_and_where_they_are():
    sections = (
        Section("title", "No drugs."),
        Section("7", "Be careful.\n\n Aspirin raises warfarin.\n"),
    )
    (row,) = rows(Document("a.xml", "d1", sections, "A title", "https://example.org/1"))
    assert row[:18] == (
        *("a.xml", "d1", "7", "Aspirin raises warfarin.", "Aspirin", "warfarin", "mechanism", 0.9),
        *(False, "", "", "", ""),
        *(0, 7, 15, 23, 14),
    )
    assert (row.title, row.url, row.model_version) == ("A title", "https://example.org/1", "toy-1")


@pytest.mark.parametrize("seed", range(10))
def test_offsets_point_at_the_words_however_a_text_is_cut(seed):
    rng = random.Random(seed)
    words = [
        "aspirin",
        "digoxin+warfarin",
        "raises",
        "😀",
        "é\u0301",
        "the",
        "\u00a0",
        "(quinidine)",
    ]
    sentences = [f"Thus {' '.join(rng.choices(words, k=8))} today." for _ in range(30)]
    text = "".join(sentence + rng.choice([" ", "\r\n", "\n\n", "  "]) for sentence in sentences)
    whole = rows(text)
    assert whole
    for row in whole:
        assert text[row.sentence_start :].startswith(row.sentence)
        assert [row.sentence[a:b] for a, b in row.extents] == [row.drug1, row.drug2]
    short = toy_pipeline()
    short.max_length = 300
    assert list(next(extract([document(text)], short)).rows) == whole


def test_a_file_s_own_annotations_are_used_exactly():
    entities = (Entity(0, 3, "Chemical", "D1"), Entity(4, 7, "Chemical", "D2"))
    marked = Section("abstract", "Foo/bar raises aspirin.", 100, entities)
    unmarked = Section("body", "Aspirin raises warfarin.", 200, ())
    (row,) = rows(Document("a", "1", (marked, unmarked)))
    assert (row.drug1, row.drug2, row.drug1_kb_id, row.drug2_kb_id) == ("Foo", "bar", "D1", "D2")
    assert (row.sentence_start, row.drug2_start, row.drug1_type) == (100, 4, "Chemical")


def test_a_failing_document_is_named_and_the_rest_keep_their_order():
    unread = Failure("b.xml", "", "is empty")
    found = results("Aspirin raises warfarin.", unread, "CRASH", "", "Digoxin raises aspirin.")
    assert found[1:3] == [unread, Failure("a.txt", "document 3", "RuntimeError: the host failed")]
    assert [[row.drug1 for row in found[i].rows] for i in (0, 3, 4)] == [
        ["Aspirin"],
        [],
        ["Digoxin"],
    ]


def test_a_skipped_sentence_is_a_failure_beside_the_document_s_rows():
    result, failure = results("Aspirin raises warfarin. Now SKIP this.")
    assert len(list(result.rows)) == 1
    assert str(failure) == (
        "a.txt: document 1, character 25: skipped the sentence 'Now SKIP this.'...: too many drugs"
    )


def test_a_sentence_beyond_the_pipeline_s_limit_is_a_failure():
    nlp = toy_pipeline()
    nlp.max_length = 50
    (failure,) = extract([document("word " * 20)], nlp)
    assert failure.cause == "It has a sentence of more than 50 characters."


def test_documents_are_streamed(monkeypatch):
    monkeypatch.setattr(extraction, "BATCH_CHARACTERS", 2000)
    documents = (document("Ten chars." * 100, str(n)) for n in range(100))
    next(extract(documents, NLP))
    assert next(documents).id == "2"


def test_a_long_text_goes_to_spacy_a_few_pieces_at_a_time(monkeypatch):
    monkeypatch.setattr(extraction, "BATCH_CHARACTERS", 200)
    nlp, calls = toy_pipeline(), []
    nlp.max_length, pipe = 300, nlp.pipe
    nlp.pipe = lambda docs: pipe(calls.append(list(docs)) or calls[-1])
    text = "We gave mycophenolic acid (MPA)." + " Aspirin raises MPA." * 200
    (result,) = extract([document(text)], nlp)
    assert [row.drug2_name for row in result.rows] == ["mycophenolic acid"] * 200
    assert max(map(len, calls)) == 2


def test_an_abbreviation_means_what_its_own_document_says():
    use = " Aspirin raises MPA."
    found = rows(
        "We gave mycophenolic acid (MPA)." + use,
        "We gave medroxyprogesterone acetate (MPA)." + use,
        "We gave mycophenolic acid (MPA) or medroxyprogesterone acetate (MPA)." + use,
        "We gave digoxin (MPA)." + use,
    )
    assert {row.drug2 for row in found} == {"MPA"}
    names = [row.drug2_name for row in found]
    assert names == ["mycophenolic acid", "medroxyprogesterone acetate", "MPA", "MPA"]


def test_a_linker_s_results_are_kept():
    links = {"Aspirin": [("C0004057", 0.98), ("C1", 0.7)]}
    Span.set_extension("kb_ents", getter=lambda span: links.get(span.text, []), force=True)
    try:
        (row,) = rows("Aspirin raises warfarin.")
    finally:
        Span.remove_extension("kb_ents")
    assert (row.drug1_links, row.drug2_links) == ("C0004057=0.98|C1=0.70", "")


def test_a_pipeline_without_the_component_is_refused_or_completed(tmp_path):
    with pytest.raises(InputError, match="no active ddi_relation"):
        next(extract([document("Aspirin raises warfarin.")], spacy.blank("en")))
    NLP.to_disk(tmp_path / "whole")
    assert load_pipeline(str(tmp_path / "whole")).pipe_names == ["toy_ddis"]
    NLP.config.to_disk(tmp_path / "config.cfg")
    with pytest.raises(InputError, match="cannot load this spaCy pipeline"):
        load_pipeline(str(tmp_path))
