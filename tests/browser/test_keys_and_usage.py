import re

import pytest
from playwright.sync_api import expect

from tests.support.api import Api
from tests.support.axe import assert_accessible
from tests.support.gateway import MODEL, QUESTION, STREAMED, App, costing, sdk
from tests.support.pages import no_script_errors  # noqa: F401
from webapp.testing.chat import ChatPage

MARKUP = "<img src=x> & co"


@pytest.fixture
def owner(start_rillet):
    return Api(start_rillet())


def fits_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_key_is_made_used_inspected_and_revoked(page, owner, claude_mock):
    page.goto(f"{owner.server.url}/keys")
    page.get_by_label("Name").fill(MARKUP)
    page.get_by_text("Limits").click()
    page.get_by_label("Models").fill(f"{MODEL}, claude-opus-5-6")
    page.get_by_label("Budget").fill("2.5")
    page.get_by_label("Rate").fill("9999999")
    page.get_by_role("button", name="Create key").click()
    expect(page.locator("[name=rate]:invalid")).to_be_focused()
    assert_accessible(page)
    page.get_by_label("Rate").fill("60")
    page.get_by_role("button", name="Create key").click()
    expect(page.get_by_label("Copy the key now")).to_be_focused()
    secret = page.get_by_label("Copy the key now").input_value()

    claude_mock.queue("A **whole** answer")
    sdk(owner.server, secret).messages.create(**QUESTION)
    page.reload()
    assert secret not in page.content()
    expect(page.locator("#keys li")).to_contain_text(re.compile(f"{MARKUP}.* of \\$2.50 .*60 requests a minute"))
    assert_accessible(page)
    page.get_by_role("button", name="Inspect").click()
    inspector = page.get_by_role("dialog", name="Inspector")
    expect(inspector.get_by_test_id("reply-text")).to_have_text("A whole answer")
    inspector.get_by_text("Request", exact=True).first.click()
    expect(inspector.locator(".request-body")).to_contain_text('"max_tokens": 1000')
    page.keyboard.press("Escape")
    assert fits_a_phone(page)

    page.get_by_role("button", name=f"Revoke {MARKUP}").click()
    assert_accessible(page)
    page.get_by_role("dialog", name=f"Revoke “{MARKUP}”?").get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("You have no keys yet.")).to_be_visible()
    assert owner.request("GET", "/v1/models", headers={"x-api-key": secret})[0] == 401


def test_usage_is_charted_narrowed_downloaded_and_limited(page, owner, claude_mock):
    page.goto(f"{owner.server.url}/usage")
    expect(page.get_by_text("Nothing was used in this period.")).to_be_visible()
    app = App(owner, MARKUP)
    claude_mock.queue("Hi", usage=costing(1), times=2)
    app.post(STREAMED | {"model": "claude-opus-5-6"}).finish()
    owner.ask().finish()

    page.route("**/api/usage?*", lambda route: route.abort(), times=1)
    page.get_by_label("Period").select_option("7")
    cost = page.locator("[data-amount=cost]")
    expect(cost).to_be_hidden()  # It is still that of 30 days.
    page.get_by_role("button", name="Try again").click()
    expect(cost).to_have_text("$3.00")
    expect(page.locator("#by-model tbody tr")).to_have_text(
        [re.compile(r"opus.*\$2.00"), re.compile(r"sonnet.*\$1.00")]
    )
    chart = page.locator("#cost-chart")
    heights = chart.locator("path[class^=series]").evaluate_all("bars => bars.map(bar => bar.getBBox().height)")
    assert heights == pytest.approx([2 / 3, 1 / 3], abs=0.001)
    chart.get_by_role("img").hover(position={"x": chart.get_by_role("img").bounding_box()["width"] - 5, "y": 50})
    expect(chart.locator(".readout")).to_contain_text("$3.00")

    page.get_by_role("button", name=MARKUP).click()
    expect(cost).to_have_text("$2.00")
    assert_accessible(page)
    assert fits_a_phone(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    [_, row] = download.value.path().read_text("utf-8-sig").splitlines()
    assert MARKUP in row
    page.get_by_role("button", name="Remove the filter").click()
    expect(cost).to_have_text("$3.00")

    page.get_by_label("Dollars a month for You").fill("2")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("$3.00 of $2.00 this month")).to_be_visible()
    chat = ChatPage(page, owner.server.url).open()
    chat.composer.fill("One more")
    chat.composer.press("Enter")
    expect(page.get_by_text("Your monthly budget of $2 is spent.").first).to_be_visible()
    expect(chat.composer).to_have_value("One more")
