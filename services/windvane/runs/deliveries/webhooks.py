"""Events as signed Standard Webhooks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import blake2b
from http import HTTPStatus

import msgspec
from standardwebhooks import Webhook

from windvane.chassis.http import http_client
from windvane.chassis.keys import webhook_key
from windvane.runs.deliveries.destination import (
    Event,
    PermanentDeliveryError,
    TransientDeliveryError,
    send_request,
)
from windvane_api.connection import require_http_address

_URL, _SECRET = "WINDVANE_WEBHOOK_URL", "WINDVANE_WEBHOOK_SECRET"


@dataclass(frozen=True)
class Endpoint:
    url: str = field(repr=False)
    signers: Sequence[Webhook] = field(repr=False)

    async def send(self, event: Event) -> None:
        payload = {"type": f"run.{event.run.status}", "timestamp": event.occurred_at, "data": event.run}
        body, now = msgspec.json.encode(payload), datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "webhook-id": event.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(each.sign(event.id, now, body.decode()) for each in self.signers),
        }
        async with http_client() as client:
            request = client.build_request("POST", self.url, content=body, headers=headers)
            reply = await send_request(client, request)
        if reply.status == HTTPStatus.GONE:
            raise PermanentDeliveryError(
                f"{request.url.host} wants no more webhooks (HTTP 410). Remove it from {_URL}."
            )
        if not reply.accepted:
            reason = f"{request.url.host} answered the webhook with HTTP {reply.status}."
            raise TransientDeliveryError(reason, reply.retry_after_s)


def webhooks(env: Mapping[str, str]) -> dict[str, Endpoint]:
    """Both variables take several values with spaces between: endpoints, and secrets during a rotation."""
    urls = env.get(_URL, "").split()
    if not urls:
        return {}
    for url in urls:
        require_http_address(_URL, url)
    signers = [Webhook(webhook_key(secret, _SECRET)) for secret in env.get(_SECRET, "").split() or [""]]
    return {f"webhook-{_digest(url)}": Endpoint(url, signers) for url in urls}


def _digest(url: str) -> str:
    return blake2b(url.encode(), digest_size=6).hexdigest()
