"""Every test runs against the real `cartproof` binary, which must be on PATH."""

import json
import os
import subprocess

import pytest

import cartproof
from support import PATIENCE, Model, Solution


@pytest.fixture(scope="session", autouse=True)
def _home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARTPROOF_HOME", str(tmp_path_factory.mktemp("home")))
        for name in ("CARTPROOF_URL", "CARTPROOF_VERIFY_KEY"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def server(_home):
    with cartproof.Server(sim=4) as started:
        yield started


@pytest.fixture
def client(server):
    with cartproof.Client(server.url) as made:
        yield made


@pytest.fixture(scope="session")
def solutions(_home, tmp_path_factory):
    """The oracle's actions for the first few tasks of a tier and of a family, by kind."""
    found = {}
    for flag, kind in (("--tier", "t1"), ("--family", "VU-SEARCH-ADD")):
        out = tmp_path_factory.mktemp("oracle")
        command = ["cartproof", "run", flag, kind, "-n", "4", "--seed", "0", "--out", os.fspath(out)]
        subprocess.run(command, check=True, capture_output=True, timeout=PATIENCE)
        for path in out.glob("*/metadata.json"):
            meta = json.loads(path.read_text())
            assert meta["terminal_reward"] == 1
            steps = map(json.loads, path.with_name("steps.jsonl").read_text().splitlines())
            solution = Solution(meta["task_id"], meta["instruction"], [step["action"] for step in steps])
            found.setdefault(kind, []).append(solution)
        found[kind].sort()
    return found


@pytest.fixture
def model():
    with Model() as started:
        yield started
