"""The API's and the pages' times, and the server's and the worker's memory."""

import secrets
import shutil
import statistics
import time

import psutil
from playwright.sync_api import sync_playwright

from db import corpus, pool, settings, values
from db.opening import open_project
from tests.serving import Server, wait_for

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
_PAGES = {
    "": ["Corpus", "Search", "Import", "Models", "Results", "Try it", "Export", "Label"],
    "Quality": [
        "Dashboard",
        "Review",
        "Agreement",
        "Suspects",
        "Fix everywhere",
        "History",
        "Versions",
    ],
    "More": ["Triage", "Pretraining", "Embeddings"],
    "Project": ["Schema", "Settings", "People", "Backups", "Account"],
}
# From the click to the frame in which the script has ended, with the new title or a sentence shown.
_TIME_CLICK = """async link => {
  const frame = () => new Promise(requestAnimationFrame);
  const title = () => document.querySelector('h1')?.textContent;
  const holdsSentence = each => each.shadowRoot?.querySelector('[data-testid=sentence]');
  const before = title(), started = performance.now();
  const isShown = link.textContent === 'Label'
    ? () => [...document.querySelectorAll('*')].some(holdsSentence)
    : () => title() !== before;
  link.click();
  while (!(isShown() && document.querySelector('[data-test-script-state=notRunning]'))) {
    if (performance.now() - started > 60000) throw new Error(`${link.textContent} never opened`);
    await frame();
  }
  await frame();
  return performance.now() - started;
}"""


def measure(lab):
    project = open_project(lab.folder / "lab")
    settings.change(project, retrain_every=10**6, backup_hours=0)
    server = Server(project.folder).start()
    try:
        yield from _requests(server.client())
        yield from _pages(project, server)
        yield "Web process", _memory([psutil.Process(server.process.pid)])
    finally:
        server.stop()
    server = Server(project.folder, worker=True).start()
    try:
        yield from _with_worker(lab, project, server)
    finally:
        server.stop()


def _requests(client):
    def next_sentence():
        return _ok(client.post("/api/queue", json={"tab": "benchmark", "count": 1}))["items"][0]

    def save(sentence):
        said = {"id": secrets.token_hex(8), "sentence": sentence["id"], "labels": {"spans": []}}
        _ok(client.post("/api/saves", json={"saves": [said | {"status": "skipped"}]}))

    yield "API: next sentence", _median(next_sentence)
    sentence = next_sentence()
    yield "API: save", _median(lambda: save(sentence))
    for path in ("status", "queue"):
        yield f"API: {path}", _median(lambda path=path: _ok(client.get(f"/api/{path}")))


def _pages(project, server):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)
        page = server.open(browser.new_page(viewport={"width": 1600, "height": 900}))
        page.get_by_test_id("sentence").wait_for()
        page.wait_for_timeout(5000)
        times = {}
        for _ in range(2):
            for menu, titles in _PAGES.items():
                for title in titles:
                    if menu:
                        page.get_by_test_id("stTopNavSection").filter(has_text=menu).click()
                    link = page.locator("a[data-testid^=stTopNav]:visible").filter(has_text=title)
                    times.setdefault(title, []).append(link.evaluate(_TIME_CLICK) / 1000)
                    page.wait_for_timeout(300)
            while values.catch_up(project, False) is not None:  # As a worker would have by now.
                pass
    for title, (first, again) in times.items():
        yield f"Page: {title}, first and again", f"{first:.2f} s, {again:.2f} s"


def _with_worker(lab, project, server):
    client, web = server.client(), psutil.Process(server.process.pid)
    text = {"texts": ["The gel was dried at 80 °C for 12 h and calcined in air."]}
    wait_for(lambda: client.post("/api/predict", json=text).is_success, 600)
    yield "API: predict a sentence", _median(lambda: _ok(client.post("/api/predict", json=text)))
    settings.change(project, strategy="entropy")
    started, before = time.perf_counter(), corpus.progress(project).ranking
    wait_for(
        lambda: corpus.progress(project).ranking > before and not pool.stale_head(project, 20), 600
    )
    yield "The queue's head ranked again", f"{time.perf_counter() - started:.1f} s"
    with lab.write_papers("more.jsonl", 1000).open("rb") as file:
        yield "API: import 1,000 more", _job(client, "/api/imports", files={"files": file})
    yield "API: export", _job(client, "/api/exports", json={})
    yield "Worker, all its processes", _memory(web.children(recursive=True))


def _job(client, path, **request):
    started = time.perf_counter()
    url = _ok(client.post(path, **request))["url"]
    wait_for(lambda: _ok(client.get(url))["finished_at"], 600)
    assert _ok(client.get(url))["status"] == "done", client.get(url).text
    return f"{time.perf_counter() - started:.1f} s"


def _median(call):
    times = []
    for _ in range(21):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return f"{1000 * statistics.median(times):.0f} ms"


def _memory(processes):
    return f"{sum(each.memory_info().rss for each in processes) / 2**20:.0f} MB"


def _ok(response):
    return response.raise_for_status().json()
