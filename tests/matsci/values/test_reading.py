import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matsci.values.quantities import SI_UNITS
from matsci.values.reading import WORDS, read_value
from matsci.values.units import _quantities

READINGS = {
    (1073.15, 1073.15, "K"): "800 °C|800°C|800 degC|800 oC|800 8C|800 ºC|800℃|800 ◦C|800 Â°C"
    "|800 \x01C|800 degrees Celsius|~800 °C|ca. 800 °C|800 °C21|1073.15 K|1,073.15 K|1472 °F",
    (1073.15, 1123.15, "K"): "800–850 °C|800-850°C|800 to 850 °C|between 800 and 850 °C"
    "|from 850 °C to 800 °C|800 °C–850 °C|825 ± 25 °C|825 +/- 25 degC|(825 ± 25) °C|800~850 °C",
    (253.15, 263.15, "K"): "−20 to −10 °C|-20--10 °C",
    (0.12, 0.12, "S/m"): "1.2 × 10−3 S cm−1|1.2x10-3 S/cm|1.2 × 10⁻³ S·cm⁻¹|1.2e-3 Scm-1"
    "|1.2 mS cm–1|1.2 Â 10À3 S cmÀ1|1.2 × 10^{-3} S cm^{-1}|1.2 × 10- 3 S cm- 1",
    (0.1, 0.1, "S/m"): "10-3 S cm-1|10 − 3 S/cm|10⁻³ S/cm|10^-3 S/cm",
    (0.11, 0.13, "S/m"): "(1.2 ± 0.1) × 10−3 S/cm|1.2 ± 0.1 × 10−3 S/cm",
    (3500, 3500, "W/m^2"): "350 mW/cm2|350 mW cm−2|0.35 Wcm-2|350 mW/cm²",
    (500, 500, "mol/m^3"): "0.5 M|0,5 M|500 mM|0.5 mol L-1|0.5 mol/dm3|.5 molar",
    (0.05, 0.05, "kg/kg"): "5 wt%|5 wt.%|5 wt %|5 % w/w|5% by weight|50 mg/g",
    (0.05, 0.05, "mol/mol"): "5 mol%|5 at.%|1:20 molar ratio",
    (9000, 9000, "s"): "2 h 30 min|2h30min|2.5 hours|150 min",
    (600, 900, "s"): "10-15 min|10−15 min",
    (1800, 1800, "s"): "half an hour|30 mins",
    (540000, 540000, "C/kg"): "150 mA h g-1|150 mAh/g|150 mAhg−1",
    (0.05, 0.05, "K/s"): "3 °C/min|3 K min-1|3 degCmin- 1|3 °C per minute|3 C/min",
    (250, 250, "1/s"): "15 000 rpm|15,000 rpm",
    (1.5, 1.5, "W/(m K)"): "1.5 W/mK|1.5 W m-1 K-1|1.5 W/(m·K)|1.5 W/m-K",
    (1.2e-5, 1.2e-5, "1/K"): "12 × 10−6 K−1|12×10-6/K|12 × 10−6 /°C|12 ppm/K",
    (3.6e6, 3.6e6, "J/m^3"): "3.6 J cm−3|1 Wh/L",
    (2e-5, 2e-5, "ohm m^2"): "0.2 Ω cm2|0.2 Ωcm2|0.2 ohm·cm2|200 mΩ cm²",
    (2e-5, 2e-5, "m"): "20 μm|20 µm|20 um|20-μm-thick|20 microns",
    (0.01, 0.02, "m"): "1 cm-2 cm|10-20 mm",
    (3.905e-10, 3.905e-10, "m"): "3.905 Å|3.905(2) Å",
    (1.23, 1.23, "V"): "1.23 V vs. RHE|1230 mV",
    (9, 10, "pH"): "pH 9-10|pH = 9–10",
    (973.15, None, "K"): ">700 °C|above 700 °C|≥ 700°C|not below 700 °C",
    (None, 10, "Pa"): "<10 Pa|less than 0.1 mbar|no higher than 10 Pa|not exceeding 10 Pa",
}


@pytest.mark.parametrize(("expected", "texts"), READINGS.items(), ids=str)
def test_one_value_reads_the_same_however_it_is_written(expected, texts):
    for text in texts.split("|"):
        reading = read_value(text)
        assert (reading.si_min, reading.si_max, reading.si_unit) == pytest.approx(expected), text


@pytest.mark.parametrize(
    "text",
    [
        *("800", "0.5 C", "8000C", "5 A", "1 N", "5 m", "5 deg", "5 ML", "5 ms-1", "100 mesh"),
        *("10-12 M", "104 S/cm", "1019 cm-3", "2-4 × 10-3 S/cm", "3 × 100 mL", "20e30 nm"),
        *("900 mW/cm−2", "5 mA cm2", "1 S cm1", "0.2 Ω cm−2", "50 kg/cm2", "5 °C min"),
        *(
            "1.200 °C",
            "700,800 °C",
            "12,24 h",
            "1200-50 °C",
            "2 and 4 h",
            "1:2:3 ratio",
            "1:0 ratio",
        ),
        *("10.000 rpm", "5.10-6 Pa"),
        *("10-2.5 M", "5 x 5 x 30 mm", "5 g to 10 mL", "0850 K", "9" * 200 + " K"),
    ],
    ids=lambda text: text[:20],
)
def test_what_has_no_certain_reading_is_blank_and_says_why(text):
    reading = read_value(text)
    assert (reading.si_min, reading.si_max, reading.si_unit) == (None, None, "")
    assert reading.unread not in ("", WORDS)


def test_words_stay_words():
    for text, quantity in [("overnight", "time"), ("room temperature", "temperature")]:
        reading = read_value(text)
        assert (reading.quantity, reading.si_min, reading.unread) == (quantity, None, WORDS)


@pytest.mark.parametrize(
    ("before", "text", "after", "quantity", "number"),
    [
        ("Tc was raised by ", "50 °C", ".", "temperature difference", 50),
        ("It was held ", "50 °C", " above the melting point.", "temperature difference", 50),
        ("in steps of ", "90 °F", "", "temperature difference", 50),
        ("in a second step of ", "50 °C", "", "temperature", 323.15),
        ("in the interval of ", "50–80 °C", "", "temperature", 323.15),
        ("At ", "50 °C", " higher yields were found.", "temperature", 323.15),
        ("NiO is wholly reduced by ", "800 °C", ".", "", None),
        ("ΔT = ", "50 °C", "", "temperature difference", 50),
        ("It was dried by heating at ", "50 °C", " for a day.", "temperature", 323.15),
        ("It was calcined at ", "500 C", " in air.", "temperature", 773.15),
        ("The dried cell was charged at ", "5 C", ".", "", None),
        ("It was centrifuged at ", "8000 g", ".", "", None),
        ("It was heated at ", "5 °C", " a minute.", "", None),
        ("PVP (Mw ", "40 K", ")", "", None),
        ("It was dipped in ", "5 mm", " NaOH solution.", "", None),
        ("at an angle of ", "180°", ".", "angle", 3.14159265359),
        ("a zeolite (Si/Al = ", "25", ")", "ratio", 25),
        ("mixed ", "1:4", " with water", "ratio", 0.25),
        ("It was held within ±", "2 °C", ".", "temperature difference", 2),
        ("It was annealed at Tg + ", "20 °C", ".", "temperature difference", 20),
        ("It was stable for ", "over 2 h", ".", "time", 7200),
        ("It was added ", "over 2 h", ".", "", None),
        ("It was pressed ", "under 5 MPa", ".", "", None),
        ("It must not rise ", "above 80 °C", ".", "", None),
        ("for twenty-", "four hours", ".", "", None),
        ("for ", "two hours", " and a half.", "", None),
        ("It gave ", "5 mmol h−1", " gcat−1.", "", None),
        ("It gave ", "2 W", " (m K)−1.", "", None),
        ("under a current of ", "2 A", ".", "current", 2),
    ],
)
def test_the_sentence_settles_what_a_unit_means(before, text, after, quantity, number):
    reading = read_value(text, before, after)
    assert (reading.quantity, reading.si_min) == (quantity, number)


def test_no_two_quantities_share_a_dimension():
    assert len(_quantities()) == len(SI_UNITS)


_PIECES = [*"0129 .,-−±×/^:()%°e", "10", "C", "m", "h", "cm", "S", "to", "pH", "ratio", "⁻³", "ſix"]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=9).map("".join))
def test_any_text_gives_ordered_ends_or_a_reason(text):
    reading = read_value(text)
    ends = [end for end in (reading.si_min, reading.si_max) if end is not None]
    assert ends == sorted(ends)
    assert bool(ends) == bool(reading.si_unit) == (not reading.unread)
