/** Building elements. Text only ever goes in as text nodes, so it shows as typed. */

const SVG = new Set(["svg", "path", "g"]);

/**
 * @param {string} name A tag with classes, as in "div.card.open".
 * @param {Record<string, any>} attributes `on…` adds a listener; `style` takes an object, in pixels
 *   where numeric.
 */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "class")
      element.classList.add(...Object.keys(value).filter((each) => value[each]));
    else if (key === "style") {
      for (const [property, setting] of Object.entries(value)) {
        element.style.setProperty(property, typeof setting === "number" ? `${setting}px` : setting);
      }
    } else element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter(Boolean);

/** Make an element like another, keeping the nodes that it can. Listeners are not copied. */
export function morph(element, model) {
  if (element.isEqualNode(model)) return;
  if (element.nodeName !== model.nodeName || !model.attributes) return element.replaceWith(model);
  for (const name of element.getAttributeNames())
    if (!model.hasAttribute(name)) element.removeAttribute(name);
  for (const { name, value } of model.attributes) element.setAttribute(name, value);
  const [olds, news] = [[...element.childNodes], [...model.childNodes]];
  news.forEach((child, index) => (olds[index] ? morph(olds[index], child) : element.append(child)));
  for (const extra of olds.slice(news.length)) extra.remove();
}

function whenChanged(element, inputs, redraw) {
  let last = null;
  return {
    element,
    update() {
      const now = inputs();
      if (last?.length === now.length && now.every((value, index) => value === last[index])) return;
      last = now;
      redraw();
    },
  };
}

/**
 * An element that is rebuilt only when something that it shows has changed. Rebuilding it for
 * nothing would lose a click that is half made, and the focus.
 * @param {HTMLElement} element @param {() => any[]} inputs @param {() => any} build
 */
export function region(element, inputs, build) {
  return whenChanged(element, inputs, () => element.replaceChildren(...present([build()])));
}

/**
 * A region that keeps what nodes it can, so that the browser need not style and place them anew.
 * A node keeps its listeners too, so they must be alike in every build.
 * @param {HTMLElement} element @param {() => any[]} inputs @param {() => any} build
 */
export function steadyRegion(element, inputs, build) {
  return whenChanged(element, inputs, () => {
    // A button may be about to become another one, which Enter must not then press.
    const focused = element.getRootNode().activeElement;
    if (element.contains(focused)) focused.blur();
    const model = element.cloneNode();
    model.append(...present([build()]));
    morph(element, model);
  });
}

const ON_MAC = /Mac/.test(navigator.platform);

/** @param {string} key */
export const keycap = (key) =>
  h(
    "kbd",
    {},
    key
      .replace("Shift+", ON_MAC ? "⇧" : "Shift ")
      .replace("Ctrl+", ON_MAC ? "⌘" : "Ctrl ")
      .replace("Alt+", ON_MAC ? "⌥" : "Alt "),
  );

export const plural = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * The editor works on through an outage and reports it itself. Streamlit's dialog would cover it.
 */
export function dismissConnectionDialog() {
  const dialog = document.querySelector("[data-testid=stDialog]");
  if (dialog?.textContent.includes("Connection error"))
    dialog.querySelector("[aria-label=Close]")?.click();
}
