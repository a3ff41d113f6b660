"""How long a long conversation and a long list take to show: python -m tests.benchmarks.opening"""

import statistics
import tempfile

from playwright.sync_api import sync_playwright

from tests.support.claude_export import conversation_of, import_conversations
from webapp.testing import RilletProcess
from webapp.testing.browser import chromium_options

RUNS = 7
TURNS = 500
CONVERSATIONS = 10_000
LAST_WORDS = "That is all."

SECTION = """## Part {number}

A rillet is **a very small stream**. It gathers from seeps and springs, runs for a while under the ferns, and
joins a brook before anyone has given it a name. See [the survey](https://example.com/{number}) for `flow` data.

- It rises after rain and may be dry by August.
- It carries silt, seeds and leaves.

```python
def flow(width, depth, speed):
    return width * depth * speed  # cubic metres a second
```

| Reach | Width | Depth |
|---|---|---|
| Upper | 0.2 m | 3 cm |
| Lower | 0.6 m | 9 cm |

"""

# Notes the time of the first frame painted with a match of the selector, holding the words, in the viewport.
WATCH = """([selector, words]) => {
  window.shown = new Promise((resolve) => {
    const look = () => {
      const last = [...document.querySelectorAll(selector)].findLast((part) => part.textContent.includes(words));
      const box = last?.getBoundingClientRect();
      if (box?.height && box.bottom > 0 && box.bottom <= innerHeight) setTimeout(() => resolve(performance.now()));
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  });
}"""


def long_conversation(title, turns):
    reply = "".join(SECTION.format(number=number) for number in range(10))
    texts = [reply if at % 2 else f"Tell me more about stream {at}." for at in range(turns)]
    return conversation_of(title, [*texts[:-1], reply + LAST_WORDS])


def load_ms(browser, url, *sought):
    """From the start of navigation, with the page's files cached as after any earlier visit."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(f"({WATCH})({list(sought)})")
        times = []
        for _ in range(RUNS + 1):
            page.goto("about:blank")
            page.goto(url)
            times.append(page.evaluate("shown"))
        return statistics.median(times[1:])


def click_ms(browser, url, title, *sought):
    with browser.new_context() as context:
        page = context.new_page()
        times = []
        for _ in range(RUNS):
            page.goto(url)  # Anew each time, so that the renderer's code is as cold as at a first click.
            link = page.get_by_role("link", name=title, exact=True)
            link.wait_for()
            page.evaluate(WATCH, sought)
            clicked = link.evaluate("link => { const now = performance.now(); link.click(); return now; }")
            times.append(page.evaluate("shown") - clicked)
        return statistics.median(times)


def compare(what, small, large):
    print(f"{what}: {small:.0f} ms and {large:.0f} ms ({large / small:.2f}x)")


def time_conversations(browser, rillet):
    titles = ["Short", "Long"]
    paths = [
        import_conversations(rillet, [long_conversation(title, turns)])[0]
        for title, turns in zip(titles, [2, TURNS], strict=True)
    ]
    end = ("[data-testid=reply-text]", LAST_WORDS)
    what = f"Last turn of 2 and of {TURNS}"
    compare(f"{what}, by a click", *(click_ms(browser, rillet.url, title, *end) for title in titles))
    compare(f"{what}, by its address", *(load_ms(browser, rillet.url + path, *end) for path in paths))


def time_sidebar(browser, rillet):
    times = []
    for numbers in (range(10), range(10, CONVERSATIONS)):
        chats = [conversation_of(f"Chat {n}", ["Hello", "Hello there."], days_ago=n / 10) for n in numbers]
        import_conversations(rillet, chats)
        times.append(load_ms(browser, rillet.url, "#conversations li:first-child", "Chat 0"))
    compare(f"Sidebar of 10 and of {CONVERSATIONS:,}", *times)


def main():
    with sync_playwright() as playwright, playwright.chromium.launch(**chromium_options()) as browser:
        print(f"Medians of {RUNS}, Chromium {browser.version}")
        for measure in (time_conversations, time_sidebar):
            with tempfile.TemporaryDirectory() as folder, RilletProcess(folder) as rillet:
                measure(browser, rillet)


if __name__ == "__main__":
    main()
