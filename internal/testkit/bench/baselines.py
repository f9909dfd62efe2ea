"""One verified step as others would write it, for the benchmark to compare with.

Each line of stdin is an episode that has been reset, with the inputs that solve it.
Each line of stdout has the seconds that its steps took, and the last verdict.

Every baseline does what a step of cartproof does: note the turn, act, wait for the
marker, read the backend on both sides of the database and the crash log, compare
the rows, and record. None sleeps, and none guards its copy of the database.
"""

import functools
import http.client
import json
import re
import socket
import sqlite3
import struct
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import adbutils  # type: ignore[import-untyped]
import uiautomator2  # type: ignore[import-untyped]

DATABASES = "/data/data/com.cartproof.store/databases"
DUMP = "/sdcard/window_dump.xml"
CRASHES = "logcat -d -b crash -b events -s AndroidRuntime:E libc:F DEBUG:F am_crash:I am_anr:I"
MARKER = re.compile(r"idle rev=(\d+) inputs=(\d+) ")
TIMEOUT = 60
PULL = f"cd {DATABASES} && stat -c %s store.db && cat store.db store.db-wal"
U2_PORT = 9008
# The server takes about this many milliseconds for each step of a swipe.
SWIPE_STEP = 20

Call = tuple[str, list[int]]
# Not compressed, to the package's default depth, and of the active window alone, as a stock dump is.
U2_DUMP: Call = ("dumpWindowHierarchy", [False, 50, True])


class Phone(ABC):
    @abstractmethod
    def shell(self, command: str) -> bytes: ...
    @abstractmethod
    def dump(self) -> bytes | str: ...
    @abstractmethod
    def pull_database(self, folder: Path) -> None: ...

    def act(self, script: str) -> None:
        self.shell(script)

    def pull(self, folder: Path) -> bytes:
        """Copy the database, and return the crash log."""
        self.pull_database(folder)
        return self.shell(CRASHES)


class Processes(Phone):
    """AndroidWorld's method: a new adb process for each call, on a rooted phone."""

    def __init__(self, serial: str) -> None:
        self.serial = serial

    def adb(self, *args: str) -> bytes:
        # No timeout: with one, subprocess sleeps while it waits for the exit.
        command = ["adb", "-s", self.serial, *args]
        return subprocess.check_output(command, stdin=subprocess.DEVNULL)

    def shell(self, command: str) -> bytes:
        return self.adb("shell", command)

    def dump(self) -> bytes:
        self.shell(f"uiautomator dump {DUMP}")
        return self.shell(f"cat {DUMP}")

    def pull_database(self, folder: Path) -> None:
        self.shell("whoami")
        for _ in range(2):
            self.shell(f"test -d {DATABASES}")
        for name in self.shell(f"ls {DATABASES}").decode().split():
            self.adb("pull", f"{DATABASES}/{name}", str(folder))


class Adbutils(Phone):
    """adbutils through its documented shell(), in four calls a step."""

    def __init__(self, serial: str) -> None:
        client = adbutils.AdbClient()
        # Named by its serial, a device costs a second connection for each call.
        listed = next(d for d in client.list(extended=True) if d.serial == serial)
        self.device = client.device(transport_id=int(listed.tags["transport_id"]))

    def shell(self, command: str) -> bytes:
        return bytes(self.device.shell(command, encoding=None, timeout=TIMEOUT))

    def dump(self) -> bytes | str:
        return self.shell(f"uiautomator dump {DUMP} >/dev/null && cat {DUMP}")

    def pull_database(self, folder: Path) -> None:
        save_database(folder, self.shell(PULL))


def save_database(folder: Path, pulled: bytes) -> None:
    size, _, data = pulled.partition(b"\n")
    (folder / "store.db").write_bytes(data[: int(size)])
    (folder / "store.db-wal").write_bytes(data[int(size) :])


class TunedAdbutils(Adbutils):
    """The same, but it reads and closes the socket itself: adbutils sleeps 10 ms in each close."""

    def shell(self, command: str) -> bytes:
        with self.device.open_shell(command).conn as connection:
            chunks: list[bytes] = []
            while True:
                # Or the server's next piece may wait 40 ms for an acknowledgement.
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
                if not (chunk := connection.recv(1 << 20)):
                    return b"".join(chunks)
                chunks.append(chunk)


class PromptSocket(socket.socket):
    """A socket that holds back neither a request nor an acknowledgement."""

    def __init__(self, connection: adbutils.AdbConnection) -> None:
        super().__init__(fileno=connection.conn.detach())
        self.settimeout(TIMEOUT)
        self.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def recv_into(self, *args: Any, **options: Any) -> int:
        self.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        return super().recv_into(*args, **options)


def as_call(script: str) -> Call | None:
    """Return the server's call for an input. For text it has only the clipboard, which takes more calls."""
    match script.split():
        case ["input", "tap", x, y]:
            return "click", [int(x), int(y), 0]  # Given no time to hold, the server sleeps 100 ms.
        case ["input", "swipe", x1, y1, x2, y2, millis]:
            return "swipe", [int(x1), int(y1), int(x2), int(y2), int(millis) // SWIPE_STEP]
        case ["input", "keyevent", key]:
            return "pressKeyCode", [int(key)]
    return None


class Uiautomator2(Adbutils):
    """The package's own calls, and one kept shell that pulls the database and the log at once."""

    END = b"--- the end of this reply ---"
    SHELL_HEADER = struct.Struct("<BI")

    def __init__(self, serial: str) -> None:
        super().__init__(serial)
        self.u2 = uiautomator2.connect(self.device)
        connection = self.device.open_transport()
        connection.send_command("shell,v2,raw:")
        connection.check_okay()
        self.stdin = PromptSocket(connection)
        self.stdout = self.stdin.makefile("rb", 1 << 20)

    def shell(self, command: str) -> bytes:
        line = b"%s; echo -n '%s'\n" % (command.encode(), self.END)
        self.stdin.sendall(self.SHELL_HEADER.pack(0, len(line)) + line)
        reply = bytearray()
        while not reply.endswith(self.END):
            _, size = self.SHELL_HEADER.unpack(self.stdout.read(self.SHELL_HEADER.size))
            reply += self.stdout.read(size)
        return bytes(memoryview(reply)[: -len(self.END)])

    def call(self, call: Call) -> Any:
        return self.u2.jsonrpc_call(*call)

    def act(self, script: str) -> None:
        if call := as_call(script):
            self.call(call)
        else:
            self.shell(script)

    def dump(self) -> str:
        return str(self.call(U2_DUMP))

    def pull(self, folder: Path) -> bytes:
        both = self.shell(f"{PULL}; echo -n '--- log ---'; {CRASHES}")
        database, _, crashes = both.rpartition(b"--- log ---")
        save_database(folder, database)
        return crashes


class TunedUiautomator2(Uiautomator2):
    """The same on one connection to the server: the package opens another for each call."""

    def __init__(self, serial: str) -> None:
        super().__init__(serial)
        connection = self.device.open_transport()
        connection.send_command(f"tcp:{U2_PORT}")
        connection.check_okay()
        self.requests = PromptSocket(connection)
        self.replies = self.requests.makefile("rb", 1 << 16)

    def post(self, request: object) -> Any:
        # By hand, as http.client sends the body apart and parses headers slowly.
        body = json.dumps(request).encode()
        head = b"POST /jsonrpc/0 HTTP/1.1\r\nHost: u2\r\nContent-Type: application/json\r\n"
        self.requests.sendall(b"%sContent-Length: %d\r\n\r\n%s" % (head, len(body), body))
        length = 0
        while header := self.replies.readline().strip().lower():
            if header.startswith(b"content-length:"):
                length = int(header.partition(b":")[2])
        return json.loads(self.replies.read(length))

    def call(self, call: Call) -> Any:
        return self.post(rpc(call))["result"]


class BatchedUiautomator2(TunedUiautomator2):
    """The same, with each input and the first dump after it in one batch, which the package cannot send."""

    unread: str | None = None

    def act(self, script: str) -> None:
        if call := as_call(script):
            _, self.unread = (reply["result"] for reply in self.post([rpc(call), rpc(U2_DUMP)]))
        else:
            self.shell(script)

    def dump(self) -> str:
        unread, self.unread = self.unread, None
        return unread or super().dump()


def rpc(call: Call) -> dict[str, object]:
    return {"jsonrpc": "2.0", "id": call[0], "method": call[0], "params": call[1]}


class Episode:
    def __init__(self, job: dict[str, Any], phone: Phone, folder: Path) -> None:
        self.job, self.phone, self.folder = job, phone, folder
        self.backend = http.client.HTTPConnection(job["backend"], timeout=TIMEOUT)
        self.backend.connect()
        self.record = (folder / "steps.jsonl").open("wb", buffering=0)
        self.inputs = 0

    def call(self, method: str, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        self.backend.request(method, path, data, {"Authorization": f"Bearer {self.job['key']}"})
        response = self.backend.getresponse()
        reply = json.load(response)
        if response.status != http.HTTPStatus.OK:
            raise RuntimeError(f"{method} {path}: {reply}")
        return reply

    def look(self) -> tuple[int, list[dict[str, str]]]:
        """Return the revision and the elements of the screen once the input has landed."""
        deadline = time.monotonic() + TIMEOUT
        while time.monotonic() < deadline:
            nodes = [node.attrib for node in ElementTree.fromstring(self.phone.dump()).iter("node")]
            marker = next(filter(None, (MARKER.match(n["content-desc"]) for n in nodes)), None)
            if marker and int(marker[2]) == self.inputs:
                shown = (n for n in nodes if n["text"] or n["clickable"] == "true")
                fields = ("text", "content-desc", "resource-id", "bounds")
                return int(marker[1]), [{name: n[name] for name in fields} for n in shown]
        raise TimeoutError("the screen did not settle")

    def read_database(self) -> dict[str, list[dict[str, object]]]:
        path = self.folder / "store.db"
        # Read-only, so that closing it makes no checkpoint and waits for no disk.
        with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
            database.row_factory = sqlite3.Row
            queries = self.job["queries"].items()
            tables = {name: [dict(row) for row in database.execute(sql)] for name, sql in queries}
        for file in self.folder.glob("store.db*"):
            file.unlink()
        return tables

    def step(self, step: dict[str, Any]) -> str:
        sid = self.job["sid"]
        self.call("POST", f"/api/sessions/{sid}/turns", step["turn"])
        screen = None
        for sent in step["inputs"]:
            self.phone.act(sent["script"])
            self.inputs = sent["count"]
            screen = self.look()
        revision, elements = screen or self.look()
        before = self.call("GET", f"/api/verify/{sid}")
        crashes = self.phone.pull(self.folder)
        tables = self.read_database()
        after = self.call("GET", f"/api/verify/{sid}")
        agreed = (
            before == after
            and tables["revision"] == [{"revision": revision}]
            and not any(row["pending"] for row in tables["outbox"])
            and Counter(row["id"] for row in tables["outbox"]) == Counter(after["operations"])
            and all(multiset(rows) == multiset(tables[name]) for name, rows in after["mirror"].items())
        )
        if not agreed or b"com.cartproof.store" in crashes:
            raise RuntimeError(f"the witnesses differ: {tables} and {after}")
        line = {"elements": elements, "device": tables, "backend": after}
        if step is self.job["steps"][-1]:
            line["evidence"] = self.call("DELETE", f"/api/sessions/{sid}")
        self.record.write(json.dumps(line).encode() + b"\n")
        return str(after["verifiers"][0]["status"])

    def close(self) -> None:
        self.backend.close()
        self.record.close()


def multiset(rows: list[dict[str, object]]) -> Counter[frozenset[tuple[str, object]]]:
    return Counter(frozenset(row.items()) for row in rows)


def main() -> None:
    methods: dict[str, Callable[[str], Phone]] = {
        "processes": Processes,
        "adbutils": Adbutils,
        "tuned": TunedAdbutils,
        "u2": functools.cache(Uiautomator2),
        "u2-tuned": functools.cache(TunedUiautomator2),
        "u2-batched": functools.cache(BatchedUiautomator2),
    }
    for line in sys.stdin:
        job = json.loads(line)
        phone = methods[job["method"]](job["serial"])
        seconds, status = [], ""
        with tempfile.TemporaryDirectory() as folder, closing(Episode(job, phone, Path(folder))) as episode:
            for step in job["steps"]:
                began = time.perf_counter()
                status = episode.step(step)
                seconds.append(time.perf_counter() - began)
        print(json.dumps({"seconds": seconds, "status": status}), flush=True)


if __name__ == "__main__":
    main()
