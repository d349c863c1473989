"""What to ask an endpoint, in no provider's format."""

from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from monitor.core.call import Content, Usage

OUTPUT_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
# What a projection takes a model to think for, in each call that gives it room.
LIKELY_REASONING_TOKENS = 250

# Providers add a preamble of their own for tools, schemas and chat templates.
_TOKENS_ADDED_FOR_TOOLS = 1000
_TOKENS_ADDED_ALWAYS = 50
_BYTES_PER_TOKEN = 3.5


class ToolTurn(Struct, frozen=True):
    """A reply that called tools, and what each of them returned."""

    said: Content
    results: tuple[str, ...]
    raw: str = ""  # the call's `raw_turn`


class Request(Struct, frozen=True, kw_only=True):
    messages: list[dict[str, Any]]
    max_tokens: int  # for the answer
    reasoning_tokens: int | None = None  # room to think besides; None until that is decided
    system: str | list[dict[str, Any]] = ""
    documents: tuple[str, ...] = ()  # context for the last message
    tool_turns: tuple[ToolTurn, ...] = ()  # after the last message
    tools: list[dict[str, Any]] = []
    params: dict[str, Any] = {}
    stream: bool = True
    timeout_s: float = 60.0
    reply_schema: dict[str, Any] | None = None
    cache_prefix: bool = False  # ask the provider to cache the tools and the system prompt
    diagnose_cache: bool = False
    previous_response_id: str = ""
    top_logprobs: int = 0  # how many to ask for, where the endpoint gives them
    runs_tools: bool = False  # the endpoint does so itself, and only reports the calls

    @property
    def output_limit(self) -> int:
        return self.max_tokens + (self.reasoning_tokens or 0)

    def with_limit_of_at_least(self, minimum: int) -> "Request":
        """A limit that is named in `params` is made the same."""
        raised = replace(self, max_tokens=self.max_tokens + max(minimum - self.output_limit, 0))
        named = dict.fromkeys(self.params.keys() & OUTPUT_LIMITS, raised.output_limit)
        return replace(raised, params=self.params | named)

    @property
    def question(self) -> str:
        return text_of(self.messages[-1].get("content"))

    def content(self) -> Content:
        system = text_of(self.system)
        results = [result for turn in self.tool_turns for result in turn.results]
        return Content(
            question=self.question,
            context=(*filter(None, [system]), *self.documents, *results),
            history=tuple(
                f"{turn['role']}: {text_of(turn.get('content'))}" for turn in self.messages[:-1]
            ),
            instructions=int(bool(system)),
        )

    def messages_with_documents(self) -> list[dict[str, Any]]:
        if not self.documents:
            return self.messages
        *earlier, last = self.messages
        documents = "\n".join(
            f'<document index="{number}">\n{text}\n</document>'
            for number, text in enumerate(self.documents, 1)
        )
        said = last["content"]
        if isinstance(said, str):
            return [*earlier, {**last, "content": f"{documents}\n\n{said}"}]
        return [*earlier, {**last, "content": [{"type": "text", "text": documents}, *said]}]

    def worst_case_usage(self) -> Usage:
        """A bound for the spend caps: no tokenizer makes more tokens than there are bytes."""
        sent = self._prompt_bytes()
        tokens = len(sent) + _TOKENS_ADDED_ALWAYS
        if self.tools or self.reply_schema:
            tokens += _TOKENS_ADDED_FOR_TOOLS
        output = self.output_limit * int(self.params.get("n", 1))
        if b"cache_control" in sent or "cache_control" in self.params:
            return Usage(cache_write=tokens, cache_write_1h=tokens, output=output)
        if self.cache_prefix:
            return Usage(cache_write=tokens, output=output)
        return Usage(uncached=tokens, output=output)

    def likely_input_tokens(self) -> int:
        added = _TOKENS_ADDED_FOR_TOOLS // 3 if self.tools else 0
        return int(len(self._prompt_bytes()) / _BYTES_PER_TOKEN) + added

    def likely_output_tokens(self) -> int:
        return self.max_tokens + min(self.reasoning_tokens or 0, LIKELY_REASONING_TOKENS)

    def _prompt_bytes(self) -> bytes:
        parts = [self.system, self.messages_with_documents(), self.tools, self.reply_schema]
        return msgspec.json.encode([*parts, *self.tool_turns])


def text_of(content: Any) -> str:
    """The text in a string, or in a list of content blocks."""
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        return text_of(content.get("text") or content.get("content"))
    return ""
