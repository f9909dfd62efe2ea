"""Each test runs through both clients."""

import asyncio
import gc
import inspect
import pickle
import threading
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import numpy as np
import pytest

import cartproof
from support import BAD_ACTIONS, COMPLETE, GIVE_UP, PATIENCE, SCROLL, Relay, eventually, live, void


class Blocking:
    """An async object as a sync one, with its loop in another thread."""

    def __init__(self, inner, loop):
        self._inner, self._loop = inner, loop

    def _wrap(self, value):
        if isinstance(value, list):
            return [self._wrap(item) for item in value]
        if inspect.iscoroutine(value):
            return self._wrap(asyncio.run_coroutine_threadsafe(value, self._loop).result(PATIENCE))
        return Blocking(value, self._loop) if hasattr(value, "__aenter__") else value

    def __getattr__(self, name):
        value = getattr(self._inner, name)
        return (lambda *args, **kw: self._wrap(value(*args, **kw))) if callable(value) else value

    def __enter__(self):
        return self._wrap(self._inner.__aenter__())

    def __exit__(self, *error):
        self._wrap(self._inner.__aexit__(*error))

    def __next__(self):
        return self._wrap(self._inner.__anext__())


@pytest.fixture(params=["sync", "async"])
def connect(request):
    if request.param == "sync":
        yield cartproof.Client
        return

    async def make(*args, **options):
        return cartproof.AsyncClient(*args, **options)

    with closing(asyncio.new_event_loop()) as loop:
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        yield lambda *args, **options: Blocking(None, loop)._wrap(make(*args, **options))
        loop.call_soon_threadsafe(loop.stop)
        thread.join()


@pytest.fixture
def either(connect, server):
    with connect(server.url) as made:
        yield made


def test_a_group_is_paid_by_what_each_member_did(either, solutions):
    solution = solutions["VU-SEARCH-ADD"][0]
    good, bad, idle = group = either.group(3, task_id=solution.task_id)
    assert len({(episode.start_state_hash, episode.group_id) for episode in group}) == 1
    rewards = [good.step(action).reward() for action in solution.actions]
    assert rewards == [0] * (len(rewards) - 1) + [1]
    bad.step(SCROLL)
    assert (bad.step(COMPLETE).reward(), bad.result.reward("score")) == (-1, 0)
    assert idle.step(COMPLETE).outcome == "undecided"
    with pytest.raises(cartproof.EpisodeEnded):
        good.step(SCROLL)


def test_a_bad_action_never_raises(either):
    nested = []
    for _ in range(20_000):
        nested = [nested]
    with either.reset(family="VU-CHECKOUT") as episode:
        for action in [*BAD_ACTIONS, None, "", "no JSON", b"bytes", object(), "é" * 3_000_000, nested]:
            step = episode.step(action)
            assert step.observation.message.startswith("Invalid action")
            assert step.invalid_action is True
            assert step.terminal_reward is None
        step = episode.step({"action_type": "click", "index": np.int64(0)})
        assert (step.observation.message, step.invalid_action) == ("", False)


def test_a_fault_raises_and_pays_nothing(either):
    episode = either.reset()
    void(either.url, episode.episode_id)
    for _ in range(2):
        with pytest.raises(cartproof.Fault) as raised:
            episode.step(COMPLETE)
    assert pickle.loads(pickle.dumps(raised.value)).code == "RELEASED"
    assert episode.result is None
    assert either.status(episode.episode_id)["terminal_reward"] is None


def test_a_dead_server_is_a_fault(connect):
    with cartproof.Server(sim=1) as doomed, connect(doomed.url, retry_s=0.2) as client:
        episode = client.reset()
        doomed.process.kill()
        doomed.process.wait()
        with pytest.raises(cartproof.Fault, match="UNREACHABLE"):
            episode.step(COMPLETE)


def test_a_lost_reply_starts_and_acts_once(connect, server):
    with Relay(server.url) as relay, connect(relay.url, retry_s=PATIENCE) as client:
        relay.replies_to_lose = 2
        group = client.group(2, family="VU-CHECKOUT")
        assert sorted(live(client)) == sorted(episode.episode_id for episode in group)
        relay.replies_to_lose = 2
        assert group[0].step(SCROLL).observation.turn == 1
        relay.replies_to_lose = 2
        assert group[0].step(COMPLETE).terminal_reward == -1
        assert relay.replies_to_lose == 0
        assert client.status(group[0].episode_id)["steps"] == 2


def test_leases_are_renewed_while_held_and_released_when_not(connect, server, client):
    with connect(server.url) as holder:
        kept, forgotten = holder.group(2, lease_ttl_s=6)
        first = client.status(kept.episode_id)["lease_expires_at"]
        forgotten_id = forgotten.episode_id
        del forgotten
        eventually(lambda: gc.collect() >= 0 and client.status(forgotten_id)["fault"])
        assert client.status(forgotten_id)["fault"]["code"] == "RELEASED"
        eventually(lambda: client.status(kept.episode_id)["lease_expires_at"] != first)
        assert live(client) == [kept.episode_id]
    assert live(client) == []


def test_closing_spares_the_episodes_of_a_shared_owner(connect, server):
    with connect(server.url, owner="team") as stays:
        kept = stays.reset()
        with connect(server.url, owner="team") as leaves:
            held = leaves.reset()
        assert live(stays) == [kept.episode_id] != [held.episode_id]


def test_errors_have_types(connect, either):
    with pytest.raises(cartproof.InvalidRequest, match="famly"):
        either.reset(famly="VU-CHECKOUT")
    with pytest.raises(cartproof.NotFound):
        either.status("../devices")
    held = either.group(4)
    with pytest.raises(cartproof.Busy):
        either.reset(wait_s=0)
    assert len(held) == 4
    with connect(either.url, key="wrong") as stranger:
        for call in (stranger.devices, lambda: stranger.stream().__enter__()):
            with pytest.raises(cartproof.Unauthorized):
                call()
    with pytest.raises(cartproof.InvalidRequest, match="status"):
        either.stream(status="BAD").__enter__()


def test_tasks_are_paged_and_never_repeat(either):
    many = either.tasks(1100, tier="t1", split="train-pool")
    assert len({task.task_id for task in many}) == 1100
    every = either.tasks(tier="t1")
    assert every == either.tasks(1_000_000, tier="t1")
    assert len({task.task_id for task in every}) == len(every)


def test_screenshots_come_as_bytes(either):
    shown = either.reset(mode="cua", screenshot_max_side=160).observation
    assert shown.screenshot.startswith(b"\x89PNG")
    assert (shown.screen, shown.elements) == ((72, 160), [])


def test_the_stream_resumes_with_no_event_lost_or_repeated(connect, server, client):
    labels = {"run": "a b&c"}
    with Relay(server.url) as relay, connect(relay.url) as watcher, watcher.stream(labels=labels) as events:
        relay.cut()
        client.reset().release()
        episode = client.reset(family="VU-CHECKOUT", labels=labels)
        seen = [next(events)]
        relay.cut()
        episode.step(SCROLL)
        episode.step(COMPLETE)
        seen += [next(events) for _ in range(3)]
        assert [event["type"] for event in seen] == ["start", "step", "step", "end"]
        assert {event["episode_id"] for event in seen} == {episode.episode_id}
        with watcher.stream(after=seen[0]["seq"], type=["end", "fault"]) as again:
            assert next(again) == seen[-1]


def start_draining(server):
    def refuses():
        try:
            urllib.request.urlopen(f"{server.url}/ready", timeout=PATIENCE).close()
        except urllib.error.HTTPError as refusal:
            refusal.close()
            return True
        return False

    server.process.terminate()
    eventually(refuses)


def test_a_client_rides_out_a_rolling_restart(connect, tmp_path):
    with (
        cartproof.Server(sim=2, out=tmp_path, args=[f"--drain={PATIENCE}s"]) as old,
        connect(old.url) as client,
        connect(old.url) as newcomer,
        client.stream(type="end") as events,
        ThreadPoolExecutor() as threads,
    ):
        last = client.reset(lease_ttl_s=3)
        start_draining(old)
        waiting = [threads.submit(each.reset, lease_ttl_s=3) for each in (client, newcomer)]
        await_heartbeat(client, last)
        assert not any(reset.done() for reset in waiting)
        reward = last.step(GIVE_UP).terminal_reward
        assert old.process.wait(PATIENCE) == 0

        with cartproof.Server(sim=2, out=tmp_path, args=[f"--listen={urlsplit(old.url).netloc}"]):
            first, _ = [reset.result(PATIENCE) for reset in waiting]
            await_heartbeat(client, first)
            assert first.step(GIVE_UP).done
            assert client.status(last.episode_id)["terminal_reward"] == reward
            ended = []
            while len(ended) < 2:
                if (event := next(events))["type"] != "gap":
                    ended.append(event["episode_id"])
            assert ended == [last.episode_id, first.episode_id]


def await_heartbeat(client, episode):
    expiry = client.status(episode.episode_id)["lease_expires_at"]
    eventually(lambda: client.status(episode.episode_id)["lease_expires_at"] != expiry)


def test_a_drain_that_outlasts_the_patience_is_busy(connect):
    with (
        cartproof.Server(sim=2, args=[f"--drain={PATIENCE}s"]) as server,
        connect(server.url, retry_s=0.2) as client,
        client.reset(),
    ):
        start_draining(server)
        with pytest.raises(cartproof.Busy, match="DRAINING"):
            client.reset()
