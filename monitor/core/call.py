"""One call to a model, whether a probe made it or a live span described it."""

from contextlib import suppress
from enum import StrEnum
from hashlib import blake2b
from typing import Any, Self

import msgspec
from msgspec import Struct

USAGE_TYPES = ("uncached", "cache_read", "cache_write", "output")

EMBEDDINGS = "embeddings"


class Usage(Struct, frozen=True, gc=False):
    """Four disjoint token counts, and then shares of them."""

    uncached: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    cache_write_1h: int = 0  # of `cache_write`
    reasoning: int = 0  # of `output`
    audio_input: int = 0  # of `uncached`
    audio_output: int = 0  # of `output`

    @classmethod
    def from_total_input(
        cls, total: int, cache_read: int, cache_write: int, output: int, cache_write_1h: int = 0
    ) -> Self:
        """For sources whose input count includes the cached tokens."""
        cached = cache_read + cache_write
        # A total below its own parts cannot include them.
        uncached = total - cached if total >= cached else total
        return cls(uncached, cache_read, cache_write, output, min(cache_write_1h, cache_write))

    def with_shares(self, reasoning: int, audio_input: int = 0, audio_output: int = 0) -> "Usage":
        """Each is cut to the count that it is a share of."""
        if not (reasoning or audio_input or audio_output):
            return self
        return msgspec.structs.replace(
            self,
            reasoning=min(reasoning, self.output),
            audio_input=min(audio_input, self.uncached),
            audio_output=min(audio_output, self.output),
        )

    @property
    def input(self) -> int:
        return self.uncached + self.cache_read + self.cache_write

    def counts(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in USAGE_TYPES}

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.uncached + other.uncached,
            self.cache_read + other.cache_read,
            self.cache_write + other.cache_write,
            self.output + other.output,
            self.cache_write_1h + other.cache_write_1h,
            self.reasoning + other.reasoning,
            self.audio_input + other.audio_input,
            self.audio_output + other.audio_output,
        )


class Billing(Struct, frozen=True, gc=False, omit_defaults=True):
    """What changes a call's price, besides its model and its tokens."""

    tier: str = ""  # "batch", "flex" or "priority"
    fast: bool = False
    regional: bool = False  # inference was pinned to a geography
    web_searches: int = 0


STANDARD_BILLING = Billing()


class Timing(Struct, frozen=True, gc=False, omit_defaults=True):
    """Seconds. All but `connect_s` and `tls_s` count from the moment the request is written."""

    total_s: float | None = None
    ttft_s: float | None = None  # only a stream has a first token
    first_text_s: float | None = None
    connect_s: float | None = None
    tls_s: float | None = None
    longest_stall_s: float | None = None
    tokens_per_s: float | None = None


class ErrorClass(StrEnum):
    AUTH = "auth"
    RATE_LIMIT = "rate_limit"
    OVERLOADED = "overloaded"
    TIMEOUT = "timeout"
    NETWORK = "network"
    STREAM_BROKEN = "stream_broken"
    BAD_REQUEST = "bad_request"
    SERVER = "server"
    BAD_REPLY = "bad_reply"
    # evalmon itself could not make the call, which says nothing about the endpoint.
    MONITOR = "monitor"


class Failure(Struct, frozen=True, omit_defaults=True):
    kind: ErrorClass
    message: str = ""
    status: int | None = None
    retry_after_s: float | None = None
    is_unsent: bool = False  # something on evalmon's side stopped it before it left


class ToolCall(Struct, frozen=True):
    id: str
    name: str
    arguments: str  # JSON as the model wrote it, so possibly invalid

    def valid_arguments(self) -> dict[str, Any]:
        """Broken arguments cannot be sent back: the API would refuse the whole request."""
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(self.arguments, type=dict[str, Any])
        return {}


# Stands in a call's context for a search that found nothing, so that the judge still checks it.
NOTHING_RETRIEVED = "The answer was meant to draw on retrieved material, and the search found none."


class Content(Struct, frozen=True, omit_defaults=True):
    """The text of a call. `gap` says why some of it is missing."""

    question: str = ""
    answer: str = ""
    context: tuple[str, ...] = ()
    history: tuple[str, ...] = ()  # earlier turns, each as "role: text"
    tool_calls: tuple[ToolCall, ...] = ()
    gap: str = ""
    instructions: int = 0  # the first so many of `context` are the system prompt

    @property
    def is_silent(self) -> bool:
        return not (self.answer.strip() or self.tool_calls)

    @property
    def begins_an_answer(self) -> bool:
        return bool(self.answer) and not self.answer.lstrip().startswith("<think")


class Feedback(Struct, frozen=True, omit_defaults=True):
    """An application's own evaluation of a call, such as a thumbs-down."""

    name: str
    at: float
    score: float | None = None
    is_bad: bool = False


class Step(Struct, frozen=True, gc=False):
    """One line in the outline of a task."""

    name: str
    kind: str  # call, tool, retrieval, agent or workflow
    start: float
    duration_s: float | None
    outcome: str
    cost_usd: float | None = None
    span_id: bytes = b""
    parent_id: bytes = b""


class Call(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    at: float  # Unix time
    source: str  # a probe's target, or the service that made a live call
    trace_id: bytes
    span_id: bytes
    provider: str = ""
    requested_model: str = ""
    model: str = ""  # as served, or else as requested
    usage: Usage | None = None
    billing: Billing = STANDARD_BILLING
    cost_usd: float | None = None
    timing: Timing = Timing()
    streamed: bool = False
    stop_reason: str = ""
    refusal_category: str = ""
    error: Failure | None = None
    response_id: str = ""
    request_id: str = ""
    headroom: dict[str, float] | None = None  # share left of each rate limit
    reports_cache: bool = True
    cache_miss_reason: str = ""
    content: Content | None = None
    # A probe's reply that called tools, as JSON in the API's own form, with its reasoning and
    # signatures. The next turn must carry it. It is not redacted, and so is never stored.
    raw_turn: str = ""
    has_reasoned: bool = False
    operation: str = ""  # empty for a chat; otherwise as OTel names it, such as EMBEDDINGS
    session_id: str = ""  # or the conversation's id; redacted
    feedback: tuple[Feedback, ...] = ()
    logprobs: dict[str, float] = {}  # of the likeliest first tokens, if a probe asked for them

    @property
    def id(self) -> str:
        # Calls that are known only from log events can share the span around them.
        identity = self.trace_id + self.span_id + self.response_id.encode()
        return blake2b(identity, digest_size=8).hexdigest()

    @property
    def refused(self) -> bool:
        return self.stop_reason == "refusal"

    @property
    def truncated(self) -> bool:
        return self.stop_reason in ("max_tokens", "model_context_window_exceeded")

    @property
    def outcome(self) -> str:
        return "error" if self.error else "refused" if self.refused else "ok"

    @property
    def unpriced(self) -> bool:
        """It used tokens, or must have, and we do not know what they cost."""
        return self.cost_usd is None and (self.usage is not None or self.error is None)


_STOP_REASONS = {
    "stop": "end_turn",
    "length": "max_tokens",
    "max_output_tokens": "max_tokens",
    "tool_call": "tool_use",
    "tool_calls": "tool_use",
    "function_call": "tool_use",
    "content_filter": "refusal",
    "content_filtered": "refusal",
    "guardrail_intervened": "refusal",
    "completed": "end_turn",
    # Gemini's reasons for blocking a prompt or an answer
    "safety": "refusal",
    "blocklist": "refusal",
    "prohibited_content": "refusal",
    "spii": "refusal",
    "recitation": "refusal",
    "model_armor": "refusal",
    "jailbreak": "refusal",
    "image_safety": "refusal",
    "image_prohibited_content": "refusal",
    "image_recitation": "refusal",
}


def stop_reason(reported: Any) -> str:
    """Every provider's stop reason, in Anthropic's words."""
    name = str(reported or "").lower().replace("-", "_").removeprefix("finishreason.")
    return _STOP_REASONS.get(name, name)
