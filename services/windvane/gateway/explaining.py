"""A failed call as the problem that its caller gets."""

from windvane.gateway.failures import Code, FailedAttemptError
from windvane.gateway.provider import Provider
from windvane_api.problems import ProblemError

_QUOTED_CHARACTERS = 400
_REMEDIES: dict[Code, str] = {
    "content_filter": "Reword the prompt.",
    "context_overflow": "Shorten the prompt, lower `max_tokens`, or give the model a larger context.",
    "prefix_unsupported": "Leave out `prefix`, or, in a study, choose the guided readout.",
    "quota_exhausted": "Add credit or raise the quota, then try again.",
    "reply_too_large": "Set `max_tokens`.",
    "unknown_model": "Check the model's name, and the provider's `base_url`.",
    "upstream_auth": "Check its key.",
    "upstream_rate_limited": "Try again later, and state its `limits` in the providers file.",
    "upstream_redirect": "Redirects are not followed: put the final address in `base_url`.",
    "upstream_rejected": "Change the request to fit.",
    "upstream_timeout": "Try again, or raise its `timeout_s`.",
    "upstream_unavailable": "Check that it is running, and try again.",
}


def explain(
    failure: FailedAttemptError, provider: Provider, model: str, retry_after_s: float | None = None
) -> ProblemError:
    # Secrets go before the text is cut, since half of one would no longer be found.
    said = " ".join(provider.credentials.clean_error(failure.said).split())
    said = f"{said[:_QUOTED_CHARACTERS]}…" if len(said) > _QUOTED_CHARACTERS else said
    remedy = _REMEDIES[failure.code]
    if failure.code == "upstream_auth":
        variable = provider.entry.api_key_env
        remedy = f"Check the key in {variable}." if variable else "Check its `api_key_env` or `headers`."
    return ProblemError.of(
        504 if failure.code == "upstream_timeout" else 502,
        failure.code,
        f"{provider.name}/{model}: The provider {failure.what}{f' ({said})' if said else ''}. {remedy}",
        retryable=failure.retryable,
        retry_after_s=retry_after_s,
    )
