"""Working the editor in a browser as a curator does, with real keys and a real mouse."""

from playwright.sync_api import expect

# The box of some words, found from the text alone.
_BOX_OF_WORDS = """(element, words) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const start = element.textContent.indexOf(words), end = start + words.length;
  if (start < 0) throw new Error(`${words} is not in ${element.textContent}`);
  const range = new Range();
  for (let at = 0; walker.nextNode(); at += walker.currentNode.length) {
    const node = walker.currentNode;
    if (at <= start && start < at + node.length) range.setStart(node, start - at);
    if (at < end && end <= at + node.length) range.setEnd(node, end - at);
  }
  return range.getBoundingClientRect().toJSON();
}"""

# Every pair of a label and a word or another label that overlap, and every label that is cut short.
COLLISIONS = """(editor) => {
  const stage = editor.querySelector(".spread:not(.waiting) .stage");
  const boxes = (selector) => [...stage.querySelectorAll(selector)]
    .filter((element) => element.textContent.trim())
    .map((element) => ({ element, box: element.getBoundingClientRect() }));
  const labels = boxes(":is(.tag, .arc-label)"), words = boxes(".line span");
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;
  const frame = stage.querySelector(".sentence").getBoundingClientRect();
  const isCut = ({ element, box }) =>
    element.scrollWidth > element.clientWidth + 1 ||
    box.left < frame.left || box.right > frame.right ||
    box.top < frame.top || box.bottom > frame.bottom;
  return [
    ...labels.flatMap((one, index) => [...labels.slice(index + 1), ...words]
      .filter((other) => meet(one.box, other.box))
      .map((other) => `${one.element.textContent} covers ${other.element.textContent}`)),
    ...[...labels, ...words].filter(isCut).map(({ element }) => `${element.textContent} is cut`),
  ];
}"""


class Editor:
    def __init__(self, page):
        self.page = page
        self.root = page.get_by_test_id("editor")
        self.stage = self.root.locator(".spread:not(.waiting) .stage")
        self.ahead = self.root.locator(".spread.waiting")
        self.sentence = page.get_by_test_id("sentence")
        self.spans = page.get_by_test_id("span")
        self.arcs = page.get_by_test_id("relation-label")
        self.rows = page.get_by_test_id("relation-row")
        self.state = page.get_by_test_id("save-state")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def span(self, words):
        return self.spans.filter(has=self.page.get_by_text(words, exact=True))

    def box(self, words):
        return self.sentence.evaluate(_BOX_OF_WORDS, words)

    def middle(self, target):
        """The middle of a locator, or of some words of the sentence."""
        box = self.box(target) if isinstance(target, str) else target.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, target, **options):
        self.page.mouse.click(*self.middle(target), **options)

    def drag(self, start, end):
        self._drag(self.middle(start), self.middle(end))

    def select(self, words):
        """Drag over the words, from just inside their first character to their last."""
        box = self.box(words)
        height = box["y"] + box["height"] / 2
        self._drag((box["left"] + 1, height), (box["right"] - 1, height))

    def _drag(self, start, end):
        mouse = self.page.mouse
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=4)
        mouse.up()

    def button(self, name):
        return self.root.get_by_role("button", name=name)

    def shows(self, text):
        expect(self.sentence).to_contain_text(text)

    def wait_until_saved(self):
        expect(self.state).to_have_text("All saved")

    def save(self):
        left = self.sentence.get_attribute("data-sentence-id")
        self.press("Enter")
        expect(self.page.locator(f'[data-sentence-id="{left}"]')).to_have_count(0)
        self.wait_until_saved()

    def collisions(self):
        return self.root.evaluate(COLLISIONS)
