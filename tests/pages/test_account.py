import zipfile

from playwright.sync_api import expect

from db import jobs, users
from tests.serving import wait_for
from workers.runner import run_next

PASSWORD = "a long enough phrase"


def test_the_owner_backs_up_makes_a_token_sets_a_password_and_signs_out(project, serve, page):
    server = serve(project)
    server.open(page, "backups").get_by_role("button", name="Back up now").click()
    wait_for(lambda: jobs.active(project))
    run_next(project, "backup")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert zipfile.ZipFile(download.value.path()).testzip() is None

    page.goto(f"{server.url}/account")
    page.get_by_label("What it is for").fill("Nightly export")
    page.get_by_role("button", name="Create token").click()
    script = server.client(page.get_by_test_id("stCode").inner_text())
    assert script.get("/api/status").status_code == 200
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("The token is revoked.")).to_be_visible()
    assert script.get("/api/status").status_code == 401

    for label in ("New password", "The same again"):
        page.get_by_label(label).fill(PASSWORD)
    page.get_by_role("button", name="Set password").click()
    expect(page.get_by_label("Current password")).to_be_visible()
    assert users.has_accounts(project)
    page.get_by_role("button", name="Sign out").click()
    expect(page).to_have_url(f"{server.url}/login")
