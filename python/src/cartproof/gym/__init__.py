"""Gymnasium environments. They need the extra `gym`."""

from cartproof._extras import needs

with needs("gym"):
    from cartproof.gym.env import ShopEnv
    from cartproof.gym.vector import BatchFault, ShopVectorEnv

__all__ = ["BatchFault", "ShopEnv", "ShopVectorEnv"]
