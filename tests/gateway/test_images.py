"""Images go out as each vendor's SDK sends them, and a model that cannot see never gets the text alone."""

from base64 import b64decode, urlsafe_b64decode
from hashlib import blake2b

import anthropic
import msgspec
import ollama
import openai
import pytest
from google import genai

from tests.support.upstream import PIXEL, PIXEL_URL, completion
from windvane.gateway.calls.replay import hash_request
from windvane.gateway.protocols.base import ProviderRequest
from windvane.gateway.protocols.errors import ProviderError
from windvane.gateway.providers.unsupported_params import rejects_images
from windvane.gateway.providers_file import ProviderEntry
from windvane_api.generations import GenerationRequest, Image, Message

BEFORE, AFTER = {"type": "text", "text": "Look."}, {"type": "text", "text": "Größe?"}
SHOWN = {"role": "user", "content": [BEFORE, {"type": "image_url", "image_url": {"url": PIXEL_URL}}, AFTER]}
ANY_REPLY = completion("Yes") | {
    "output": [{"type": "message", "content": [{"type": "output_text", "text": "Yes"}]}],
    "content": [{"type": "text", "text": "Yes"}],
    "candidates": [{"content": {"parts": [{"text": "Yes"}]}}],
    "message": {"role": "assistant", "content": "Yes"},
}


def read_as_google_does(inline):
    """Its JSON takes both alphabets of base64, and both forms of a field's name."""
    inline.setdefault("mimeType", inline.pop("mime_type", None))
    inline["data"] = urlsafe_b64decode(inline["data"])


async def by_openai(url):
    async with openai.AsyncOpenAI(base_url=url, api_key="k") as client:
        await client.chat.completions.create(model="m", messages=[SHOWN])


async def by_azure(url):
    await by_openai(f"{url}/openai/v1")


async def by_openai_responses(url):
    before, after = (part | {"type": "input_text"} for part in (BEFORE, AFTER))
    content = [before, {"type": "input_image", "image_url": PIXEL_URL, "detail": "auto"}, after]
    async with openai.AsyncOpenAI(base_url=url, api_key="k") as client:
        await client.responses.create(model="m", input=[{"role": "user", "content": content}], store=False)


async def by_anthropic(url):
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PIXEL}}
    async with anthropic.AsyncAnthropic(base_url=url, api_key="k") as client:
        messages = [{"role": "user", "content": [BEFORE, image, AFTER]}]
        await client.messages.create(model="m", messages=messages, max_tokens=8192)


async def by_gemini(url):
    image = genai.types.Part.from_bytes(data=b64decode(PIXEL), mime_type="image/png")
    options = {"base_url": url, "api_version": "v1beta"}
    async with genai.Client(api_key="k", vertexai=False, http_options=options).aio as client:
        await client.models.generate_content(model="m", contents=["Look.", image, "Größe?"])


async def by_ollama(url):
    async with ollama.AsyncClient(host=url) as client:
        await client.chat("m", [{"role": "user", "content": "Look.\n\nGröße?", "images": [b64decode(PIXEL)]}])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    "sdk", [by_openai, by_azure, by_openai_responses, by_anthropic, by_gemini, by_ollama]
)
async def test_an_image_between_two_texts(start, provider, sdk):
    provider.script = [ANY_REPLY]
    await sdk(provider.url)
    gateway = await start(protocol=sdk.__name__.removeprefix("by_"), base_url=provider.url)
    reply = await gateway.http.post("/v1/chat/completions", json={"model": "lab/m", "messages": [SHOWN]})
    assert reply.json()["choices"][0]["message"]["content"] == "Yes"
    theirs, ours = provider.seen
    if sdk is by_ollama:
        theirs.body, ours.body = theirs.body["messages"], ours.body["messages"]
    if sdk is by_gemini:
        assert ours.body.pop("generationConfig") == {}
        for each in (theirs, ours):
            read_as_google_does(each.body["contents"][0]["parts"][1]["inlineData"])
    assert (ours.path, ours.body) == (theirs.path, theirs.body)


@pytest.mark.parametrize(("protocol", "refused"), [("openai", None), ("anthropic", ["detail"])])
async def test_detail_is_sent_or_reported(start, provider, protocol, refused):
    provider.script = [ANY_REPLY]
    messages = [{"role": "user", "content": "", "images": [{"url": PIXEL_URL, "detail": "low"}]}]
    generation = await (await start(protocol=protocol)).generate(messages=messages)
    (part,) = provider.seen[0].body["messages"][0]["content"]
    assert (generation.get("refused_params"), "low" in str(part.get("image_url"))) == (refused, not refused)


async def test_a_protocol_without_images_and_faulty_images_are_refused_unsent(start, provider):
    bot = {"protocol": "http", "base_url": provider.url, "body": {"q": "{{messages}}"}, "answer_path": "a"}
    gateway = await start(protocol="openai_completions", others={"bot": bot})
    for model, role, url, said in [
        ("lab/m", "user", PIXEL_URL, "cannot see images"),
        ("bot/m", "user", PIXEL_URL, "cannot see images"),
        ("lab/m", "assistant", PIXEL_URL, "Put it in one of the user"),
        ("lab/m", "user", f"{provider.url}/a.png", "inline data"),
        ("lab/m", "user", f"data:image/svg+xml;base64,{PIXEL}", "inline data"),
        ("lab/m", "user", PIXEL_URL[:-1], "inline data"),
        ("lab/m", "user", "data:image/png;base64,", "inline data"),
    ]:
        messages = [{"role": role, "content": "Hi", "images": [{"url": url}]}]
        problem = await gateway.generate(model=model, messages=messages)
        assert (problem["status"], said in problem["detail"]) == (400, True)
    assert provider.seen == []


async def test_a_providers_refusal_is_final_whatever_its_status(start, provider):
    provider.script = [
        (500, {"error": {"message": "image input is not supported - hint: provide the mmproj"}})
    ]
    messages = [{"role": "user", "content": "Hi", "images": [{"url": PIXEL_URL}]}]
    problem = await (await start()).generate(messages=messages, seed=1, json_schema={"type": "object"})
    assert (problem["code"], problem["retryable"], len(provider.seen)) == ("images_unsupported", False, 1)
    assert "mmproj" in problem["detail"]


@pytest.mark.parametrize(
    ("message", "is_blind"),
    [
        ("Invalid content type. image_url is only supported by certain models.", True),
        ("No endpoints found that support image input", True),
        ("this model does not support image input", True),
        ("this model is missing data required for image input", True),
        ("Model does not support images. Please use a model that does.", True),
        ("microsoft/phi-4 is not a multimodal model", True),
        ("This model doesn't support the image content block that you provided.", True),
        ("Image input modality is not enabled for models/gemma", True),
        ("unknown variant `image_url`, expected `text`", True),
        ("Unsupported content part type for text-only server: image_url", True),
        ("messages[0].content must be a string", True),
        ("This model cannot process images.", True),
        ("image exceeds 5 MB maximum", False),
        ("Could not process image", False),
        ("You uploaded an unsupported image. Please make sure your image is valid.", False),
        ("Rate limit reached for gpt-4-vision", False),
        ("temperature is not supported with llama-3.2-vision", False),
    ],
)
def test_a_blind_model_is_told_from_a_bad_picture(message, is_blind):
    shown = Message(role="user", content="", images=[Image(url=PIXEL_URL)])
    request = ProviderRequest(model="m", messages=[shown], provider=ProviderEntry())
    assert rejects_images(ProviderError("upstream_rejected", "", message), request) == is_blind


def test_text_keeps_its_replay_key():
    sent = b'{"messages":[{"role":"user","content":"Hi"}],"model":"lab/m","params":{}}'
    assert (
        hash_request(msgspec.json.decode(sent, type=GenerationRequest))
        == blake2b(sent, digest_size=16).digest()
    )
