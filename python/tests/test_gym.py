import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import cartproof
from cartproof.gym import BatchFault
from support import BAD_ACTIONS, COMPLETE, GIVE_UP, SCROLL, void

ID = "cartproof/Shop-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mode", ["dom", "cua", "both"])
def test_check_env(server, mode):
    options = {"family": "VU-CHECKOUT", "mode": mode, "screenshot_size": (180, 400)}
    with gymnasium.make(ID, url=server.url, **options) as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize(
    ("kind", "reward", "for_failure"),
    [("VU-SEARCH-ADD", None, -1), ("VU-SEARCH-ADD", "score", 0), ("t1", None, 0), ("t1", "hybrid", -1)],
)
def test_rewards(server, solutions, kind, reward, for_failure):
    solution = solutions[kind][0]
    with gymnasium.make(ID, url=server.url, family="VU-CHECKOUT", reward=reward) as env:
        env.reset(options={"task_id": solution.task_id})
        steps = [env.step(action) for action in solution.actions]
        assert sum(step[1] for step in steps) == 1
        assert steps[-1][2:4] == (True, False)
        env.reset(options={"task_id": solution.task_id})
        env.step(SCROLL)
        assert env.step(GIVE_UP)[1] == for_failure


def test_progress_pays_for_a_goal_that_is_met_but_not_declared(solutions):
    solution = solutions["VU-SEARCH-ADD"][0]
    turns = len(solution.actions) - 1
    with gymnasium.make(ID, task_id=solution.task_id, reward="progress", max_turns=turns) as env:
        env.reset()
        *_, (_, reward, terminated, truncated, info) = map(env.step, [*solution.actions[:-1], SCROLL])
    assert (reward, terminated, truncated, info["terminal_reward"]) == (1, False, True, 0)


def test_a_bad_action_does_not_raise_and_a_fault_does(server):
    with gymnasium.make(ID, url=server.url, family="VU-CHECKOUT") as env:
        _, info = env.reset()
        for action in [*BAD_ACTIONS, 3, None]:
            observation, reward, *_ = env.step(action)
            assert (observation["message"][:7], reward) == ("Invalid", 0)
        void(server.url, info["episode_id"])
        with pytest.raises(cartproof.Fault):
            env.step(COMPLETE)
        assert env.reset()[0]["turn"] == 0


def test_a_batch_seeds_pays_and_resets_on_the_next_step(client):
    envs = gymnasium.make_vec(ID, 3, url=client.url, family="VU-CHECKOUT")
    assert envs.metadata["autoreset_mode"] == gymnasium.vector.AutoresetMode.NEXT_STEP
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    observations, infos = envs.reset(seed=2)
    assert observations in envs.observation_space
    pool = client.tasks(5, family="VU-CHECKOUT", split="train-pool")
    assert list(infos["task_id"]) == [task.task_id for task in pool[2:]]
    assert set(infos["split"]) == {"train-pool"}
    envs.step([SCROLL] * 3)
    _, rewards, terminated, _, infos = envs.step([COMPLETE, "nonsense", SCROLL])
    assert (list(rewards), list(terminated)) == ([-1, 0, 0], [True, False, False])
    assert list(infos["_outcome"]) == list(infos["_episode"]) == [True, False, False]
    observations, rewards, *_ = envs.step(envs.action_space.sample())
    assert (list(observations["turn"]), list(rewards)) == ([0, 3, 3], [0, 0, 0])
    envs.close()


@pytest.mark.parametrize("on_fault", ["raise", "mask"])
def test_a_fault_in_a_batch_is_no_number_and_spares_the_rest(server, on_fault):
    envs = gymnasium.make_vec(ID, 2, url=server.url, family="VU-CHECKOUT", on_fault=on_fault)
    _, infos = envs.reset()
    envs.step([SCROLL] * 2)
    void(server.url, infos["episode_id"][1])
    if on_fault == "raise":
        with pytest.raises(BatchFault) as raised:
            envs.step([COMPLETE] * 2)
        assert list(raised.value.faults) == [1]
        batch = raised.value.batch
    else:
        batch = envs.step([COMPLETE] * 2)
    _, rewards, terminated, truncated, infos = batch
    np.testing.assert_equal(rewards, [-1, np.nan])
    assert (list(terminated), list(truncated)) == ([True, False], [False, True])
    assert (list(infos["_fault"]), infos["fault"][1].code) == ([False, True], "RELEASED")
    assert list(envs.step([SCROLL] * 2)[0]["turn"]) == [0, 0]
    envs.close()


def test_mistakes_in_setting_up_are_named(server):
    with pytest.raises(ValueError, match="hybrid, score or progress"):
        gymnasium.make(ID, reward="dense")
    envs = gymnasium.make_vec(ID, 5, url=server.url)
    with pytest.raises(cartproof.InvalidRequest, match="number 4"):
        envs.reset()
    envs.close()
