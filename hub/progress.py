"""How long work reports on itself."""

from collections.abc import Callable

# Called with the share done and what is being done. It raises to cancel the work.
Progress = Callable[[float, str], None]


def silent(share: float, message: str) -> None:
    """Progress that nobody watches."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """Progress for one stage, which takes the whole from `start` to `end`."""
    return lambda share, message: progress(start + share * (end - start), message)
