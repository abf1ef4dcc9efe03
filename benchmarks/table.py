"""Figures beside their targets."""

import operator
import os
import platform
from pathlib import Path

import psutil


class Table:
    def __init__(self) -> None:
        self.missed: list[str] = []
        print(f"{processor()}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB")
        print(f"{'':66} {'measured':>10} {'must':>8} {'aim':>8}", flush=True)

    def row(
        self, name: str, value: float | None, form: str, must: float | None = None, aim: float | None = None
    ) -> None:
        """Higher is better if the aim lies above the must. A must with no aim is an upper limit."""
        verdict = ""
        if value is not None and must is not None:
            meets = operator.ge if aim is not None and aim > must else operator.le
            is_aimed = aim is not None and meets(value, aim)
            verdict = "aim met" if is_aimed else "must met" if meets(value, must) else "MISSED"
            self.missed += [name] * (verdict == "MISSED")
        shown = "not run" if value is None else form.format(value)
        targets = ("" if each is None else form.format(each) for each in (must, aim))
        print(f"{name:66} {shown:>10}", *(f"{each:>8}" for each in targets), f" {verdict}", flush=True)

    def exit_message(self) -> str | None:
        return f"Missed: {'; '.join(self.missed)}" if self.missed else None


def processor() -> str:
    info = Path("/proc/cpuinfo")
    names = [line for line in info.read_text().splitlines() if "model name" in line] if info.exists() else []
    return names[0].partition(":")[2].strip() if names else platform.processor()
