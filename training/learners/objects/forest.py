"""Random forests on columns. They are grown by scikit-learn and kept as plain arrays, never as pickles."""

from dataclasses import dataclass
from typing import Self

import numpy as np

TREES = 40  # for each fold
SMALLEST_LEAF = 8
MOST_LEAVES = 1000
MOST_EXAMPLES = 20_000  # for each tree
SHARE_OF_INPUTS = 0.2
FEWEST_INPUTS = 3
BLOCK = 1024
LEAF = -1


@dataclass(frozen=True)
class Forest:
    """The nodes of every tree, in one list."""

    roots: np.ndarray
    """(fold, tree). Each fold's trees were grown without it."""
    input: np.ndarray
    threshold: np.ndarray
    missing_goes_left: np.ndarray
    children: np.ndarray
    value: np.ndarray

    @classmethod
    def fit(cls, matrix: np.ndarray, targets: np.ndarray, folds: np.ndarray, fold_count: int) -> Self:
        from sklearn.ensemble import RandomForestRegressor

        trees = []
        for fold in range(fold_count):
            rows = folds != fold if (folds != fold).any() else folds == fold
            forest = RandomForestRegressor(
                TREES,
                min_samples_leaf=int(np.clip(rows.sum() // 40, 1, SMALLEST_LEAF)),
                max_leaf_nodes=MOST_LEAVES,
                max_features=max(
                    min(FEWEST_INPUTS, matrix.shape[1]), round(SHARE_OF_INPUTS * matrix.shape[1])
                ),
                max_samples=min(int(rows.sum()), MOST_EXAMPLES),
                n_jobs=-1,
                random_state=fold,
            ).fit(matrix[rows], targets[rows] if targets.shape[1] > 1 else targets[rows, 0])
            trees += [each.tree_ for each in forest.estimators_]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        children = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
        return cls(
            roots.reshape(fold_count, TREES),
            np.concatenate([tree.feature for tree in trees], dtype=np.int32).clip(LEAF),
            np.concatenate([tree.threshold for tree in trees]),
            np.concatenate([tree.missing_go_to_left for tree in trees]).astype(bool),
            np.concatenate([each + root for each, root in zip(children, roots, strict=True)], dtype=np.int32),
            np.concatenate([tree.value[..., 0] for tree in trees], dtype=np.float16),
        )

    def scores(self, matrix: np.ndarray, versions: np.ndarray) -> np.ndarray:
        """(thing, score), each by the trees of one fold or, past the last fold, by all of them."""
        scores = np.zeros((len(matrix), self.value.shape[1]))
        for version, roots in enumerate([*self.roots, self.roots.ravel()]):
            rows = np.flatnonzero(versions == version)
            for start in range(0, len(rows), BLOCK):
                scores[rows[start : start + BLOCK]] = self._mean_leaf(
                    matrix[rows[start : start + BLOCK]], roots
                )
        return scores

    def _mean_leaf(self, matrix: np.ndarray, roots: np.ndarray) -> np.ndarray:
        nodes = np.repeat(roots, len(matrix))
        moving = np.arange(len(nodes))
        while len(moving := moving[self.input[nodes[moving]] != LEAF]):
            at = nodes[moving]
            values = matrix[moving % len(matrix), self.input[at]]
            left = (values <= self.threshold[at]) | (np.isnan(values) & self.missing_goes_left[at])
            nodes[moving] = self.children[at, 1 - left]
        return self.value[nodes].reshape(len(roots), len(matrix), -1).mean(axis=0, dtype=np.float32)
