"""Where Bedrock and Vertex are, and whose credentials a provider takes."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from windvane.gateway.providers_file import REGION, Cloud, ProviderEntry

_CLOUDS: dict[str | None, Cloud] = {"bedrock": "aws", "vertex": "google"}


def cloud_of(entry: ProviderEntry) -> Cloud | None:
    """Without a key, Bedrock and Vertex take their own cloud's credentials."""
    has_key = entry.api_key_env or "authorization" in map(str.lower, entry.headers or ())
    return entry.credentials or (None if has_key else _CLOUDS.get(entry.protocol))


def located(entry: ProviderEntry, env: Mapping[str, str]) -> ProviderEntry:
    """With the region, the project and the address that the vendor's own tools would take."""

    def region_in(*variables: str) -> str | None:
        named = (env.get(variable, "").strip() for variable in variables)
        return entry.region or next((each for each in named if re.fullmatch(REGION, each)), None)

    if entry.protocol == "vertex":
        region = region_in("GOOGLE_CLOUD_LOCATION") or "global"
        project = entry.project or env.get("GOOGLE_CLOUD_PROJECT", "").strip() or None
        return replace(entry, region=region, project=project, base_url=entry.base_url or _vertex_url(region))
    if entry.protocol == "bedrock" or entry.credentials == "aws":
        aws_region = region_in("AWS_REGION", "AWS_DEFAULT_REGION")
        url = aws_region and f"https://bedrock-runtime.{aws_region}.amazonaws.com"
        return replace(entry, region=aws_region, base_url=entry.base_url or url)
    return entry


def _vertex_url(region: str) -> str:
    if region in ("us", "eu"):
        return f"https://aiplatform.{region}.rep.googleapis.com"
    return f"https://{'' if region == 'global' else f'{region}-'}aiplatform.googleapis.com"


def location_fault(entry: ProviderEntry) -> tuple[str, str] | None:
    """What is still missing, as words that follow the provider's name, and the remedy."""
    remedy = "Set it where the gateway runs, or `{}` in the providers file, and start the gateway again."
    if entry.protocol == "vertex" and not entry.project:
        return "needs a project, and GOOGLE_CLOUD_PROJECT is not set.", remedy.format("project")
    needs_region = cloud_of(entry) == "aws" or (entry.protocol == "bedrock" and not entry.base_url)
    if needs_region and not entry.region:
        return "needs a region, such as us-east-1, and AWS_REGION names none.", remedy.format("region")
    return None
