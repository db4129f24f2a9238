import pytest

from matsci.formats.papers.scripts import Run, render, tagged_runs


@pytest.mark.parametrize(
    ("tagged", "text"),
    [
        ("10<sup>3</sup> cycles", "10³ cycles"),
        ("2 × 10<sup>12</sup> cm<sup>−</sup><sup>2</sup>", "2 × 10¹² cm⁻²"),
        ("0.2 Ohmcm<sup>2</sup>", "0.2 Ohmcm²"),
        ("SO<sub>4</sub><sup>2−</sup> and Fe<sup>3+</sup>", "SO4²⁻ and Fe³⁺"),
        ("by <sup>13</sup>C NMR of 3d<sup>10</sup> ions", "by ¹³C NMR of 3d¹⁰ ions"),
        ("t<sup>1/2</sup>", "t^(1/2)"),
        ("La<inf>1−x</inf>Sr<inf>x</inf>MnO<inf>3</inf>", "La1−xSrxMnO3"),
        ("P2<sub>1</sub>/c", "P2₁/c"),
        ("800 <sup>o</sup>C on the 2<sup>nd</sup> day", "800 °C on the 2nd day"),
        ("at pH 7<sup>12</sup>.", "at pH 7 [12]."),
        ("in TiO<sub>2</sub><sup>3</sup>, too", "in TiO2 [3], too"),
        ("(thin films)<sup>3</sup> at (m/s)<sup>2</sup>", "(thin films) [3] at (m/s)²"),
        ("since 2019<sup>3</sup>", "since 2019 [3]"),
        ("at 80 °C<sup>4</sup>", "at 80 °C [4]"),
        ("is stable.<sup>1,4–6</sup> It", "is stable [1,4–6]. It"),
        ("at 1600 cm<sup>−1 12</sup>.", "at 1600 cm⁻¹ [12]."),
        ("x < 0.5 and y > 2 &amp; ﬁne", "x < 0.5 and y > 2 & fine"),
    ],
)
def test_raised_and_lowered_text_keeps_its_meaning(tagged, text):
    assert render(tagged_runs(tagged)) == text


def test_a_known_citation_never_joins_a_number():
    assert (
        render([Run("by a factor of 10"), Run("3", "cite"), Run(".")]) == "by a factor of 10 [3]."
    )
    assert render([Run("10"), Run("3", "sup"), Run("4", "cite")]) == "10³ [4]"
    assert render([Run("as in ref. "), Run("3", "cite")]) == "as in ref. 3"
