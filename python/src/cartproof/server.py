"""Finding a server and its key, or starting one."""

import hmac
import json
import os
import select
import shutil
import subprocess
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Literal, Self, TypedDict
from urllib.parse import urlsplit

from cartproof.errors import LaunchError, Unauthorized

_START_TIMEOUT_S = 300.0
_STOP_TIMEOUT_S = 30.0
_SCRATCH_EPISODES = 1000


class Server:
    """`cartproof serve` on a free loopback port. It ends with this process, even after a kill.

    Trajectories go to `out`. Without it they go to a scratch folder that holds the latest
    thousand, and is removed at the end. `record="compact"` keeps no screens. `args` are more
    flags for `serve`.
    """

    def __init__(
        self,
        *,
        sim: int | None = None,
        out: str | os.PathLike[str] | None = None,
        record: Literal["full", "compact"] = "full",
        args: Sequence[str] = (),
    ) -> None:
        binary = _find_binary()
        if binary is None:
            raise LaunchError(
                "NO_BINARY",
                "cartproof is not on PATH; install a wheel for this platform, or run "
                "'go install ./cmd/cartproof' in a clone and add "
                "~/go/bin to PATH, or set CARTPROOF_URL to a running server",
            )
        scratch, lock = _make_scratch()
        command = [binary, "serve", "--listen=127.0.0.1:0", "--drain=0s", "--exit-with-stdin"]
        if out is None:
            command += [f"--out={scratch / 'trajectories'}", f"--keep={_SCRATCH_EPISODES}"]
        else:
            command.append(f"--out={os.fspath(out)}")
        command.append(f"--record={record}")
        if sim is not None:
            command.append(f"--sim={sim}")
        self.log = scratch / "serve.log"
        with self.log.open("wb") as log:
            # In a session of its own, so that Ctrl-C reaches the trainer first.
            self.process = subprocess.Popen(
                [*command, *args],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
            )
        self._stop = weakref.finalize(self, _stop, self.process, scratch, lock, os.getpid())
        try:
            self.url = self._await_url()
        except BaseException:
            self.close()
            raise

    def _await_url(self) -> str:
        stdout = self.process.stdout
        if stdout and select.select([stdout], [], [], _START_TIMEOUT_S)[0] and (line := stdout.readline()):
            return str(json.loads(line)["url"])
        said = self.log.read_text(errors="replace").strip()
        raise LaunchError("NOT_STARTED", said or "'cartproof serve' gave no URL")

    def close(self) -> None:
        """Stop the server. Its live episodes are void."""
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _find_binary() -> str | None:
    """The wheel's own comes first: it matches this client, and its venv may not be on PATH."""
    for installed in metadata.distributions(name="cartproof", path=[os.fspath(Path(__file__).parents[1])]):
        for file in installed.files or ():
            if file.name == "cartproof" and (own := shutil.which(os.path.normpath(file.locate()))):
                return own
    return shutil.which("cartproof")


def _make_scratch() -> tuple[Path, int]:
    """Make a folder, and lock it. Once this process is dead, any `cartproof` command sweeps it."""
    import fcntl  # Here, as Windows has none and can still reach a server elsewhere.

    while True:
        path = Path(tempfile.mkdtemp(prefix="cartproof-python-", suffix=".tmp"))
        with suppress(FileNotFoundError):  # A sweep may take it before it is locked.
            lock = os.open(path, os.O_RDONLY)
            with suppress(OSError):  # Where it cannot be locked, it is not swept either.
                fcntl.flock(lock, fcntl.LOCK_EX)
            if path.exists():
                return path, lock
            os.close(lock)


def _stop(process: "subprocess.Popen[bytes]", scratch: Path, lock: int, parent: int) -> None:
    if os.getpid() != parent:
        return  # A forked worker must not stop its parent's server.
    with process:
        process.terminate()
        try:
            process.wait(_STOP_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            process.kill()
    shutil.rmtree(scratch, ignore_errors=True)
    os.close(lock)


def load_key() -> str:
    """Return CARTPROOF_VERIFY_KEY, or else the key that a server keeps in CARTPROOF_HOME."""
    if key := _clean(os.environ.get("CARTPROOF_VERIFY_KEY", "")):
        return key
    path = Path(os.environ.get("CARTPROOF_HOME") or Path.home() / ".cartproof") / "verify.key"
    try:
        return _clean(path.read_text(encoding="utf-8", errors="replace"))
    except OSError as error:
        raise Unauthorized(
            "NO_KEY", f"cannot read {path} ({error.strerror}); set CARTPROOF_VERIFY_KEY to the server's key"
        ) from None


def _clean(text: str) -> str:
    return text.removeprefix("\ufeff").strip()


class ClientOptions(TypedDict, total=False):
    """How a client reaches its server. The last four apply only to one that it starts."""

    key: str | None
    owner: str | None
    timeout_s: float
    retry_s: float
    sim: int | None
    out: str | os.PathLike[str] | None
    record: Literal["full", "compact"]
    args: Sequence[str]


class Endpoint:
    """Where a client's calls go: `url`, else CARTPROOF_URL, else a server of its own."""

    def __init__(self, url: str | None, options: ClientOptions) -> None:
        if unknown := options.keys() - ClientOptions.__optional_keys__:
            raise TypeError(
                f"unknown option {min(unknown)}; there are {', '.join(ClientOptions.__annotations__)}"
            )
        self.timeout_s = options.get("timeout_s", 120.0)
        self._retry_s = options.get("retry_s", 30.0)
        # Whoever names a patience means it from the first call, as for a server that is starting.
        self.worth_waiting_for = "retry_s" in options
        self.server: Server | None = None
        url = (url or os.environ.get("CARTPROOF_URL", "")).strip()
        if not url:
            self.server = Server(
                sim=options.get("sim"),
                out=options.get("out"),
                record=options.get("record", "full"),
                args=options.get("args", ()),
            )
            url = self.server.url
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        parts = urlsplit(self.url)
        if "@" in parts.netloc:
            raise ValueError("the server's URL must hold no password; give the key in CARTPROOF_VERIFY_KEY")
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError(f"the server's URL must be like http://127.0.0.1:8470, not {url!r}")
        key = _clean(options.get("key") or load_key())
        if not (key and key.isascii() and key.isprintable()):
            # An HTTP library's own complaint would quote the key.
            raise Unauthorized("NO_KEY", "the key must be one line of ASCII text")
        self._key = key
        self.headers = {"Authorization": f"Bearer {key}"}

    def openenv_url(self) -> str:
        token = hmac.new(self._key.encode(), b"openenv", "sha256").hexdigest()
        return self.url.replace("://", f"://openenv:{token}@", 1)

    @property
    def retry_s(self) -> float:
        """A URL that has never answered may be mistyped, and our own server does not come back."""
        died = self.server is not None and self.server.process.poll() is not None
        return self._retry_s if self.worth_waiting_for and not died else 0.0

    def close(self) -> None:
        if self.server:
            self.server.close()
