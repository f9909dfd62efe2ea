"""Real steps of TRL's GRPOTrainer, on tiny models."""

import json
from statistics import mean

import pytest
import torch
from datasets import Dataset
from trl import GRPOConfig

import cartproof
import tiny
from cartproof.trl import ShopTrainer
from support import COMPLETE, SCROLL, live, void

GROUP = 8
GIVE_UP = {"action_type": "status", "goal_status": "infeasible"}


@pytest.fixture(scope="module")
def client(_home):
    with cartproof.Client(sim=GROUP) as made:
        yield made


@pytest.fixture
def make_trainer(client, tmp_path):
    def make(choices, reset, steps, context=32768, **arguments):
        """The model's replies are held to one token, and each of the choices is one."""
        words = [json.dumps(choice) for choice in choices]
        with client.reset(**reset) as episode:
            texts = list(tiny.texts_of(episode.prompt()))
        model, processor = tiny.make(reset.get("mode") == "both", texts, words, context)
        tokenizer = tiny.tokenizer_of(processor)
        allowed = {tokenizer.eos_token_id, *tokenizer.convert_tokens_to_ids(words)}
        settings = GRPOConfig(
            tmp_path,
            use_cpu=True,
            bf16=False,
            gradient_checkpointing=False,
            seed=0,
            max_steps=steps,
            lr_scheduler_type="constant",
            num_generations=GROUP,
            per_device_train_batch_size=GROUP,
            max_completion_length=2,
            generation_kwargs={
                "suppress_tokens": [token for token in range(len(tokenizer)) if token not in allowed],
                "begin_suppress_tokens": [tokenizer.eos_token_id],
                "forced_eos_token_id": tokenizer.eos_token_id,
            },
            logging_steps=1,
            save_strategy="no",
            disable_tqdm=True,
        )
        # Only the last layer learns fast, which keeps so few steps steady.
        body = [weight for name, weight in model.named_parameters() if "lm_head" not in name]
        groups = [{"params": body, "lr": 1e-4}, {"params": model.lm_head.parameters(), "lr": 0.05}]
        arguments["optimizers"] = torch.optim.Adam(groups), None
        rows = Dataset.from_list([{"reset": reset}])
        return ShopTrainer(
            model, client=client, args=settings, train_dataset=rows, processing_class=processor, **arguments
        )

    return make


@pytest.fixture(scope="module")
def task(solutions):
    return {"task_id": solutions["VU-SEARCH-ADD"][0].task_id}


@pytest.fixture
def near_the_end(client, solutions, monkeypatch):
    """Start each episode with the product in the cart, so that only the right way to finish is left."""
    reset = client.reset

    def reset_and_shop(**options):
        episode = reset(**options)
        for action in solutions["VU-SEARCH-ADD"][0].actions[:-1]:
            episode.step(action)
        return episode

    monkeypatch.setattr(client, "reset", reset_and_shop)


def logged(trainer, name):
    return [entry[name] for entry in trainer.state.log_history if name in entry]


@pytest.mark.parametrize("mode", ["dom", "both"])
def test_the_reward_rises(make_trainer, task, client, near_the_end, mode):
    reset = task | {"mode": mode, "history": 0, "screenshot_max_side": 128}
    wrong = [{"thought": str(n)} | GIVE_UP for n in range(4)]
    trainer = make_trainer([COMPLETE, *wrong], reset, steps=8)
    trainer.train()
    rewards = logged(trainer, "reward")
    assert mean(rewards[-3:]) > 0.7 and rewards[0] < 0.3, rewards
    assert not live(client)


def test_a_trained_step_is_one_that_was_played_with_its_episodes_reward(make_trainer, task, client):
    trainer = make_trainer([SCROLL, COMPLETE], task | {"max_turns": 3}, steps=1)
    rollouts = trainer._play([{"reset": task | {"max_turns": 3}}] * GROUP)
    assert max(rollout.steps for rollout in rollouts) > 1
    for rollout in rollouts:
        assert rollout.reward == client.status(rollout.episode.episode_id)["terminal_reward"]
    with client.reset(**task, max_turns=3) as twin:
        prompts = [twin.prompt()]
        while not twin.step(json.dumps(SCROLL)).done:
            prompts.append(twin.prompt())
    kept = {prompts.index(rollout.sample.prompt) for rollout in rollouts}
    assert len(kept) > 1


def voiding(monkeypatch, client, doomed):
    """Take away the phones of the resets whose numbers are doomed."""
    reset, numbers = client.reset, iter(range(GROUP))

    def reset_and_void(**options):
        episode = reset(**options)
        if next(numbers) in doomed:
            void(client.url, episode.episode_id)
        return episode

    monkeypatch.setattr(client, "reset", reset_and_void)


def test_a_fault_is_no_reward_and_moves_no_weight(make_trainer, task, client, near_the_end, monkeypatch):
    # Every other rollout earns +1, so a fault that counted as 0 would give them an advantage.
    trainer = make_trainer([COMPLETE], task, steps=1)
    voiding(monkeypatch, client, {0, 5})
    trainer.train()
    assert logged(trainer, "cartproof/faults") == [2 / GROUP]
    assert logged(trainer, "reward") == [1]
    assert logged(trainer, "grad_norm") == [0]


def test_a_batch_of_nothing_but_faults_raises(make_trainer, task, client, monkeypatch):
    trainer = make_trainer([COMPLETE], task, steps=1)
    voiding(monkeypatch, client, range(GROUP))
    with pytest.raises(cartproof.Fault, match="RELEASED"):
        trainer.train()


def test_a_prompt_that_cannot_fit_raises(make_trainer, task, client):
    with pytest.raises(cartproof.Fault, match="do not fit"):
        make_trainer([COMPLETE], task, steps=1, context=4).train()
    assert not live(client)


def test_what_would_give_wrong_advantages_is_refused(make_trainer, task):
    with pytest.raises(TypeError, match="reward_funcs"):
        make_trainer([COMPLETE], task, steps=1, reward_funcs=len)
    with pytest.raises(ValueError, match="share a task"):
        make_trainer([COMPLETE], {"family": "VU-SEARCH-ADD"}, steps=1).train()
