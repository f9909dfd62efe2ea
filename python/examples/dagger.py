"""Train one small policy on three families with DAgger, on simulated phones.

The policy acts, the expert's hint says what it should have done, and it is fitted to all hints so far.
It sees only observations and its own actions (questions.py), and is evaluated with no hints.
"""

import json
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import TypeVar

import numpy as np
from features import ANYWHERE, Choice, Json
from questions import Memory, named_by_label, which_action, which_text
from runs import drop, endings, flags, main, success
from scorer import Lesson, Question, Scorer

import cartproof

FAMILIES = ("VU-SEARCH-ADD", "VU-FILTER-ADD", "VU-QTY-ADJUST")
EPOCHS = 4
MAX_SLIPS = 3  # Further astray, the expert undoes changes that the screen does not show.

T = TypeVar("T")


class Policy:
    """Plays one episode: `look` at an observation, then `choose` an action and `remember` the one played."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer, self.memory = scorer, Memory()
        self.instruction = ""
        self.choices: list[Choice] = []
        self.question = Question([], [])

    def look(self, observation: cartproof.Observation) -> None:
        observation = named_by_label(observation)
        self.instruction = observation.instruction
        self.choices, self.question = which_action(observation, self.memory)
        self.memory.screen = observation.elements

    def choose(self) -> Json:
        choice = self.choices[self.scorer.pick(self.question)]
        if choice.action["action_type"] != "input_text":
            return choice.action
        spans, question = which_text(self.instruction, choice.kind)
        return choice.action | {"text": spans[self.scorer.pick(question)], "clear_text": True}

    def remember(self, action: Json) -> None:
        if (i := self._find(action)) is not None:
            self.memory.kinds.append(self.choices[i].kind)
        if action["action_type"] == "input_text":
            self.memory.typed.append(action["text"])

    def lessons(self, wanted: Json) -> list[Lesson]:
        """Return what the expert's action teaches: nothing, if the policy could not have chosen it."""
        if (i := self._find(wanted)) is None:
            return []
        lesson = self.scorer.lesson(self.question, i)
        if wanted["action_type"] != "input_text":
            return [lesson]
        spans, question = which_text(self.instruction, self.choices[i].kind)
        if wanted["text"] not in spans:
            return []
        return [lesson, self.scorer.lesson(question, spans.index(wanted["text"]))]

    def _find(self, action: Json) -> int | None:
        if action["action_type"] == "failed_to_complete_task":
            action = ANYWHERE["give up"]
        return next((i for i, c in enumerate(self.choices) if c.action.items() <= action.items()), None)


def practise(scorer: Scorer, episode: cartproof.Episode, lessons: list[Lesson], expert_acts: bool) -> int:
    """Play with a hint at each step, add the lessons, and count the steps that got no nearer the end."""
    policy, slips, to_go = Policy(scorer), 0, None
    while True:
        hint = episode.hint()
        if hint.action is None or hint.steps_to_go is None:
            return slips + 1
        slips += to_go is not None and hint.steps_to_go >= to_go
        to_go = hint.steps_to_go
        policy.look(episode.observation)
        action = hint.action if expert_acts else policy.choose()
        lessons += policy.lessons(hint.action)
        if slips == MAX_SLIPS:
            return slips
        policy.remember(action)
        if (step := episode.step(action)).done:
            return slips + (step.outcome != "success")


def play(scorer: Scorer, episode: cartproof.Episode) -> cartproof.Step:
    """Play to the end with no hint."""
    policy = Policy(scorer)
    while True:
        policy.look(episode.observation)
        action = policy.choose()
        policy.remember(action)
        if (step := episode.step(action)).done:
            return step


def each(
    client: cartproof.Client, tasks: list[cartproof.Task], ui: str, run: Callable[[cartproof.Episode], T]
) -> list[T]:
    """Run an episode of each task, and return the results of those that met no fault."""
    results = []
    for task in tasks:
        try:
            with client.reset(task_id=task.task_id, ui=ui) as episode:
                results.append(run(episode))
        except cartproof.Fault as fault:
            drop(fault)
    return results


def train(
    client: cartproof.Client,
    out: Path,
    rounds: int,
    groups: int,
    evals: int,
    seed: int,
    ui: str,
    also: list[str],
) -> None:
    """Let the expert play the first round and the policy the others, then evaluate once."""
    scorer = Scorer(np.random.default_rng(seed))
    pools = [client.tasks(rounds * groups, family=f, split="train-pool", seed=seed) for f in FAMILIES]
    lessons: list[Lesson] = []
    lines: list[Json] = []

    def report(**line: object) -> None:
        lines.append(line)
        print(json.dumps(line), flush=True)
        (out / "results.json").write_text(json.dumps(lines, indent=1))

    for n in range(rounds):
        tasks = [task for pool in pools for task in pool[n * groups : (n + 1) * groups]]
        slips = each(client, tasks, ui, partial(practise, scorer, lessons=lessons, expert_acts=n == 0))
        scorer.fit(lessons, EPOCHS)
        scorer.save(out / "weights.npz")
        void = len(tasks) - len(slips)
        report(round=n + 1, episodes=len(slips), flawless=slips.count(0), void=void, lessons=len(lessons))

    for shop, family in product([ui, *also], FAMILIES):
        tasks = client.tasks(evals, family=family, split="eval")
        ends = each(client, tasks, shop, partial(play, scorer))
        void = len(tasks) - len(ends)
        report(ui=shop, family=family, eval_success=success(ends), eval_void=void, eval_endings=endings(ends))


if __name__ == "__main__":
    parser = flags(__doc__, out="dagger", rounds=4, groups=30)
    parser.add_argument("--ui", default="classic", help="the interface to train and evaluate in")
    parser.add_argument("--also", nargs="+", default=[], metavar="UI", help="more interfaces to evaluate in")
    main(train, parser, phones=1)
