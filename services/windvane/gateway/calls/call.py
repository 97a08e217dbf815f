"""One call to a model: each attempt waits for the limits, is sent, and tells the limits how it went."""

import asyncio
import logging
from time import monotonic

from msgspec import structs

from windvane.chassis.messages import message_size
from windvane.gateway.calls import transform
from windvane.gateway.calls.retry_policy import RetryPolicy
from windvane.gateway.limits.model_queue import Ticket
from windvane.gateway.limits.teams import Account
from windvane.gateway.metrics import metrics_for, record_duration
from windvane.gateway.protocols.base import NO_USAGE, ProviderReply, ProviderRequest
from windvane.gateway.protocols.errors import ProviderError
from windvane.gateway.protocols.replies import read_response
from windvane.gateway.providers import unsupported_params
from windvane.gateway.providers.connection import HttpResponse, endpoint
from windvane.gateway.providers.prompt_cache import Prefix, warmed
from windvane.gateway.providers.provider import Provider
from windvane_api.generations import Generation, GenerationRequest, Usage

_SERVER_ERRORS = ("upstream_unavailable", "upstream_timeout")

log = logging.getLogger(__name__)


class Call:
    def __init__(
        self, request: GenerationRequest, provider: Provider, model: str, caller: object, account: Account
    ) -> None:
        self.provider = provider
        self.account = account
        self.metrics = metrics_for(provider, model)
        self.request = transform.to_provider_request(request, provider, model)
        self._prefixes = provider.prompt_cache.note(self.request) if provider.prompt_cache else []
        self._queue = provider.scheduler.queue_for(model)
        self.retries = RetryPolicy(provider, self._queue.breaker)
        self.billable = False  # A request is in flight, or has been answered.
        self.is_queued = False  # It is no replay, and has yet to be sent for the first time.
        self._extra = request.params.extra
        self._caller = caller
        self._latency_s = 0.0
        self._counted: list[Usage] = []  # Of every attempt, since those that gave no answer are paid for too.
        self._last_error: ProviderError | None = None
        self._overrides: unsupported_params.Overrides = {}

    async def generate(self) -> Generation:
        provider, model = self.provider, self.request.model
        _ = provider.credentials  # A missing key fails here, before the call takes a place in the queue.
        await self.account.require_budget()
        self.is_queued = True
        try:
            transform.require_prompt_fits(self.request, provider.model_entry(model).context_tokens)
            shared = [prefix for prefix in self._prefixes if prefix.shared]
            reply = await (self._attempt_with_warm_cache(shared) if shared else self._attempt_with_retries())
            transform.require_whole_prompt(self.request, reply, provider)
            await provider.context_fields.check(reply, self._latency_s)
        except ProviderError as error:
            retry_after_s = self.retries.caller_retry_after_s(error)
            failure = transform.to_problem(error, provider, model, retry_after_s)
            failure.problem.cost_usd = self._cost_usd(self._counted) or None
            self.metrics.cost_usd += failure.problem.cost_usd or 0
            raise failure from None
        record_duration(provider, model, self._latency_s)
        sent = self._with_overrides()
        generation = transform.to_generation(reply, sent, provider, self.retries.attempts, self._latency_s)
        generation.refused_params = transform.refused_params(self.request, sent, reply, provider)
        if generation.cost_usd is not None:
            generation.cost_usd += self._cost_usd(self._counted[:-1])
        return generation

    def _cost_usd(self, usages: list[Usage]) -> float:
        price = self.account.price
        return sum(map(price.cost_usd, usages)) if price else 0

    async def _attempt_with_warm_cache(self, shared: list[Prefix]) -> ProviderReply:
        if self.provider.protocol.needs_cache_marks(self.request.model):
            self.request.cache_marks = tuple(prefix.last_message for prefix in shared)
        async with warmed(shared):
            return await self._attempt_with_retries()

    async def _attempt_with_retries(self) -> ProviderReply:
        failures = 0
        while True:
            try:
                return await self._attempt_with_supported_params()
            except ProviderError as error:
                failures += 1
                if (delay_s := self.retries.delay_s(error, failures)) is None:
                    raise
                self.metrics.retries[error.code] += 1
            await asyncio.sleep(delay_s)

    async def _attempt_with_supported_params(self) -> ProviderReply:
        """One attempt, and at once another for each parameter that the model rejects."""
        known, key = self.provider.unsupported_params, unsupported_params.cache_key(self.request)
        while True:
            self._overrides = known.overrides(key) | self._overrides
            request = self._with_overrides()
            try:
                reply = await self._attempt(request)
            except ProviderError as error:
                if unsupported_params.rejects_prefix(error, request):
                    error.code = "prefix_unsupported"
                if not (overrides := unsupported_params.overrides_after(error, request)):
                    raise
                self._overrides |= overrides
                error.should_retry = True
                if self.retries.abandoned:
                    raise
            else:
                if self._overrides:
                    known.remember(key, self._overrides)
                return reply

    def _with_overrides(self) -> ProviderRequest:
        return structs.replace(self.request, **self._overrides) if self._overrides else self.request

    async def _attempt(self, request: ProviderRequest) -> ProviderReply:
        queue = self._queue
        ticket = await self._wait_for_limits(request)
        used_tokens = ticket.reserved_tokens
        self.is_queued = False
        try:
            await self.account.require_budget()  # Others have spent while it waited.
            reply = read_response(self.provider.protocol, request, *await self._send(request))
        except ProviderError as error:
            self.billable, self._last_error = False, error
            if unsupported_params.rejects_images(error, request):
                error.code, error.summary, error.should_retry = (
                    "images_unsupported",
                    "refused the image",
                    False,
                )
            self._record_failure(error, ticket)
            self._counted.append(usage := error.usage or NO_USAGE)
            if error.usage:
                self.account.book(usage)
            if error.code != "upstream_timeout":
                used_tokens = usage.input_tokens + usage.output_tokens
            raise
        else:
            self._counted.append(reply.usage)
            self.account.book(reply.usage)
            queue.breaker.replied(monotonic())
            if counted := reply.usage.input_tokens + reply.usage.output_tokens:
                if queue.rates:
                    queue.token_estimator.learn(ticket, reply.usage.input_tokens, reply.usage.output_tokens)
                used_tokens = counted
            elif reply.finish == "refusal":
                used_tokens = 0
            return reply
        finally:
            self.provider.scheduler.release(queue, ticket, used_tokens)

    async def _wait_for_limits(self, request: ProviderRequest) -> Ticket:
        began = monotonic()
        admitted = asyncio.get_running_loop().create_future()
        size = sum(map(message_size, request.messages))
        ticket = Ticket(self._caller, request.characters(), size, request.max_tokens, admitted)
        if self._last_error is None:
            await self.provider.scheduler.acquire(self._queue, ticket, is_retry=False)
        else:
            try:
                async with asyncio.timeout(self.retries.time_left_s()):
                    await self.provider.scheduler.acquire(self._queue, ticket, is_retry=True)
            except TimeoutError:
                raise self._last_error from None
        self.metrics.waited_s += max(ticket.sent_at - began, 0)
        return ticket

    async def _send(self, request: ProviderRequest) -> HttpResponse:
        provider = self.provider
        path, body = provider.protocol.build_request(request)
        content = transform.encode_body(body, self._extra)
        del body  # It holds a joined copy of the prompt.
        url = endpoint(await provider.base_url(request.model), path)
        timeout_s = max(min(provider.timeout_s, self.retries.time_left_s()), 0)
        self.retries.record_attempt(began := monotonic())
        self.billable = True
        response = await provider.connection.send("POST", url, content, timeout_s)
        self._latency_s = monotonic() - began
        return response

    def _record_failure(self, error: ProviderError, ticket: Ticket) -> None:
        now, queue = monotonic(), self._queue
        if error.generated or error.code not in _SERVER_ERRORS:
            queue.breaker.replied(now)
        elif queue.breaker.failed(error, now, first_attempt=self.retries.attempts == 1):
            log.warning(
                "%s/%s is down: the provider %s", self.provider.name, self.request.model, error.summary
            )
        if error.code == "upstream_rate_limited":
            queue.pacer.throttled(ticket.moment, now, error.retry_after_s)
