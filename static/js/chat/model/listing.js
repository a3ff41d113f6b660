import { api } from "../../ui/api.js";

/** @import { Listed, ListPage } from "../types.js" */

/** The conversations that match a query, read a page at a time. */
export class Listing {
  /** @type {ListPage[]} */
  #pages = [];
  /** @type {Promise<unknown>} */
  #reading = Promise.resolve();
  #query;

  /** @param {Record<string, string>} query */
  constructor(query) {
    this.#query = query;
  }

  /** @returns {Listed[]} */
  get conversations() {
    // One that moved between the reads of two pages is on both.
    const listed = this.#pages.flatMap((page) => page.conversations);
    return [...new Map(listed.map((conversation) => [conversation.id, conversation])).values()];
  }

  get loaded() {
    return this.#pages.length > 0;
  }

  get hasMore() {
    return !!this.#pages.at(-1)?.next;
  }

  /** Reads as many pages as it holds again. */
  reload() {
    return this.#inTurn(async () => {
      const pages = [await this.#read(null)];
      for (let next; pages.length < this.#pages.length && (next = pages.at(-1)?.next);) {
        pages.push(await this.#read(next));
      }
      this.#pages = pages;
    });
  }

  /** Whether the first page, where all activity shows, is no longer as it was read. */
  async isStale() {
    return JSON.stringify(await this.#read(null)) !== JSON.stringify(this.#pages[0]);
  }

  readMore() {
    return this.#inTurn(async () => {
      const next = this.#pages.at(-1)?.next;
      if (next) this.#pages.push(await this.#read(next));
    });
  }

  /** An older answer must not land on a newer one. @param {() => Promise<void>} step */
  #inTurn(step) {
    return this.#reading = this.#reading.then(step, step);
  }

  /** @param {string | null} cursor @returns {Promise<ListPage>} */
  #read(cursor) {
    return api(
      "GET",
      `/api/conversations?${new URLSearchParams({ ...this.#query, ...cursor && { cursor } })}`,
    );
  }
}
