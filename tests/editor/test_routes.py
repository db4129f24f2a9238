"""The editor's routes, called without a browser."""

import pytest

from db import accounts, users


@pytest.fixture
def client(shared):
    with shared[1].client() as signed_in:
        yield signed_in
        signed_in.post("/api/editor/next", json={"tab": "routes", "count": 0})


def test_only_what_a_tab_lacks_is_sent_until_the_ranking_changes(client):
    def sent(**asked):
        answer = client.post("/api/editor/next", json={"tab": "routes", "count": 3, **asked}).json()
        return answer, [item["id"] for item in answer["items"]]

    first, ids = sent()
    assert sent(ahead=ids, edition=first["edition"], refresh=1)[1] == ids[:1]
    assert sent(ahead=ids[::-1], edition="older")[1] == ids


def test_each_save_is_answered_for_itself(client, paper):
    imported = paper("It was dried.")
    good = {
        "id": f"good{imported.id}",
        "sentence": imported.sentences[0].id,
        "labels": {"spans": []},
    }
    outside = {"spans": [{"start": 0, "end": 900, "label": "Material"}]}
    saves = [{"id": "unreadable"}, good | {"id": "outside", "labels": outside}, good, good]
    results = client.post("/api/editor/saves", json={"saves": saves}).json()["results"]
    assert [bool(each["error"]) for each in results] == [True, True, False, False]
    assert len(imported.history()) == 1


def test_a_tab_never_works_for_somebody_else_and_a_curator_cannot_review(client, shared):
    project, server, _ = shared
    owner = client.get("/api/editor/start").json()["owner"]
    with server.client(
        accounts.start_session(project, users.add(project, "cem", "curator"))
    ) as cem:
        answer = cem.post("/api/editor/saves", params={"owner": owner}, json={"saves": []})
        assert answer.status_code == 401
        answer = cem.post("/api/editor/next", json={"tab": "t", "mode": "review"})
        assert "Only a reviewer" in answer.json()["error"]
