"""play and aplay, against a mock endpoint."""

import asyncio
import json
import subprocess

import openai
import pytest

import cartproof
from cartproof import _completion, _play
from support import COMPLETE, PATIENCE, SCROLL, live, void


@pytest.fixture(params=["play", "aplay"])
def play(request, server, client):
    async def asynchronously(*arguments, **options):
        async with cartproof.AsyncClient(server.url) as own:
            return await cartproof.aplay(*arguments, client=own, **options)

    if request.param == "play":
        return lambda url, **options: cartproof.play(url, "mock", client=client, **options)
    return lambda url, **options: asyncio.run(asynchronously(url, "mock", **options))


@pytest.fixture
def solution(solutions):
    return solutions["VU-SEARCH-ADD"][0]


def replies(solution, fits=lambda messages: True):
    actions = iter(solution.actions)
    too_long = (400, "This model's maximum context length is 4096 tokens.")
    return lambda messages: "Next: " + json.dumps(next(actions)) if fits(messages) else too_long


def test_a_rollout_has_each_prompt_and_reply_and_the_reward(play, model, solution):
    model.reply = replies(solution)
    rollout = play(model.url, task_id=solution.task_id, mode="both", sampling={"temperature": 0.5})
    assert (rollout.reward, rollout.task_id) == (1, solution.task_id)
    assert [step.prompt for step in rollout.steps] == [request["messages"] for request in model.requests]
    assert [step.reply for step in rollout.steps] == ["Next: " + json.dumps(a) for a in solution.actions]
    assert rollout.steps[-1].result.outcome == "success"
    assert all(request["temperature"] == 0.5 for request in model.requests)
    assert "data:image/png" in json.dumps(rollout.steps[0].prompt)


def test_it_sends_and_shortens_the_prompts_that_run_does(play, model, solution, tmp_path):
    model.reply = replies(solution)
    play(model.url, task_id=solution.task_id)
    limit = max(len(str(request["messages"])) for request in model.requests) - 1

    def sent(player):
        model.requests, model.reply = [], replies(solution, lambda messages: len(str(messages)) <= limit)
        player()
        return [request["messages"] for request in model.requests]

    flags = ["--agent=model", "--model=mock", f"--base-url={model.url}", f"--out={tmp_path}"]
    command = ["cartproof", "run", "--family=VU-SEARCH-ADD", "-n=1", "--seed=0", *flags]
    played = sent(lambda: play(model.url, task_id=solution.task_id))
    assert len(played) > len(solution.actions)
    assert played == sent(lambda: subprocess.run(command, check=True, timeout=PATIENCE))


@pytest.mark.parametrize(
    ("reply", "said"),
    [(401, "401"), (200, "no chat completion"), (413, "do not fit"), ((400, "bad key sk-secret"), "hidden")],
)
def test_an_endpoints_failure_raises_and_frees_the_phone(play, model, client, monkeypatch, reply, said):
    monkeypatch.setenv("CARTPROOF_MODEL_API_KEY", "sk-secret")
    model.reply = lambda _: reply
    with pytest.raises(cartproof.Fault, match=f"AGENT_FAILED.*{said}"):
        play(model.url, seed=0)
    assert not live(client)


def test_a_passing_failure_is_retried(play, model):
    script = iter([503, json.dumps(COMPLETE)])
    model.reply = lambda _: next(script)
    assert play(model.url + "/chat/completions", family="VU-SEARCH-ADD").steps[0].result.done


def test_a_phones_fault_raises(play, model, client, server):
    model.reply = lambda _: void(server.url, *live(client)) or json.dumps(COMPLETE)
    with pytest.raises(cartproof.Fault, match="RELEASED"):
        play(model.url, seed=0)


def test_rambling_is_the_models_own_doing(play, model):
    model.reply = lambda _: "Let me think."
    rollout = play(model.url, family="VU-SEARCH-ADD", max_turns=2)
    assert rollout.steps[0].result.invalid_action and rollout.reward <= 0


def test_it_takes_an_openai_client_and_starts_a_server(model, solution):
    model.reply = replies(solution)
    with openai.OpenAI(base_url=model.url, api_key="own") as endpoint:
        assert cartproof.play(endpoint, "mock", task_id=solution.task_id).reward == 1


def test_openais_key_goes_to_no_other_host(monkeypatch):
    monkeypatch.delenv("CARTPROOF_MODEL_API_KEY", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    assert _play._settings("https://models.example/v1")["api_key"] == "EMPTY"
    assert _play._settings("http://127.0.0.1:8000/v1")["api_key"] == "sk-secret"


def completion(reason, message, prompt_tokens=10):
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 5}
    return {"choices": [{"finish_reason": reason, "message": message}], "usage": usage}


def test_how_a_reply_ended():
    draft = {"content": json.dumps(COMPLETE)}
    assert _completion.read(completion("length", draft), {}).ending == "cut_off"
    assert _completion.read(completion("length", draft, 4000), {}).ending == "no_room"
    assert _completion.read(completion("length", draft, 4000), {"max_tokens": 5}).ending == "cut_off"
    with pytest.raises(cartproof.Fault, match="abort"):
        _completion.read(completion("abort", draft), {})


def test_a_call_that_the_endpoint_parsed_is_still_an_action(client):
    call = {"name": "mobile_use", "arguments": '{"action": "terminate", "status": "success"}'}
    reply = _completion.read(
        completion("tool_calls", {"content": json.dumps(SCROLL), "tool_calls": [{"function": call}]}), {}
    )
    with client.reset(family="VU-SEARCH-ADD") as episode:
        assert episode.step(reply.text).done
