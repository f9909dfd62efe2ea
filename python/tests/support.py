"""Peers and helpers for the tests."""

import json
import socket
import threading
import time
import urllib.request
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit

from cartproof.server import load_key

PATIENCE = 180
SCROLL = {"action_type": "scroll", "direction": "down"}
COMPLETE = {"action_type": "status", "goal_status": "complete"}
# This ends a task of any kind, where a question refuses a finish with no answer.
GIVE_UP = {"action_type": "status", "goal_status": "infeasible"}
BAD_ACTIONS = [
    {},
    {"action_type": "fly"},
    {"action_type": "click", "index": 9999},
    {"action_type": "click", "x": float("nan"), "y": float("inf")},
    {"action_type": "input_text", "text": "\ud800"},
    {"action_type": "answer", "text": "x" * 100_000},
]


class Solution(NamedTuple):
    task_id: str
    instruction: str
    actions: list


def eventually(holds):
    deadline = time.monotonic() + PATIENCE
    while not (value := holds()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def live(client):
    return [device["episode_id"] for device in client.devices() if "episode_id" in device]


def void(url, episode_id):
    """Take an episode's phone away behind its trainer's back, which is the fault RELEASED."""
    headers = {"Authorization": f"Bearer {load_key()}"}
    request = urllib.request.Request(f"{url}/v1/episodes/{episode_id}", headers=headers, method="DELETE")
    urllib.request.urlopen(request, timeout=PATIENCE).close()


class Relay:
    """A TCP relay that can lose a reply after the server has acted, or cut every connection."""

    def __init__(self, url):
        self._target = ("127.0.0.1", urlsplit(url).port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.replies_to_lose = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.create_connection(self._target)
                self._sockets += [near, far]
                for ends in ((near, far, False), (far, near, True)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink, is_reply):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if is_reply and self.replies_to_lose:
                    self.replies_to_lose -= 1
                    break
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)

    def cut(self):
        for end in self._sockets.copy():
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut()
        self._listener.shutdown(socket.SHUT_RDWR)
        for end in [self._listener, *self._sockets]:
            end.close()


class Model(ThreadingHTTPServer):
    """An OpenAI-compatible endpoint. `reply(messages)` gives text, a status, or (status, message)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Completions)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.reply = None
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def turn_of(messages):
    return sum(message["role"] == "assistant" for message in messages)


def following(solutions):
    """Give a `reply` that knows its task by the instruction alone, and plays the oracle's actions."""

    def reply(messages):
        first = next(message["content"] for message in messages if message["role"] == "user")
        text = first if isinstance(first, str) else first[0]["text"]
        solution = next(s for s in solutions if s.instruction in text or json.dumps(s.instruction) in text)
        return "Next: " + json.dumps(solution.actions[turn_of(messages)])

    return reply


class _Completions(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        reply = self.server.reply(request["messages"])
        status, body = reply, {"error": {"message": "the mock failed", "type": "invalid_request_error"}}
        if isinstance(reply, tuple):
            status, body["error"]["message"] = reply
        if isinstance(reply, str):
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
            usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
            status, body = 200, {"id": "1", "object": "chat.completion", "created": 0, "model": "mock"}
            body |= {"choices": [choice], "usage": usage}
        data = json.dumps(body).encode()
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass
