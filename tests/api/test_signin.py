from api import throttle
from db import users

PASSWORD = "a long enough phrase"


def sign_in(lab, name, password, address):
    """Requests from loopback may say whom they forward for, as a proxy's do."""
    client = lab.server.client("")
    form, forwarded = {"name": name, "password": password}, {"X-Forwarded-For": address}
    return client, client.post("/login?next=/corpus", data=form, headers=forwarded)


def test_a_password_signs_in_and_guessing_is_soon_stopped(lab):
    users.add(lab.project, "Zoë", "curator", PASSWORD)
    for name in ("Zoë", "ZOË", " zoë", "Zoe\u0308", "zoë"):
        assert sign_in(lab, name, "a wrong guess", "127.0.0.5")[1].status_code == 401
    _, refusal = sign_in(lab, "Zoë", PASSWORD, "127.0.0.5")
    assert refusal.status_code == 429 and int(refusal.headers["retry-after"]) > 0
    client, reply = sign_in(lab, "zoë", PASSWORD, "127.0.0.6")
    assert reply.headers["location"] == "/corpus"
    assert client.get("/api/status").json()["you"]["name"] == "Zoë"


def test_a_typed_name_stays_text_and_a_huge_form_is_refused(lab):
    _, reply = sign_in(lab, '"><script>', "", "127.0.0.7")
    assert reply.status_code == 401 and "<script>" not in reply.text
    assert sign_in(lab, "a", "x" * 100_000, "127.0.0.7")[1].status_code == 400


def test_an_invitation_works_once(lab):
    path = users.invite(lab.project, users.add(lab.project, "invited", "reviewer"))
    client = lab.server.client("")
    assert "differ" in client.post(path, data={"password": PASSWORD, "again": "other"}).text
    assert "from 10 to" in client.post(path, data={"password": "short", "again": "short"}).text
    assert client.post(path, data={"password": PASSWORD, "again": PASSWORD}).status_code == 303
    assert client.get("/api/status").json()["you"]["role"] == "reviewer"
    assert client.get(path).status_code == 403


def test_guesses_are_limited_by_name_and_by_address_until_time_passes(monkeypatch):
    limit = throttle.Throttle()
    assert not any(limit.seconds_to_wait("one name", f"address {n}") for n in range(30))
    assert not any(limit.seconds_to_wait(f"name {n}", "one address") for n in range(30))
    assert limit.seconds_to_wait("one name", "new") and limit.seconds_to_wait("new", "one address")
    assert not limit.seconds_to_wait("new", "new")
    monkeypatch.setattr(throttle, "_WINDOW_SECONDS", 0)
    assert not limit.seconds_to_wait("one name", "one address")
