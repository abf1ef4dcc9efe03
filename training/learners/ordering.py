"""Which tasks to ask for next."""

import numpy as np


def teaching_order(open_looks: np.ndarray, finished_looks: np.ndarray, doubts: np.ndarray) -> list[int]:
    """Indexes of the open tasks, each the one that best stands for open ground that nothing does yet.

    Looks are rows from `variety.appearance`. Ground counts by the model's doubt about it.
    """
    looks = np.vstack([open_looks, finished_looks])
    looks -= looks.mean(axis=0)
    looks /= np.maximum(np.linalg.norm(looks, axis=1, keepdims=True), 1e-6)
    count = len(open_looks)
    likeness = looks @ looks[:count].T
    covered = likeness[count:].max(axis=0, initial=-1)
    order: list[int] = []
    for _ in range(count):
        gains = np.maximum(likeness[:count] - covered, 0) @ doubts
        gains[order] = -1
        order.append(int(gains.argmax()))
        covered = np.maximum(covered, likeness[order[-1]])
    return order
