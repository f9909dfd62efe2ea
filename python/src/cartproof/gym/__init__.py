"""Gymnasium environments. They need the extra `gym`."""

from cartproof.gym.env import ShopEnv
from cartproof.gym.vector import BatchFault, ShopVectorEnv

__all__ = ["BatchFault", "ShopEnv", "ShopVectorEnv"]
