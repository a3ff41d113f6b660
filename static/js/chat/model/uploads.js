import { api } from "../../ui/api.js";

/** @import { StoredFile } from "../types.js" */

/** @param {File} file @param {AbortSignal} signal @returns {Promise<StoredFile>} */
async function upload(file, signal) {
  // A dropped folder looks like a file, and sending it would look like a lost connection.
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Error(`“${file.name}” cannot be read. If it is a folder, attach the files in it.`);
  });
  return api("POST", `/api/files?${new URLSearchParams({ name: file.name })}`, file, signal);
}

/** Files on their way to the server, which is the judge of what can be sent. */
export class Uploads {
  /** @type {Map<File, AbortController>} */
  #pending = new Map();
  #queue = Promise.resolve(true);

  get pending() {
    return [...this.#pending.keys()];
  }

  /**
   * Uploads one at a time, which keeps their order and leaves connections free.
   * @param {Iterable<File>} files
   * @param {{stored(file: StoredFile): void, refused(reason: string): void}} outcome
   */
  add(files, { stored, refused }) {
    if (this.#pending.size === 0) this.#queue = Promise.resolve(true);
    for (const file of files) {
      const stop = new AbortController();
      this.#pending.set(file, stop);
      this.#queue = this.#queue.then(async (allStored) => {
        try {
          stored(await upload(file, stop.signal).finally(() => this.#pending.delete(file)));
          return allStored;
        } catch (error) {
          if (stop.signal.aborted) return allStored;
          const { message } = /** @type {Error} */ (error);
          refused(message.includes(file.name) ? message : `${file.name}: ${message}`);
          return false;
        }
      });
    }
  }

  /** @param {File} file */
  cancel(file) {
    this.#pending.get(file)?.abort();
    this.#pending.delete(file);
  }

  /** Waits for the files that are on their way, and says whether the server took them all. */
  async finish() {
    while (this.#pending.size > 0) if (!await this.#queue) return false;
    return true;
  }
}
