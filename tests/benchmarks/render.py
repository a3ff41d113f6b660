"""What a streaming reply costs the chat page's main thread: python -m tests.benchmarks.render --help"""

import contextlib
import itertools
import json
import shutil
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

import click
from playwright.sync_api import sync_playwright

from tests.benchmarks import render_texts as texts
from tests.support.exports import claude_chat
from tests.support.library import Library
from webapp.testing import MockProcess, RilletProcess

HERE = Path(__file__).parent
DELTA_CHARS = 16
DELTAS_PER_S = 250
IDLE_S = 0.01


@dataclass
class Run:
    busy_s: float
    long_tasks: int
    lag_s: float
    updates_per_s: float
    longest_gap_ms: float
    followed: bool


class Bench:
    def __init__(self, browser, mock, server, repeat):
        self.browser, self.mock, self.server, self.repeat = browser, mock, server, repeat

    def run(self, text, path="/", last=None, prompt="Go"):
        """Stream a text into a new page. With `last`, all but so many characters come at once, unmeasured."""
        head, tail = (text[:-last], text[-last:]) if last else ("", text)
        deltas = [tail[at : at + DELTA_CHARS] for at in range(0, len(tail), DELTA_CHARS)]
        start = {"text": [head, *deltas], "hold_after": head} if head else {"text": deltas}
        reply = self.mock.queue(**start, pace=1 / DELTAS_PER_S, strict=False)

        with contextlib.closing(self.browser.new_page(viewport={"width": 1280, "height": 800})) as page:
            page.route("**/floor", lambda route: route.fulfill(path=HERE / "render_floor.html"))
            page.route("**/probe.js", lambda route: route.fulfill(path=HERE / "render_probe.js"))
            page.goto(self.server.url + path)
            page.evaluate("async () => void (window.probe = await import('/probe.js'))")
            page.unroute_all()
            page.get_by_role("textbox", name="Message", exact=True).fill(prompt)
            thread = MainThread(page)
            if head:
                page.keyboard.press("Enter")
                reply.wait("held")
            before = thread.settle()
            page.evaluate("() => void (window.watched = probe.watch())")
            reply.release() if head else page.keyboard.press("Enter")
            seen = page.evaluate("watched")
            busy_s = thread.busy_s() - before

        frames = seen["frames"]
        return Run(
            busy_s,
            seen["longTasks"],
            seen["endedAt"] - reply.wait().ended_at,
            1000 * len(frames) / (frames[-1] - frames[0]),
            max(later - earlier for earlier, later in itertools.pairwise(frames)),
            seen["followed"],
        )

    def compare(self, cases):
        """Print each case, a name with the arguments of `run`, against the first. Repeats take turns."""
        rounds = [[self.run(*arguments) for arguments in cases.values()] for _ in range(self.repeat)]
        base_s = statistics.median(runs[0].busy_s for runs in rounds)
        for name, runs in zip(cases, zip(*rounds, strict=True), strict=True):
            busy_s = statistics.median(run.busy_s for run in runs)
            print(
                f"{name:22} {busy_s:6.3f} s {busy_s / base_s:5.2f}x",
                f"  long tasks {max(run.long_tasks for run in runs)}",
                f"  lag {max(run.lag_s for run in runs):.3f} s",
                f"  {min(run.updates_per_s for run in runs):.0f} updates/s",
                f"  gap {max(run.longest_gap_ms for run in runs):.0f} ms",
                "" if all(run.followed for run in runs) else "  DID NOT FOLLOW",
                flush=True,
            )


class MainThread:
    def __init__(self, page):
        self.page, self.session = page, page.context.new_cdp_session(page)
        self.session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_s(self):
        metrics = self.session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    def settle(self):
        """Wait until it is idle, so that earlier work is not charged to the reply."""
        while True:
            before = self.busy_s()
            self.page.wait_for_timeout(400)
            if (now := self.busy_s()) - before < IDLE_S:
                return now


@click.group(help=__doc__)
@click.option("--repeat", default=3, help="Runs of each case. Time is their median, the rest their worst.")
@click.pass_context
def main(context, repeat):
    own = context.with_resource
    mock = own(MockProcess())
    server = own(RilletProcess(own(tempfile.TemporaryDirectory()), env=mock.env))
    browser = own(sync_playwright()).chromium.launch(executable_path=shutil.which("chromium"))
    context.obj = Bench(own(contextlib.closing(browser)), mock, server, repeat)


@main.command()
@click.argument("names", nargs=-1, type=click.Choice(texts.REPLIES))
@click.pass_obj
def replies(bench, names):
    """Typical replies, against a page that shows plain text."""
    for name in names or texts.REPLIES:
        bench.compare({f"{name}, floor": (texts.reply(name), "/floor"), name: (texts.reply(name),)})


@main.command()
@click.argument("names", nargs=-1, type=click.Choice(texts.SHAPES))
@click.option("--nest", "nests", multiple=True, default=["bare", "deep"], type=click.Choice(texts.NESTS))
@click.option("--last", default=8000, help="Characters measured, at the dear end of the block. 0 for all, 25 s a run.")
@click.pass_obj
def shapes(bench, names, nests, last):
    """One block of 100 KB in each shape, against 100 KB of short paragraphs."""
    cases = [("paragraphs", "bare"), *itertools.product(names or texts.SHAPES, nests)]
    bench.compare({", ".join(case): (texts.shape(*case), "/", last) for case in cases})


@main.command()
@click.pass_obj
def conversation(bench):
    """A reply after 500 long turns and after a prompt of 160 KB, against the same reply in a new conversation."""
    text, library = texts.reply("mixed"), Library(bench.server)
    turns = itertools.islice(itertools.cycle([text[:300], text[:8000]]), 500)
    library.import_(json.dumps([claude_chat("long", *turns)]).encode())
    path = f"/c/{library.page()['conversations'][0]['id']}"
    bench.compare(
        {
            "new conversation": (text,),
            "after 500 turns": (text, path),
            "after a long prompt": (text, "/", None, texts.reply("long")),
        }
    )


if __name__ == "__main__":
    main()
