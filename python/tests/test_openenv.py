import httpx
import pytest
from openenv import GenericEnvClient
from openenv.core.env_server.types import EnvironmentMetadata, SchemaResponse, State

from cartproof.server import load_key
from support import BAD_ACTIONS, COMPLETE, SCROLL, eventually, live, void


@pytest.fixture
def env(client):
    with GenericEnvClient(base_url=client.openenv_url()).sync() as connected:
        yield connected
    eventually(lambda: not live(client))


def test_an_episode_pays_once(env, solutions):
    solution = solutions["t1"][0]
    assert env.reset(task_id=solution.task_id).observation["instruction"] == solution.instruction
    results = [env.step(action) for action in solution.actions]
    assert [result.reward for result in results] == [None] * (len(results) - 1) + [1]
    assert (results[-1].done, results[-1].metadata["outcome"]) == (True, "success")
    assert State(**env.state()).step_count == len(results)


def test_a_bad_action_does_not_raise_and_a_fault_does(env, client):
    episode_id = env.reset(family="VU-CHECKOUT").metadata["episode_id"]
    for action in BAD_ACTIONS:
        result = env.step(action)
        assert result.observation["message"].startswith("Invalid action")
        assert result.metadata["invalid_action"] is True
    assert env.step(SCROLL).metadata["invalid_action"] is False
    void(client.url, episode_id)
    with pytest.raises(RuntimeError, match="RELEASED"):
        env.step(COMPLETE)
    assert not env.reset().done


def test_documents_fit_the_frameworks_types(client):
    SchemaResponse(**httpx.get(client.openenv_url() + "/schema").json())
    assert EnvironmentMetadata(**httpx.get(client.openenv_url() + "/metadata").json()).name == "cartproof"


def test_it_needs_the_key_and_logs_none(server, client):
    with pytest.raises(ConnectionError, match="401"), GenericEnvClient(base_url=server.url).sync():
        pass
    with GenericEnvClient(base_url=server.url.replace("//", f"//openenv:{load_key()}@")).sync() as env:
        env.reset()
    eventually(lambda: not live(client))
    assert load_key() not in server.log.read_text()


def test_a_curriculum_a_hint_and_a_fork(env, client):
    first = env.reset(family="VU-CHECKOUT", steps_left=1)
    episode_id = first.metadata["episode_id"]
    finish = client.hint(episode_id).action
    fork = env.reset(**{"from": {"episode_id": episode_id, "step": first.observation["turn"]}})
    assert fork.observation == first.observation
    assert env.step(finish).reward == 1
