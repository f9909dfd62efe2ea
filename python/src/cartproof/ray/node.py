"""A host as a Ray node that lasts as long as its server."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

from cartproof.client import Client
from cartproof.errors import CartproofError

PHONE = "cartproof_phone"
"""The Ray resource. A node has one unit for each device of its server."""

_PROBE_EVERY_S = 1.0
_NODE_PATIENCE_S = 5.0
_USAGE = """\
usage: python -m cartproof.ray (--head | --address=HOST:PORT) [flags of 'ray start']

Runs a Ray node that offers the phones of this host's 'cartproof serve', which is at
CARTPROOF_URL or http://127.0.0.1:8470. The node leaves the cluster if the server stops."""


def local_url() -> str:
    """Return this host's server. A worker never starts one: its phones would not be the node's."""
    return os.environ.get("CARTPROOF_URL") or "http://127.0.0.1:8470"


def resources(url: str | None = None) -> dict[str, int]:
    """Return a host's phones in the form of `ray.init(resources=...)`."""
    with Client(url or local_url()) as client:
        return {PHONE: len(client.devices())}


def main(flags: list[str]) -> int:
    """Run `ray start` until it or the server stops.

    A node that outlived its server would always have free phones, and so would draw
    every queued group and fail it.
    """
    if not flags or {"-h", "--help"} & set(flags):
        print(_USAGE)
        return 0 if flags else 2
    try:
        if any(flag.startswith("--resources") for flag in flags):
            raise ValueError(
                "--resources would hide the phones; use 'ray start' with cartproof.ray.resources()"
            )
        with Client(local_url(), retry_s=_NODE_PATIENCE_S) as client:
            if not (phones := len(client.devices())):
                raise ValueError("the server has no device yet; start the emulators first")
            return _run_node(client, [f"--resources={json.dumps({PHONE: phones})}", *flags])
    except (CartproofError, ValueError) as error:
        print(f"cartproof.ray: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _run_node(client: Client, flags: list[str]) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    command = [sys.executable, "-m", "ray.scripts.scripts", "start", "--block", *flags]
    with subprocess.Popen(command) as node:
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    return node.wait(_PROBE_EVERY_S)
                client.devices()
        finally:
            node.terminate()
