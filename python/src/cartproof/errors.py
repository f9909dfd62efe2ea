"""The ways in which a call fails. An agent's bad action is never one of them."""


class CartproofError(Exception):
    """A failed call, with the server's `code` for it."""

    def __init__(self, code: str, message: str) -> None:
        # Both go to Exception, so that the error survives pickling between processes.
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class Fault(CartproofError):
    """Infrastructure failed. The episode is void and has no reward: drop the rollout."""


class Unreachable(Fault):
    """The server gave no answer, retries included."""


class Busy(CartproofError):
    """No device came free in time, or the server is shutting down. Nothing was started."""


class InvalidRequest(CartproofError):
    """The request is wrong, and a repeat would be too."""


class Unauthorized(CartproofError):
    """The key is missing, or is not the server's."""


class NotFound(CartproofError):
    """There is no such task or episode."""


class Conflict(CartproofError):
    """A turn or a request id was used again for something else."""


class EpisodeEnded(Conflict):
    """A step came after the last one."""


class LaunchError(CartproofError):
    """The `cartproof` binary is missing, or did not start."""


def from_reply(code: str, message: str, fault: bool) -> CartproofError:
    """Return the server's error its class."""
    classes = {
        "NO_FREE_DEVICE": Busy,
        "DRAINING": Busy,
        "NOT_READY": Busy,
        "INVALID_REQUEST": InvalidRequest,
        "UNAUTHORIZED": Unauthorized,
        "NOT_FOUND": NotFound,
        "CONFLICT": Conflict,
        "EPISODE_ENDED": EpisodeEnded,
    }
    return (Fault if fault else classes.get(code, CartproofError))(code, message)
