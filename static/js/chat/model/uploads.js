import { api } from "../../ui/api.js";

/** @import { StoredFile } from "../types.js" */

/** @param {File} file @returns {Promise<StoredFile>} */
async function upload(file) {
  // A dropped folder looks like a file, and sending it would look like a lost connection.
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Error(`“${file.name}” cannot be read. If it is a folder, attach the files in it.`);
  });
  return api("POST", `/api/files?${new URLSearchParams({ name: file.name })}`, file);
}

/** Files on their way to the server, which is the judge of what can be sent. */
export class Uploads {
  /** @type {File[]} */
  pending = [];
  #queue = Promise.resolve(true);

  /**
   * Uploads one at a time, which keeps their order and leaves connections free.
   * @param {Iterable<File>} files
   * @param {{stored(file: StoredFile): void, refused(reason: string): void}} outcome
   */
  add(files, { stored, refused }) {
    if (this.pending.length === 0) this.#queue = Promise.resolve(true);
    for (const file of files) {
      this.pending.push(file);
      this.#queue = this.#queue.then(async (allStored) => {
        try {
          stored(await upload(file).finally(() => this.pending.shift()));
          return allStored;
        } catch (error) {
          const { message } = /** @type {Error} */ (error);
          refused(message.includes(file.name) ? message : `${file.name}: ${message}`);
          return false;
        }
      });
    }
  }

  /** Waits for the files that are on their way, and says whether the server took them all. */
  async finish() {
    while (this.pending.length > 0) if (!await this.#queue) return false;
    return true;
  }
}
