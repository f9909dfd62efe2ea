"""Three Ray nodes, each with a server of its own. One is killed while it holds episodes."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import cartproof.ray
from support import PATIENCE


@pytest.fixture(scope="module")
def cluster(solutions, tmp_path_factory):
    """Run ray_cluster.py where it has only a loopback, and where no process outlives it."""
    folder = tmp_path_factory.mktemp("ray")
    (folder / "solutions.json").write_text(json.dumps(solutions["VU-SEARCH-ADD"]))
    command = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    command += [] if os.geteuid() == 0 else ["--map-root-user"]
    command += [sys.executable, Path(__file__).with_name("ray_cluster.py"), folder]
    # A socket's path may not be as long as pytest's folders.
    with tempfile.TemporaryDirectory() as short:
        env = os.environ | {"RAY_USAGE_STATS_ENABLED": "0", "RAY_TMPDIR": short, "HOME": str(folder)}
        env |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=3 * PATIENCE)
    assert done.returncode == 0, done.stderr
    report = json.loads((folder / "report.json").read_text())
    stored = (
        json.loads(path.read_text()) | {"host": path.parts[-3]} for path in folder.glob("*/*/metadata.json")
    )
    return report | {"stored": {meta["episode_id"]: meta for meta in stored}}


def test_a_hosts_phones_are_a_resource(server):
    assert cartproof.ray.resources(server.url) == {"cartproof_phone": 4}


def test_the_cluster_is_sealed_and_offers_every_phone(cluster):
    assert cluster["interfaces"] == ["lo"]
    assert cluster["phones"] == 6


def test_no_group_is_lost_or_counted_twice(cluster):
    groups = cluster["groups"]
    assert [len(group) for group in groups] == [2] * 12
    for task_id, group in zip(cluster["asked"], groups, strict=True):
        assert [(rollout["task_id"], rollout["reward"]) for rollout in group] == [(task_id, 1)] * 2
    returned = sorted(rollout["episode_id"] for group in groups for rollout in group)
    paid = [id for id, meta in cluster["stored"].items() if "run" in meta["labels"] and not meta["fault"]]
    assert returned == sorted(paid)


def test_the_killed_nodes_episodes_are_void_and_ran_again_elsewhere(cluster):
    stored = cluster["stored"]
    assert len(cluster["struck"]) == 2
    for struck in cluster["struck"]:
        assert (struck["status"], struck["terminal_reward"], struck["steps"]) == ("void", None, 1)
        attempts = [meta for meta in stored.values() if meta["labels"] == struck["labels"]]
        again = [meta["host"] for meta in attempts if meta["terminal_reward"] == 1]
        assert len(again) == 2
        assert stored[struck["episode_id"]]["host"] not in again


def test_a_fault_is_played_again_and_then_raises(cluster):
    assert cluster["fault"] == "RELEASED"
    attempts = [meta for meta in cluster["stored"].values() if "faulty" in meta["labels"]]
    assert [meta["terminal_reward"] for meta in attempts] == [None, None]
    assert attempts[0]["task_id"] == attempts[1]["task_id"]


def test_a_bad_action_never_raises(cluster):
    assert cluster["nonsense"] == ["truncated", 0]


def test_a_node_leaves_when_its_server_stops(cluster):
    assert cluster["orphan_exit"] == 1
    assert cluster["phones_left"] == 2


def test_a_fork_runs_on_its_parents_node(cluster):
    assert cluster["forks"] == [1, 1]
