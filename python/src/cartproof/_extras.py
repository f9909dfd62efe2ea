"""Says which extra is missing."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Wrap the imports of what an extra installs."""
    try:
        yield
    except ModuleNotFoundError as missing:
        if not missing.name or missing.name.partition(".")[0] == "cartproof":
            raise
        raise ModuleNotFoundError(
            f"this needs the extra cartproof[{extra}], for {missing.name}; install your wheel as "
            f"'WHEEL[{extra}]', or run pip install './python[{extra}]' in a clone",
            name=missing.name,
        ) from None
