from db import editing, saves, settings
from db.accounts import Curator
from matsci.annotations import Labels, Relation
from tests.projects import OWNER, add, document, labels, save, sentences

ANA = Curator(2, "ana", "curator")
TEXT = "The gel was dried. The gel was fired."
DRIED, FIRED, GEL = ("dried", "Operation"), ("fired", "Operation"), ("gel", "Material")


def item(project, index, curator=OWNER, **options):
    (found,) = editing.items(project, curator, [sentences(project)[index]], **options)
    return found


def spans(found):
    sentence = found.sentence
    return [(span.words(sentence.text, sentence.start), span.label) for span in found.labels.spans]


def link_forward(project):
    """Save the first sentence with a relation into the second."""
    first, second = sentences(project)
    (dried,), (fired,) = labels(first, [DRIED]).spans, labels(second, [FIRED]).spans
    link = Relation(dried, fired, "Next_Operation")
    said = saves.Save("linked", first.id, Labels((dried,), (link,)))
    assert saves.save_all(project, ANA, [said]) == [None]
    return link


def test_saved_and_unsaved_corrections_reach_other_sentences(project):
    add(project, [document("a", TEXT)])
    first = sentences(project)[0]
    draft = editing.Draft(first.id, labels(first, [GEL]), Labels())
    assert spans(item(project, 1)) == []
    assert spans(item(project, 1, draft=draft)) == [GEL]
    revision = save(project, first, [GEL])
    assert spans(item(project, 1)) == [GEL]
    assert (item(project, 0).origin, item(project, 0).parent) == ("saved", revision)


def test_a_second_reader_sees_nothing_of_the_first_opinion(project):
    settings.change(project, twice_share=1.0)
    add(project, [document("a", TEXT, [DRIED])], mode="suggestions")
    save(project, sentences(project)[0], [GEL], curator=ANA, note="mine")
    blind = item(project, 0)
    assert (spans(blind), blind.parent, blind.note, blind.opinions) == ([DRIED], None, "", ())
    assert item(project, 0, review=True) == blind
    assert not item(project, 1).before[0].checked
    assert spans(item(project, 0, ANA)) == [GEL]


def test_a_share_of_held_out_sentences_comes_without_suggestions(project):
    settings.change(project, unaided_share=1.0)
    add(project, [document("a", TEXT, [DRIED, FIRED])], split="dev", mode="suggestions")
    add(project, [document("b", "It was dried.", [DRIED])], mode="suggestions")
    unaided = item(project, 0)
    assert (unaided.origin, spans(unaided), unaided.after[0].labels.spans) == ("blank", [], ())
    assert spans(item(project, 2)) == [DRIED]


def test_a_link_from_another_sentence_shows_with_its_span(project):
    add(project, [document("a", TEXT)])
    link = link_forward(project)
    assert item(project, 1).labels == Labels((link.tail,), (link,))


def test_a_far_sentence_is_shown_when_a_relation_reaches_it(project):
    text = "It was dried. " + "Time went by. " * 9 + "It was fired."
    add(project, [document("a", text, [DRIED, FIRED], [("dried", "fired", "Next_Operation")])])
    after = [each.sentence.text for each in item(project, 0).after]
    assert after == ["Time went by.", "Time went by.", "It was fired."]


def test_a_reviewer_sees_every_opinion_with_the_links_from_elsewhere(project):
    add(project, [document("a", TEXT)])
    link = link_forward(project)
    save(project, sentences(project)[1], [FIRED], curator=ANA)
    save(project, sentences(project)[1], [GEL, FIRED])
    opinions = item(project, 1, review=True).opinions
    assert [(each.curator, each.labels.relations) for each in opinions] == [
        ("ana", (link,)),
        ("owner", (link,)),
    ]
    assert item(project, 1, ANA).opinions == ()


def test_likely_relations_are_counted_in_the_gold(project):
    kinds = ["Recipe_Target", "Solvent_Material", "Solvent_Material"]
    papers = [
        document(f"d{n}", f"Then gel {n} was dried.", [GEL, DRIED], [("dried", "gel", kind)])
        for n, kind in enumerate(kinds)
    ]
    add(project, papers)
    assert editing.likely_relations(project) == {"Operation": {"Material": kinds[1::-1]}}
