"""Where probes and judge calls go."""

import os
import re
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import jmespath
from pydantic import AfterValidator, PlainValidator, ValidationInfo, model_validator

from monitor.config.apis import APIS, PLATFORMS, Vendor
from monitor.config.errors import KeyProblem, suggestion
from monitor.config.fields import (
    ExistingFile,
    Json,
    RelativePath,
    Size,
    Strict,
    Text,
    Texts,
    Url,
    Variable,
    one_of,
    slug,
)
from monitor.config.prompt import Prompt

ENVIRONMENT_REFERENCE = re.compile(r"\$\{(\w+)\}")
PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
PLACEHOLDERS = ("input", "messages", "history", "system", "context", "tools", "max_tokens", "uuid")


def secret(variable: str) -> str:
    # A secret made with `echo` or mounted from a file ends in a newline.
    return os.environ.get(variable, "").strip()


def not_set(variables: list[str]) -> str:
    """With the cure. A running process cannot see a variable that is set later."""
    is_are, it = ("is", "it") if len(variables) == 1 else ("are", "them")
    cure = f"set {it} in evalmon's environment, and start evalmon again"
    return f"{', '.join(variables)} {is_are} not set; {cure}"


def _origin(url: str) -> tuple[str, str | None, str]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.netloc.lower()


class Auth(Strict):
    """A short-lived token: from a file, or by OAuth's client credentials grant."""

    token_file: RelativePath | None = None
    token_url: Url | None = None
    client_id: Text = ""
    client_secret_env: Variable | None = None
    scopes: Texts = []
    params: dict[str, Text] = {}
    method: Annotated[str, one_of("client-secret-basic", "client-secret-post")] | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.token_file:
            for key in sorted(self.model_fields_set - {"token_file"}):
                raise KeyProblem((key,), "this is for OAuth, and does not go with token_file")
        elif not (self.token_url and self.client_id and self.client_secret_env):
            raise ValueError("set token_file; or token_url, client_id and client_secret_env")
        return self


class _Target(Prompt):
    auth: Auth | None = None
    headers: dict[str, Text] = {}
    ca_file: ExistingFile | None = None
    max_reply_size: Size = 16 * 2**20
    provider: Text = ""  # whose price list applies, where the address does not tell
    upstream: Text = ""  # the target that this one calls, to tell whose fault an incident is
    service: Text = ""  # the `service.name` of the live traffic that goes through it

    @model_validator(mode="after")
    def _has_one_authorization(self) -> Self:
        if self.auth and "authorization" in map(str.lower, self.headers):
            raise KeyProblem(("auth",), "this sets the Authorization header, and so does `headers`")
        return self

    def header_variables(self) -> list[str]:
        """Those that its headers are made from."""
        named = ENVIRONMENT_REFERENCE.findall(" ".join(self.headers.values()))
        own = self.auth.client_secret_env if self.auth else None
        return [*named, own] if own else named

    def resolved_headers(self) -> dict[str, str]:
        return {
            name: ENVIRONMENT_REFERENCE.sub(lambda match: secret(match[1]), value).strip()
            for name, value in self.headers.items()
        }


class ModelTarget(_Target):
    api: Annotated[str, one_of(*(name for name, api in APIS.items() if api.vendor))]
    model: Text
    base_url: Url | None = None
    api_key_env: Variable | None = None
    platform: Annotated[str, one_of(*PLATFORMS)] | None = None
    region: Text | None = None
    project: Text | None = None
    resource: Text | None = None

    @model_validator(mode="after")
    def _keys_fit_platform(self) -> Self:
        if self.platform and self.platform not in APIS[self.api].platforms:
            apis = [name for name, api in APIS.items() if self.platform in api.platforms]
            raise KeyProblem(("platform",), f"this needs `api: {' or '.join(apis)}`")
        if self.auth and self.platform == "bedrock":
            raise KeyProblem(("auth",), "Bedrock takes AWS's own credentials, or `api_key_env`")
        for key in ("region", "project", "resource"):
            if getattr(self, key) and key not in self.vendor.settings:
                platforms = [name for name, vendor in PLATFORMS.items() if key in vendor.settings]
                raise KeyProblem((key,), f"this needs `platform: {' or '.join(platforms)}`")
        return self

    @property
    def vendor(self) -> Vendor:
        api = APIS[self.api]
        assert api.vendor
        return api.platforms[self.platform] if self.platform else api.vendor

    @property
    def reports_tool_calls(self) -> bool:
        return True

    @property
    def has_batches(self) -> bool:
        return APIS[self.api].has_batches and not self.platform

    @property
    def has_retirement_dates(self) -> bool:
        return APIS[self.api].has_retirement_dates and not self.platform

    @property
    def is_at_vendor(self) -> bool:
        scheme, host, _ = _origin(self.url)
        is_its_host = re.fullmatch(self.vendor.hosts, host or "")
        return not self.url or bool(is_its_host and scheme == "https")

    @property
    def key_variable(self) -> str:
        """A vendor's usual key goes only where that vendor's SDK would send it."""
        named_url = secret(self.vendor.url_variable)
        is_entitled = self.is_at_vendor or _origin(self.url) == _origin(named_url)
        return self.api_key_env or (
            self.vendor.key_variable if is_entitled and not self.auth else ""
        )

    @property
    def url(self) -> str:
        """Empty when a platform's client works it out."""
        return self.base_url or secret(self.vendor.url_variable) or self.vendor.url

    @property
    def default_provider(self) -> str:
        return self.vendor.provider

    def secret_variables(self) -> list[str]:
        return [*filter(None, [self.key_variable]), *self.header_variables()]

    def missing_variables(self) -> list[str]:
        # A server of one's own may need no key, and a cloud has its own ways to sign in.
        needs_key = self.api_key_env or (self.url and self.url == self.vendor.url)
        needed = self.secret_variables() if needs_key else self.header_variables()
        return [variable for variable in needed if not secret(variable)]


def _path(expression: str) -> str:
    try:
        jmespath.compile(expression)
    except jmespath.exceptions.JMESPathError:
        raise ValueError("expected a JMESPath, such as answer.text or choices[0].text") from None
    return expression


JmesPath = Annotated[str, AfterValidator(_path)]


class UsagePaths(Strict):
    input: JmesPath | None = None  # including cached tokens
    uncached: JmesPath | None = None
    cache_read: JmesPath | None = None
    cache_write: JmesPath | None = None
    output: JmesPath | None = None

    @model_validator(mode="after")
    def _one_input_count(self) -> Self:
        if bool(self.input) == bool(self.uncached):
            raise ValueError("set input (which includes cached tokens) or uncached, but not both")
        return self


class ReplyPaths(Strict):
    text: JmesPath
    context: JmesPath | None = None
    tool_calls: JmesPath | None = None
    model: JmesPath | None = None
    stop_reason: JmesPath | None = None
    usage: UsagePaths | None = None
    error: JmesPath = "error"
    text_event: Text | None = None  # in a stream, only events of this name carry the text
    # A stream is whole once an event's name, data or `type` is one of these. "close" trusts the
    # end of the connection, and so cannot tell a finished answer from a cut one.
    done: Texts = ["[DONE]", "done", "end", "finish", "complete", "message_stop"]


def _template(body: Any) -> Any:
    used = PLACEHOLDER.findall(repr(body))
    for name in used:
        if name not in PLACEHOLDERS:
            raise ValueError(f"unknown placeholder {name!r}; {suggestion(name, PLACEHOLDERS)}")
    if not isinstance(body, dict) or not {"input", "messages"} & set(used):
        raise ValueError('expected keys and values, with "{{input}}" or "{{messages}}" among them')
    return body


class HttpTarget(_Target):
    api: Annotated[Literal["http"], one_of("http")]
    url: Url
    body: Annotated[Json, AfterValidator(_template)]
    reply: ReplyPaths
    model: Text = ""  # prices the reply's usage, unless the reply names its own

    @property
    def reports_tool_calls(self) -> bool:
        return self.reply.tool_calls is not None

    @property
    def default_provider(self) -> str:
        return ""

    def secret_variables(self) -> list[str]:
        return self.header_variables()

    def missing_variables(self) -> list[str]:
        return [variable for variable in self.header_variables() if not secret(variable)]


Target = ModelTarget | HttpTarget


def _target(data: Any, info: ValidationInfo) -> Target:
    api = slug(data.get("api")) if isinstance(data, dict) else ""
    if isinstance(data, dict) and data.get("api") and api not in APIS:
        raise KeyProblem(("api",), suggestion(api, APIS))
    model = HttpTarget if api == "http" else ModelTarget
    return model.model_validate(data, context=info.context)


AnyTarget = Annotated[Target, PlainValidator(_target)]
