"""The client of cartproof, an Android store for reinforcement learning."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from cartproof._extras import needs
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
from cartproof.model import Action, Element, From, Hint, MCPAccess, Observation, RewardKind, Step, Task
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
    "From",
    "Hint",
    "InvalidRequest",
    "LaunchError",
    "MCPAccess",
    "NotFound",
    "Observation",
    "RewardKind",
    "Server",
    "Step",
    "Task",
    "Unauthorized",
    "Unreachable",
]

if TYPE_CHECKING:
    from cartproof._play import Exchange as Exchange
    from cartproof._play import Rollout as Rollout
    from cartproof._play import aplay as aplay
    from cartproof._play import play as play
    from cartproof.aio import AsyncClient as AsyncClient
    from cartproof.aio import AsyncEpisode as AsyncEpisode
    from cartproof.verifiers import ChatHarness, ShopEnv, ShopTaskset
    from cartproof.verifiers import load_environment as load_environment

# verifiers finds a plugin's classes through __all__.
if find_spec("verifiers"):
    __all__ += ["ChatHarness", "ShopEnv", "ShopTaskset"]

if find_spec("gymnasium"):
    import_module("gymnasium").register(
        "cartproof/Shop-v0",
        entry_point="cartproof.gym.env:ShopEnv",
        vector_entry_point="cartproof.gym.vector:ShopVectorEnv",
    )


def __getattr__(name: str) -> object:
    """Import what needs an extra only when it is asked for."""
    if name in ("AsyncClient", "AsyncEpisode"):
        module, extra = "aio", "async"
    elif name in ("Exchange", "Rollout", "aplay", "play"):
        module, extra = "_play", "play"
    elif name in ("ChatHarness", "ShopEnv", "ShopTaskset", "load_environment"):
        module, extra = "verifiers", "verifiers"
    else:
        raise AttributeError(f"module 'cartproof' has no attribute {name!r}")
    with needs(extra):
        return getattr(import_module(f"cartproof.{module}"), name)
