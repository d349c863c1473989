"""A simulated provider of five APIs. It keeps a ledger of what it served.

A word in the latest question picks the reply: USE:tool, BLOCK, FAIL, or RETRY to fail once.
"""

import json
import re
import struct
import time
from binascii import crc32
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote
from uuid import uuid4

ANSWER = "Returns are accepted within 30 days."
ARGUMENTS = {"order": "LH-1"}
INPUT, CACHED, WRITTEN, ANSWERED, THOUGHT = 2000, 1024, 200, 100, 400
# Dollars per million, from the providers' lists: uncached, cache read, cache write, output.
PRICES = {
    "gemini": (0.3, 0.03, 0, 2.5),
    "bedrock": (3.3, 0.33, 4.125, 16.5),
    "chat": (0.15, 0.075, 0, 0.6),
    "response": (0.15, 0.075, 0, 0.6),
    "messages": (3, 0.3, 3.75, 15),
}
LEDGER = []
_SAID = ("messages", "contents", "input")
_RESULT = re.compile(
    r'"(functionResponse|toolResult|tool_result|tool_call_id|function_call_output)"'
    r"|TOOLRESULT|db down"
)


class Provider(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        self.request_body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        path = unquote(self.path)
        said = json.dumps([self.request_body.get(key) for key in _SAID])
        wanted = re.search(r"USE:([\w-]+)", said)
        self.tool = wanted[1] if wanted and not _RESULT.search(said) else None
        self.arguments, self.answer = ARGUMENTS, ANSWER
        self.follow_format(said)
        self.is_blocked, self.fails, self.id = "BLOCK" in said, "FAIL" in said, uuid4().hex
        self.fails |= "RETRY" in said and not (LEDGER and LEDGER[-1]["status"] != 200)
        self.fails |= self.request_body.get("model") == "gpt-4.1"  # a model that is down
        if self.headers.get("x-stainless-retry-count", "0") != "0":
            LEDGER[-1]["retried_by_sdk"] = True  # inside OpenAI's SDK, where no instrumentor looks
        time.sleep(0.05)
        if match := re.search(r"models/(.+):(\w+)", path):
            self.serve("gemini", match[1], match[2].startswith("stream"))
        elif match := re.search(r"model/(.+)/converse(-stream)?", path):
            self.serve("bedrock", match[1], bool(match[2]))
        elif match := re.search(r"/(chat|messages|response)s?(/completions)?(\?|$)", path):
            self.serve(match[1], self.request_body["model"], self.request_body.get("stream"))
        else:
            self.send(404, {})

    def follow_format(self, said):
        """smolagents and DSPy want the answer as a call of a tool, or between tags."""
        offered = re.search(r'"(final_answer|submit)"', json.dumps(self.request_body.get("tools")))
        if offered and not self.tool:
            self.tool, self.arguments = offered[1], {"answer": ANSWER}
        if "<answer>" in said:
            self.answer = f"<answer>\n{ANSWER}\n</answer>"

    def serve(self, api, model, streams):
        line = {"api": api, "model": model, "status": 200, "stream": bool(streams)}
        if self.fails:
            LEDGER.append(line | {"status": 400 if api == "messages" else 503})
            error = {"code": 503, "message": "overloaded", "status": "UNAVAILABLE"}
            if api == "messages":
                error = {"type": "invalid_request_error", "message": "bad"}
            return self.send(LEDGER[-1]["status"], {"type": "error", "error": error})
        written = WRITTEN if api in ("bedrock", "messages") else 0
        thought = THOUGHT if api == "gemini" else 0
        counts = INPUT - CACHED - written, CACHED, written, ANSWERED + thought
        cost = sum(n * price for n, price in zip(counts, PRICES[api], strict=True)) / 1e6
        self.is_for_an_hour = '"ttl": "1h"' in json.dumps(self.request_body)
        cost += self.is_for_an_hour * written * (2 * PRICES[api][0] - PRICES[api][2]) / 1e6
        line |= {"input": INPUT, "cached": CACHED, "written": written, "output": counts[3]}
        LEDGER.append(line | {"reasoning": thought, "cost": cost, "blocked": self.is_blocked})
        return getattr(self, api)(model, streams)

    def send(self, status, body, kind="application/json"):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(body)))
        self.send_header("request-id", f"req_{self.id}")
        if status == 503:
            self.send_header("x-amzn-errortype", "ServiceUnavailableException")
        self.end_headers()
        self.wfile.write(body)

    def send_events(self, events, end=""):
        named = [(f"event: {e['type']}\n" if "type" in e else "", json.dumps(e)) for e in events]
        text = "".join(f"{name}data: {data}\n\n" for name, data in named) + end
        self.send(200, text.encode(), "text/event-stream")

    def gemini(self, model, streams):
        call = {"functionCall": {"name": self.tool, "args": ARGUMENTS}}
        parts = [
            {"text": "Let me think.", "thought": True},
            call if self.tool else {"text": ANSWER},
        ]
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
        reply = {
            "responseId": self.id,
            "modelVersion": model,
            "candidates": [
                {"finishReason": "PROHIBITED_CONTENT"} if self.is_blocked else candidate
            ],
            "usageMetadata": {
                "promptTokenCount": INPUT,
                "cachedContentTokenCount": CACHED,
                "candidatesTokenCount": ANSWERED,
                "thoughtsTokenCount": THOUGHT,
                "totalTokenCount": INPUT + ANSWERED + THOUGHT,
            },
        }
        return self.send_events([reply]) if streams else self.send(200, reply)

    def bedrock(self, _, streams):
        usage = {
            "inputTokens": INPUT - CACHED - WRITTEN,
            "cacheReadInputTokens": CACHED,
            "cacheWriteInputTokens": WRITTEN,
            "outputTokens": ANSWERED,
            "totalTokens": INPUT + ANSWERED,
        }
        totals = {"usage": usage, "metrics": {"latencyMs": 50}}
        stop = (
            "guardrail_intervened" if self.is_blocked else "tool_use" if self.tool else "end_turn"
        )
        block = {"text": "Blocked." if self.is_blocked else ANSWER}
        if self.tool:
            block = {"toolUse": {"toolUseId": self.id, "name": self.tool, "input": ARGUMENTS}}
        if not streams:
            message = {"role": "assistant", "content": [block]}
            return self.send(200, {"output": {"message": message}, "stopReason": stop} | totals)
        events = {
            "messageStart": {"role": "assistant"},
            "contentBlockDelta": {"contentBlockIndex": 0, "delta": block},
            "contentBlockStop": {"contentBlockIndex": 0},
            "messageStop": {"stopReason": stop},
            "metadata": totals,
        }
        frames = b"".join(aws_frame(*event) for event in events.items())
        return self.send(200, frames, "application/vnd.amazon.eventstream")

    def chat(self, model, streams):
        message = {"role": "assistant", "content": None if self.tool else self.answer}
        if self.tool:
            function = {"name": self.tool, "arguments": json.dumps(self.arguments)}
            message["tool_calls"] = [
                {"index": 0, "id": f"call_{self.id}", "type": "function", "function": function}
            ]
        choice = {"index": 0, "finish_reason": "tool_calls" if self.tool else "stop"}
        usage = {
            "prompt_tokens": INPUT,
            "completion_tokens": ANSWERED,
            "total_tokens": INPUT + ANSWERED,
            "prompt_tokens_details": {"cached_tokens": CACHED},
        }
        head = {"id": f"chatcmpl-{self.id}", "created": 1, "model": f"{model}-2024-07-18"}
        if not streams:
            reply = {"choices": [choice | {"message": message}], "usage": usage}
            return self.send(200, head | reply | {"object": "chat.completion"})
        head["object"] = "chat.completion.chunk"
        chunks = [{"choices": [choice | {"delta": message}]}, {"choices": [], "usage": usage}]
        if not (self.request_body.get("stream_options") or {}).get("include_usage"):
            del chunks[1:]
        return self.send_events([head | chunk for chunk in chunks], "data: [DONE]\n\n")

    def response(self, model, streams):
        part = {"type": "output_text", "text": self.answer, "annotations": []}
        item = {"type": "message", "role": "assistant", "content": [part]}
        begun, delta = {"content": []}, ("output_text", self.answer)
        if self.tool:
            item = {"type": "function_call", "call_id": f"call_{self.id}", "name": self.tool}
            item["arguments"] = json.dumps(self.arguments)
            begun, delta = {"arguments": ""}, ("function_call_arguments", item["arguments"])
        item |= {"id": f"item_{self.id}", "status": "completed"}
        usage = {
            "input_tokens": INPUT,
            "input_tokens_details": {"cached_tokens": CACHED},
            "output_tokens": ANSWERED,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": INPUT + ANSWERED,
        }
        head = {"id": f"resp_{self.id}", "object": "response", "created_at": 1}
        head |= {"model": f"{model}-2024-07-18", "status": "in_progress", "output": []}
        reply = head | {"status": "completed", "output": [item], "usage": usage}
        if not streams:
            return self.send(200, reply)
        place = {"item_id": item["id"], "output_index": 0, "content_index": 0}
        events = {
            "created": {"response": head},
            "output_item.added": {"output_index": 0, "item": item | begun},
            f"{delta[0]}.delta": place | {"delta": delta[1]},
            "output_item.done": {"output_index": 0, "item": item},
            "completed": {"response": reply},
        }
        return self.send_events([{"type": f"response.{k}"} | e for k, e in events.items()])

    def messages(self, model, streams):
        usage = {
            "input_tokens": INPUT - CACHED - WRITTEN,
            "cache_read_input_tokens": CACHED,
            "cache_creation_input_tokens": WRITTEN,
            "output_tokens": 1,
        }
        if self.is_for_an_hour:
            usage["cache_creation"] = {
                "ephemeral_5m_input_tokens": 0,
                "ephemeral_1h_input_tokens": WRITTEN,
            }
        message = {"id": f"msg_{self.id}", "type": "message", "role": "assistant", "model": model}
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": ANSWER}
        if self.tool:
            block = {"type": "tool_use", "id": f"toolu_{self.id}", "name": self.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(ARGUMENTS)}
        stop = {"stop_reason": "tool_use" if self.tool else "end_turn"}
        if not streams:
            reply = {"content": [block | {"text": ANSWER}], "usage": usage}
            usage["output_tokens"] = ANSWERED
            return self.send(200, message | stop | reply)
        events = {
            "message_start": {"message": message | {"content": [], "usage": usage}},
            "content_block_start": {"index": 0, "content_block": block},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": stop, "usage": {"output_tokens": ANSWERED}},
            "message_stop": {},
        }
        return self.send_events([{"type": name} | event for name, event in events.items()])


def aws_frame(name, event):
    fields = {":event-type": name, ":message-type": "event", ":content-type": "application/json"}
    headers = b"".join(
        bytes([len(key)]) + key.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
        for key, value in fields.items()
    )
    payload = json.dumps(event).encode()
    prelude = struct.pack(">II", len(headers) + len(payload) + 16, len(headers))
    frame = prelude + struct.pack(">I", crc32(prelude)) + headers + payload
    return frame + struct.pack(">I", crc32(frame))
