import pytest

from webapp.errors import SetupError
from webapp.usage.prices import Prices, Rates, load_overrides

PRICES = Prices({"local": Rates(input=1, output=2)})


def message(model="claude-sonnet-5-6", **usage):
    return {"model": model, "usage": usage}


def test_each_kind_is_priced_once_at_its_own_rate():
    tokens = {"input_tokens": 1000, "cache_creation_input_tokens": 2000, "cache_read_input_tokens": 10_000}
    cost = PRICES.cost([message(**tokens, output_tokens=500, server_tool_use={"web_search_requests": 1})])
    expected = {"input": 0.002, "cache_write": 0.005, "cache_read": 0.001, "output": 0.005, "searches": 0.01}
    assert cost == expected | {"total": 0.023}


@pytest.mark.parametrize(
    ("model", "rates"),
    [
        ("claude-sonnet-5-6", [2, 10, 2.5, 4, 0.1]),
        ("claude-opus-5-6", [4, 20, 5, 8, 0.2]),
        ("claude-fable-5-2", [8, 40, 10, 16, 0.2]),
        ("claude-haiku-5-5", [0.1, 0.5, 0.125, 0.2, 0.01]),
        ("claude-haiku-4-5-20251001", [1, 5, 1.25, 2, 0.1]),
    ],
)
def test_the_listed_rates_are_anthropics(model, rates):
    written = {"cache_creation_input_tokens": 1000}
    for_an_hour = written | {"cache_creation": {"ephemeral_1h_input_tokens": 1000}}
    kinds = [
        {"input_tokens": 1000},
        {"output_tokens": 1000},
        written,
        for_an_hour,
        {"cache_read_input_tokens": 1000},
    ]
    assert [1000 * PRICES.cost([message(model, **usage)])["total"] for usage in kinds] == pytest.approx(rates)


def test_cached_tokens_count_toward_a_long_prompts_higher_rate():
    long = message("claude-haiku-5-5", input_tokens=1, cache_read_input_tokens=100_000, output_tokens=1_000_000)
    assert PRICES.cost([long])["output"] == 2.5


def test_rounds_add_up():
    assert PRICES.cost([message(output_tokens=1000)] * 3)["total"] == 0.03


@pytest.mark.parametrize(
    "messages",
    [
        [message("claude-sonnet-9", output_tokens=1)],
        [message(output_tokens=1), message("unknown", output_tokens=1)],
        [message("local", cache_read_input_tokens=1)],
        [message()],
        [],
    ],
    ids=["unknown model", "one unknown round", "a kind without a rate", "no counts", "no message"],
)
def test_what_is_not_known_has_no_cost(messages):
    assert PRICES.cost(messages) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_operators_rates_win(tmp_path, encoding):
    file = tmp_path / "prices.json"
    file.write_text('{\r\n"claude-sonnet-5-6": {"input": 1, "output": 3}}\r\n', encoding)
    assert Prices(load_overrides(file)).cost([message(output_tokens=1000)])["total"] == 0.003


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('{"local": {"input": 1}}', "“local”.*`output`"),
        *(
            (f'{{"local": {{"output": 1, "input": {rate}}}}}', "“local”.*input")
            for rate in ('"3"', "-1", "NaN", "Infinity", "1e999")
        ),
        ('{\n"local": {\n"input" 1}}', "line 3"),
        ("[]", "Expected `object`"),
    ],
)
def test_a_broken_price_file_is_named_with_its_fault(tmp_path, text, fault):
    file = tmp_path / "prices.json"
    file.write_text(text)
    with pytest.raises(SetupError, match=f"prices.json: .*{fault}"):
        load_overrides(file)
