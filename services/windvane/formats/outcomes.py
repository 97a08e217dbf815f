"""How a call ended, from the words of any provider or log: answered, refused, cut off or failed.

The first three are a `Finish`. None stands for a failure, and so for all that is not listed here.
"""

import re

from windvane_api.generations import Finish

_REASONS: dict[Finish, str] = {
    "stop": "stop stop_sequence end_turn eos eos_token end stopped complete completed finished normal",
    "length": """length max_tokens max_output_tokens model_length model_context_window_exceeded continuation
        max_messages reasoning_deadline_exceeded repetition""",
    "refusal": """refusal content_filter content_filtered guardrail_intervened sensitive error_toxic safety
        recitation blocklist prohibited_content spii model_armor escalation jailbreak image_safety
        image_prohibited_content image_recitation""",
}
_FINISH_OF_REASON = {reason: finish for finish, reasons in _REASONS.items() for reason in reasons.split()}
_TOOL_CALLS = ("tool_calls", "tool_use", "function_call")

# Errors that are the model's outcome, not a fault of the call: by their codes, and by their messages.
_ERRORS: dict[Finish, tuple[re.Pattern[str], re.Pattern[str]]] = {
    "refusal": (
        re.compile(
            r"\b(content_filter(ed)?|invalid_prompt|(cyber|bio|content)_policy|[a-z_]*policy_violation"
            r"|moderation_blocked|flagged_input|guardrail_intervened|data_inspection_failed"
            r"|ResponsibleAIPolicyViolation|PROHIBITED_CONTENT)\b"
        ),
        re.compile(
            # It is the call that is blocked. Providers use the same words for an account.
            r"\b(input|prompt|content|request|message|output|response) (was |is |has been )?(flagged"
            r"|(blocked|filtered|rejected)\b.{0,60}\b(content (filter|management|policy)|safety|moderation))"
            r"|flagged (by|for) (\w+ ){0,2}moderation|requires moderation|blocked: prompt injection"
            r"|content violates (\w+ )?usage|content exists risk",
            re.IGNORECASE,
        ),
    ),
    "length": (
        re.compile(r"\bmax_tokens_exceeded\b"),
        re.compile(r"(max_\w*tokens|output limit) was reached", re.IGNORECASE),
    ),
}


def finish_of_reason(reason: str | None, text: str, *, tools_offered: bool = False) -> Finish | None:
    """Some servers and logs give no reason at all. Then the text shows whether there is an answer."""
    if not reason:
        return "stop" if text.strip() else None
    name = reason.strip().lower()
    return "stop" if tools_offered and name in _TOOL_CALLS else _FINISH_OF_REASON.get(name)


def finish_of_error(codes: str, message: str) -> Finish | None:
    for finish, (in_codes, in_message) in _ERRORS.items():
        if in_codes.search(codes) or in_message.search(message):
            return finish
    return None
