"""An agent loop for verl. It needs the extra `verl`."""

import os
import time
from collections.abc import Mapping
from typing import Any

from cartproof import _chat
from cartproof._extras import needs
from cartproof.model import Json, RewardKind, check_reward

with needs("verl"):
    from verl.experimental.agent_loop.agent_loop import AgentLoopBase, AgentLoopOutput

    from cartproof.aio import AsyncClient, AsyncEpisode


class ShopLoop(AgentLoopBase):
    """Plays the episode of a row's column `reset`, and gives a sample for each step. A fault raises.

    `url` is the server's, by default CARTPROOF_URL. `reset` holds options for every row.
    """

    def __init__(
        self,
        *arguments: Any,
        url: str | None = None,
        reset: Mapping[str, Any] | None = None,
        reward: RewardKind | None = None,
        **named: Any,
    ) -> None:
        super().__init__(*arguments, **named)
        check_reward(reward)
        if not self.config.trainer.use_v1:
            raise ValueError("set trainer.use_v1=true, as only that trainer takes a sample for each step")
        # verl makes a loop for each rollout, which must not each start a server.
        self._url = url or os.environ.get("CARTPROOF_URL")
        if not self._url:
            raise ValueError("start 'cartproof serve', and set CARTPROOF_URL or the agent loop's url")
        self._reset = {"wait_s": _chat.QUEUE_S, **(reset or {})}
        self._reward = reward
        self._shorten = 0

    async def run(self, sampling_params: Json, **row: Any) -> list[AgentLoopOutput]:
        options = _chat.options_of(row, self._reset)
        samples = []
        self._shorten = 0
        async with AsyncClient(self._url) as client, await client.reset(**options) as episode:
            while not episode.done:
                samples.append(await self._take_turn(episode, sampling_params))
            reward = await episode.reward(self._reward)
        assert episode.result is not None
        for sample in samples:
            sample.reward_score, sample.num_turns = reward, 2 * len(samples)
            sample.extra_fields["reward_extra_info"] = {"success": float(episode.result.outcome == "success")}
        return samples

    async def _take_turn(self, episode: AsyncEpisode, sampling_params: Json) -> AgentLoopOutput:
        prompt_ids, media = await self._prompt(episode)
        processor_options = self._get_mm_processor_kwargs()
        began = time.monotonic()
        generated = await self.server_manager.generate(
            # One id keeps an episode on one server, which has its prompts' common start cached.
            request_id=episode.episode_id,
            prompt_ids=prompt_ids,
            # Servers take fields out of it.
            sampling_params=dict(sampling_params),
            image_data=media.get("images"),
            mm_processor_kwargs=processor_options,
        )
        replied = time.monotonic()
        if generated.stop_reason in ("abort", "aborted", "error") or not generated.token_ids:
            raise _chat.model_failed(f"the generation server broke off a reply ({generated.stop_reason})")
        limit = self.rollout_config.response_length
        token_ids = generated.token_ids[:limit]
        finished = len(token_ids) < limit or token_ids[-1] == self.tokenizer.eos_token_id
        await episode.step(
            _chat.action_of(self.tokenizer.decode(token_ids, skip_special_tokens=True), finished)
        )
        return AgentLoopOutput(
            prompt_ids=prompt_ids,
            response_ids=token_ids,
            response_mask=[1] * len(token_ids),
            response_logprobs=generated.log_probs[:limit] if generated.log_probs else None,
            routed_experts=generated.routed_experts,
            multi_modal_data=media,
            mm_processor_kwargs=processor_options,
            metrics={"generate_sequences": replied - began, "tool_calls": time.monotonic() - replied},
            extra_fields={**generated.extra_fields, "episode_id": episode.episode_id},
        )

    async def _prompt(self, episode: AsyncEpisode) -> tuple[list[int], Json]:
        while chat := await episode.prompt(self._shorten):
            messages = _chat.for_template(chat, self.processor is not None)
            media = await self.process_multi_modal_info(messages)
            try:
                return await self.apply_chat_template(messages, images=media.get("images")), media
            except ValueError as error:
                # That is how verl refuses a long prompt with images.
                if "rollout.prompt_length" not in str(error):
                    raise
            self._shorten += 1
        raise _chat.does_not_fit("raise data.max_prompt_length")

    def _cap_text_prompt_length(self, prompt_ids: list[int]) -> list[int]:
        """Refuse a long prompt of text too. verl would cut off its start, and with it the task."""
        if len(prompt_ids) > self.rollout_config.prompt_length:
            raise ValueError("the prompt exceeds rollout.prompt_length")
        return prompt_ids
