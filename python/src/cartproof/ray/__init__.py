"""Groups of episodes as Ray tasks, on hosts whose phones are a Ray resource. It needs that extra."""

from cartproof._extras import needs

with needs("ray"):
    from cartproof.ray.groups import Agent, Rollout, submit
    from cartproof.ray.node import PHONE, resources

__all__ = ["PHONE", "Agent", "Rollout", "resources", "submit"]
