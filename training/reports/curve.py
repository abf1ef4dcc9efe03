"""The learning curve, laid out for an SVG."""

from collections.abc import Sequence
from dataclasses import dataclass

from training.models import Model

LEFT, RIGHT, TOP, BOTTOM = 34, 308, 10, 130


@dataclass(frozen=True)
class Mark:
    x: int
    y: int
    model: Model


@dataclass(frozen=True)
class Curve:
    marks: list[Mark]
    most_labels: int

    @property
    def line(self) -> str:
        """Through the models that became champion."""
        return " ".join(f"{mark.x},{mark.y}" for mark in self.marks if mark.model.won)


def learning_curve(models: Sequence[Model]) -> Curve:
    """The score on validation against the number of labels."""
    most = max((model.label_count for model in models), default=0) or 1
    marks = [
        Mark(
            round(LEFT + (RIGHT - LEFT) * model.label_count / most),
            round(BOTTOM - (BOTTOM - TOP) * max(model.score, 0)),
            model,
        )
        for model in models
        if model.score is not None
    ]
    return Curve(marks, most)
