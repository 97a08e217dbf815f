"""Calls to a model and what comes back: the gateway's types."""

import re
from collections import Counter
from typing import Annotated, Any, Literal

from msgspec import Meta, field

from windvane_api import limits
from windvane_api.problems import Problem, invalid_value
from windvane_api.wire import Count, Name, Reply, Seed, Share, Strict, require_distinct, require_shallow

NOT_STORED = "not_stored"
"""The code of a call that a `replay_only` batch has nothing for."""

Finish = Literal["stop", "length", "refusal"]
ModelName = Annotated[Name, Meta(description="`provider/model`.", examples=["local/smollm2-135m"])]
Temperature = Annotated[float, Meta(ge=0, le=2)]
MaxTokens = Annotated[int, Meta(ge=1, le=10_000_000)]
ImageDetail = Annotated[
    Literal["auto", "low", "high", "original"] | None,
    Meta(description="How finely the model looks, in OpenAI's protocols."),
]

_DATA_URL = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,([A-Za-z0-9+/]+={0,2})")


class Params(Strict, kw_only=True):
    """How a model samples. What is left out stays at the provider's default."""

    temperature: Annotated[Temperature | None, Meta(description="0 always takes the likeliest token.")] = None
    top_p: Annotated[Share | None, Meta(description="The share of probability to sample from.")] = None
    max_tokens: Annotated[MaxTokens | None, Meta(description="The longest reply, reasoning included.")] = None
    stop: Annotated[list[str] | None, Meta(description="Strings that end the reply.")] = None
    extra: Annotated[
        dict[str, Any] | None,
        Meta(description="Sent to the provider as it is. It cannot replace a field that the gateway sets."),
    ] = None

    def __post_init__(self) -> None:
        if self.extra:
            require_shallow(self.extra)


class Image(Strict, kw_only=True):
    """A picture, as inline data. An address is refused, so that nothing is fetched for a caller."""

    url: Annotated[str, Meta(description="`data:image/png;base64,...`, or the same for jpeg, gif or webp.")]
    detail: ImageDetail = None

    def __post_init__(self) -> None:
        found = _DATA_URL.fullmatch(self.url)
        if not found or (found.end(1) - found.start(1)) % 4:
            raise invalid_value(
                "An image must be inline data: a PNG, JPEG, GIF or WebP file in base64, and no address.",
                "Write it like data:image/png;base64,iVBORw0KGgo...",
            )

    @property
    def media_type(self) -> str:
        return self.url[len("data:") : self.url.index(";")]

    @property
    def base64(self) -> str:
        return self.url.partition(",")[2]


class Message(Strict, kw_only=True):
    """One turn of a conversation."""

    role: Annotated[Literal["system", "user", "assistant"], Meta(description="Who speaks.")]
    content: Annotated[str, Meta(description="What they say.")]
    images: Annotated[list[Image], Meta(description="Pictures that a user shows before the text.")] = []

    def __post_init__(self) -> None:
        if self.images and self.role != "user":
            raise invalid_value(f"A message of the {self.role} holds an image.", "Put it in one of the user.")


class Call(Strict, kw_only=True):
    """What to ask, whichever model is asked."""

    messages: Annotated[
        list[Message],
        Meta(
            min_length=1,
            description="The prompt. Neighbours of one role are joined: directly where white space "
            "already parts them, else with a blank line.",
        ),
    ]
    seed: Annotated[Seed | None, Meta(description="The sampling seed.")] = None
    prefix: Annotated[str | None, Meta(description="The start of the reply, to be continued.")] = None
    top_tokens: Annotated[
        Annotated[int, Meta(ge=1, le=100)] | None,
        Meta(description="How many of the likeliest first tokens to return."),
    ] = None
    short_reply: Annotated[
        bool,
        Meta(
            description="A sentence is enough. Without `max_tokens`, a model that would run on is cut "
            "off early, and one that may reason first is not. With `prefix` and `top_tokens`, one token is."
        ),
    ] = False
    json_schema: Annotated[
        dict[str, Any] | None,
        Meta(description="The reply's form, where the provider has structured output. Else it is left out."),
    ] = None

    def __post_init__(self) -> None:
        if self.json_schema:
            require_shallow(self.json_schema)


class GenerationRequest(Call, kw_only=True):
    """One call to one model."""

    model: ModelName
    params: Annotated[Params, Meta(description="How to sample.")] = field(default_factory=Params)


class BatchCall(GenerationRequest, kw_only=True):
    """One call of a batch."""

    id: Annotated[str, Meta(description="Comes back with this call's outcome.")]
    idempotency_key: Annotated[
        Name | None, Meta(description="A repeated key gives the stored generation and no second call.")
    ] = None


class SharedText(Strict, kw_only=True):
    """The `content` of several messages, such as a document. In them it is left empty."""

    text: Annotated[str, Meta(description="What each of them says.")]
    places: Annotated[
        list[tuple[Count, Count]],
        Meta(description="Each message: the position of its call or trial, and its own in `messages`."),
    ]


SharedTexts = Annotated[list[SharedText], Meta(description="Long texts that travel only once.")]


class BatchRequest(Strict, kw_only=True):
    """Many calls at once."""

    requests: Annotated[
        list[BatchCall], Meta(max_length=limits.BATCH_CALLS, description="The calls, started in this order.")
    ]
    keep_alive: Annotated[
        bool, Meta(description="Send a blank line after each 10 s in which no call ends.")
    ] = False
    replay_only: Annotated[
        bool,
        Meta(
            description="Call no model. Give what is stored or under way for each idempotency key, and the "
            "problem `not_stored` for the other calls."
        ),
    ] = False
    group: Annotated[
        Name | None,
        Meta(description="Batches take turns. Those of one group share theirs, and go one after another."),
    ] = None
    shared_texts: SharedTexts = []

    def __post_init__(self) -> None:
        require_distinct("call id", (call.id for call in self.requests))
        sizes, filled = Counter[int](), set()
        for position, shared in enumerate(self.shared_texts):
            for call, turn in shared.places:
                messages = self.requests[call].messages if call < len(self.requests) else []
                if turn >= len(messages) or messages[turn].content or (call, turn) in filled:
                    raise invalid_value(
                        f"call {call} has no empty message {turn}.",
                        "Count both from 0, leave that message's `content` empty, and name it once.",
                        path=("shared_texts", position, "places"),
                    )
                filled.add((call, turn))
                sizes[call] += len(shared.text)
        if max(sizes.values(), default=0) > limits.BODY_BYTES or sizes.total() > limits.SHARED_TEXT_BYTES:
            cause = (
                f"Characters of shared texts: the limit is {limits.BODY_BYTES:,} in a call, and "
                f"{limits.SHARED_TEXT_BYTES:,} in all calls of a batch."
            )
            raise invalid_value(cause, "Send smaller batches.", code="limit_exceeded")


class Usage(Reply, kw_only=True):
    """Tokens, as the provider counted them."""

    input_tokens: Annotated[int, Meta(description="The prompt, cached tokens included.")]
    output_tokens: Annotated[int, Meta(description="The reply, reasoning included.")]
    cached_input_tokens: Annotated[int, Meta(description="Of the prompt, those read from a cache.")] = 0
    cache_write_tokens: Annotated[int, Meta(description="Of the prompt, those written to a cache.")] = 0


class ServedBy(Reply, kw_only=True):
    """What the provider says answered."""

    model: Annotated[str | None, Meta(description="The model's full name or version.")] = None
    fingerprint: Annotated[str | None, Meta(description="The serving system's fingerprint.")] = None


class TopToken(Reply, kw_only=True):
    """A token that the reply might have started with."""

    token: Annotated[str, Meta(description="Its text.")]
    probability: Annotated[float, Meta(description="Its probability, from 0 to 1.")]


class Generation(Reply, kw_only=True):
    """A model's reply, in one shape for every provider."""

    text: Annotated[str, Meta(description="The reply, without reasoning and without the prefix.")]
    reasoning: Annotated[str | None, Meta(description="What the model thought first.")] = None
    finish: Annotated[Finish, Meta(description="Why the reply ended.")]
    usage: Annotated[Usage, Meta(description="Tokens used.")]
    cost_usd: Annotated[float | None, Meta(description="Of all attempts. Left out without a price.")] = None
    cost_estimated: Annotated[
        bool, Meta(description="The provider counted no tokens, so the cost follows the length of the text.")
    ] = False
    served_by: Annotated[ServedBy, Meta(description="What answered.")]
    attempts: Annotated[int, Meta(description="Requests sent to the provider for this reply.")]
    latency_ms: Annotated[float, Meta(description="How long the provider took.")]
    top_tokens: Annotated[list[TopToken] | None, Meta(description="The likeliest first tokens.")] = None
    context: Annotated[str | None, Meta(description="What an application says it retrieved.")] = None
    refused_params: Annotated[
        list[str], Meta(description="Parameters that were asked for and that the model does not take.")
    ] = []


class BatchOutcome(Reply, kw_only=True):
    """One line of a batch's reply."""

    id: Annotated[str, Meta(description="The call's id.")]
    generation: Annotated[Generation | None, Meta(description="Set when the call succeeded.")] = None
    problem: Annotated[Problem | None, Meta(description="Set when it failed.")] = None


class Spend(Reply, kw_only=True):
    """What the model calls behind a reply came to."""

    calls: Annotated[Count, Meta(description="Calls made.")]
    failed: Annotated[Count, Meta(description="Calls that failed or gave nothing usable.")]
    usage: Annotated[Usage, Meta(description="Tokens used.")]
    cost_usd: Annotated[float | None, Meta(description="Left out for a model with no price.")] = None


Rate = Annotated[float, Meta(ge=0)] | None


class Rates(Strict, kw_only=True):
    """USD for a million tokens."""

    input: Annotated[float, Meta(ge=0, description="For the prompt.")]
    output: Annotated[float, Meta(ge=0, description="For the reply.")]
    cached_input: Annotated[Rate, Meta(description="For tokens read from a cache. Default: `input`.")] = None
    cache_write: Annotated[Rate, Meta(description="For tokens written to a cache. Default: `input`.")] = None


class Price(Rates, kw_only=True):
    """USD for a million tokens, which may be more in a call with a long prompt."""

    long_prompt_tokens: Annotated[int, Meta(ge=0, description="Past this, `long_prompt` holds.")] = 0
    long_prompt: Annotated[Rates | None, Meta(description="The price of a call with a longer prompt.")] = None

    def at(self, prompt_tokens: float) -> Rates:
        return self.long_prompt if self.long_prompt and prompt_tokens > self.long_prompt_tokens else self

    def cost_usd(self, usage: Usage, calls: int = 1) -> float:
        price = self.at(usage.input_tokens / max(calls, 1))
        cached = min(usage.cached_input_tokens, usage.input_tokens)
        usd = usage.input_tokens * price.input + usage.output_tokens * price.output
        for tokens, rate in ((cached, price.cached_input), (usage.cache_write_tokens, price.cache_write)):
            usd += 0 if rate is None else tokens * (rate - price.input)
        return usd / 1e6


class ModelCard(Reply, kw_only=True):
    """What the gateway knows of a model without calling it."""

    model: ModelName
    provider: Annotated[str, Meta(description="The part of the name before the first slash.")]
    price: Annotated[Price | None, Meta(description="Left out for a model with no price.")] = None
    price_source: Annotated[str | None, Meta(description="Set for a list price: whose, and of when.")] = None
    context_tokens: Annotated[int | None, Meta(description="The size of its context.")] = None
    requests_per_minute: Annotated[float | None, Meta(description="The tightest stated limit.")] = None
    tokens_per_minute: Annotated[float | None, Meta(description="The tightest stated limit.")] = None
    provider_requests_per_minute: Annotated[
        float | None, Meta(description="The limit that all models of its provider share.")
    ] = None
    provider_tokens_per_minute: Annotated[
        float | None, Meta(description="The limit that all models of its provider share.")
    ] = None
    concurrency: Annotated[int, Meta(description="Calls that may be in flight at once.")]
    one_model_at_a_time: Annotated[
        bool, Meta(description="Its server swaps models in memory, so finish one before the next.")
    ]
    token_probabilities: Annotated[
        bool, Meta(description="False where `top_tokens` after a `prefix` is known not to work.")
    ]
    text_only: Annotated[bool, Meta(description="Its protocol has no place for an image.")] = False
    application: Annotated[
        bool, Meta(description="It is a team's own application, which finds its own context.")
    ] = False
    drops_system: Annotated[bool, Meta(description="Its `body` has no place for a system prompt.")] = False
    probe_unanswered: Annotated[bool, Meta(description="Its provider did not answer the probe.")] = False
    similar_model: Annotated[
        str | None,
        Meta(description="For a name that its provider is not known to have: the nearest that it has."),
    ] = None
    returns_context: Annotated[bool, Meta(description="That application says what it retrieved.")] = False
    missing_key: Annotated[
        str | None, Meta(description="Why no call can be made, if its provider's key is not set.")
    ] = None
