"""The training examples, in seconds. docs/measurements.md has the full runs."""

import importlib
import json
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import cartproof
from support import PATIENCE

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def train(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    return importlib.import_module("train")


@pytest.fixture
def dagger(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    return importlib.import_module("dagger")


def run(folder, script, *args):
    command = [sys.executable, EXAMPLES / script, *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=PATIENCE)


def test_a_short_run_trains_on_the_pool_and_writes_its_curve(tmp_path):
    ran = run(tmp_path, "train.py", "--rounds=2", "--groups=2", "--evals=2", "--trajectories=kept")
    assert ran.returncode == 0, ran.stderr

    curve = json.loads((tmp_path / "training/curve.json").read_text())
    assert curve == [json.loads(line) for line in ran.stdout.splitlines()]
    assert [sum(point["eval_endings"].values()) for point in curve] == [2, 2, 2]
    assert (tmp_path / "training/curve.png").read_bytes().startswith(b"\x89PNG")

    episodes = [json.loads(path.read_text()) for path in tmp_path.glob("kept/*/metadata.json")]
    trained = [episode for episode in episodes if episode["split"] == "train-pool"]
    assert (len(trained), len(episodes)) == (16, 22)
    assert (curve[0]["steps"], curve[-1]["steps"]) == (0, sum(episode["steps"] for episode in trained))


def test_an_update_favours_the_better_rollout(train, client):
    episode = client.reset(family=train.FAMILY, split="train-pool", seed=0, ui="classic")
    options = train.choices(episode.observation, "the start")
    unpaid = episode.step({"action_type": "status", "goal_status": "complete"})
    paid = replace(unpaid, score=1.0, progress=1.0)
    weights, rng = defaultdict(float), np.random.default_rng(0)
    before = train.decide(weights, options, rng)
    good, bad = replace(before, taken=0), replace(before, taken=1)

    train.learn(weights, [train.Rollout([good], paid), train.Rollout([bad], paid)])
    assert train.decide(weights, options, rng).odds == pytest.approx(before.odds)

    train.learn(weights, [train.Rollout([good], paid), train.Rollout([bad], unpaid)])
    change = train.decide(weights, options, rng).odds / before.odds
    assert (change.argmax(), change.argmin()) == (0, 1)


def test_a_fault_drops_its_rollout_and_no_other(train, client, monkeypatch, capsys):
    episodes = client.group(3, family=train.FAMILY, split="train-pool", seed=0, ui="classic", max_turns=2)
    episodes[1].release()
    monkeypatch.setattr(client, "group", lambda *_, **__: episodes)

    group = train.play_group(client, defaultdict(float), episodes[0].task_id, np.random.default_rng(0), 3, 2)
    assert [rollout.end for rollout in group] == [episodes[0].result, episodes[2].result]
    assert "RELEASED" in capsys.readouterr().err


def test_a_lost_server_ends_the_run(train):
    with cartproof.Server(sim=1) as server, cartproof.Client(server.url, retry_s=0) as client:
        server.close()
        with pytest.raises(cartproof.Unreachable):
            train.play_group(client, defaultdict(float), "any", np.random.default_rng(0), 1, None)


def test_dagger_learns_from_hints_on_the_pool_and_is_evaluated_without(tmp_path):
    ran = run(tmp_path, "dagger.py", "--rounds=3", "--groups=12", "--evals=20", "--trajectories=kept")
    assert ran.returncode == 0, ran.stderr

    lines = json.loads((tmp_path / "dagger/results.json").read_text())
    assert lines == [json.loads(line) for line in ran.stdout.splitlines()]
    rounds, families = lines[:3], lines[3:]
    assert rounds[0]["flawless"] == 36  # The expert plays the first round.
    assert rounds[0]["lessons"] < rounds[1]["lessons"] < rounds[2]["lessons"]
    # Chance wins about one episode in a hundred.
    assert [family["eval_success"] >= 0.4 for family in families] == [True] * 3, families

    episodes = [json.loads(path.read_text()) for path in tmp_path.glob("kept/*/metadata.json")]
    played = Counter((episode["split"], episode.get("hinted", False)) for episode in episodes)
    assert played == {("train-pool", True): 108, ("eval", False): 60}


@pytest.mark.parametrize(("taught", "typed"), [(0, "brown rice"), (1, "Tuesday")])
def test_the_words_that_are_typed_depend_on_the_lessons(dagger, taught, typed):
    scorer = dagger.Scorer(np.random.default_rng(0))
    lessons = []
    for pair in (("tea", "noon"), ("rye bread", "next week"), ("a dozen eggs", "May"), ("milk", "dusk")):
        spans, question = dagger.which_text("Please fetch {} before {}.".format(*pair), "field")
        lessons.append(scorer.lesson(question, spans.index(pair[taught])))
    scorer.fit(lessons, 10)

    spans, question = dagger.which_text("Go and fetch brown rice before Tuesday.", "field")
    assert spans[scorer.pick(question)] == typed


def test_dagger_drops_an_episode_with_a_fault_and_no_other(dagger, client, capsys):
    tasks = client.tasks(3, family="VU-QTY-ADJUST", split="train-pool", seed=0)
    scorer = dagger.Scorer(np.random.default_rng(0))

    def play(episode):
        if episode.task_id == tasks[1].task_id:
            episode.release()
        dagger.play(scorer, episode)
        return episode.task_id

    assert dagger.each(client, tasks, "classic", play) == [tasks[0].task_id, tasks[2].task_id]
    assert "RELEASED" in capsys.readouterr().err
