// Watches the page until a reply is complete. It reads no layout before that, and asks for no frames.
export function watch() {
  const frames = new Set();
  let longTasks = 0;
  new PerformanceObserver((list) => longTasks += list.getEntries().length).observe({ type: "longtask" });
  return new Promise((resolve) => {
    const changes = new MutationObserver((records) => {
      frames.add(document.timeline.currentTime);
      const reply = records.find(({ attributeName, target }) =>
        attributeName && target.dataset.status === "complete"
      )?.target;
      if (!reply) return;
      changes.disconnect();
      const endedAt = Date.now() / 1000;
      const afterPaint = () => {
        const followed = reply.getBoundingClientRect().bottom <= innerHeight + 1;
        resolve({ frames: [...frames], longTasks, endedAt, followed });
      };
      requestAnimationFrame(() => setTimeout(afterPaint));
    });
    const everything = {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ["data-status"],
    };
    changes.observe(document.body, everything);
  });
}
