"""One verified step as others would write it, for the benchmark to compare with.

Each line of stdin is an episode that has been reset, with the inputs that solve it.
Each line of stdout has the seconds that its steps took, and the last verdict.

Both baselines do what a step of cartproof does: note the turn, act, wait for the
marker, read the backend on both sides of the database and the crash log, compare
the rows, and record. Neither sleeps, and neither guards its copy of the database.
"""

import http.client
import json
import re
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, Protocol
from xml.etree import ElementTree

import adbutils  # type: ignore[import-untyped]

DATABASES = "/data/data/com.cartproof.store/databases"
DUMP = "/sdcard/window_dump.xml"
CRASHES = "logcat -d -b crash -b events -s AndroidRuntime:E libc:F DEBUG:F am_crash:I am_anr:I"
MARKER = re.compile(r"idle rev=(\d+) inputs=(\d+) ")
TIMEOUT = 60


class Phone(Protocol):
    def shell(self, command: str) -> bytes: ...
    def dump(self) -> bytes: ...
    def pull_database(self, folder: Path) -> None: ...


class Processes:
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


class Adbutils:
    """adbutils through its documented shell(), in four calls a step."""

    def __init__(self, serial: str) -> None:
        client = adbutils.AdbClient()
        # Named by its serial, a device costs a second connection for each call.
        listed = next(d for d in client.list(extended=True) if d.serial == serial)
        self.device = client.device(transport_id=int(listed.tags["transport_id"]))

    def shell(self, command: str) -> bytes:
        return bytes(self.device.shell(command, encoding=None, timeout=TIMEOUT))

    def dump(self) -> bytes:
        return self.shell(f"uiautomator dump {DUMP} >/dev/null && cat {DUMP}")

    def pull_database(self, folder: Path) -> None:
        both = self.shell(f"cd {DATABASES} && stat -c %s store.db && cat store.db store.db-wal")
        size, _, data = both.partition(b"\n")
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
        self.phone.pull_database(self.folder)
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
            self.phone.shell(sent["script"])
            self.inputs = sent["count"]
            screen = self.look()
        revision, elements = screen or self.look()
        before = self.call("GET", f"/api/verify/{sid}")
        tables = self.read_database()
        crashes = self.phone.shell(CRASHES)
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
