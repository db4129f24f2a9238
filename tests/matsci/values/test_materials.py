import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matsci.values.abbreviations import find_abbreviations
from matsci.values.formulae import written
from matsci.values.materials import read_material

COMPOSITIONS = {
    "Fe:2 O:3": "Fe2O3|Fe₂O₃|α-Fe2O3|𝛼-Fe2O3|Fe 2 O 3|Fe2O3 nanoparticles",
    "Cu:1 S:1 O:9 H:10": "CuSO4·5H2O|CuSO4.5H2O|CuSO4*5 H2O|CuSO4 5H2O|CuSO4•5(H2O)|CuSO4 x 5H2O",
    "Ti:1 O:2": "TiO2 (P25)|TiO2(B)|TiO2(s)",
    "Ca:1 S:1 O:4.5 H:1": "CaSO4·0.5H2O|CaSO4·½H2O",
    "Ru:1 O:2+x H:2x": "RuO2·xH2O",
    "La:0.72 Sr:0.18 Mn:1 O:3-δ": "(La0.8Sr0.2)0.9MnO3−δ|La0.72Sr0.18MnO3 – δ",
    "Li:1+x Al:x Ti:2-x P:3 O:12": "Li1+xAlxTi2−x(PO4)3|Li₁₊ₓAlₓTi₂₋ₓ(PO₄)₃",
    "Li:1 Ni:0.5 Mn:0.5 O:2": "LiNi1/2Mn1/2O2|Li[Ni0.5Mn0.5]O2",
    "Ti:1 O:4 C:12 H:28": "Ti(OiPr)4|Ti(OPr)4|Ti(OC3H7)4",
    "K:1 O:1 H:1": "KOH",
    "C:1 O:1": "CO",
    "Co:1": "Co",
    "Fe:2 V:0.8 W:0.2 Al:1": "Fe2V0.8W0.2Al",
}


@pytest.mark.parametrize(("expected", "texts"), COMPOSITIONS.items())
def test_formulae_become_compositions(expected, texts):
    for text in texts.split("|"):
        assert written(read_material(text, {}).composition) == expected, text


@pytest.mark.parametrize(
    "text", ["PVP", "SOFC", "BSCF", "CNFs", "NPs", "P25", "F127", "SCN10", "P3HT", "ACN", "S-1"]
)
def test_acronyms_and_sample_names_are_not_formulae(text):
    material = read_material(text, {})
    assert (material.composition, material.elements) == ({}, ())


@pytest.mark.parametrize(
    ("text", "elements"),
    [
        ("TiO2/SiO2", "Ti O Si"),
        ("LiFePO4/C", "Li Fe P O C"),
        ("Gd-doped CeO2", "Gd Ce O"),
        ("(La,Sr)MnO3", "La Sr Mn O"),
        ("LnFeO3", "Fe O"),
        ("Ti-6Al-4V", "Ti Al V"),
        ("Ti6Al4V", "Ti Al V"),
        ("Co28Cr6Mo", "Co Cr Mo"),
        ("AlSi10Mg", "Al Si Mg"),
        ("AuNPs", "Au"),
        ("Fe3+", "Fe"),
        ("H2 Ar", "H Ar"),
        ("CuSO45H2O", "Cu S O H"),
        ("Na2CO31", "Na C O"),
        ("NaI(Tl)", "Na I Tl"),
        ("Al2O3.2SiO2", "Al O Si"),
        ("FAPbI3", "Pb I"),
        ("ferroelectric BaTiO3 phosphor", "Ba Ti O"),
        ("tetrabutyl titanate", "Ti"),
        ("lead-free As-prepared ceria", "Ce"),
    ],
)
def test_mixtures_names_and_damaged_formulae_give_elements_only(text, elements):
    material = read_material(text, {})
    assert (material.composition, " ".join(material.elements)) == ({}, elements)


def test_abbreviations_are_resolved_as_the_paper_defines_them():
    found = find_abbreviations(
        "We mixed La0.6Sr0.4CoO3−δ (LSC), BTO (BaTiO3) and yttria-stabilised zirconia (YSZ, 99%) "
        "with titanium tetra isopropoxide (TTIP), Al2O3 (AR), TiO2 (P25) and Ni(OH)2. "
        "Both Li4Ti5O12 (LTO) and Li2TiO3 (LTO) formed.",
        [("Li7La3Zr2O12", "garnet-LLZ"), ("it", "BaTiO3")],
    )
    assert found == {
        "LSC": "La0.6Sr0.4CoO3-δ",
        "BTO": "BaTiO3",
        "YSZ": "yttria-stabilised zirconia",
        "TTIP": "titanium tetra isopropoxide",
        "garnet-LLZ": "Li7La3Zr2O12",
    }
    assert read_material("BTO powder", found).composition == {"Ba": 1, "Ti": 1, "O": 3}
    assert read_material("Ni–8YSZ", found).elements == ("Ni", "Y", "Zr")
    assert not read_material("BTO", {}).elements


_PIECES = [*"()[]012./-+·xδ ", "Fe", "O", "H2O", "N", "Ac", "s"]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=10).map("".join))
def test_any_text_gives_positive_amounts_of_its_own_elements(text):
    material = read_material(text, find_abbreviations(f"{text} (FO) and FN ({text})"))
    assert set(material.composition) <= set(material.elements) <= {"Fe", "O", "H", "N", "C", "Os"}
    assert all(isinstance(n, str) or n > 0 for n in material.composition.values())
