import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matsci.text.normalise import normalise
from matsci.text.tokens import tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("at 800°C.", "at 800 °C ."),
        ("Fe(NO3)3·9H2O (5 wt.%)", "Fe(NO3)3·9H2O ( 5 wt.% )"),
        ("see Fig. 3, 1,200rpm", "see Fig. 3 , 1,200 rpm"),
        ("La0.6Sr0.4CoO3-based", "La0.6Sr0.4CoO3 - based"),
        ("(NH4)2SO4 and Ca(OH)2", "(NH4)2SO4 and Ca(OH)2"),
        ("for <nUm> h at pH<7", "for <nUm> h at pH < 7"),
    ],
)
def test_chemistry_is_cut_where_a_chemist_would(text, tokens):
    assert [text[start:end] for start, end in tokenize(text)] == tokens.split()


@settings(derandomize=True, deadline=None)
@given(st.text("aA2.(), %°C·H\n<>é"), st.sets(st.integers(0, 30)))
def test_tokens_hold_all_but_the_spaces_and_respect_cuts(text, cuts):
    tokens = tokenize(text, 5, cuts)
    assert "".join(text[start - 5 : end - 5] for start, end in tokens) == "".join(text.split())
    assert not any(start < cut < end for start, end in tokens for cut in cuts)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Fe₂O₃", "Fe2O3"),
        ("CuSO4*5H2O at 80 degC", "CuSO4·5H2O at 80 °C"),
        ("S cm⁻¹", "S cm-1"),
        ("25℃ 25ºC 25˚C 25⁰C", "25°C 25°C 25°C 25°C"),
        ("∼5\u00a0µm", "~5 μm"),
        ("ﬁlm–sub\u00adstrate", "film-substrate"),
        ("x ≠ 2 Å, 5‰", "x ≠ 2 Å, 5‰"),
    ],
)
def test_normalising_gives_one_spelling_and_loses_no_meaning(text, plain):
    assert normalise(text) == plain
