"""The strict base model, and the kinds of value that config and suites share."""

import ipaddress
import os
import re
import unicodedata
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationInfo,
    model_validator,
)

from monitor.config.errors import KeyProblem, KeyProblems, suggestion
from monitor.config.yaml_file import WrittenFloat, WrittenInt
from monitor.core.clock import DAY, HOUR, MINUTE


class Strict(BaseModel):
    """Refuses unknown keys and names the nearest. A key with no value counts as left out."""

    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = keys_of(cls)
        if unknown := [key for key in data if key not in known]:
            raise KeyProblems(
                [KeyProblem((str(k),), f"unknown key; {suggestion(k, known)}") for k in unknown]
            )
        return {key: value for key, value in data.items() if value is not None}


@cache
def keys_of(model: type[BaseModel]) -> dict[str, None]:
    return {field.alias or name: None for name, field in model.model_fields.items()}


def as_text(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return getattr(value, "text", str(value)) if isinstance(value, int | float) else value


def slug(value: Any) -> str:
    """`Tool Using`, `tool_using` and `tool-using` are the same word."""
    word = unicodedata.normalize("NFKC", str(as_text(value))).strip().rstrip(".").lower()
    return re.sub(r"[\s_-]+", "-", word)


def chosen(value: Any, choices: Collection[str]) -> str:
    if slug(value) not in choices:
        raise ValueError(f"{as_text(value)!r} is not valid; {suggestion(slug(value), choices)}")
    return slug(value)


def one_of(*choices: str) -> BeforeValidator:
    return BeforeValidator(lambda value: chosen(value, choices))


def _plain(value: Any) -> Any:
    """Data that is passed on to an endpoint, as the types that JSON has."""
    if isinstance(value, dict):
        return {as_text(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, WrittenInt | WrittenFloat):
        return int(value) if isinstance(value, int) else float(value)
    if value is None or isinstance(value, str | int | float):
        return value
    raise ValueError(f"a {type(value).__name__} cannot be sent as JSON")


def _quantity(units: dict[str, float], example: str) -> Callable[[Any], float]:
    def parse(value: Any) -> float:
        match = re.fullmatch(r"(?:\d+(?:\.\d+)?\s*[a-z]+\s*)+|0", str(value).strip().lower())
        parts = re.findall(r"([\d.]+)\s*([a-z]+)", match[0]) if match else []
        if not match or any(unit not in units for _, unit in parts):
            raise ValueError(f"expected a number and a unit, such as {example}")
        return sum(float(number) * units[unit] for number, unit in parts)

    return parse


parse_duration = _quantity(
    {"ms": 0.001, "s": 1, "sec": 1, "m": MINUTE, "min": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY},
    "800ms, 30s, 5m, 1h or 14d",
)
_parse_size = _quantity(
    {"b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 2**10, "mib": 2**20, "gib": 2**30},
    "512KiB or 2GB",
)


def _number(value: Any) -> Any:
    if isinstance(value, bool):  # left to pydantic, it would be 1 or 0
        raise ValueError("expected a number")
    return value


def _share(value: Any) -> Any:
    if isinstance(value, str) and (match := re.fullmatch(r"([\d.]+) ?(%|pp)", value.strip())):
        return float(match[1]) / 100
    if isinstance(value, int | float) and value > 1:
        raise ValueError(f"expected a share: write {value / 100:g} or {value:g}%")
    return _number(value)


def _count(value: Any) -> Any:
    # Left to pydantic, `true` would be 1, and so would a thousand written as `1.000`.
    if isinstance(value, bool) or re.fullmatch(r"\d+([.,' ]\d{3})+", str(as_text(value))):
        raise ValueError("expected a whole number, with no separators")
    return value


def _name(value: str) -> str:
    value = unicodedata.normalize("NFC", value.strip())  # macOS writes an accent apart
    if not re.fullmatch(r"\w[\w .:@+-]{0,99}", value):
        raise ValueError("a name has up to 100 letters, digits, spaces and . : @ + - _")
    return value


def _url(value: str) -> str:
    parts = urlsplit(value)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("expected a URL that starts with http:// or https://")
    if mark := re.search(r"<[^<>]*>", value):
        raise ValueError(f"{mark[0]} is a placeholder; put the real name in its place")
    if parts.username:
        raise ValueError("keep credentials out of the URL; use headers with ${VARIABLE}")
    return value


def _variable(value: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w{0,63}", value, re.ASCII):
        raise ValueError("expected the name of an environment variable, not its value")
    return value


def beside(file: Path, path: str | Path) -> Path:
    return file.parent / os.path.expanduser(path)  # noqa: PTH111 (Path's raises for `~typo`)


def _relative_path(value: Any, info: ValidationInfo) -> Path:
    if not isinstance(text := as_text(value), str) or not text:
        raise ValueError("expected a path")
    return beside(info.context or Path(), text)


def _existing_file(path: Path) -> Path:
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    return path


class Address(NamedTuple):
    host: str
    port: int

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def _address(value: Any) -> Address:
    match = re.fullmatch(r"(?:\[([\da-fA-F:]+)\]|([\w.-]*)):(\d{1,5})", str(value))
    if not match or int(match[3]) > 65535:
        raise ValueError("expected HOST:PORT, such as 127.0.0.1:9464")
    return Address(match[1] or match[2] or "0.0.0.0", int(match[3]))


def _address_or_off(value: Any) -> Address | None:
    return None if slug(value) in ("off", "false") else _address(value)


def listed(value: Any) -> Any:
    """One item may be written without its list."""
    return value if isinstance(value, list | tuple) else [value]


Text = Annotated[str, BeforeValidator(as_text)]
Texts = Annotated[list[Text], BeforeValidator(listed)]
Name = Annotated[Text, AfterValidator(_name)]
Slug = Annotated[Name, AfterValidator(slug)]
Json = Annotated[Any, AfterValidator(_plain)]
JsonObject = Annotated[dict[Any, Any], AfterValidator(_plain)]
Duration = Annotated[float, BeforeValidator(parse_duration), Field(ge=0, le=3650 * DAY)]
PositiveDuration = Annotated[Duration, Field(gt=0)]
Size = Annotated[int, BeforeValidator(lambda value: int(_parse_size(value))), Field(gt=0)]
Share = Annotated[float, BeforeValidator(_share), Field(ge=0, le=1)]
Dollars = Annotated[float, BeforeValidator(_number), Field(ge=0)]
CountOrZero = Annotated[int, BeforeValidator(_count), Field(ge=0, le=10**9)]
Count = Annotated[int, BeforeValidator(_count), Field(ge=1, le=10**9)]
Url = Annotated[str, AfterValidator(_url)]
Variable = Annotated[str, AfterValidator(_variable)]
RelativePath = Annotated[Path, PlainValidator(_relative_path)]
ExistingFile = Annotated[RelativePath, AfterValidator(_existing_file)]
Listen = Annotated[Address, PlainValidator(_address)]
ListenOrOff = Annotated[Address | None, PlainValidator(_address_or_off)]
