import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from db import queue, settings
from db.accounts import Curator
from db.queue import Ask
from tests.projects import add, document, save, sentences

ANA = Curator(2, "ana", "curator")


def fill(project, count, split="train"):
    text = " ".join(f"The {split} sample {number} was dried." for number in range(count))
    add(project, [document(split, text)], split=split)
    return [each for each in sentences(project) if each.split == split]


def take(project, curator, *ask, **more):
    return [each.id for each in queue.take(project, curator, Ask(*ask, **more))]


@pytest.fixture
def wait(monkeypatch):
    now = time.time()
    return lambda seconds: monkeypatch.setattr(queue.time, "time", lambda: now + seconds)


def test_curators_who_ask_at_once_get_different_sentences(project):
    fill(project, 40)
    with ThreadPoolExecutor(8) as pool:
        taken = list(pool.map(lambda name: take(project, name, "tab", 5), "abcdefgh"))
    assert len({each for ids in taken for each in ids}) == 40


def test_a_tab_keeps_what_it_fetched_and_what_it_has_open(project):
    ids = [each.id for each in fill(project, 6)]
    assert take(project, "ana", "a", 3, ahead=[ids[4]], exclude=[ids[0]]) == [ids[4], *ids[1:3]]
    assert take(project, "ben", "b", 9) == [ids[3], ids[5]]
    take(project, "ana", "a", 0)
    assert len(take(project, "ben", "b", 9)) == 6


def test_a_lease_expires_and_its_tab_learns_of_it(project, wait):
    fill(project, 2)
    first, second = take(project, "ana", "a", 2)
    wait(queue.LEASE_SECONDS + 60)
    assert take(project, "ben", "b", 1) == [first]
    assert take(project, "ana", "a", 2, ahead=[first, second]) == [second]


def test_a_quiet_tab_gives_way_only_to_its_own_curator(project, wait):
    fill(project, 2)
    held = take(project, "ana", "closed", 2, shares=True)
    assert take(project, "ana", "new", 2, shares=True) == []
    wait(60)
    assert take(project, "ben", "b", 2, shares=True) == []
    assert take(project, "ana", "new", 2, shares=True) == held


def test_a_short_queue_is_shared(project):
    fill(project, 16)
    assert [len(take(project, name, "tab", 15, shares=True)) for name in "abc"] == [8, 6, 2]


def test_dev_and_test_each_get_a_tenth_of_the_turns(project):
    for split in ("train", "dev", "test"):
        fill(project, 20, split)
    taken = queue.take(project, "ana", Ask("a", 20))
    measuring = [each for each in taken if each.split != "train"]
    assert [each.split for each in measuring] == ["dev", "test"] * 2
    assert all("at random" in each.reason for each in measuring)
    assert {each.document for each in queue.top(project, 50)} == {"train"}


def test_a_skipped_sentence_goes_to_others_and_comes_back_on_request(project):
    (only,) = fill(project, 1)
    save(project, only, curator=ANA, status="skipped")
    assert take(project, "ana", "a", 1) == []
    assert take(project, "ana", "a", 1, skipped=True) == [only.id]
    take(project, "ana", "a", 0)
    assert take(project, "ben", "b", 1) == [only.id]


def test_a_second_opinion_comes_from_somebody_else_and_a_conflict_goes_to_review(project):
    settings.change(project, twice_share=1.0)
    (only,) = fill(project, 1)
    save(project, only, [("dried", "Operation")], curator=ANA)
    assert take(project, "ana", "a", 1, skipped=True) == []
    assert take(project, "owner", "b", 1) == [only.id]
    save(project, only, [])
    assert take(project, "cem", "c", 1) == []
    assert take(project, "cem", "c", 1, review=True) == [only.id]


def test_a_paper_is_read_in_order_with_its_labelled_sentences(project):
    paper = fill(project, 4)
    save(project, paper[2])
    ask = {"document": paper[0].document_id, "after": paper[0].end}
    assert take(project, "ana", "a", 9, **ask) == [each.id for each in paper[1:]]
