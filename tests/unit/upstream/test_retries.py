import time
from email.utils import formatdate

import pytest

from webapp.upstream.errors import from_body
from webapp.upstream.retries import delay_before_retry


def delay(status, retries=0, body=b"", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return delay_before_retry(from_body(body, status, headers), retries)


@pytest.mark.parametrize("status", [408, 409, 429, 500, 502, 503, 504, 529])
def test_a_passing_failure_is_retried_twice_with_backoff(status):
    assert 0.375 <= delay(status) <= 0.5
    assert 0.75 <= delay(status, 1) <= 1
    assert delay(status, 2) is None


@pytest.mark.parametrize("status", [307, 400, 401, 402, 403, 404, 413])
def test_a_lasting_failure_is_not(status):
    assert delay(status) is None


def test_a_spend_limit_is_not_waited_out():
    assert delay(429, body=b'{"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}') is None


def test_the_upstreams_advice_overrules_the_status():
    assert delay(500, x_should_retry="false") is None
    assert delay(400, x_should_retry="true")


def test_the_wait_is_the_one_asked_for_up_to_a_minute():
    assert delay(429, retry_after="1.5") == 1.5
    assert delay(429, retry_after="9", retry_after_ms="20") == 0.02
    assert 20 < delay(429, retry_after=formatdate(time.time() + 30, usegmt=True)) <= 30
    assert delay(429, retry_after="61") is None


@pytest.mark.parametrize("nonsense", ["soon", "-3", "0", "nan", "", "1 Jan 99999999999999999999 00:00 GMT"])
def test_a_senseless_wait_is_ignored(nonsense):
    assert 0.375 <= delay(429, retry_after=nonsense) <= 0.5


def test_a_date_without_a_zone_is_in_utc(monkeypatch):
    with monkeypatch.context() as tokyo:
        tokyo.setenv("TZ", "JST-9")
        time.tzset()
        wait = delay(429, retry_after=time.asctime(time.gmtime(time.time() + 30)))
    time.tzset()
    assert 20 < wait <= 30
