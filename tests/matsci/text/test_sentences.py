import pytest

from matsci.annotations import Span
from matsci.text.sentences import keep_spans_whole, split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "sentence",
    [
        "The peaks in Fig. 3 match those in Figs. S1 and S2.",
        "We added 5 wt.% Ni and 2 at. % Co.",
        "We added 5 wt. % Ni to ca. 5 nm grains.",
        "Fe(NO3)3·9H2O and CuSO4.5H2O were held at 800°C for 1.5 h.",
        "It follows Eq. 2 and Ref. 14, i.e. Vegard's law.",
        "Urea (Acme Chemical Co., Ltd., No. 4) was used as received.",
        "Smith et al. (2004) measured it vs. Ag/AgCl.",
        "It was washed with aq. NaOH and conc. HCl, then sat. NaCl.",
        "The solid (m.p. 120 °C, approx. 2 g) took 2 equiv. LiOH.",
        "It was held at 80 deg. C for a day.",
        "Cells of E. coli grew on it.",
        "The powder was ground\nand then pressed.",
        "It was held at\r\n800 °C in\r\nAr, as Fig.\r\n2 shows.",
    ],
)
def test_a_stop_inside_a_sentence_does_not_end_it(sentence):
    assert sentences(f"{sentence} It worked.") == [sentence, "It worked."]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("It was held for 2 h.", "The powder was ground."),
        ("It was fired at 800°C.", "TiO2 formed."),
        ("It was cooled to 77 K.", "Then it cracked."),
        ("It was stirred for 30 min.", "After that it gelled."),
        ("It was annealed under Ar.", "The film darkened."),
        ("It was doped with Co.", "The film darkened."),
        ("The acid was added.", "pH fell to 2."),
        ("The acid was added.", "α-Fe2O3 formed."),
        ("The acid was added.", "n-Butanol followed."),
        ("The acid was added.", "10 mL of water followed."),
        ("This is known.¹²", "The rest is new."),
        ("This is known.[3,4]", "The rest is new."),
    ],
)
def test_sentences_end_where_a_chemist_ends_them(first, second):
    assert sentences(f"{first} {second}") == [first, second]


def test_a_heading_is_its_own_sentence():
    assert sentences(" Methods\r\n\r\nZnO was dried. \n") == ["Methods", "ZnO was dried."]


def test_lines_in_lower_case_stay_apart():
    assert sentences("the gel aged .\nthe film cracked .") == [
        "the gel aged .",
        "the film cracked .",
    ]


def test_no_boundary_cuts_a_span():
    spans = [Span(3, 8, "X"), Span(15, 18, "X")]
    assert keep_spans_whole([(0, 5), (6, 10), (11, 14), (16, 20)], spans) == [
        (0, 10),
        (11, 14),
        (15, 20),
    ]
