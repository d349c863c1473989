"""Whether a call or a step failed. An error's message can quote the prompt, so is never kept."""

import re

from monitor.core.call import ErrorClass, Failure, stop_reason
from monitor.core.failures import classify, is_policy_block, status_in
from monitor.ingest.records import CallFields, Role
from monitor.ingest.span import Span

_CANCELLATIONS = ("CancelledError", "GeneratorExit", "AbortError")
_FAILED = ("error", "failed")
_STATUS_KEYS = ("http.response.status_code", "http.status_code", "status_code", "error.type")
# Exceptions by which a framework waits for a person, or passes control on.
_PAUSE = re.compile(
    r"\b(?:(?:Graph|Node)?Interrupt(?:Exception)?|GraphBubbleUp|ParentCommand"
    r"|ApprovalRequired|CallDeferred|WaitingForEvent)\b(?! [a-z])"
)
# A framework's error that ends on the provider's status, or that holds the SDK's error.
_WRAPPED_STATUS = re.compile(r" \(([45]\d\d)\)$|Error\(\\?['\"]Error code: ([45]\d\d) ")
_GUARDRAIL = re.compile(r"tripwire", re.IGNORECASE)
# The end of a LangChain ToolMessage, made from an exception that the tool handled.
_HANDLED_ERROR = re.compile(
    r'"tool_call_id": ?"[^"]*",(?: ?"artifact": ?null,)? ?"status": ?"error"'
)


def with_outcome(meter: CallFields, span: Span) -> CallFields:
    if not (span.failed or "error.type" in span.attributes or meter.stop_reason in _FAILED):
        return meter
    kind, message, status = _described(span)
    described = f"{kind} {message}"
    is_blocked = is_policy_block(described) or stop_reason(span.text("error.type")) == "refusal"
    if status in (None, 400, 403) and (is_blocked or meter.stop_reason == "refusal"):
        meter.stop_reason = "refusal"
        return meter
    # The user went away. Before any reply, it is likelier that the application gave up waiting.
    has_begun = meter.ttft_s is not None or meter.response_id or meter.usage
    if not status and any(name in described for name in _CANCELLATIONS):
        meter.error = meter.error if has_begun else Failure(ErrorClass.TIMEOUT)
        return meter
    meter.error = Failure(classify(status, kind, message), status=status)
    return meter


def step(span: Span, role: Role, name: str, session_id: str = "") -> CallFields:
    """An agent, a workflow or a retrieval. A pause, a cancellation or a guardrail is no failure."""
    found = CallFields(role, name=name, session_id=session_id)
    if not (span.failed or "error.type" in span.attributes):
        return found
    kind, message, status = _described(span)
    message = message[:200]  # a traceback follows, and repeats on every span around this one
    described = f"{kind} {message}"
    found.has_tripped = _GUARDRAIL.search(described) is not None
    is_stopped = found.has_tripped or any(name in described for name in _CANCELLATIONS)
    if not (is_stopped or _is_pause(kind, message) or is_policy_block(described)):
        error = classify(status, kind, message)
        # Such words as "not found", in the application's own error, do not blame its user.
        is_misread = error == ErrorClass.BAD_REQUEST and not status
        found.error = Failure(ErrorClass.SERVER if is_misread else error, status=status)
    return found


def tool(
    span: Span, name: str, session_id: str = "", result: str = "", has_failed: bool = False
) -> CallFields | None:
    """None if it paused for a person, because it runs again when they answer."""
    found = step(span, Role.TOOL, name, session_id)
    if found.error:
        return found
    if not result and (span.failed or span.events()):
        kind, message, _ = _described(span)
        if _is_pause(kind, message):
            return None
    if has_failed or ('"error"' in result and _HANDLED_ERROR.search(result[-1000:])):
        found.error = Failure(ErrorClass.SERVER)
    return found


def _is_pause(kind: str, message: str) -> bool:
    return bool(_PAUSE.search(kind) or _PAUSE.match(message.lstrip("([")))


def _described(span: Span) -> tuple[str, str, int | None]:
    kind = " ".join([span.text("error.type"), *(e.text("exception.type") for e in span.events())])
    message = (span.text("error") if span.is_log else span.record.status.message)[:2000]
    reported = span.count(*_STATUS_KEYS) or 0
    if 400 <= reported < 600:
        return kind, message, reported
    wrapped = _WRAPPED_STATUS.search(message)
    return kind, message, status_in(message) or (int(wrapped[1] or wrapped[2]) if wrapped else None)
