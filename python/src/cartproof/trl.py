"""GRPO on whole episodes, with TRL. It needs the extra `trl`."""

import logging
import random
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, NamedTuple

from cartproof import _chat
from cartproof._extras import needs
from cartproof.client import Client, Episode
from cartproof.errors import Fault
from cartproof.model import Json, RewardKind, check_reward

with needs("trl"):
    from accelerate.utils import gather_object
    from trl import GRPOTrainer

_log = logging.getLogger(__name__)


class _Sample(NamedTuple):
    """One step's prompt, and what the model generated for it."""

    prompt: list[Json]
    token_ids: list[int]
    logprobs: Any
    sampling_mask: Any


class _Prompt(NamedTuple):
    messages: list[Json]
    token_ids: list[int]
    images: list[Any]


@dataclass(slots=True)
class _Rollout:
    episode: Episode | None = None
    shorten: int = 0
    steps: int = 0
    sample: _Sample | None = None
    reward: float | None = None
    fault: Fault | None = None

    @property
    def live(self) -> bool:
        return self.fault is None and self.reward is None

    def void(self, fault: Fault) -> None:
        _log.warning("a rollout is left out: %s", fault)
        self.fault = fault
        if self.episode:
            self.episode.release()


def cartproof(cartproof_reward: list[float | None], **_: Any) -> list[float | None]:
    """The reward function, whose name TRL logs. It gives None no advantage, and no part in a group's mean."""
    return cartproof_reward


class ShopTrainer(GRPOTrainer):
    """A GRPOTrainer whose rollouts are episodes, started with the options in each row's column `reset`.

    Each step has a prompt of its own, and TRL takes one prompt and one completion for a rollout. So
    an episode is trained on one of its steps, drawn at random, with the whole episode's advantage.

    `client` needs a phone for each rollout of a generation batch. `reset` holds options for every row.
    The other arguments are GRPOTrainer's, without its rewards and tools.
    """

    def __init__(
        self,
        model: Any,
        *,
        client: Client,
        reset: Mapping[str, Any] | None = None,
        reward: RewardKind | None = None,
        **arguments: Any,
    ) -> None:
        check_reward(reward)
        # With a second reward, TRL would count a fault as 0.
        if taken := arguments.keys() & {"reward_funcs", "tools", "environment_factory", "rollout_func"}:
            raise TypeError(f"ShopTrainer plays and rewards the episodes itself; leave out {min(taken)}")
        super().__init__(model, reward_funcs=cartproof, **arguments)
        self._client, self._reset, self._reward = client, reset or {}, reward
        self._random = random.Random(self.args.seed + self.accelerator.process_index)
        self._samples: list[_Sample] = []

    def _generate_and_score_completions(self, inputs: list[Json]) -> Any:
        rollouts = self._play(inputs)
        spare = next((rollout.sample for rollout in rollouts if rollout.reward is not None), None)
        if spare is None:
            raise next(rollout.fault for rollout in rollouts if rollout.fault)
        # A void rollout keeps its place in its group. With no advantage, any tokens can fill it.
        self._samples = [rollout.sample or spare for rollout in rollouts]
        metrics = self._metrics["train" if self.model.training else "eval"]
        counts = gather_object([(rollout.fault is not None, rollout.steps) for rollout in rollouts])
        for name, values in zip(("faults", "steps"), zip(*counts, strict=True), strict=True):
            metrics[f"cartproof/{name}"].append(sum(values) / len(values))
        rows = [
            {"prompt": sample.prompt, "cartproof_reward": rollout.reward}
            for sample, rollout in zip(self._samples, rollouts, strict=True)
        ]
        return super()._generate_and_score_completions(rows)

    def _generate_single_turn(self, *_: Any) -> tuple[Any, Any, Any]:
        """Hand TRL the tokens that were played, in place of new ones."""
        _prompts, token_ids, logprobs, masks = map(list, zip(*self._samples, strict=True))
        return token_ids, None if logprobs[0] is None else logprobs, None if masks[0] is None else masks

    def _play(self, rows: list[Json]) -> list[_Rollout]:
        rollouts = [_Rollout() for _ in rows]
        with ExitStack() as leases:
            for rollout, row in zip(rollouts, rows, strict=True):
                try:
                    episode = self._client.reset(**_chat.options_of(row, self._reset))
                    rollout.episode = leases.enter_context(episode)
                except Fault as fault:
                    rollout.void(fault)
            while self._take_turn([rollout for rollout in rollouts if rollout.live]):
                pass
        return rollouts

    def _take_turn(self, rollouts: list[_Rollout]) -> bool:
        """Generate for all live episodes in one batch. Return whether any process had one."""
        asked = []
        for rollout in rollouts:
            try:
                asked.append((rollout, self._prompt(rollout)))
            except Fault as fault:
                rollout.void(fault)
        if not any(gather_object([bool(asked)])):
            return False
        # Generation is a collective call, so a process whose episodes have ended must make it too.
        prompts = [prompt for _, prompt in asked] or [self._tokenized([{"role": "user", "content": "."}])]
        images = [prompt.images for prompt in prompts]
        generated = super()._generate_single_turn(
            [prompt.token_ids for prompt in prompts], images if any(images) else None, 1
        )
        for i, (rollout, prompt) in enumerate(asked):
            token_ids, logprobs, mask = (column[i] if column else None for column in generated)
            try:
                self._act(rollout, _Sample(prompt.messages, token_ids or [], logprobs, mask))
            except Fault as fault:
                rollout.void(fault)
        return True

    def _prompt(self, rollout: _Rollout) -> _Prompt:
        assert rollout.episode is not None
        context = self.model.config.get_text_config().max_position_embeddings
        if self.use_vllm:
            context = self.args.vllm_max_model_length or context
        while messages := rollout.episode.prompt(rollout.shorten):
            prompt = self._tokenized(messages)
            if len(prompt.token_ids) + self.max_completion_length <= context:
                return prompt
            rollout.shorten += 1
        raise _chat.does_not_fit("lower max_completion_length")

    def _tokenized(self, messages: list[Json]) -> _Prompt:
        messages = _chat.for_template(messages, self._is_vlm)
        token_ids, images = self._tokenize_prompts([messages])
        return _Prompt(messages, token_ids[0], images[0] if images else [])

    def _act(self, rollout: _Rollout, sample: _Sample) -> None:
        assert rollout.episode is not None
        if not sample.token_ids:
            raise _chat.model_failed("the generation gave no tokens")
        rollout.steps += 1
        # Every step is as likely to be the one kept, and only one step's images are held.
        if self._random.randrange(rollout.steps) == 0:
            rollout.sample = sample
        reply = self._tokenizer.decode(sample.token_ids, skip_special_tokens=True)
        finished = (
            len(sample.token_ids) < self.max_completion_length or sample.token_ids[-1] in self.eos_token_ids
        )
        if rollout.episode.step(_chat.action_of(reply, finished)).done:
            rollout.reward = rollout.episode.reward(self._reward)
