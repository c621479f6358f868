"""A stand-in for the Anthropic, OpenAI and Gemini APIs on loopback, for real clients to talk to.

with MockApi(lambda request: "Done.") as api:
    ...
    assert "use tabs" in api.requests[-1].text
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import wire
from wire import ToolCall

__all__ = ["Failure", "MockApi", "Request", "ToolCall"]


@dataclass
class Failure:
    """A reply that is an HTTP error."""

    status: int
    body: dict
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    """One request for a completion. `api` is anthropic, openai or gemini."""

    api: str
    path: str
    headers: dict
    body: dict

    @property
    def strings(self):
        """Every string in the body, in order: instructions, messages and tool descriptions."""
        return list(_strings(self.body))

    @property
    def text(self):
        return "\n".join(self.strings)

    @property
    def offers_tools(self):
        """Whether it is a turn of the agent's, and not a side request such as for a title."""
        return bool(self.body.get("tools")) or "additional_tools" in self.strings


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


def _api_of(path):
    if path.endswith("/v1/messages"):
        return "anthropic"
    if path.endswith("/responses"):
        return "openai"
    if path.endswith((":generateContent", ":streamGenerateContent")):
        return "gemini"
    return None


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_GET(self):
        self.send_json(404, {"error": {"message": "not mocked"}})

    def do_POST(self):
        data = self.read_body()
        path = self.path.partition("?")[0]
        api = _api_of(path)
        if path.endswith(("/count_tokens", ":countTokens")):
            count = len(data) // 4
            return self.send_json(200, {"input_tokens": count, "totalTokens": count})
        if api is None:
            return self.do_GET()

        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(api, path, headers, json.loads(data))
        self.server.requests.append(request)
        reply = self.server.reply(request)
        if isinstance(reply, Failure):
            return self.send_json(reply.status, reply.body, reply.headers)
        whole, events = getattr(wire, api)(reply, request.body.get("model", "mock"))
        if request.body.get("stream") or path.endswith(":streamGenerateContent"):
            return self.send(200, "text/event-stream", "".join(map(_event, events)))
        return self.send_json(200, whole)

    def read_body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size))
            self.rfile.readline()
        self.rfile.readline()
        return b"".join(chunks)

    def send_json(self, status, body, headers=None):
        self.send(status, "application/json", json.dumps(body), headers)

    def send(self, status, content_type, text, headers=None):
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)


def _event(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


class MockApi(ThreadingHTTPServer):
    """Serves until its `with` block ends, and keeps every `Request` in `requests`.

    `reply` takes a `Request` and returns text, a `ToolCall` or a `Failure`. It may be replaced
    between runs.
    """

    request_queue_size = 128

    def __init__(self, reply=lambda request: "Done."):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply = reply
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
