"""The config file."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from monitor.config.canary import CanarySettings
from monitor.config.environments import Environments
from monitor.config.errors import KeyProblem, suggestion
from monitor.config.fields import (
    Address,
    Count,
    CountOrZero,
    Dollars,
    Duration,
    ExistingFile,
    Listen,
    ListenOrOff,
    Name,
    PositiveDuration,
    RelativePath,
    Share,
    Size,
    Strict,
    Text,
    Texts,
    Url,
    Variable,
    beside,
    listed,
)
from monitor.config.maintenance import Maintenance
from monitor.config.targets import ENVIRONMENT_REFERENCE, AnyTarget, ModelTarget, secret
from monitor.core.clock import DAY, MINUTE
from monitor.core.patterns import checked
from monitor.core.pricing import Pricer, Rates

if TYPE_CHECKING:
    from monitor.core.redaction import Redactor

# Shorter than this, a "key" is a stand-in such as `test`, and removing it would mangle text.
_MIN_SECRET = 8
_RESERVED_LABELS = {"service", "model", "outcome", "type", "le", "error", "kind", "job", "instance"}


class Tls(Strict):
    cert_file: ExistingFile
    key_file: ExistingFile


class Otlp(Strict):
    http: ListenOrOff = Address("127.0.0.1", 4318)
    grpc: ListenOrOff = Address("127.0.0.1", 4317)
    token_env: Variable = "EVALMON_OTLP_TOKEN"
    tls: Tls | None = None


def _label_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name) or name in _RESERVED_LABELS:
        raise ValueError("expected a lower-case label name that evalmon does not use itself")
    return name


def _placeholder_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
        raise ValueError("expected a name of letters, digits and _")
    return name


class Traffic(Strict):
    settle: Annotated[Duration, Field(le=10 * MINUTE)] = 10.0
    remember: PositiveDuration = 10.0 * MINUTE
    sample_rate: Share | None = None
    max_services: Count = 1000
    max_slices: Count = 200  # for one service: combinations of model and labels
    max_series: CountOrZero = 300_000  # for all services, beyond each one's first slice
    # The allow-list: each metric label, and the span or resource attributes that may supply it.
    labels: Annotated[
        dict[Annotated[str, AfterValidator(_label_name)], Texts], Field(max_length=8)
    ] = {
        "task_class": ["task_class", "task.class", "app.task_class"],
        "prompt_version": ["prompt_version", "prompt.version", "app.prompt_version"],
        "index_version": ["index_version", "index.version", "app.index_version"],
    }
    # Likewise, but only for reports, so each may have thousands of values.
    report_labels: Annotated[
        dict[Annotated[str, AfterValidator(_label_name)], Texts], Field(max_length=4)
    ] = {}


class Budget(Strict):
    probes_usd_per_day: Dollars = 10.0
    probes_per_day: CountOrZero = 5000
    judge_usd_per_day: Dollars = 10.0
    services_usd_per_month: dict[Text, Dollars] = {}  # these raise a ticket, and stop nothing


class Objectives(Strict):
    availability: Share = 0.995
    latency: Share = 0.95
    grounding: Share = 0.90
    ttft: PositiveDuration | None = None  # a live call is fast enough within these
    total: PositiveDuration | None = None
    owner: Text = ""


class Slo(Objectives):
    services: dict[Text, Objectives] = {}

    def of(self, source: str) -> Objectives:
        """For a service or a target. What it does not set itself is inherited."""
        own = self.services.get(source)
        return self.model_copy(update=own.model_dump(exclude_unset=True)) if own else self


class Retention(Strict):
    text: PositiveDuration = 14.0 * DAY
    calls: PositiveDuration = 90.0 * DAY
    rollups: PositiveDuration = 400.0 * DAY
    max_text_size: Size = 2 * 10**9
    max_calls: Count = 2_000_000


class Price(Strict):
    """Dollars per million tokens, and per thousand searches."""

    input: Dollars
    output: Dollars
    cache_read: Dollars | None = None
    cache_write: Dollars | None = None
    cache_write_1h: Dollars | None = None
    web_search: Dollars | None = None

    def rates(self) -> Rates:
        read = self.input if self.cache_read is None else self.cache_read
        write = self.input if self.cache_write is None else self.cache_write
        write_1h = write if self.cache_write_1h is None else self.cache_write_1h
        return Rates(self.input, self.output, read, write, write_1h, self.web_search)


def _rubric_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name) or name in ("grounding", "refusal"):
        raise ValueError("expected a short lower-case name other than grounding and refusal")
    return name


class Rubric(Strict):
    """A judge of the user's own, for live traffic."""

    criteria: Annotated[Texts, Field(min_length=1, max_length=20)]
    services: Texts = []  # all of them
    drop_tolerance: Share = 0.05


class JudgeSettings(ModelTarget):
    max_tokens: Count | None = 4096
    timeout: PositiveDuration | None = 120.0
    max_input_size: Size = 400_000
    concurrency: Annotated[int, Field(ge=1, le=64)] = 4
    batch: bool = False  # for nightly and weekly suites
    reviews_per_week: CountOrZero = 50
    rubrics: Annotated[
        dict[Annotated[str, AfterValidator(_rubric_name)], Rubric], Field(max_length=10)
    ] = {}

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if self.batch and not self.has_batches:
            raise KeyProblem(("batch",), "only Anthropic's own API has batches")
        for key in {"system", "system_file", "tools", "upstream"} & self.model_fields_set:
            raise KeyProblem((key,), "a judge does not take this; `rubrics` adds your own criteria")
        return self

    def kinds_for(self, service: str) -> list[str]:
        own = [n for n, r in self.rubrics.items() if not r.services or service in r.services]
        return ["grounding", "refusal", *own]


class Links(Strict):
    """Addresses as a person's browser reaches them."""

    evalmon: Url | None = None  # default: the address that it listens on
    grafana: Url | None = None
    trace: Url | None = None  # with {trace_id} in it


def _store_url(url: str, info: ValidationInfo) -> str:
    if url.startswith("sqlite:///") and (path := url.removeprefix("sqlite:///")):
        return f"sqlite:///{beside(info.context or Path(), path).absolute()}"
    if re.match(r"postgres(ql)?(\+psycopg)?://|\$\{\w+\}$", url):
        return url
    raise ValueError("expected sqlite:///FILE, postgresql://USER@HOST/DATABASE or ${VARIABLE}")


class Settings(Strict):
    listen: Listen = Address("127.0.0.1", 9464)
    token_env: Variable = "EVALMON_TOKEN"
    otlp: Otlp = Field(default_factory=Otlp)
    store: Annotated[str, AfterValidator(_store_url), Field(validate_default=True)] = (
        "sqlite:///evalmon.db"
    )
    targets: dict[Name, AnyTarget] = {}
    suites: Annotated[list[RelativePath], BeforeValidator(listed)] = []
    judge: JudgeSettings | None = None
    traffic: Traffic = Field(default_factory=Traffic)
    environments: Environments = Field(default_factory=Environments)
    budget: Budget = Field(default_factory=Budget)
    slo: Slo = Field(default_factory=Slo)
    canary: CanarySettings = Field(default_factory=CanarySettings)
    maintenance: list[Maintenance] = []
    prices: dict[Text, Price] = {}
    redact: dict[
        Annotated[str, AfterValidator(_placeholder_name)], Annotated[Text, AfterValidator(checked)]
    ] = {}
    retention: Retention = Field(default_factory=Retention)
    links: Links = Field(default_factory=Links)

    @model_validator(mode="after")
    def _upstreams_exist(self) -> Self:
        for name, target in self.targets.items():
            others = [other for other in self.targets if other != name]
            if target.upstream and target.upstream not in others:
                message = f"no other target has this name; {suggestion(target.upstream, others)}"
                raise KeyProblem(("targets", name, "upstream"), message)
        return self

    @model_validator(mode="after")
    def _maintained_targets_exist(self) -> Self:
        for window in self.maintenance:
            if window.target not in self.targets:
                advice = suggestion(window.target, self.targets)
                raise KeyProblem(("maintenance",), f"no target is named {window.target}; {advice}")
        return self

    @property
    def url(self) -> str:
        return (self.links.evalmon or f"http://{self.listen}").rstrip("/")

    @property
    def store_url(self) -> str:
        """A database's URL holds a password, so it may come from the environment."""
        return ENVIRONMENT_REFERENCE.sub(lambda match: secret(match[1]), self.store)

    @model_validator(mode="after")
    def _remembers_past_settling(self) -> Self:
        if self.traffic.remember < self.traffic.settle:
            raise KeyProblem(("traffic", "remember"), "should be at least as long as settle")
        return self

    def pricer(self) -> Pricer:
        return Pricer({model: price.rates() for model, price in self.prices.items()})

    def redactor(self) -> "Redactor":
        from monitor.core.redaction import Redactor  # its patterns are slow to compile

        endpoints = [*self.targets.values(), *filter(None, [self.judge])]
        variables = [name for endpoint in endpoints for name in endpoint.secret_variables()]
        secrets = {secret(name) for name in [*variables, self.token_env, self.otlp.token_env]}
        long_enough = [value for value in secrets if len(value) >= _MIN_SECRET]
        return Redactor(self.redact, sorted(long_enough, key=len, reverse=True))
