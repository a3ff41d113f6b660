import pytest

TEXT = "A paragraph.\n\n" * 60
FRAMES = "async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame) }"
FROM_END = "scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop"


@pytest.fixture
def view(new_markdown):
    new_markdown.run("""async () => {
      const { FollowScroll } = await import("/static/js/follow-scroll.js");
      window.changes = [];
      window.follow = new FollowScroll(scroller, content, {onChange: (following) => changes.push(following)});
    }""")
    new_markdown.start(TEXT)
    new_markdown.run(FRAMES)
    return new_markdown


def grow(view):
    view.add(TEXT)
    view.run(FRAMES)


def wheel(view):
    view.page.mouse.move(300, 300)
    view.page.mouse.wheel(0, -3)


def key(view):
    view.page.locator("#scroller").press("ArrowUp")


def touch(view):
    session = view.context.new_cdp_session(view.page)
    for kind, y in [("touchStart", 300), ("touchMove", 330), ("touchMove", 340), ("touchCancel", None)]:
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 300, "y": y}] if y else []})


def script(view):
    view.run("scroller.scrollTop -= 30")


@pytest.mark.parametrize("scroll_up", [wheel, key, touch, script])
def test_it_follows_until_a_small_scroll_up_and_again_from_the_end(view, scroll_up):
    grow(view)
    assert view.run(FROM_END) < 1

    view.run("() => void (window.scrolled = new Promise((done) => scroller.onscrollend = done))")
    scroll_up(view)
    view.run("Promise.race([scrolled, new Promise((_, fail) => setTimeout(fail, 15_000))]).then(() => {})")
    view.run(FRAMES)
    top = view.run("scroller.scrollTop")
    grow(view)
    assert view.run("scroller.scrollTop") == top

    view.run("scroller.scrollTop = 1e9")
    view.run(FRAMES)
    grow(view)
    assert view.run(FROM_END) < 1
    assert view.run("changes") == [False, True]


def test_content_that_shrinks_is_not_a_scroll_up(view):
    view.show("later")
    view.run("content.firstChild.remove()")
    view.start(TEXT)
    view.run(FRAMES)
    view.run("content.lastChild.lastChild.remove()")
    view.run(FRAMES)
    assert view.run("changes") == []


def test_older_content_can_be_added_above_without_moving_the_view(view):
    view.run("follow.release(), scroller.scrollTop = 0")
    first = view.page.locator("p").first.element_handle()
    before = first.bounding_box()
    view.run("text => follow.keepPlace(() => content.prepend(atOnce(text)))", TEXT)
    view.run(FRAMES)
    assert first.bounding_box()["y"] == pytest.approx(before["y"], abs=1)

    view.run("follow.toEnd()")
    assert view.run(FROM_END) < 1
