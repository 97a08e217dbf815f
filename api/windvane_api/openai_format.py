"""The part of OpenAI's format that the gateway speaks to its own callers."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from windvane_api.generations import ImageDetail, MaxTokens, ModelName, Temperature
from windvane_api.wire import Reply, Seed, Share


class ChatImage(Struct, kw_only=True):
    """A picture in a user's message."""

    url: Annotated[str, Meta(description="Inline data, as in `data:image/png;base64,...`. No address.")]
    detail: ImageDetail = None


class ChatPart(Struct, kw_only=True):
    """A piece of a message."""

    type: Annotated[str, Meta(description="`text` or `image_url`.")]
    text: Annotated[str, Meta(description="Its text.")] = ""
    image_url: Annotated[ChatImage | None, Meta(description="Its picture.")] = None


class ChatMessage(Struct, kw_only=True):
    """One turn of a conversation."""

    role: Annotated[str, Meta(description="`system`, `developer`, `user` or `assistant`.")]
    content: Annotated[str | list[ChatPart] | None, Meta(description="What they say.")] = None


class StreamOptions(Struct, kw_only=True):
    """What a stream holds."""

    include_usage: Annotated[bool | None, Meta(description="End with an event that counts tokens.")] = None


class ChatRequest(Struct, kw_only=True):
    """One call to one model. Other fields go to the provider as they are."""

    model: ModelName
    messages: Annotated[list[ChatMessage], Meta(min_length=1, description="The prompt.")]
    temperature: Annotated[Temperature | None, Meta(description="0 always takes the likeliest token.")] = None
    top_p: Annotated[Share | None, Meta(description="The share of probability to sample from.")] = None
    max_tokens: Annotated[MaxTokens | None, Meta(description="The longest reply.")] = None
    max_completion_tokens: Annotated[MaxTokens | None, Meta(description="The same, by its newer name.")] = (
        None
    )
    stop: Annotated[str | list[str] | None, Meta(description="Strings that end the reply.")] = None
    seed: Annotated[Seed | None, Meta(description="The sampling seed.")] = None
    stream: Annotated[bool | None, Meta(description="Answer with Server-Sent Events.")] = None
    stream_options: Annotated[StreamOptions | None, Meta(description="What the stream holds.")] = None


class ChatReply(Reply, kw_only=True):
    """What the model said."""

    role: Annotated[Literal["assistant"], Meta(description="Who speaks.")]
    content: Annotated[str, Meta(description="The reply, without reasoning.")]
    reasoning_content: Annotated[str | None, Meta(description="What the model thought first.")] = None


class ChatChoice(Reply, kw_only=True):
    """The one choice of a completion."""

    index: Annotated[int, Meta(description="Always 0.")]
    message: Annotated[ChatReply, Meta(description="What the model said.")]
    finish_reason: Annotated[Literal["stop", "length", "content_filter"], Meta(description="Why it ended.")]


class ChatCacheUsage(Reply, kw_only=True):
    """The part of a prompt that met the provider's cache."""

    cached_tokens: Annotated[int, Meta(description="Read from it.")]
    cache_write_tokens: Annotated[int, Meta(description="Written to it.")]


class ChatUsage(Reply, kw_only=True):
    """Tokens, as the provider counted them."""

    prompt_tokens: Annotated[int, Meta(description="The prompt.")]
    completion_tokens: Annotated[int, Meta(description="The reply, reasoning included.")]
    total_tokens: Annotated[int, Meta(description="Both together.")]
    prompt_tokens_details: Annotated[ChatCacheUsage | None, Meta(description="If a cache was used.")] = None


class ChatCompletion(Reply, kw_only=True):
    """A model's reply."""

    id: Annotated[str, Meta(description="Made up for this reply.")]
    object: Annotated[Literal["chat.completion"], Meta(description="What this is.")]
    created: Annotated[int, Meta(description="Unix time.")]
    model: Annotated[str, Meta(description="The model that the provider names, or else the one asked for.")]
    choices: Annotated[list[ChatChoice], Meta(description="Always one.")]
    usage: Annotated[ChatUsage, Meta(description="Tokens used.")]
    system_fingerprint: Annotated[str | None, Meta(description="The serving system's fingerprint.")] = None
    cost_usd: Annotated[float | None, Meta(description="Left out for a model with no price.")] = None
    refused_params: Annotated[list[str], Meta(description="Parameters that the model does not take.")] = []


class ListedModel(Reply, kw_only=True):
    """A model that the operator has named."""

    id: ModelName
    object: Annotated[Literal["model"], Meta(description="What this is.")]
    created: Annotated[int, Meta(description="Always 0.")]
    owned_by: Annotated[str, Meta(description="Its provider.")]


class ModelList(Reply, kw_only=True):
    """The models that the operator has named."""

    object: Annotated[Literal["list"], Meta(description="What this is.")]
    data: Annotated[list[ListedModel], Meta(description="The models.")]


class OpenAiError(Reply, kw_only=True):
    """A problem, in OpenAI's fields."""

    message: Annotated[str, Meta(description="The place, the cause and the remedy.")]
    type: Annotated[str, Meta(description="OpenAI's name for this class of status.")]
    param: Annotated[str | None, Meta(description="Always null: the message names the field.")]
    code: Annotated[str, Meta(description="The same code as in a problem.")]


class OpenAiFailure(Reply, kw_only=True):
    """Why a request failed."""

    error: Annotated[OpenAiError, Meta(description="The cause.")]
