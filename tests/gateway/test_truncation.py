"""Servers that cut a prompt to their context, and say so only in its count of tokens."""

from tests.support.upstream import completion

SENTENCE = "Returned parcels are inspected at the central warehouse within several working days. "


async def outcomes(gateway, provider, *prompts):
    """Each prompt comes with the tokens that the server counts for it."""
    found = []
    for text, tokens in prompts:
        provider.script = [completion("Yes.") | {"usage": {"prompt_tokens": tokens, "completion_tokens": 2}}]
        found.append((await gateway.generate(messages=[{"role": "user", "content": text}])).get("code"))
    return found


def counted(text, context=2048, added=10):
    return text, min(len(text) // 4 + added, context)


async def test_a_cut_of_a_seventh_shows_against_shorter_prompts(start, provider):
    # 90 sentences are 1,922 tokens, and 112 are 2,390.
    prompts = [counted(SENTENCE * times) for times in (10, 40, 112, 90)]
    assert await outcomes(await start(), provider, *prompts) == [None, None, "context_overflow", None]


async def test_a_cut_document_shows_when_all_its_questions_have_one_count(start, provider):
    prompts = [counted(SENTENCE * 105 + "Why " * words) for words in (1, 5, 9, 13, 1)]
    assert (await outcomes(await start(), provider, *prompts))[3:] == ["context_overflow"] * 2


async def test_other_kinds_of_text_and_a_hidden_system_prompt_are_not_taken_for_cuts(start, provider):
    dense = [("退货在几个工作日内检查。" * 100, 1000), ("12.5, 7.25, 903; " * 100, 1400)]
    assert await outcomes(await start(), provider, *dense, counted(SENTENCE * 90)) == [None] * 3
    padded = [counted(SENTENCE * times, 10**6, added=600) for times in (5, 20, 300)]
    assert await outcomes(await start(), provider, *padded) == [None] * 3


async def test_histories_with_other_words_may_have_one_count(start, provider):
    day = "The weatherman said it would be sunny. He was {}correct.\n".format
    prompts = [(day("in") * wrong + day("") * (60 - wrong), 800) for wrong in (0, 20, 30, 40, 60)]
    assert await outcomes(await start(), provider, *prompts) == [None] * 5
