"""Mastra's OTLP exporter. It follows the official conventions, but for its text.

A call's span has only an outline of the prompt, with a placeholder for each tool's result. The
answer is on the step around it, and the result on the tool's span.
"""

import re

from msgspec.structs import replace

from monitor.core.call import Content
from monitor.ingest.dialects import otel_genai
from monitor.ingest.dialects.base import Dialect
from monitor.ingest.messages import CONTEXT_LOST, NOT_TEXT, answer_of
from monitor.ingest.records import CallFields, Role
from monitor.ingest.span import Span

_STEP_OUTPUT = "mastra.model_step.output"
_RESULT = "[tool-result: "
_MEDIA = re.compile(r"\[(?:image|file)\]")


def meter(span: Span) -> CallFields | None:
    if _STEP_OUTPUT in span.attributes:
        return CallFields(Role.REPLY)
    found = otel_genai.meter(span)
    if found and found.role is Role.TOOL:
        found.is_source = True
    return found


def prompt(span: Span) -> Content | None:
    if span.text("gen_ai.operation.name") == "execute_tool":
        result = span.text("gen_ai.tool.call.result", "error.message")
        return Content(context=(result,) if result else ())
    if (found := otel_genai.prompt(span)) is None:
        return None
    if any(map(_MEDIA.search, (found.question, *found.history))):
        return replace(found, gap=NOT_TEXT)
    context = tuple(text for text in found.context if not text.startswith(_RESULT))
    return found if context == found.context else replace(found, context=context, gap=CONTEXT_LOST)


def answer(span: Span) -> Content | None:
    if not (said := span.structure(_STEP_OUTPUT)):
        return otel_genai.answer(span)
    return answer_of([{"content": said.get("text"), "tool_calls": said.get("toolCalls")}])


DIALECT = Dialect(
    "mastra",
    ("@mastra/otel-exporter",),
    meter,
    prompt,
    answer,
    "leave hideInput and hideOutput off, and export the spans of type model_step",
    marks=("mastra.span.type",),
    context_advice="export the spans of type tool_call, which have the tools' results",
)
