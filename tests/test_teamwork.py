"""A team at work over HTTP: leases, blind second opinions, the unaided share, and the figures."""

import secrets
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from db import accounts, corpus, gold, settings, survey, users
from tests.projects import add, document, sentences
from workers.runner import run_now

PAPERS = 40


class Colleague:
    """Calls the editor's routes as the browser does."""

    def __init__(self, project, server, name, role="curator"):
        token = accounts.start_session(project, users.add(project, name, role))
        self.client, self.name = server.client(token), name

    def work(self, label, mode="label"):
        """Save what `label` makes of each sentence until the queue is empty, and list them."""
        seen, ask = [], {"tab": self.name, "count": 4, "mode": mode}
        while items := self.client.post("/api/editor/next", json=ask).json()["items"]:
            saves = [
                {"id": secrets.token_hex(8), "sentence": item["id"], "parent": item["parent"]}
                | {"labels": label(item), "shown": item["labels"], "settles": mode == "review"}
                for item in items
            ]
            results = self.client.post("/api/editor/saves", json={"saves": saves}).json()["results"]
            assert not any(result["error"] for result in results)
            seen += items
        return seen


def marked(kind):
    return {"spans": [{"start": 0, "end": 4, "label": kind}], "relations": []}


def test_each_sentence_is_given_out_once_and_a_share_twice_and_blind(project, serve):
    settings.change(project, twice_share=0.5)
    add(project, [document(f"d{n}", f"M{n:03} was dried.") for n in range(PAPERS)])
    server = serve(project)
    ana, ben = (Colleague(project, server, name) for name in ("ana", "ben"))
    rita = Colleague(project, server, "rita", "reviewer")
    shifts = [
        lambda: ana.work(lambda _: marked("Material")),
        lambda: ben.work(lambda _: marked("Brand")),
    ]
    with ThreadPoolExecutor() as pool:
        given = [item for shift in list(map(pool.submit, shifts)) for item in shift.result()]
    given += [item for shift in shifts for item in shift()]

    times = Counter(item["id"] for item in given)
    twice = {key for key, count in times.items() if count == 2}
    assert len(times) == PAPERS and set(times.values()) == {1, 2}
    assert twice == {each.id for each in sentences(project) if each.state == "conflict"}
    assert not any(item["labels"]["spans"] or item["opinions"] for item in given)
    assert corpus.progress(project).conflicts == len(twice)
    assert len(gold.snapshot(project, ["train"]).sentences["train"]) == PAPERS - len(twice)
    left_out = Counter()
    assert len(list(gold.documents(project, gold.Selection(), left_out))) == PAPERS - len(twice)
    assert [count for what, count in left_out.items() if "conflict" in what] == [len(twice)]

    assert len(rita.work(lambda item: item["opinions"][0]["labels"], "review")) == len(twice)
    assert corpus.progress(project).labelled == PAPERS
    findings = run_now(project, survey.Survey())
    assert survey.last_taken(project) == findings and survey.is_current(project, findings)
    pair = findings.agreement[1]
    assert (pair.curators, pair.sentences, pair.spans.f1) == (("ana", "ben"), len(twice), 0)
    assert sum(each.sentences for each in findings.pace) == PAPERS + 2 * len(twice)
    assert findings.spans["Material"]["train"] + findings.spans["Brand"]["train"] == PAPERS


def test_the_unaided_share_shows_up_rubber_stamping_and_hides_first_opinions(project, serve):
    settings.change(project, unaided_share=0.5, twice_share=1.0)
    papers = [
        document(f"d{n}", f"M{n:03} was dried.", [(f"M{n:03}", "Brand")]) for n in range(2 * PAPERS)
    ]
    add(project, papers, split="test", mode="suggestions")
    server = serve(project)
    given = Colleague(project, server, "ana").work(
        lambda item: item["labels"] if item["origin"] == "suggested" else marked("Material")
    )
    unaided = [item for item in given if not item["labels"]["spans"]]
    findings = survey.take(project)
    everybody = findings.stamping[0]
    assert (everybody.aided.f1, everybody.unaided.f1, everybody.verdict) == (1, 0, "signs")
    assert everybody.unaided.sentences == len(unaided)
    assert not findings.spans["Material"]["test"]
    rita = Colleague(project, server, "rita", "reviewer")
    for mode in ("label", "review"):
        item = rita.client.get(f"/api/editor/sentences/{unaided[0]['id']}?mode={mode}").json()
        assert not item["labels"]["spans"] and not item["opinions"]
