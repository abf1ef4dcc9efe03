"""An object model as an ONNX graph, from digests, places and columns to answers.

It follows `ObjectModel.answer` step by step, and a test holds it to those answers.
"""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto

from training.learners.graph import Graph
from training.learners.objects import kernel, neighbours
from training.learners.objects.forest import LEAF, Forest
from training.learners.objects.model import ALL, COLUMNS, IMAGERY, ObjectModel

PLACES, CHANCES, VALUE = "places", "chances", "value"
# In the plane: further than any two places lie apart.
FAR = 1e9


def answering_graph(model: ObjectModel) -> onnx.ModelProto:
    """Each input is named for its source. All have a row for each thing, as the output has."""
    graph, width = Graph(), model.question.width
    scores, shown = {}, {}
    for name, fitted in model.kernels.items():
        digests = graph.take(name, ["batch", fitted.landmarks.shape[1]])
        shown[name] = graph("Not", graph("IsNaN", graph("Slice", digests, [0], [1], [1])))
        scores[name] = [graph("Where", shown[name], _kernel(graph, fitted, digests), 0.0)]
    if IMAGERY in scores:
        places = graph.take(PLACES, ["batch", 2], TensorProto.DOUBLE)
        scores[IMAGERY].append(_around(graph, scores[IMAGERY][0], places, shown[IMAGERY]))
    if model.forest:
        scores[COLUMNS] = [_forest(graph, model.forest, graph.take(COLUMNS, ["batch", len(model.inputs)]))]

    blend = model.blends[ALL]
    given = graph("Concat", *(each for name in sorted(scores) for each in scores[name]), axis=1)
    outputs = graph("Add", graph("MatMul", given, blend.slopes.reshape(-1, width)), blend.biases)
    if width == 1:
        outputs = graph("Add", graph("Mul", outputs, float(model.spread)), float(model.centre))
    else:
        outputs = graph("Softmax", outputs, axis=1)
    if IMAGERY in shown:
        first, *others = shown.values()
        outputs = graph("Where", graph("Or", first, *others) if others else first, outputs, np.nan)
    return graph.give(outputs, VALUE if width == 1 else CHANCES, ["batch", width])


def _kernel(graph: Graph, fitted: kernel.Kernel, digests: str) -> str:
    landmarks = fitted.landmarks.astype(np.float32)
    lengths = graph("Add", graph("ReduceSumSquare", digests, axes=[1]), np.square(landmarks).sum(axis=1))
    products = graph("MatMul", digests, graph.halves(landmarks.T))
    closeness = graph("Sub", graph("Add", products, products), lengths)
    return graph("MatMul", graph("Exp", graph("Mul", closeness, kernel.REACH)), fitted.coefficients[:, -1])


def _around(graph: Graph, scores: str, places: str, is_seen: str) -> str:
    """The mean score of each thing's neighbours. Every pair is measured, since ONNX has no tree of places."""
    count = graph("Slice", graph("Shape", places), [0], [1])
    local = graph.floats(graph("Sub", places, graph("ReduceMin", places, axes=[0])))
    squares = []
    for axis in (0, 1):
        along = graph("Slice", local, [axis], [axis + 1], [1])
        squares.append(graph("Pow", graph("Sub", along, graph("Transpose", along)), 2.0))
    apart = graph("Where", graph("Transpose", is_seen), graph("Sqrt", graph("Add", *squares)), FAR)
    most = graph("Min", count, [neighbours.NEAREST + 1])
    distances, found = graph.smallest(apart, most)

    to_next = graph("Gather", distances, graph("Min", graph("Sub", most, 1), [1]), axis=1)
    ranked, _ = graph.smallest(graph("Reshape", to_next, [-1]), count)
    middle = graph("Div", graph("Concat", graph("Sub", count, 1), count, axis=0), 2)
    median = graph("ReduceMean", graph("Gather", ranked, middle))
    reach = graph("Add", graph("Mul", median, float(neighbours.REACH)), 1e-9)

    own = graph("Unsqueeze", graph("Range", 0, graph("Squeeze", count), 1), [1])
    counts = graph("And", graph("Not", graph("Equal", found, own)), graph("Less", distances, FAR))
    counts = graph("And", counts, graph("Greater", graph("ReduceSum", graph.floats(is_seen)), 1.0))
    weights = graph("Where", counts, graph("Exp", graph("Neg", graph("Div", distances, reach))), 0.0)
    shares = graph("Div", weights, graph("Add", graph("ReduceSum", weights, [1]), neighbours.DOUBT))
    weighted = graph("Mul", graph("Gather", scores, found), graph("Unsqueeze", shares, [2]))
    return graph("ReduceSum", weighted, [1], keepdims=0)


def _forest(graph: Graph, forest: Forest, matrix: str) -> str:
    roots, width, is_leaf = forest.roots.ravel(), forest.value.shape[1], forest.input == LEAF
    trees = np.searchsorted(roots, np.arange(len(is_leaf)), "right") - 1
    nodes = np.arange(len(is_leaf)) - roots[trees]
    children = np.where(is_leaf[:, None], 0, forest.children - roots[trees, None])
    # Rounded down, so that every float32 falls on the same side as before.
    nearest = forest.threshold.astype(np.float32)
    thresholds = np.where(nearest > forest.threshold, np.nextafter(nearest, -np.inf), nearest)
    arrays: dict[str, Any] = {
        "nodes_treeids": trees,
        "nodes_nodeids": nodes,
        "nodes_modes": np.where(is_leaf, b"LEAF", b"BRANCH_LEQ"),
        "nodes_featureids": forest.input.clip(0),
        "nodes_values": thresholds,
        "nodes_missing_value_tracks_true": forest.missing_goes_left.astype(int),
        "nodes_truenodeids": children[:, 0],
        "nodes_falsenodeids": children[:, 1],
        "target_treeids": trees[is_leaf].repeat(width),
        "target_nodeids": nodes[is_leaf].repeat(width),
        "target_ids": np.tile(np.arange(width), is_leaf.sum()),
        "target_weights": forest.value[is_leaf].ravel(),
    }
    lists = {name: each.tolist() for name, each in arrays.items()}
    return graph.trees(matrix, n_targets=width, aggregate_function="AVERAGE", **lists)
