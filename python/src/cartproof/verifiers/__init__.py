"""A task set and an environment for `verifiers`, as in `vf-eval cartproof`. They need that extra."""

from cartproof._extras import needs

with needs("verifiers"):
    from cartproof.verifiers.env import ShopEnv, ShopEnvConfig, load_environment
    from cartproof.verifiers.harness import ChatHarness
    from cartproof.verifiers.taskset import ShopTask, ShopTaskset, ShopTasksetConfig

__all__ = [
    "ChatHarness",
    "ShopEnv",
    "ShopEnvConfig",
    "ShopTask",
    "ShopTaskset",
    "ShopTasksetConfig",
    "load_environment",
]
