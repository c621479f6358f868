"""How one reply looks in the Anthropic Messages, OpenAI Responses and Gemini APIs.

Each function gives the whole reply, for a plain request, and its events, for a streamed one.
"""

import json
import uuid
from dataclasses import dataclass

INPUT_TOKENS = 1200
OUTPUT_TOKENS = 80


@dataclass
class ToolCall:
    """A reply that calls one of the client's tools."""

    name: str
    arguments: dict
    namespace: str | None = None  # Codex groups an MCP server's tools under one


@dataclass
class Stopped:
    """A reply that ends early: `cut` at the token limit, or else refused."""

    cut: bool


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex}"


def anthropic(reply, model):
    if isinstance(reply, ToolCall):
        empty = {
            "type": "tool_use",
            "id": new_id("toolu"),
            "name": reply.name,
            "input": {},
        }
        block = empty | {"input": reply.arguments}
        delta = {
            "type": "input_json_delta",
            "partial_json": json.dumps(reply.arguments),
        }
        stop = {"stop_reason": "tool_use", "stop_sequence": None}
    else:
        reason = "end_turn"
        if isinstance(reply, Stopped):
            reply, reason = "I", "max_tokens" if reply.cut else "refusal"
        empty = {"type": "text", "text": ""}
        block = empty | {"text": reply}
        delta = {"type": "text_delta", "text": reply}
        stop = {"stop_reason": reason, "stop_sequence": None}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    head = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": model}
    opening = head | {
        "content": [],
        "stop_reason": None,
        "usage": usage | {"output_tokens": 1},
    }
    return head | stop | {"content": [block], "usage": usage}, [
        {"type": "message_start", "message": opening},
        {"type": "content_block_start", "index": 0, "content_block": empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": stop,
            "usage": {"output_tokens": OUTPUT_TOKENS},
        },
        {"type": "message_stop"},
    ]


def openai(reply, model):
    if isinstance(reply, Stopped):
        details = {"reason": "max_output_tokens" if reply.cut else "content_filter"}
        whole = {"id": new_id("resp"), "status": "incomplete", "incomplete_details": details}
        return whole, [{"type": "response.incomplete", "response": whole}]
    if isinstance(reply, ToolCall):
        item = {
            "type": "function_call",
            "id": new_id("fc"),
            "call_id": new_id("call"),
            "name": reply.name,
            "arguments": json.dumps(reply.arguments),
        }
        if reply.namespace:
            item["namespace"] = reply.namespace
    else:
        content = [{"type": "output_text", "text": reply, "annotations": []}]
        item = {
            "type": "message",
            "id": new_id("msg"),
            "role": "assistant",
            "content": content,
        }
    head = {"id": new_id("resp"), "object": "response", "model": model}
    usage = {
        "input_tokens": INPUT_TOKENS,
        "output_tokens": OUTPUT_TOKENS,
        "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
    }
    whole = head | {"status": "completed", "output": [item], "usage": usage}
    return whole, [
        {"type": "response.created", "response": head | {"status": "in_progress"}},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": whole},
    ]


def gemini(reply, model):
    if isinstance(reply, ToolCall):
        part = {"functionCall": {"name": reply.name, "args": reply.arguments}}
    else:
        part = {"text": reply}
    content = {"role": "model", "parts": [part]}
    whole = {
        "candidates": [{"content": content, "finishReason": "STOP", "index": 0}],
        "usageMetadata": {
            "promptTokenCount": INPUT_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS,
            "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
        },
        "modelVersion": model,
        "responseId": new_id("resp"),
    }
    return whole, [whole]
