import random
import sys
import unicodedata

from spacy_ddi.words import locate_words, normal_words, number_words, split_words


def test_words_do_not_depend_on_typography():
    plain = normal_words("Beta-blockers' effect (10 mg) on café fibrin")
    fancy = "Beta‐blockers®’\u00a0ef\u00adfect (２５ mg)\u200b on café ﬁbrin"
    assert normal_words(unicodedata.normalize("NFD", fancy)) == normal_words(fancy) == plain


def test_offsets_point_at_the_words_and_no_word_holds_a_space():
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(
            chr(rng.choice([32, rng.randrange(800), rng.randrange(0xE000, sys.maxunicode // 12)]))
            for _ in range(30)
        )
        words, bounds = locate_words(text)
        assert [text[start:end] for start, end in bounds] == words == split_words(text)
        assert all(word.split() == [word] for word in normal_words(text))


def test_words_are_numbered_in_order_of_appearance():
    distinct, places = number_words(["b", "a", "b", "c"])
    assert (distinct, places.tolist()) == (["b", "a", "c"], [0, 1, 0, 2])
