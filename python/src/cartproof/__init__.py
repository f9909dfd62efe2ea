"""The client of cartproof, an Android store for reinforcement learning."""

from cartproof.client import Client, Episode
from cartproof.errors import (
    Busy,
    CartproofError,
    Conflict,
    EpisodeEnded,
    Fault,
    InvalidRequest,
    LaunchError,
    NotFound,
    Unauthorized,
    Unreachable,
)
from cartproof.model import Action, Element, Observation, RewardKind, Step, Task
from cartproof.server import Server

__all__ = [
    "Action",
    "Busy",
    "CartproofError",
    "Client",
    "Conflict",
    "Element",
    "Episode",
    "EpisodeEnded",
    "Fault",
    "InvalidRequest",
    "LaunchError",
    "NotFound",
    "Observation",
    "RewardKind",
    "Server",
    "Step",
    "Task",
    "Unauthorized",
    "Unreachable",
]
