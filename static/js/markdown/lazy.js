// Work that needs a library which is loaded only when it is first met. Until then the source shows.

const SLICE_MS = 8;

/** @type {(() => unknown)[]} */
const queue = [];
let spentMs = 0;
let resting = false;

/** Runs jobs in order, and lets the browser have a turn whenever they have used up a slice of time. */
function work() {
  while (spentMs < SLICE_MS && queue.length) {
    const began = performance.now();
    queue.shift()?.();
    spentMs += performance.now() - began;
  }
  if (resting || spentMs < SLICE_MS) return;
  resting = true;
  setTimeout(() => {
    [spentMs, resting] = [0, false];
    work();
  });
}

/**
 * @template Library
 * @param {() => Promise<Library>} load If it fails, jobs are dropped and the next one tries again.
 * @returns {(job: (library: Library) => unknown) => void} Runs a job: at once, if it can.
 */
export function lazy(load) {
  /** @type {Promise<{library: Library}> | undefined} */
  let loading;
  /** @type {{library: Library} | undefined} */
  let loaded;
  return (job) => {
    const run = (/** @type {{library: Library}} */ { library }) => {
      queue.push(() => job(library));
      work();
    };
    if (loaded) return run(loaded);
    loading ??= load().then((library) => loaded = { library });
    loading.then(run, () => loading = undefined);
  };
}
