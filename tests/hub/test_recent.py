import itertools
import threading

from hub import recent as module
from hub.recent import recent


def test_only_large_figures_are_kept_and_they_are_counted_again_behind_the_page(monkeypatch):
    clock, numbers = [0], itertools.count()
    monkeypatch.setattr(module, "_figures", {})
    monkeypatch.setattr(module, "time", type("Clock", (), {"monotonic": lambda: clock[0]}))

    def ask():
        found = recent("key", numbers.__next__, lambda number: number >= 2)
        for thread in threading.enumerate():
            if thread.name == "recount":
                thread.join()
        return found

    assert [ask() for _ in range(4)] == [0, 1, 2, 2]
    clock[0] += module.LEAST_SECONDS + 1
    assert [ask() for _ in range(3)] == [2, 3, 3]
    clock[0] += module.LEAST_SECONDS + module.FORGOTTEN_SECONDS + 1
    assert ask() == 4
