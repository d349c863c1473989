"""The APIs that a target can speak, and who serves them."""

from collections.abc import Mapping
from typing import NamedTuple


class Vendor(NamedTuple):
    provider: str  # whose price list applies
    key_variable: str  # this and the next are those that the vendor's own SDK reads
    url_variable: str
    hosts: str  # a pattern; the usual key is sent to these alone
    url: str = ""  # empty if its SDK works it out
    settings: tuple[str, ...] = ()  # the target's keys that only it takes


class Api(NamedTuple):
    # By name, so that only the process that makes calls imports it.
    endpoint: str
    vendor: Vendor | None  # None for a team's own application
    platforms: Mapping[str, Vendor] = {}
    platform_endpoint: str = ""
    min_output_tokens: int = 0
    has_logprobs: bool = False
    # These two are the vendor's own: no platform has them.
    has_batches: bool = False
    has_retirement_dates: bool = False


OPENAI_MIN_OUTPUT_TOKENS = 16

OPENAI = Vendor(
    "openai",
    "OPENAI_API_KEY",
    "OPENAI_BASE_URL",
    r"(\w+\.)?api\.openai\.com",
    "https://api.openai.com/v1",
)
ANTHROPIC = Vendor(
    "anthropic",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_BASE_URL",
    r"api\.anthropic\.com",
    "https://api.anthropic.com",
)
PLATFORMS = {
    "bedrock": Vendor(
        "aws",
        "AWS_BEARER_TOKEN_BEDROCK",
        "ANTHROPIC_BEDROCK_BASE_URL",
        r"(vpce-[\w-]+\.)?bedrock-[\w-]+\.[\w-]+\.(vpce\.)?(amazonaws\.com|api\.aws)",
        settings=("region",),
    ),
    "vertex": Vendor(
        "google",
        "",
        "ANTHROPIC_VERTEX_BASE_URL",
        r"([\w-]+-)?aiplatform\.([\w-]+\.rep\.)?googleapis\.com",
        settings=("region", "project"),
    ),
    "foundry": Vendor(
        "azure",
        "ANTHROPIC_FOUNDRY_API_KEY",
        "ANTHROPIC_FOUNDRY_BASE_URL",
        r"[\w-]+\.services\.ai\.azure\.com",
        settings=("resource",),
    ),
}

APIS = {
    "anthropic": Api(
        "monitor.endpoints.anthropic:MessagesEndpoint",
        ANTHROPIC,
        PLATFORMS,
        "monitor.endpoints.anthropic_platforms:PlatformEndpoint",
        has_batches=True,
        has_retirement_dates=True,
    ),
    "openai": Api("monitor.endpoints.openai:ChatEndpoint", OPENAI, has_logprobs=True),
    "openai-responses": Api(
        "monitor.endpoints.openai_responses:ResponsesEndpoint",
        OPENAI,
        min_output_tokens=OPENAI_MIN_OUTPUT_TOKENS,
        has_logprobs=True,
    ),
    "http": Api("monitor.endpoints.http:HttpEndpoint", None),
}
