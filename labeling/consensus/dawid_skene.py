"""Combining grades by each person's reliability, after Dawid and Skene (1979). Arrays in and out.

A vote is a row of item, person and grade, each counted from 0.
"""

from dataclasses import dataclass

import numpy as np

ROUNDS = 30
# Someone new is taken to be like the crowd, as firmly as if that had been seen this often for each grade.
LIKE_THE_CROWD = 2.0


@dataclass(frozen=True)
class Crowd:
    shares: np.ndarray
    """How common each grade is."""
    confusions: np.ndarray
    """For each person, and last for a stranger: for each true grade, the chance of each answer."""

    @staticmethod
    def unknown(grades: int) -> "Crowd":
        fair = 0.7 * np.eye(grades) + 0.3 / grades
        return Crowd(np.full(grades, 1 / grades), fair[None])

    def beliefs(self, votes: np.ndarray, items: int) -> np.ndarray:
        """For each item, the chance of each grade. The person -1 is a stranger."""
        item, person, grade = votes.T
        logs = np.tile(np.log(self.shares), (items, 1))
        np.add.at(logs, item, np.log(self.confusions[person, :, grade]))
        odds = np.exp(logs - logs.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


def fit(votes: np.ndarray, items: int, people: int, grades: int, known: dict[int, int]) -> Crowd:
    """`known` is the true grade of the items that a validator has settled."""
    item, person, grade = votes.T
    start = Crowd.unknown(grades)
    beliefs = start.beliefs(np.column_stack([item, np.full_like(item, -1), grade]), items)
    for _ in range(ROUNDS):
        beliefs[list(known)] = np.eye(grades)[list(known.values())]
        counts = np.zeros((people + 1, grades, grades))
        np.add.at(counts.transpose(0, 2, 1), (person, grade), beliefs[item])
        typical = counts.sum(axis=0) + grades * start.confusions[0]
        counts += LIKE_THE_CROWD * typical / typical.sum(axis=1, keepdims=True)
        crowd = Crowd(
            (beliefs.sum(axis=0) + 1) / (items + grades), counts / counts.sum(axis=2, keepdims=True)
        )
        beliefs = crowd.beliefs(votes, items)
    return crowd
