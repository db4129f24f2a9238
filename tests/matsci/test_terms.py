from matsci.annotations import Labels, Relation, Span
from matsci.terms import Term, apply_terms, corrections

TEXT = "Rinsed with DI water and CO."
RINSED, WATER = Span(0, 6, "Operation", confidence=0.99), Span(15, 20, "Material", confidence=0.99)
SUGGESTED = Labels((RINSED, WATER), (Relation(RINSED, WATER, "Uses"),))


def words(labels):
    return [span.words(TEXT) for span in labels.spans]


def test_a_correction_overrules_the_model_and_keeps_its_relations():
    elsewhere = "DI water was added."
    shown, saved = Labels((Span(3, 8, "Material"),)), Labels((Span(0, 8, "Material"),))
    fixed = apply_terms(TEXT, 0, SUGGESTED, corrections(elsewhere, 0, shown, saved))
    assert words(fixed) == ["Rinsed", "DI water"]
    assert fixed.relations[0].tail.words(TEXT) == "DI water"


def test_a_listed_term_gives_way_to_a_sure_model():
    assert apply_terms(TEXT, 0, SUGGESTED, [Term("DI water", "Material")]) == SUGGESTED


def test_terms_match_whole_tokens_and_tell_cobalt_from_carbon_monoxide():
    terms = [Term("Co", "Material"), Term("rinsed", "Operation"), Term("wat", "Material")]
    assert words(apply_terms(TEXT, 0, Labels(), terms)) == ["Rinsed"]
