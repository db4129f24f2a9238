import math
from dataclasses import replace
from itertools import product

import pytest

from matsci import worth
from matsci.annotations import Labels
from matsci.documents import Sentence
from matsci.predictions import Prediction
from matsci.selection import STRATEGIES, Ranker
from matsci.text.tokens import tokenize
from matsci.worth import Background

WORDS = ["".join(letters) for letters in product("abcdefghij", repeat=3)]


def item(text, doubt, relation_doubt=0.0):
    count = len(tokenize(text))
    log = count * math.log(1 - doubt)
    said = Prediction(Labels(), log, 1 - doubt, -log, (doubt,) * count, relation_doubt)
    return Sentence("paper", 0, 0, text), said


def choices(items, strategy="default", labelled=(), sample=(), seed=0):
    sentences, said = zip(*items, strict=True)
    ranker = Ranker(strategy, Background(labelled, sample), seed)
    return [choice for _, _, choice in ranker.add(dict(enumerate(sentences)), said)]


def scores(*arguments, **options):
    return [each.score for each in choices(*arguments, **options)]


@pytest.fixture
def no_luck(monkeypatch):
    monkeypatch.setattr(worth, "RANDOM_SHARE", 0)


@pytest.mark.parametrize("strategy", sorted(set(STRATEGIES) - {"random"}))
def test_doubt_comes_first_and_scores_are_positive(strategy, no_luck):
    sure, unsure = scores([item("It was dried", 0), item("We added urea", 0.4)], strategy)
    assert 0 < sure < unsure


def test_length_sways_least_confidence_and_not_mnlp():
    items = [item("It was dried", 0.1), item("We then added some more urea", 0.1)]
    assert scores(items, "least-confidence")[0] < scores(items, "least-confidence")[1]
    assert scores(items, "mnlp")[0] == pytest.approx(scores(items, "mnlp")[1])


def test_random_follows_its_seed():
    items = [item("It was dried", 0.1)] * 5
    assert scores(items, "random") == scores(items, "random") != scores(items, "random", seed=1)


def test_near_duplicates_junk_and_known_words_wait(no_luck):
    first, near, junk, other = scores(
        [
            item("The gel was aged for 12 days", 0.4),
            item("The gel was aged for 3 weeks", 0.4),
            item("0.31 | 4.2 | 17 | 0.09 | 12", 0.6),
            item("Zinc oxide powder came from a supplier", 0.2),
        ]
    )
    assert first > other > near > junk
    new = item("Zinc oxide powder came from a supplier", 0.2)
    assert scores([new], labelled=[item("Zinc oxide powder was dried", 0)[0]]) < scores([new])


def test_a_word_that_is_common_in_the_pool_is_worth_more(no_luck):
    items = [item("We added urea", 0.3), item("They took ceria", 0.3)]
    rare, common = scores(items, sample=["The ceria was dried"] * 3)
    assert rare < common


def test_doubt_about_relations_counts(no_luck):
    assert scores([item("It was dried", 0.1, 2.0)]) > scores([item("It was dried", 0.1)])


def test_about_a_tenth_of_the_head_is_drawn_at_random():
    items = [item(f"{word} {word}s", place / 2000) for place, word in enumerate(WORDS)]
    head = sorted(choices(items), key=lambda each: -each.score)[:200]
    assert 8 < sum("random" in each.reason for each in head) < 32


def test_copies_in_different_chunks_do_not_fill_the_head(no_luck):
    ranker, priorities = Ranker("default", Background([], []), 0), {}
    for chunk in range(3):
        copy, own = (
            item("All reagents were used as received", 0.5),
            item(" ".join(WORDS[chunk::200]), 0.2),
        )
        for key, _, choice in ranker.add({chunk: copy[0], 10 + chunk: own[0]}, [copy[1], own[1]]):
            priorities[key] = choice.score
    assert sum(key < 10 for key in sorted(priorities, key=priorities.get)[-4:]) == 1


def test_doubt_about_a_bracket_quotes_its_word(no_luck):
    sentence, said = item("The gel was dried (slowly) in air", 0.01)
    doubts = [0.9 if sentence.text[a:b] == ")" else 0.01 for a, b in tokenize(sentence.text)]
    (choice,) = choices([(sentence, replace(said, doubts=tuple(doubts)))])
    assert choice.reason == 'The model is unsure of "(slowly)".'
