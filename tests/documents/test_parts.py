import gzip
import random
import zipfile
from functools import partial

import pytest

from spacy_ddi.documents import Document, Failure, read_documents
from spacy_ddi.documents.parts import Part, split_source
from spacy_ddi.documents.reading import checked_options, read_inputs, without_notices

HEAD = '<?xml version="1.0" encoding="{}"?>\n<!DOCTYPE PubmedArticleSet>\n<PubmedArticleSet>\n'
END = "</PubmedArticleSet>\n"


def citation(number, abstract="Caf\xe9 raises warfarin."):
    text = f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract>" if abstract else ""
    return (
        f"<PubmedArticle>\n<MedlineCitation><PMID>{number}</PMID>{' ' * 900}\n<Article>"
        f"<ArticleTitle>T</ArticleTitle>{text}</Article></MedlineCitation></PubmedArticle>\n"
    )


def whole(path):
    notices = []
    return list(read_documents(path, on_notice=notices.append)), notices


def in_parts(path, characters=1000):
    """What `whole` gives, and the parts."""
    reader = partial(split_source, characters=characters)
    items = list(read_inputs(path, checked_options(None, None, "utf-8"), reader))
    read = (x for item in items for x in (item.read() if isinstance(item, Part) else [item]))
    notices = []
    found = list(without_notices(read, notices.append)), notices
    return found, [item for item in items if isinstance(item, Part)]


@pytest.mark.parametrize("seed", range(30))
def test_a_pubmed_file_reads_the_same_in_parts(tmp_path, seed):
    rng = random.Random(seed)
    oddities = [
        lambda n: citation(n, ""),
        lambda n: citation(n, "a < b"),
        lambda n: citation(n, "&unknown;"),
        lambda n: citation(""),
        lambda n: citation(n, "long " * 5000),
        lambda n: f"<!--{citation(n) * 9}-->",
        lambda n: f"<?skip {citation(n) * 9}?>",
        lambda n: citation(n, f"<![CDATA[{citation(n) * 9}]]>"),
        lambda n: "<DeleteCitation><PMID>1</PMID></DeleteCitation>",
        lambda n: "<Stray>text</Stray>",
    ]
    records = [(rng.choice(oddities) if rng.random() < 0.15 else citation)(n) for n in range(200)]
    encoding = rng.choice(["utf-8", "iso-8859-1"])
    text = HEAD.format(encoding) + citation(1) + "".join(records) + rng.choice([END, END, ""])
    content = text.replace("\n", rng.choice(["\n", "\r\n", ""])).encode(encoding)
    (path := tmp_path / "a.xml").write_bytes(rng.choice([bytes, gzip.compress])(content))
    found, parts = in_parts(path, rng.randrange(300, 3000))
    assert found == whole(path)
    assert len(parts) > 5


def test_a_download_that_was_cut_short_keeps_its_records_and_fails(tmp_path):
    packed = gzip.compress((HEAD.format("utf-8") + "".join(map(citation, range(999)))).encode())
    (path := tmp_path / "a.xml.gz").write_bytes(packed[: len(packed) // 2])
    (items, _), parts = in_parts(path)
    assert parts and items == whole(path)[0]
    assert isinstance(items[-2], Document) and "cut short" in items[-1].cause


@pytest.mark.parametrize(
    ("start", "encoding"), [("", "utf-16"), ("<Stray/>", "utf-8"), ("<!-- ", "utf-8")]
)
def test_a_file_without_safe_seams_is_read_in_one_go(tmp_path, start, encoding):
    text = HEAD.format(encoding) + start + "".join(map(citation, range(50))) + END
    (path := tmp_path / "a.xml").write_text(text, encoding)
    assert in_parts(path) == (whole(path), [])


def test_small_files_are_parts_and_other_large_ones_are_parsed(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("empty.txt", "")
        archive.writestr("large.csv", "text\n" + "Some words.\n" * 9000)
        archive.writestr("small.jsonl", '{"text": "Words."}\n{"text": "More."}\n{')
    found, parts = in_parts(path)
    assert found == whole(path)
    assert [part.filename.name for part in parts] == ["empty.txt", "small.jsonl"]
    assert sum(isinstance(item, Failure) for item in found[0]) == 2
