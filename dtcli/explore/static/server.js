// Talking to the server, one request at a time. Addresses are relative, since the page's own holds the key.

const STALE = 409;

function fileName(disposition) {
  const encoded = /filename\*=UTF-8''([^;]+)/.exec(disposition);
  return encoded ? decodeURIComponent(encoded[1]) : /filename="?([^";]+)/.exec(disposition)[1];
}

export class Server {
  #queue = Promise.resolve();
  #waiting = 0;
  #latest = new Map(); // by a question's name, the last one that was asked
  #revision = null;

  // `listener` has onState(state), onBusy(isBusy) and onReach(isReachable).
  constructor(listener) {
    this.listener = listener;
  }

  load() {
    return this.#inTurn(() => this.#reload());
  }

  // `argumentsNow` is called when the edit's turn comes, since an earlier edit may move the selection.
  edit(name, argumentsNow = () => ({})) {
    return this.#inTurn(async () => this.#accept(await this.#post(`api/edit/${name}`, argumentsNow())));
  }

  // The answer is null if, meanwhile, the tree has changed or the question has been asked anew.
  async ask(name, args = {}) {
    const revision = this.#revision;
    this.#latest.set(name, args);
    const isCurrent = () => this.#latest.get(name) === args && this.#revision === revision;
    const answer = await this.#inTurn(() => (isCurrent() ? this.#post(`api/ask/${name}`, args) : null)).catch((error) => {
      if (this.#latest.get(name) === args) throw error; // a later question makes it moot
    });
    return isCurrent() ? answer : null;
  }

  drop(name) {
    this.#latest.delete(name);
  }

  download(kind) {
    return this.#inTurn(async () => {
      const response = await this.#request(`api/save/${kind}?revision=${this.#revision}`);
      return { name: fileName(response.headers.get("Content-Disposition")), blob: await response.blob() };
    });
  }

  #inTurn(job) {
    if (this.#waiting++ === 0) this.listener.onBusy(true);
    const result = this.#queue.then(job);
    this.#queue = result.catch(() => {}).then(() => --this.#waiting === 0 && this.listener.onBusy(false));
    return result;
  }

  #accept(state) {
    this.#revision = state.revision;
    this.listener.onState(state);
    return state;
  }

  async #reload() {
    return this.#accept(await (await this.#request("api/state")).json());
  }

  async #post(address, args) {
    const body = JSON.stringify({ ...args, revision: this.#revision });
    const headers = { "Content-Type": "application/json" };
    return (await this.#request(address, { method: "POST", headers, body })).json();
  }

  async #request(address, options) {
    const response = await fetch(address, options).catch(() => null);
    const isReachable = response !== null && response.status !== 403; // a later run refuses this run's key
    this.listener.onReach(isReachable);
    if (!isReachable) throw new Error("dtree explore has ended.");
    if (response.ok) return response;
    if (response.status === STALE) {
      await this.#reload();
      throw new Error("The tree was changed in another window. This is how it stands now.");
    }
    const refusal = await response.json().catch(() => ({ error: "dtree could not answer. See its terminal." }));
    throw new Error(refusal.error);
  }
}
