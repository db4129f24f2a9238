from dataclasses import replace

from matsci.annotations import Labels
from matsci.gate import judge
from tests.tiny import make_sentences

DEV = make_sentences(20)
PERFECT = [each.labels for each in DEV]


def missing(sentences):
    return [Labels((), ()) if index in sentences else own for index, own in enumerate(PERFECT)]


def test_the_first_model_serves():
    assert judge(DEV, None, missing(range(40))).serves


def test_a_tiny_dev_set_holds_nothing_back():
    verdict = judge(DEV[:2], PERFECT[:2], missing({0, 1})[:2])
    assert verdict.serves
    assert "there are 2" in verdict.reason


def test_a_drop_within_noise_serves_and_a_real_one_does_not():
    slight, real = judge(DEV, PERFECT, missing({0})), judge(DEV, PERFECT, missing(range(12)))
    assert (slight.serves, real.serves) == (True, False)
    assert "chance" in slight.reason
    assert "span F1 went from 100.0 to 82.4" in real.reason


def test_a_better_or_equal_model_serves():
    assert judge(DEV, missing(range(12)), PERFECT).serves
    assert judge(DEV, PERFECT, PERFECT).serves


def test_worse_relations_alone_hold_a_model_back():
    verdict = judge(DEV, PERFECT, [replace(each, relations=()) for each in PERFECT])
    assert not verdict.serves
    assert "relation F1" in verdict.reason
