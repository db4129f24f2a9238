from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matsci.annotations import Labels, Relation, Span
from matsci.documents import Coverage
from matsci.revisions import Revision, agree, is_blind, resolve

UREA, DRIED = Span(0, 4, "Material"), Span(9, 14, "Operation")
ONE, TWO = Labels((UREA,), ()), Labels((UREA, DRIED), ())
LINKED = Labels((UREA, DRIED), (Relation(DRIED, UREA, "Of"),))
SILENT = Labels((UREA, DRIED))
_ids = count()


def said(curator, labels=ONE, after=None, status="done", **more):
    return Revision(str(next(_ids)), 1, curator, status, labels, parent=after and after.id, **more)


def outcome(*history, wants_two=False):
    found = resolve(history, wants_two)
    return found.state, found.gold


def test_skips_say_nothing():
    first = said("ana")
    assert outcome() == outcome(said("ana", status="skipped")) == ("open", None)
    assert outcome(first, said("ana", TWO, first, "skipped")) == ("done", first)


def test_a_correction_replaces_every_opinion_that_it_started_from():
    ana, ben = said("ana"), said("ben")
    correction = said("cai", TWO, ben)
    assert resolve([ana, ben, correction]).opinions == (correction,)


def test_a_curator_replaces_their_own_word_even_from_another_tab():
    second = said("ana", TWO)
    assert outcome(said("ana"), second) == ("done", second)


def test_independent_opinions_agree_in_any_order_of_spans_or_else_conflict():
    ben = said("ben", Labels((DRIED, UREA), ()))
    assert outcome(said("ana", TWO), ben) == ("done", ben)
    assert outcome(said("ana", ONE), ben) == outcome(said("ana", LINKED), ben) == ("conflict", None)


@pytest.mark.parametrize("start", [TWO, SILENT])
def test_two_corrections_of_one_revision_conflict(start):
    first = said("", start, origin="import")
    history = [first, said("ana", LINKED, first), said("ben", ONE, first)]
    assert [each.curator for each in resolve(history).opinions] == ["ana", "ben"]
    assert outcome(*history) == ("conflict", None)


def test_settling_replaces_what_the_reviewer_saw_and_nothing_later():
    ana, ben, late = said("ana"), said("ben", TWO), said("cai")
    settled = said("rita", LINKED, ben, settles=True)
    assert outcome(ana, ben, settled) == ("done", settled)
    assert resolve([ana, ben, late, settled]).opinions == (late, settled)


def test_flags_and_junk_give_no_gold():
    junk = said("ana", status="junk")
    assert outcome(said("ana"), said("ben", status="unsure")) == ("unsure", None)
    assert outcome(junk, said("ben", TWO, status="junk")) == ("junk", None)
    assert outcome(junk, said("ben")) == ("conflict", None)


def test_an_import_overrules_nobody():
    assert outcome(said("ana"), said("ana", TWO, origin="import")) == ("conflict", None)


def test_silence_about_relations_contradicts_nothing():
    linked, silent = said("ana", LINKED), said("ben", SILENT)
    assert outcome(linked, silent) == outcome(silent, linked) == ("done", linked)
    assert agree(silent, linked)


def test_a_type_that_was_added_later_contradicts_nothing():
    early = said(
        "ana", ONE, covers=1, coverage=Coverage(frozenset({"Material"}), frozenset({"Of"}))
    )
    late = said("ben", LINKED, covers=2)
    assert outcome(early, late) == outcome(late, early) == ("done", late)


def test_an_unchecked_stretch_keeps_a_sentence_open_and_contradicts_nothing():
    partial, whole = said("ana", ONE, unknown=((5, 15),)), said("ben", TWO)
    assert outcome(partial) == ("open", partial)
    assert outcome(whole, partial) == ("done", whole)
    assert outcome(partial, said("ben", Labels((DRIED,), ()))) == ("conflict", None)


def test_a_second_reader_is_wanted_until_somebody_else_has_read_it():
    first = said("ana")
    own = [first, said("ben", status="skipped"), said("ana", TWO, first, origin="restore")]
    assert outcome(*own, wants_two=True) == ("twice", own[-1])
    assert outcome(*own, said("ben", TWO), wants_two=True)[0] == "done"
    assert outcome(said("ana", origin="import"), wants_two=True)[0] == "done"
    assert is_blind("twice", [first], "ben")
    assert not is_blind("twice", [first], "ana") and not is_blind("done", [first], "ben")


_STEPS = st.tuples(
    st.sampled_from(["ana", "ben", "cai"]),
    st.sampled_from([ONE, TWO, LINKED, SILENT]),
    st.none() | st.integers(0, 7),
    st.sampled_from(["done", "done", "done", "unsure", "junk", "skipped"]),
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(_STEPS, min_size=1, max_size=7))
def test_the_last_word_stands_and_a_reviewer_can_always_settle(steps):
    history = []
    for curator, labels, parent, status in steps:
        after = history[parent % len(history)] if history and parent is not None else None
        history.append(said(curator, labels, after, status))
    found = resolve(history)
    spoken = [each for each in history if each.status != "skipped"]
    assert list(found.opinions[-1:]) == spoken[-1:]
    assert len({each.curator for each in found.opinions}) == len(found.opinions)
    assert found.gold is None or all(agree(found.gold, each) for each in found.opinions)
    settled = said("rita", LINKED, spoken[-1] if spoken else None, settles=True)
    assert resolve([*history, settled]).opinions == (settled,)
