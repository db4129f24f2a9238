"""From the key that saves to the next sentence painted: this editor beside Label Studio.

python -m benchmarks.editor_speed --corpora DIR --label-studio VENV

Both show the same MSPT sentences with the same suggestions, in the same browser. Here the worker
trains throughout, and in every fifth sentence a span is relabelled before the save. Label Studio is
timed with the same worker at rest, and then training. Keys come at the pace of a curator who only
glances at each sentence. At the end they come faster than anyone reads.
"""

import argparse
import random
import shutil
import statistics
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.label_studio import LabelStudio, label_studio
from db import corpus, jobs, live, pool, schemas, suggestions
from db.opening import create_project
from db.project import Project
from db.requests import Ingest, Train
from matsci.annotations import Labels
from matsci.documents import Annotation, Document, Sentence
from matsci.formats.writing import write
from matsci.records import from_record, to_record
from matsci.schemas import load_schema
from tests.projects import sentences
from tests.serving import Server, wait_for
from workers.runner import run_now

_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# Otherwise a machine with no GPU emulates one, which slows both sides.
_NO_GPU = ["--disable-gpu"]
_GLANCE_MS = (200, 400)
_BURST_MS = (100, 100)
_BURST = 100
_LONG_SITTING = 500
_THEIR_SAVES = 60
_WINDOW = {"width": 1440, "height": 900}

# `timed` resolves when the frame has been painted in which `look` first gives something new.
# Its listener is older than the page's own, so it sees each key first. It asks for no frame before
# the key, because a browser at rest paints at once, and one that is animating waits for its turn.
_STOPWATCH = """
addEventListener("keydown", (event) => (window.pressed = event.timeStamp), true);
window.time = (look) => {
  const before = look();
  window.timed = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("Nothing new came in 30 s.")), 30000);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(performance.now() - pressed);
    const check = () => {
      const now = look();
      if (now && now !== before) port2.postMessage(0);
      else requestAnimationFrame(check);
    };
    addEventListener("keydown", () => requestAnimationFrame(check), { capture: true, once: true });
  });
};
"""
_OUR_SENTENCE = 'editor.querySelector("[data-testid=sentence]")?.dataset.sentenceId'
_THEIR_SENTENCE = 'document.querySelector(".lsf-htx-richtext")?.textContent'
_NEW_RELATIONS = """performance.getEntriesByType("resource")
  .find((entry) => entry.name.includes("/relations") && entry.startTime >= pressed)?.startTime"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--label-studio", type=Path, help="Its virtual environment.")
    parser.add_argument("--label-studio-data", type=Path, help="A data folder to use again.")
    parser.add_argument("--saves", type=int, default=560)
    options = parser.parse_args()
    random.seed(0)
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_NO_GPU)
        project = _project(Path(scratch, "project"), options.corpora.resolve() / "mspt")
        server = Server(project.folder, worker=True).start()
        try:
            tasks = Path(scratch, "tasks.json")
            times = _ours(browser, project, server, options.saves, tasks)
            if options.label_studio:
                with label_studio(options.label_studio, options.label_studio_data) as peer:
                    times |= _theirs(browser, peer, tasks, project)
        finally:
            server.stop()
    print("| measure | times | median, ms | p95, ms |\n| --- | --- | --- | --- |")
    for name, each in times.items():
        p95 = statistics.quantiles(each, n=20, method="inclusive")[-1]
        print(f"| {name} | {len(each)} | {statistics.median(each):.1f} | {p95:.1f} |")


def _project(folder: Path, mspt: Path) -> Project:
    project = create_project(folder, load_schema("synthesis"), _ENCODER)
    run_now(project, Ingest((str(mspt / "dev"),), split="train"))
    texts = sorted(map(str, (mspt / "train").glob("*.txt")))
    run_now(project, Ingest(tuple(texts), mode="text", split="train"))
    return project


def _ours(
    browser: Browser, project: Project, server: Server, saves: int, tasks: Path
) -> dict[str, list[float]]:
    wait_for(lambda: corpus.progress(project).model and not pool.stale_count(project), 900)
    wait_for(lambda: live.ask(project, "predict", [Sentence("", 0, 0, "Ready?")]))
    _write_tasks(project, tasks)
    with browser.new_context(viewport=_WINDOW) as context:
        context.add_init_script(_STOPWATCH)
        page = server.open(context.new_page())
        page.get_by_test_id("sentence").wait_for()
        page.get_by_test_id("editor").evaluate("(element) => { window.editor = element; }")
        return _sitting(page, project, saves)


def _sitting(page: Page, project: Project, saves: int) -> dict[str, list[float]]:
    times = defaultdict(list)
    for number in range(saves):
        training = any(job.kind == "train" for job in jobs.active(project))
        jobs.enqueue(project, Train())
        if (
            number % 5 == 4
            and page.locator('[data-testid=span]:not([data-label="Material"])').count()
        ):
            while not page.locator('.card.selected:not([data-label="Material"])').count():
                page.keyboard.press("Control+ArrowRight")
            page.evaluate("performance.clearResourceTimings()")
            taken = _time(page, "m", _NEW_RELATIONS)
            times["Span fix to new relations"].append(taken)
            times["The same, while training"] += [taken] * training
        taken = _time(page, "Enter", _OUR_SENTENCE)
        times["Enter to next sentence"].append(taken)
        times["Enter, while training"] += [taken] * training
        times[f"Enter, after {_LONG_SITTING} saves"] += [taken] * (number >= _LONG_SITTING)
    times["Enter, in a burst"] = [
        _time(page, "Enter", _OUR_SENTENCE, _BURST_MS) for _ in range(_BURST)
    ]
    return {name: each for name, each in times.items() if len(each) > 1}


def _theirs(
    browser: Browser, peer: LabelStudio, tasks: Path, ours: Project
) -> dict[str, list[float]]:
    config = tasks.with_suffix(".config.xml").read_text(encoding="utf-8")
    project = peer.create_project("Speed", config, model_version="matsci")
    peer.import_tasks(project, tasks)
    with browser.new_context(viewport=_WINDOW) as context:
        peer.admit(context)
        context.add_init_script(_STOPWATCH)
        page = context.new_page()
        page.goto(f"{peer.url}/projects/{project}/data?labeling=1")

        def submit(training: bool) -> float:
            if training:
                jobs.enqueue(ours, Train())
            page.locator(".lsf-htx-richtext .htx-highlight").first.wait_for(timeout=120_000)
            page.get_by_role("button", name="Submit").first.hover()
            return _time(page, "Control+Enter", _THEIR_SENTENCE)

        submit(False)  # The first one warms it up.
        wait_for(lambda: not jobs.active(ours), 300)
        return {
            "Label Studio, on an idle machine": [submit(False) for _ in range(_THEIR_SAVES)],
            "Label Studio, while training": [submit(True) for _ in range(_THEIR_SAVES)],
        }


def _write_tasks(project: Project, path: Path) -> None:
    """A sample of the unlabelled sentences, with the model's suggestions within each."""
    sample = [each for each in sentences(project) if not each.gold][::10]
    with project.read() as connection:
        offered = suggestions.latest(connection, [each.id for each in sample])
    documents = []
    for each in sample:
        found = offered[each.id].labels
        links = tuple(link for link in found.relations or () if link.within(*each.bounds))
        record = to_record(Labels(found.spans, links))
        for span in record.spans:
            span.start, span.end = span.start - each.start, span.end - each.start
        annotation = Annotation(from_record(record), suggested=True)
        documents += [Document(str(each.id), each.text, (annotation,))] * bool(found.spans)
    write("labelstudio", documents, schemas.load(project).schema, path)


def _time(page: Page, key: str, look: str, pause: tuple[int, int] = _GLANCE_MS) -> float:
    page.wait_for_timeout(random.uniform(*pause))
    page.evaluate(f"time(() => {look})")
    page.keyboard.press(key)
    return float(page.evaluate("timed"))


if __name__ == "__main__":
    main()
