"""The agent loop in verl's own worker, under the example's config, with a stand-in generation server."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import hydra
import pytest
from verl.trainer.ppo.v1 import agent_loop_tq
from verl.utils.dataset.rl_dataset import RLHFDataset
from verl.workers.rollout.replica import TokenOutput

import tiny
from support import PATIENCE, live, void

EXAMPLE = Path(__file__).parents[2] / "examples" / "verl"
TEXT = {"mode": "dom", "dialect": "androidworld"}


class Generator:
    """Stands in for vLLM. `reply(turn)` gives text or a TokenOutput."""

    def __init__(self, reply):
        self.reply, self.requests, self.tokenizer = reply, [], None

    async def generate(self, request_id, *, prompt_ids, sampling_params, image_data=None, **_):
        self.requests.append((request_id, prompt_ids, image_data))
        reply = self.reply(len(self.requests) - 1)
        if not isinstance(reply, str):
            return reply
        ids = self.tokenizer.encode(reply + "<|im_end|>")
        return TokenOutput(token_ids=ids, log_probs=[-0.5] * len(ids), stop_reason="completed")


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folders = {vision: tmp_path_factory.mktemp("model") for vision in (False, True)}
    for vision, folder in folders.items():
        for part in tiny.make(vision):
            part.save_pretrained(folder)
    return folders


@pytest.fixture
def roll_out(server, models, monkeypatch):
    """Give a function that plays one row, and returns the status and samples that verl queues."""
    monkeypatch.setenv("CARTPROOF_URL", server.url)
    monkeypatch.chdir(EXAMPLE)
    queued = {"status": None, "samples": []}

    async def put(tag, **_):
        queued["status"] = tag["status"]

    async def put_batch(fields, **_):
        queued["samples"] += list(fields)

    # The queue to the trainer needs a Ray cluster.
    monkeypatch.setattr(agent_loop_tq.tq, "init", lambda: None)
    monkeypatch.setattr(agent_loop_tq.tq, "async_kv_put", put)
    monkeypatch.setattr(agent_loop_tq.tq, "async_kv_batch_put", put_batch)

    def play(generator, reset, vision=False, prompt_length=16384):
        overrides = [f"actor_rollout_ref.model.path={models[vision]}", "actor_rollout_ref.rollout.n=1"]
        with hydra.initialize_config_dir(str(EXAMPLE), version_base=None):
            config = hydra.compose("grpo", [*overrides, f"data.max_prompt_length={prompt_length}"])

        async def work():
            worker = agent_loop_tq.AgentLoopWorkerTQ.__ray_actor_class__(config, generator)
            generator.tokenizer = worker.tokenizer
            agent = config.actor_rollout_ref.rollout.agent.default_agent_loop
            row = {"uid": "u", "global_steps": 1, "agent_name": agent, "reset": reset}
            await worker._run_prompt(
                row, {}, {"step": 1, "sample_index": 0, "rollout_n": 0, "validate": False}
            )

        asyncio.run(work())
        return queued["status"], queued["samples"]

    return play


@pytest.fixture
def solution(solutions):
    return solutions["VU-SEARCH-ADD"][0]


def oracle(solution):
    return Generator(lambda turn: json.dumps(solution.actions[turn]))


@pytest.mark.parametrize("vision", [False, True])
def test_each_step_is_a_sample_with_the_servers_prompt(roll_out, solution, client, vision):
    reset = TEXT | {"task_id": solution.task_id, "mode": "both" if vision else "dom"}
    generator = oracle(solution)
    status, samples = roll_out(generator, reset, vision)
    assert status == "finished"
    with client.reset(**reset) as twin:
        for sample, request, action in zip(samples, generator.requests, solution.actions, strict=True):
            assert sample["prompts"].tolist() == request[1]
            prompt, chat = generator.tokenizer.decode(sample["prompts"]), twin.prompt()
            assert all(text in prompt for text in tiny.texts_of(chat))
            assert len(request[2] or []) == json.dumps(chat).count("data:image/") >= vision
            assert ("pixel_values" in sample["multi_modal_inputs"]) == vision
            assert generator.tokenizer.decode(sample["responses"]) == json.dumps(action) + "<|im_end|>"
            assert sample["loss_mask"].all() and sample["rm_scores"].sum() == 1
            twin.step(json.dumps(action))


@pytest.mark.parametrize("vision", [False, True])
def test_a_long_prompt_loses_old_screens_and_keeps_the_task(roll_out, solution, vision):
    reset = TEXT | {"task_id": solution.task_id, "mode": "both" if vision else "dom"}
    whole, short = oracle(solution), oracle(solution)
    roll_out(whole, reset, vision)
    limit = max(len(ids) for _, ids, _ in whole.requests) - 1
    assert roll_out(short, reset, vision, limit)[0] == "finished"
    for _, ids, _ in short.requests:
        text = short.tokenizer.decode(ids)
        assert len(ids) <= limit and text.startswith("<|im_start|>system") and solution.instruction in text


@pytest.mark.parametrize("cause", ["RELEASED", "broke off", "do not fit", "only text", "no_such_option"])
def test_a_failure_fails_the_group_and_gives_no_sample(roll_out, solution, client, server, caplog, cause):
    def reply(turn):
        if turn == 1 and cause == "broke off":
            return TokenOutput(token_ids=[7], stop_reason="aborted")
        if turn == 1:
            void(server.url, generator.requests[0][0])
        return json.dumps(solution.actions[turn])

    generator = Generator(reply)
    more = {"only text": {"mode": "cua"}, "no_such_option": {"no_such_option": 1}}.get(cause, {})
    reset = TEXT | {"task_id": solution.task_id} | more
    assert roll_out(generator, reset, prompt_length=100 if cause == "do not fit" else 16384) == (
        "failure",
        [],
    )
    assert cause in caplog.text
    assert not live(client)


def test_the_examples_options_reach_the_reset(roll_out, solution):
    call = {"name": "mobile_use", "arguments": {"action": "terminate", "status": "failure"}}
    generator = Generator(lambda _: f"<tool_call>\n{json.dumps(call)}\n</tool_call>")
    status, (sample,) = roll_out(generator, {"task_id": solution.task_id, "mode": None}, vision=True)
    assert status == "finished"
    assert "mobile_use" in generator.tokenizer.decode(sample["prompts"]) and generator.requests[0][2]


def test_verl_reads_the_examples_rows(models, tmp_path):
    subprocess.run([sys.executable, EXAMPLE / "make_rows.py"], cwd=tmp_path, check=True, timeout=PATIENCE)
    with hydra.initialize_config_dir(str(EXAMPLE), version_base=None):
        config = hydra.compose("grpo", [f"+data.cache_dir={tmp_path}"])
    rows = RLHFDataset(str(tmp_path / config.data.val_files), tiny.make(False)[1], config.data)
    assert len(rows) == 128 and rows[0]["reset"]["task_id"]
