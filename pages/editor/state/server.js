/** The editor's calls to api/editor.py, and what they say about the link. */

const TIMEOUT_MS = 15_000;

/** The server understood the request and said no. Sending it again will not help. */
export class Refusal extends Error {}

export class Server {
  /** @type {"online" | "offline" | "signed-out"} */
  link = "online";
  /**
   * Who the editor was opened for. The server turns it away if someone else has signed in since.
   */
  owner = "";

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  /** A GET, or a POST where there is a body. @param {string} path @param {object} [body] */
  async call(path, body) {
    let response, answer;
    try {
      response = await this.#fetch(path, body, { signal: AbortSignal.timeout(TIMEOUT_MS) });
      answer = await response.text();
    } catch {
      this.#setLink("offline");
      throw new Error("The server cannot be reached.");
    }
    const refused = [400, 403, 404, 413].includes(response.status);
    this.#setLink(
      response.ok || refused ? "online" : response.status === 401 ? "signed-out" : "offline",
    );
    if (response.ok) return JSON.parse(answer);
    const isJson = response.headers.get("Content-Type")?.includes("json");
    const reason =
      (isJson && JSON.parse(answer).error) || `The server answered ${response.status}.`;
    throw refused ? new Refusal(reason) : new Error(reason);
  }

  /** A last word, which goes out even as the page closes. */
  tell(path, body) {
    this.#fetch(path, body, { keepalive: true }).catch(() => {});
  }

  #fetch(path, body, options) {
    const address = new URL(`../../api/editor/${path}`, import.meta.url);
    if (this.owner) address.searchParams.set("owner", this.owner);
    return fetch(address, {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
      ...options,
    });
  }

  #setLink(link) {
    if (link === this.link) return;
    this.link = link;
    this.changed();
  }
}
