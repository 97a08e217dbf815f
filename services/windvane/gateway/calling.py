"""One call to a model, from its first attempt to its generation or its problem."""

import asyncio
import logging
import random
from time import monotonic

from msgspec import structs
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception

from windvane.gateway import asking, refusals
from windvane.gateway.connection import RawReply, endpoint
from windvane.gateway.explaining import explain
from windvane.gateway.failures import FailedAttemptError, broken_reply, raise_embedded_error, read_failure
from windvane.gateway.limits.pace import LONGEST_WAIT_S
from windvane.gateway.limits.turns import Ticket
from windvane.gateway.loose_json import parse
from windvane.gateway.protocols.shapes import Answer, Ask
from windvane.gateway.provider import Provider
from windvane.gateway.tally import Tally
from windvane_api.generations import Generation, GenerationRequest

_FIRST_BACKOFF_S = 0.4
_LONGEST_BACKOFF_S = 20
_BLIP_S = 10  # New calls wait for an outage this long to end. After that they fail at once.
_SERVER_FAULTS = ("upstream_unavailable", "upstream_timeout")

log = logging.getLogger(__name__)


class Call:
    def __init__(
        self, request: GenerationRequest, provider: Provider, model: str, tally: Tally, caller: object
    ) -> None:
        self.provider = provider
        self.asked = asking.make_ask(request, provider, model)
        self.attempts = 0
        self.paying = False  # A request is out, or has been answered.
        self.wanted = True  # Without this, no further attempt starts.
        self._extra = request.params.extra
        self._listed = provider.listed(model)
        self._lane = provider.queue.lane(model)
        self._tally = tally
        self._caller = caller
        self._arrived_at = monotonic()
        self._first_sent_at = 0.0
        self._latency_s = 0.0
        self._last_failure: FailedAttemptError | None = None
        self._changes: refusals.Changes = {}

    async def generate(self) -> Generation:
        provider, listed = self.provider, self._listed
        clean = provider.credentials.clean_answer
        try:
            asking.require_room(self.asked, listed.context_tokens)
            answer = await self._with_retries()
            sent = self._ask()
            asking.require_whole_prompt(sent, answer, listed.context_tokens)
        except FailedAttemptError as failure:
            raise explain(failure, provider, self.asked.model, self._retry_after_s(failure)) from None
        generation = asking.make_generation(
            answer, sent, listed.price, clean, attempts=self.attempts, latency_s=self._latency_s
        )
        generation.refused_params = asking.refused_params(self.asked, sent, answer, provider.protocol.lacks)
        return generation

    async def _with_retries(self) -> Answer:
        # Tenacity costs a fifth of a whole call's CPU, so it takes over only once an attempt has failed.
        try:
            return await self._attempt_until_taken()
        except FailedAttemptError as failure:
            first = failure
        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda error: isinstance(error, FailedAttemptError) and error.retryable),
            wait=_wait_s,
            stop=self._gives_up,
            before_sleep=lambda state: self._tally.retried(_failure_of(state).code),
            reraise=True,
        )
        async for attempt in retrying:
            with attempt:
                if attempt.retry_state.attempt_number == 1:
                    raise first
                answer = await self._attempt_until_taken()
        return answer

    def _gives_up(self, state: RetryCallState) -> bool:
        now, outage = monotonic(), self._lane.outage
        return (
            not self.wanted
            or state.attempt_number >= self.provider.max_attempts
            or state.upcoming_sleep >= min(self._time_left_s(), LONGEST_WAIT_S)
            or (outage.cause is not None and now - outage.began_at > _BLIP_S)
        )

    def _time_left_s(self) -> float:
        """The deadline runs from the first attempt, not from the wait before it."""
        return self.provider.deadline_s - (monotonic() - self._first_sent_at if self.attempts else 0)

    def _retry_after_s(self, failure: FailedAttemptError) -> float | None:
        """Set when the provider's state is at fault, and not possibly this call."""
        outage = self._lane.outage
        told_to_wait = outage.cause is not None or failure.hint_s is not None
        worth_deferring = (
            failure.code == "upstream_rate_limited"
            or failure.unsent
            or (failure.away and outage.last_answer_at < self._arrived_at)
            or (told_to_wait and self.attempts < self.provider.max_attempts)
            or not self.wanted
        )
        return round(max(failure.hint_s or 0, 1), 3) if failure.retryable and worth_deferring else None

    def _ask(self) -> Ask:
        return structs.replace(self.asked, **self._changes) if self._changes else self.asked

    async def _attempt_until_taken(self) -> Answer:
        """One attempt, and at once another for each parameter that the model refuses."""
        kind = refusals.kind_of(self.asked)
        while True:
            self._changes = self.provider.refusals.known(kind) | self._changes
            ask = self._ask()
            try:
                answer = await self._attempt(ask)
            except FailedAttemptError as failure:
                if failure.code == "content_filter":
                    return Answer(text="", finish="refusal")
                if refusals.refuses_prefix(failure, ask):
                    failure.code = "prefix_unsupported"
                if not (changes := refusals.changes_after(failure, ask)):
                    raise
                self._changes |= changes
                failure.retryable = True
                if not self.wanted:
                    raise
            else:
                if self._changes:
                    self.provider.refusals.remember(kind, self._changes)
                return answer

    async def _attempt(self, ask: Ask) -> Answer:
        provider, lane = self.provider, self._lane
        ticket = await self._wait_for_turn(ask)
        used_tokens = ticket.reserved
        try:
            answer = self._read(await self._send(ask), ask)
        except FailedAttemptError as failure:
            self.paying, self._last_failure = False, failure
            self._note(failure, ticket)
            used_tokens = used_tokens if failure.code == "upstream_timeout" else 0
            raise
        else:
            lane.pace.accepted(ticket.sent_at)
            lane.outage.answered(monotonic())
            if counted := answer.input_tokens + answer.output_tokens:
                lane.tokens.learn(ticket, answer.input_tokens, answer.output_tokens)
                used_tokens = counted
            return answer
        finally:
            provider.queue.leave(lane, ticket, used_tokens)

    async def _wait_for_turn(self, ask: Ask) -> Ticket:
        began = monotonic()
        admitted = asyncio.get_running_loop().create_future()
        ticket = Ticket(self._caller, asking.characters(ask), ask.max_tokens, admitted)
        if self._last_failure is None:
            await self.provider.queue.enter(self._lane, ticket, again=False)
        else:
            try:
                async with asyncio.timeout(self._time_left_s()):
                    await self.provider.queue.enter(self._lane, ticket, again=True)
            except TimeoutError:
                raise self._last_failure from None
        self._tally.waited(ticket.sent_at - began)
        return ticket

    async def _send(self, ask: Ask) -> RawReply:
        provider = self.provider
        path, body = provider.protocol.build(ask)
        content = asking.encode_body(body, self._extra)
        url = endpoint(await provider.base_url(ask.model), path)
        timeout_s = max(min(provider.timeout_s, self._time_left_s()), 0)
        began = monotonic()
        self._first_sent_at = self._first_sent_at or began
        self.attempts += 1
        self.paying = True
        reply = await provider.connection.send("POST", url, content, timeout_s)
        self._latency_s = monotonic() - began
        return reply

    def _read(self, reply: RawReply, ask: Ask) -> Answer:
        if not 200 <= reply.status < 300:
            raise read_failure(*reply)
        parsed = parse(reply.body)
        if parsed is None:
            raise broken_reply("it is not JSON")
        raise_embedded_error(parsed, reply.headers)
        return self.provider.protocol.read(parsed, ask)

    def _note(self, failure: FailedAttemptError, ticket: Ticket) -> None:
        now = monotonic()
        if failure.code in _SERVER_FAULTS:
            if self._lane.outage.failed(failure, now, first_attempt=self.attempts == 1):
                log.warning(
                    "%s/%s is down: the provider %s", self.provider.name, self.asked.model, failure.what
                )
            return
        self._lane.outage.answered(now)
        if failure.code == "upstream_rate_limited":
            self._lane.pace.refused(ticket.sent_at, now, failure.hint_s)


def _failure_of(state: RetryCallState) -> FailedAttemptError:
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, FailedAttemptError)
    return failure


def _wait_s(state: RetryCallState) -> float:
    """This reply's own hint, which is never undercut, or else a backoff. Both are jittered."""
    hint_s = _failure_of(state).hint_s
    if hint_s is not None:
        return hint_s + random.uniform(0, min(0.05 + hint_s / 10, 1))
    doubled = _FIRST_BACKOFF_S * 2.0 ** min(state.attempt_number - 1, 10)
    return min(doubled, _LONGEST_BACKOFF_S) * random.uniform(0.5, 1)
