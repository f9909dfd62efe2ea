"""Times a step through one Python interface: features.py FUNCTION SEED SIZE RESULT_FILE.

Each function sets its interface up, and yields a game that takes a size. Ours play episodes of
so many turns of scrolling, so that every interface does the same work, resets included.
"""

import asyncio
import http.client
import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# A game returns the milliseconds of a step.
Games = Iterator[Callable[[int], float]]
SEED = int(sys.argv[2])
EPISODES = 2
FAMILY = "VU-CHECKOUT"


def scroll(turn: int) -> dict[str, Any]:
    return {"action_type": "scroll", "direction": ("down", "up")[turn % 2]}


def each_step(episode: Callable[[dict[str, Any]], str | None]) -> Callable[[int], float]:
    """Make a game of a function that plays one reset's options to the end, and returns the outcome."""

    def game(turns: int) -> float:
        began = time.perf_counter()
        for n in range(EPISODES):
            options = {"family": FAMILY, "seed": SEED + n, "ui": "classic", "max_turns": turns}
            assert (outcome := episode(options)) == "truncated", outcome
        return 1000 * (time.perf_counter() - began) / (EPISODES * (turns + 1))

    return game


def time_bare(url: str) -> Games:
    connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=60)
    headers = {"Authorization": f"Bearer {os.environ['CARTPROOF_VERIFY_KEY']}"}

    def post(path: str, body: dict[str, Any]) -> Any:
        connection.request("POST", f"/v1/episodes{path}", json.dumps(body).encode(), headers)
        return json.load(connection.getresponse())

    def episode(options: dict[str, Any]) -> Any:
        path = f"/{post('', options)['episode_id']}/steps"
        return [post(path, {"action": scroll(n)}) for n in range(options["max_turns"] + 1)][-1]["outcome"]

    yield each_step(episode)


def time_client(url: str | None, **settings: Any) -> Games:
    import cartproof

    def episode(options: dict[str, Any]) -> Any:
        with client.reset(**options) as live:
            return [live.step(scroll(n)) for n in range(options["max_turns"] + 1)][-1].outcome

    with cartproof.Client(url, **settings) as client:
        yield each_step(episode)


def time_compact(_: str) -> Games:
    yield from time_client(None, record="compact")


def time_aio(url: str) -> Games:
    import cartproof

    async def episode(options: dict[str, Any]) -> Any:
        async with cartproof.AsyncClient(url) as client, await client.reset(**options) as live:
            return [await live.step(scroll(n)) for n in range(options["max_turns"] + 1)][-1].outcome

    yield each_step(lambda options: asyncio.run(episode(options)))


def time_gym(url: str) -> Games:
    import gymnasium

    def episode(options: dict[str, Any]) -> Any:
        env.reset(seed=options.pop("seed"), options=options)
        return [env.step(scroll(n)) for n in range(options["max_turns"] + 1)][-1][-1]["outcome"]

    with gymnasium.make("cartproof/Shop-v0", url=url) as env:
        yield each_step(episode)


def time_openenv(url: str) -> Games:
    from openenv import GenericEnvClient

    import cartproof

    def episode(options: dict[str, Any]) -> Any:
        env.reset(**options)
        return [env.step(scroll(n)) for n in range(options["max_turns"] + 1)][-1].metadata["outcome"]

    with cartproof.Client(url) as client, GenericEnvClient(base_url=client.openenv_url()).sync() as env:
        yield each_step(episode)


def time_mcp(url: str) -> Games:
    import cartproof
    from test_mcp import connect

    async def episode(options: dict[str, Any]) -> Any:
        with client.reset(**options) as live:
            async with connect(live.mcp()) as phone:
                for n in range(options["max_turns"] + 1):
                    await phone.call_tool("scroll", {"direction": scroll(n)["direction"]})
            live.refresh()
            return live.result and live.result.outcome

    with cartproof.Client(url) as client:
        yield each_step(lambda options: asyncio.run(episode(options)))


def time_ray(url: str) -> Games:
    os.environ |= {"CARTPROOF_URL": url, "RAY_USAGE_STATS_ENABLED": "0"}
    os.environ |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
    import ray

    import cartproof.ray

    def episode(options: dict[str, Any]) -> Any:
        (rollout,) = ray.get(cartproof.ray.submit(lambda: lambda seen: scroll(seen.turn), **options))
        return rollout.result.outcome

    address = "10.0.0.1"  # Ray takes no loopback address for a node.
    subprocess.run(["ip", "address", "add", address, "dev", "lo"], check=True)
    ray.init(
        resources=cartproof.ray.resources(), num_cpus=1, include_dashboard=False, _node_ip_address=address
    )
    yield each_step(episode)
    ray.shutdown()


@contextmanager
def scrolling_model() -> Iterator[str]:
    from support import Model, turn_of

    with Model() as model:
        model.reply = lambda messages: json.dumps(scroll(turn_of(messages)))
        yield model.url


def time_play(url: str) -> Games:
    import cartproof

    with scrolling_model() as model, cartproof.Client(url) as client:
        yield each_step(
            lambda options: cartproof.play(model, "mock", client=client, **options).steps[-1].result.outcome
        )


def time_verifiers(url: str) -> Games:
    import verifiers.v1 as vf
    from verifiers.v1.configs.client import EvalClientConfig

    import cartproof

    def game(turns: int) -> float:
        reset = {"ui": "classic", "max_turns": turns}
        env = cartproof.load_environment(url=url, family=FAMILY, num_examples=EPISODES, reset=reset)
        tasks = iter(list(env.taskset))
        with asyncio.Runner() as loop:
            loop.run((serving := env.serving()).__aenter__())
            took = each_step(
                lambda _: loop.run(env.run_episode(next(tasks), context)).traces[0].info["outcome"]
            )(turns)
            loop.run(serving.__aexit__(None, None, None))
        return took

    os.environ["MOCK_KEY"] = "none"
    with scrolling_model() as model:
        endpoint = EvalClientConfig(base_url=model, api_key_var="MOCK_KEY")
        context = vf.ModelContext(model="mock", client=endpoint, sampling=vf.SamplingConfig())
        yield game


def time_miniwob(_: None, screenshots: bool = False) -> Games:
    """Tick checkboxes, five clicks to an episode. Only the steps are timed."""
    os.environ |= {
        "MINIWOB_CHROME_BINARY": "/usr/bin/chromium",
        "MINIWOB_CHROMEDRIVER": "/usr/bin/chromedriver",
    }
    import gymnasium
    import miniwob  # noqa: F401, which registers its environments

    def game(episodes: int) -> float:
        took = 0.0
        for n in range(episodes):
            seen, _ = env.reset(seed=SEED + n, options={"record_screenshots": screenshots})
            box = next(element for element in seen["dom_elements"] if element["tag"] == "input_checkbox")
            began = time.perf_counter()
            for _ in range(5):
                seen, _, ended, *_ = env.step(env.unwrapped.create_action("CLICK_ELEMENT", ref=box["ref"]))
            took += time.perf_counter() - began
            assert not ended and seen["screenshot"].any() == screenshots
        return 1000 * took / (5 * episodes)

    with gymnasium.make("miniwob/click-checkboxes-v1") as env:
        yield game


def time_miniwob_screenshot(_: None) -> Games:
    yield from time_miniwob(None, screenshots=True)


def main(name: str, size: int, result: Path) -> None:
    assert os.getpid() == 1, "BenchmarkFeatures runs this, in namespaces of its own"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    began = time.perf_counter()
    import cartproof

    server = None if name.startswith("miniwob") else cartproof.Server()
    for game in globals()[f"time_{name}"](server and server.url):
        game(1)
        ready = time.perf_counter() - began
        before, large, after = game(size), game(10 * size), game(size)
        result.write_text(json.dumps({"Ready": ready, "Small": (before + after) / 2, "Large": large}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[3]), Path(sys.argv[4]))
