"""A team's prompt template, filled from `vars`. A value is text, and is never itself filled."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any

from pydantic import AfterValidator

from monitor.config.errors import KeyProblem, suggestion
from monitor.config.fields import as_text

_JINJA = re.compile(
    r"\{%|\{\{-?\s*[^\W\d]\w*\s*(-?\}\}|[|.\[(~]|\s(if|or|and)\s)"
    r"""|\{\{-?\s*("[^"]*"|'[^']*')\s*([|~]|if\s)"""
)
_FORMATTED_FIELD = re.compile(r"""(?<!\{)\{(\w+)[!:.\[][^\s{}"']+\}""")
_PYTHON_FIELD = re.compile(r"\{\{|\}\}|(\$?)\{([^\W\d]\w*)\}")
_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")


class _Text(str):
    """`{% if premium %}` must not hold for `premium: false`."""

    def __bool__(self) -> bool:
        return self.lower() not in ("", "false", "0")


def _as_written(value: Any) -> Any:
    if isinstance(value, dict):
        return {as_text(key): _as_written(item) for key, item in value.items()}
    if isinstance(value, list):
        return [*map(_as_written, value)]
    return "" if value is None else str(as_text(value))


def _vars(values: dict[Any, Any]) -> dict[str, Any]:
    for name in values:
        if not str(name).isidentifier():
            raise KeyProblem((str(name),), "a name has letters, digits and _, and no digit first")
    return {str(name): _as_written(value) for name, value in values.items()}


Vars = Annotated[dict[Any, Any], AfterValidator(_vars)]


def names_in(template: str) -> list[str]:
    """What it seems to ask for, in any of the styles."""
    return re.findall(r"\{[{%\s-]*(?:if |for \w+ in )?(\w+)", template)


def render(template: str, values: Mapping[str, Any]) -> str:
    """Jinja if it has Jinja's marks, and otherwise `{name}` or `${name}`. Raises ValueError."""
    if _JINJA.search(template):
        return _render_jinja(template, values)
    for found in _FORMATTED_FIELD.finditer(template):
        if found[1] in values:
            raise ValueError(f"cannot fill {found[0]}: a value is text, so use {{{found[1]}}}")
    has_fields = any(name and not dollar for dollar, name in _PYTHON_FIELD.findall(template))
    # With no such field, or with JSON's own braces, it was never meant for `str.format`.
    is_format = has_fields and not re.search("[{}]", _PYTHON_FIELD.sub("", template))

    def field(match: re.Match[str]) -> str:
        if not (name := match[2]):
            return match[0][0] if is_format else match[0]
        if name not in values:
            raise ValueError(f"{name!r} is not in vars; {suggestion(name, values)}")
        return ("$" if has_fields and match[1] else "") + _one_text(name, values)

    return _PYTHON_FIELD.sub(field, template)


def substitute(text: str, values: Mapping[str, Any]) -> str:
    """For a case's own input, where any other braces are what the user wrote."""
    return _PLACEHOLDER.sub(lambda m: _one_text(m[1], values) if m[1] in values else m[0], text)


def _one_text(name: str, values: Mapping[str, Any]) -> str:
    if not isinstance(text := values[name], str):
        raise ValueError(
            f"{name!r} should be text here; only a Jinja template takes a list or keys"
        )
    return text


def _render_jinja(template: str, values: Mapping[str, Any]) -> str:
    try:
        return str(_compiled(template).render(_for_jinja(dict(values))))
    except Exception as error:  # a template can raise anything
        line = getattr(error, "lineno", None)
        raise ValueError(f"line {line}: {error}" if line else str(error)) from None


def _for_jinja(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _for_jinja(item) for key, item in value.items()}
    return [*map(_for_jinja, value)] if isinstance(value, list) else _Text(value)


@lru_cache(maxsize=256)
def _compiled(template: str) -> Any:
    from jinja2 import DictLoader, StrictUndefined
    from jinja2.sandbox import SandboxedEnvironment

    environment = SandboxedEnvironment(undefined=StrictUndefined, loader=DictLoader({}))
    return environment.from_string(template)
