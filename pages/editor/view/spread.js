/** All that scrolls for one sentence: the opinions on it, its drawing and its relations in words. */

import { h, keycap } from "./dom.js";
import { opinions } from "./opinions.js";
import { relationList } from "./relations.js";
import { Stage } from "./stage.js";

/** @import {Session} from "../state/session.js" */
/** @import {Sheet} from "../state/sheet.js" */
/** @import {Metrics} from "./stage.js" */

// Scripts that drive the editor must find the open sentence alone by these.
const HANDLES = ["data-testid", "data-sentence-id"];

/** @param {HTMLElement} root @param {string} from @param {string} to Endings of their names. */
function renameHandles(root, from, to) {
  for (const name of HANDLES) {
    for (const element of root.querySelectorAll(`[${name}${from}]`)) {
      element.setAttribute(name + to, element.getAttribute(name + from));
      element.removeAttribute(name + from);
    }
  }
}

/**
 * A spread starts out of sight, where it can be laid out while the curator is still reading the
 * sentence before. Its parts compare what they show by value, so opening it redraws only what has
 * changed since.
 */
export class Spread {
  /** @type {Sheet} */
  sheet = null;
  /** @type {Metrics} */
  metrics = null;
  /** The sheet's draft as text, which is equal for equal drafts. */
  draftKey = "";

  /** @param {Session} session */
  constructor(session) {
    this.stage = new Stage(session, this);
    const [list, compared] = [relationList(session, this), opinions(session, this)];
    // The drawings come last, as they fill the width that the rest leaves.
    this.parts = [list, compared, this.stage];
    this.scroller = h(
      "div.scroller",
      { tabindex: "-1" },
      h("div.column", {}, compared.element, this.stage.element),
      list.element,
    );
    const more = h(
      "button.button.more",
      { tabindex: "-1", hidden: true, onclick: () => this.scroll(1) },
      "More of this sentence",
      keycap("PgDn"),
    );
    // Nobody should accept labels without knowing that some are out of view.
    const showMore = (entries) => {
      const { isIntersecting, boundingClientRect, rootBounds } = entries.at(-1);
      more.hidden = isIntersecting || boundingClientRect.top <= rootBounds.top;
    };
    this.watcher = new IntersectionObserver(showMore, {
      root: this.scroller,
      rootMargin: "0px 0px 20px",
    });
    this.element = h("div.spread.waiting", {}, this.scroller, more);
  }

  /** @param {Sheet} sheet @param {Metrics} metrics */
  update(sheet, metrics) {
    Object.assign(this, { sheet, metrics, draftKey: JSON.stringify(sheet.draft) });
    for (const part of this.parts) part.update();
  }

  /** Draw out of sight. @param {Sheet} sheet @param {Metrics} metrics */
  prepare(sheet, metrics) {
    this.update(sheet, metrics);
    renameHandles(this.element, "", "-waiting");
    // The browser lays out what is hidden only when it is asked where something is.
    this.stage.end.getBoundingClientRect();
  }

  reveal() {
    renameHandles(this.element, "-waiting", "");
    this.element.classList.remove("waiting");
    this.watcher.observe(this.stage.end);
  }

  remove() {
    this.watcher.disconnect();
    this.element.remove();
  }

  /** @param {1 | -1} pages */
  scroll(pages) {
    this.scroller.scrollBy({ top: pages * 0.7 * this.scroller.clientHeight });
  }
}
