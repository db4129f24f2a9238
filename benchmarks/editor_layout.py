"""Does any label cover a word or another label? Draws every MSPT sentence with its gold labels.

python -m benchmarks.editor_layout --corpora DIR
"""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from db.opening import create_project
from db.requests import Ingest
from matsci.schemas import load_schema
from tests.editor.driver import COLLISIONS, Editor
from tests.projects import sentences
from tests.serving import Server
from workers.runner import run_now

_SCREENS = [(1100, "light"), (1100, "dark"), (1440, "light")]

# The editor's own modules draw each sentence in the open one's place, which spares the saves.
_CHECK_ALL = f"""async (editor, items) => {{
  const {{ draw, figureOf, fontsOf }} = await import("/editor/view/drawing.js");
  const {{ fromLabels }} = await import("/editor/state/draft.js");
  const {{ Kinds }} = await import("/editor/state/kinds.js");
  const {{ TEXT_SIZE }} = await import("/editor/view/stage.js");
  const {{ schema }} = await (await fetch("/api/editor/start")).json();
  const kinds = new Kinds(schema, {{}}, {{}}), place = editor.querySelector(".sentence");
  const fonts = fontsOf(place, TEXT_SIZE);
  return JSON.parse(items).map((item) => {{
    const figure = figureOf(item, fromLabels(item.labels, true), place.clientWidth, fonts);
    place.replaceChildren(draw(item, figure, kinds, fonts, true));
    const count = (name) => editor.querySelectorAll(`[data-testid=${{name}}]`).length;
    return [item.id, count("span"), count("relation-label"), ({COLLISIONS})(editor)];
  }});
}}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    mspt = parser.parse_args().corpora.resolve() / "mspt"
    with TemporaryDirectory() as scratch:
        project = create_project(Path(scratch, "project"), load_schema("synthesis"))
        run_now(project, Ingest(tuple(str(mspt / split) for split in ("train", "dev", "test"))))
        server = Server(project.folder).start()
        try:
            _check(server, [each.id for each in sentences(project)])
        finally:
            server.stop()


def _check(server: Server, ids: list[int]) -> None:
    with server.client() as client:
        items = ",".join(client.get(f"/api/editor/sentences/{each}").text for each in ids)
    print("| window | sentences | spans | most in one | arcs | overlaps or cut labels |")
    print("| --- " * 6 + "|")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for width, theme in _SCREENS:
            page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=theme)
            editor = Editor(server.open(page, query=f"sentence={ids[0]}"))
            editor.sentence.wait_for()
            page.evaluate("document.fonts.ready")
            found = editor.root.evaluate(_CHECK_ALL, f"[{items}]")
            page.close()
            _, spans, arcs, faults = zip(*found, strict=True)
            counts = (len(found), sum(spans), max(spans), sum(arcs), sum(map(len, faults)))
            print(f"| {width:,} px, {theme} | {' | '.join(f'{each:,}' for each in counts)} |")
            for sentence, _, _, fault in [each for each in found if each[3]][:10]:
                print(f"Sentence {sentence}: {'; '.join(fault)}")


if __name__ == "__main__":
    main()
