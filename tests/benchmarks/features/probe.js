// Times one click, from the input event to the painted frames that first show a sign of progress and the result.

/** Each of `signs` and `result` is a selector, with words that the element must hold. What matches already is ignored. */
globalThis.watch = (signs, result) => {
  const matches = ([selector, words]) =>
    [...document.querySelectorAll(selector)].slice(-60)
      .filter((part) => (!words || part.textContent.includes(words)) && part.checkVisibility());

  const painted = (sought) => {
    const old = sought.map((each) => new Set(matches(each)));
    return new Promise((resolve) => {
      const look = () => {
        const shown = sought.some((each, at) => matches(each).some((part) => !old[at].has(part)));
        if (shown) setTimeout(() => resolve(performance.now()));
        else requestAnimationFrame(look);
      };
      requestAnimationFrame(look);
    });
  };

  let began = 0; // For a page load, which has no event.
  for (const type of ["pointerdown", "keydown", "input", "change"]) {
    addEventListener(type, (event) => began ||= event.timeStamp, { capture: true, once: true });
  }
  const times = Promise.all([painted([result]), painted([result, ...signs])]);
  globalThis.watched = times.then((both) => both.map((time) => time - began));
};
