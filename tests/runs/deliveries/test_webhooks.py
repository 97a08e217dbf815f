from base64 import b64encode

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from tests.runs.deliveries.events import configured, event, receiving, run
from windvane.runs.deliveries.destination import PermanentDeliveryError, TransientDeliveryError
from windvane.runs.jobs.retry_policy import delivery_delay_s
from windvane_api.problems import ProblemError

OLD, NEW, OTHER = (f"whsec_{b64encode(bytes([byte]) * 32).decode()}" for byte in (1, 2, 3))


@pytest.fixture
async def receiver():
    async with receiving() as receiver:
        yield receiver


def webhook(receiver, secret=NEW):
    (only,) = configured(
        WINDVANE_WEBHOOK_URL=f"{receiver.url}/t0ken", WINDVANE_WEBHOOK_SECRET=secret
    ).values()
    return only


async def test_the_library_verifies_a_delivery_with_either_secret_of_a_rotation(receiver):
    await webhook(receiver, f"{NEW} {OLD}").send(
        event(run(name="Größe", status="paused", reason="No quota."))
    )
    ((headers, body),) = receiver.requests
    for secret in (OLD, NEW):
        payload = Webhook(secret).verify(body, headers)
        assert (payload["type"], payload["timestamp"]) == ("run.paused", "2026-01-02T12:00:00Z")
        assert (payload["data"]["name"], payload["data"]["reason"]) == ("Größe", "No quota.")
    assert headers["webhook-id"] == "msg_1"
    with pytest.raises(WebhookVerificationError):
        Webhook(OTHER).verify(body, headers)


@pytest.mark.parametrize(
    ("status", "headers", "retry_after_s"),
    [
        (500, {}, None),
        (404, {"Retry-After": "soon"}, None),
        (429, {"Retry-After": "120"}, 120),
        (503, {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        (307, {"Location": "/elsewhere"}, None),
    ],
)
async def test_anything_but_2xx_is_tried_again_later(receiver, status, headers, retry_after_s):
    receiver.reply = {"status": status, "headers": headers}
    with pytest.raises(TransientDeliveryError, match=f"HTTP {status}") as raised:
        await webhook(receiver).send(event(run()))
    assert (raised.value.retry_after_s, len(receiver.requests)) == (retry_after_s, 1)
    assert "t0ken" not in str(raised.value)


async def test_an_endpoint_that_is_gone_is_given_up(receiver):
    receiver.reply = {"status": 410}
    with pytest.raises(PermanentDeliveryError):
        await webhook(receiver).send(event(run()))


async def test_an_endpoint_that_has_stopped_is_tried_again():
    async with receiving() as receiver:
        endpoint = webhook(receiver)
    with pytest.raises(TransientDeliveryError, match="cannot be reached"):
        await endpoint.send(event(run()))


def test_gaps_grow_honour_retry_after_and_end():
    assert 5 <= delivery_delay_s(1) <= 6
    assert 300 <= delivery_delay_s(2, retry_after_s=10) <= 360
    assert 120 <= delivery_delay_s(1, retry_after_s=120) <= 144
    assert delivery_delay_s(1, retry_after_s=float("inf")) <= 1.2 * 86_400
    assert delivery_delay_s(10) is None


def test_destinations_come_only_from_the_operator_and_are_named_without_their_address():
    assert configured(MLFLOW_TRACKING_URI="http://127.0.0.1:5000") == {}
    urls = "http://127.0.0.1/t0ken-a http://127.0.0.1/t0ken-b"
    both = configured(WINDVANE_WEBHOOK_URL=urls, WINDVANE_WEBHOOK_SECRET=NEW)
    assert len(both) == 2
    assert "t0ken" not in repr(both)


@pytest.mark.parametrize(
    ("url", "secret", "variable"),
    [
        ("http://127.0.0.1/", "", "WINDVANE_WEBHOOK_SECRET"),
        ("http://127.0.0.1/", "whsec_c2hvcnQ=", "WINDVANE_WEBHOOK_SECRET"),
        ("http://127.0.0.1/", "not-base64-but-long-enough-to-be-a-key!", "WINDVANE_WEBHOOK_SECRET"),
        ("127.0.0.1/hook", NEW, "WINDVANE_WEBHOOK_URL"),
        ("http://127.0.0.1:port/", NEW, "WINDVANE_WEBHOOK_URL"),
    ],
)
def test_a_wrong_setting_is_refused_at_the_start(url, secret, variable):
    with pytest.raises(ProblemError, match=variable):
        configured(WINDVANE_WEBHOOK_URL=url, WINDVANE_WEBHOOK_SECRET=secret)
