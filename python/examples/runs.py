"""What both training examples need: a command line, and a way to count endings and faults."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import cartproof

Trainer = Callable[..., None]
"""Takes a client, then each flag but --trajectories by its name."""


def drop(fault: cartproof.Fault) -> None:
    if isinstance(fault, cartproof.Unreachable):
        raise fault  # With the server gone, every other rollout would be void too.
    print(f"dropped: {fault}", file=sys.stderr)


def success(ends: list[cartproof.Step]) -> float | None:
    return sum(end.outcome == "success" for end in ends) / len(ends) if ends else None


def endings(ends: list[cartproof.Step]) -> dict[str, int]:
    return dict(Counter(str(end.failure_code or end.outcome) for end in ends))


def flags(about: str | None, *, out: str, rounds: int, groups: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=about, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--out", type=Path, default=out, help="folder for the results and the weights")
    parser.add_argument("--rounds", type=int, default=rounds, help="rounds of training")
    parser.add_argument("--groups", type=int, default=groups, help="tasks of each family in a round")
    parser.add_argument("--evals", type=int, default=100, help="tasks of each family in an evaluation")
    parser.add_argument("--seed", type=int, default=0, help="for the order of tasks and the policy's dice")
    parser.add_argument("--trajectories", type=Path, help="folder in which to keep every episode")
    return parser


def main(train: Trainer, parser: argparse.ArgumentParser, *, phones: int) -> None:
    args = parser.parse_args()
    if min(args.rounds, args.groups, args.evals) < 1 or args.seed < 0:
        parser.error("--rounds, --groups and --evals must be 1 or more, and --seed 0 or more")
    try:
        args.out.mkdir(parents=True, exist_ok=True)
        with cartproof.Client(sim=phones, out=vars(args).pop("trajectories")) as client:
            train(client, **vars(args))
    except (cartproof.CartproofError, OSError) as error:
        sys.exit(f"{parser.prog}: {error}")
