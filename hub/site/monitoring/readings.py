"""Measurements that may be slow or hang, for requests that must do neither."""

import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Reading(Generic[T]):
    """However many ask, one thread at a time measures, and only once the last result is stale."""

    def __init__(self, measure: Callable[[], T], fresh_seconds: float, wait_seconds: float) -> None:
        self.measure, self.fresh_seconds, self.wait_seconds = measure, fresh_seconds, wait_seconds
        self.value: T | None = None
        self.began = float("-inf")
        self.done, self.lock = threading.Event(), threading.Lock()
        self.done.set()

    def start(self) -> None:
        with self.lock:
            if self.done.is_set() and time.monotonic() - self.began >= self.fresh_seconds:
                self.began = time.monotonic()
                self.done.clear()
                threading.Thread(target=self._take, daemon=True).start()

    def get(self) -> T | None:
        """None while the measurement is overdue."""
        self.start()
        return self.value if self.done.wait(self.began + self.wait_seconds - time.monotonic()) else None

    def _take(self) -> None:
        value = None
        try:
            value = self.measure()
        finally:
            self.value = value
            self.done.set()
