"""ONNX graphs from pictures to digests. Importing this module loads torch.

They follow `describing` and `Digests.of` step by step, and a test holds them to their answers.
"""

import numpy as np
import onnx
from onnx import TensorProto
from scipy import ndimage

from training.learners.graph import Graph
from training.learners.objects import describing
from training.learners.objects.alignment import BLACK
from training.learners.objects.describing import COLOUR_SIDE, DEPTH, LEAST_SHOWN, QUANTILES
from training.learners.objects.digests import FARTHEST_DEVIATIONS, Projection
from training.learners.objects.model import IMAGERY, PHOTOS
from training.learners.objects.sources import CLOSE, PLANS
from training.learners.objects.views import View
from training.learners.portable import embed
from training.learners.transformer import PATCH, Transformer

PHOTO, CELLS = "photo", COLOUR_SIDE**2


def pictures_of(plan: str) -> dict[str, tuple[View, int]]:
    """The pictures that the imagery's graph takes, by name, with their sides in pixels."""
    glances = PLANS[plan]
    pictures = {f"view_{number}": (each.view, each.patches * PATCH) for number, each in enumerate(glances)}
    pictures["close"] = CLOSE, COLOUR_SIDE
    if any(each.view.is_before for each in glances):
        pictures["close_before"] = View(CLOSE.growth, CLOSE.metres, is_before=True), COLOUR_SIDE
    return pictures


def masks_of(plan: str) -> dict[str, tuple[View, int]]:
    masks = {f"view_{number}_mask": (each.view, each.patches) for number, each in enumerate(PLANS[plan])}
    return masks | {"close_mask": (CLOSE, COLOUR_SIDE)}


def imagery_graph(plan: str, projection: Projection, network: Transformer) -> onnx.ModelProto:
    """A row for each footprint."""
    graph = Graph()
    pictures = [
        graph.take_bytes(name, ["batch", 3, side, side]) for name, (_, side) in pictures_of(plan).items()
    ]
    *masks, close_mask = (
        graph("Reshape", graph.take(name, ["batch", side, side]), [-1, 1, side**2])
        for name, (_, side) in masks_of(plan).items()
    )
    close = pictures[len(masks) :]
    shown, parts = [_is_shown(graph, each, close_mask) for each in close], []
    for glance, picture, mask in zip(PLANS[plan], pictures, masks, strict=False):
        pooled = _pooled(
            graph, embed(graph, network, picture, glance.patches, DEPTH), mask, glance.has_spread
        )
        parts.append(graph("Where", shown[int(glance.view.is_before)], pooled, np.nan))
    features = graph("Concat", *parts, *_colours(graph, close, close_mask, shown[-1]), axis=1)
    digests = graph("Where", shown[0], _projected(graph, features, projection), np.nan)
    return graph.give(digests, IMAGERY, ["batch", projection.directions.shape[1]])


def photos_graph(projection: Projection, network: Transformer) -> onnx.ModelProto:
    """One row, from all the photos of one thing."""
    graph, across = Graph(), describing.PHOTO_PATCHES
    side = across * PATCH
    patches = embed(graph, network, graph.take_bytes(PHOTO, ["photo", 3, side, side]), across, DEPTH)
    lower = graph("Identity", np.repeat([0.0, 1.0], across**2 // 2)[None, None])
    features = graph("ReduceMean", _pooled(graph, patches, lower, has_spread=True), axes=[0])
    return graph.give(_projected(graph, features, projection), PHOTOS, [1, projection.directions.shape[1]])


def _is_shown(graph: Graph, picture: str, mask: str) -> str:
    brightest = graph("Reshape", graph("ReduceMax", picture, axes=[1]), [-1, 1, CELLS])
    share = _mean(graph, graph.floats(graph("Greater", brightest, float(BLACK))), graph("Add", mask, 1e-9))
    return graph("GreaterOrEqual", graph("Flatten", share), LEAST_SHOWN)


def _mean(graph: Graph, values: str, weights: str) -> str:
    """Along the last axis."""
    total = graph("ReduceSum", graph("Mul", values, weights), [-1])
    return graph("Div", total, graph("ReduceSum", weights, [-1]))


def _pooled(graph: Graph, patches: str, mask: str, has_spread: bool) -> str:
    regions = [graph("Add", each, 1e-4) for each in (mask, graph("Sub", 1.0, mask))]
    shares = [graph("Div", each, graph("ReduceSum", each, [-1])) for each in regions]
    means = [graph("MatMul", each, patches) for each in shares]
    if has_spread:
        squares = graph("MatMul", shares[0], graph("Mul", patches, patches))
        means.append(graph("Sqrt", graph("Relu", graph("Sub", squares, graph("Mul", means[0], means[0])))))
    return graph("Flatten", graph("Concat", *means, axis=1))


def _colours(graph: Graph, pictures: list[str], mask: str, both_shown: str) -> list[str]:
    planes, numbers = [_planes(graph, each) for each in pictures], []
    inside = graph("Greater", mask, graph("Div", graph("ReduceMax", mask, axes=[-1]), 2.0))
    for wanted in (inside, graph("Not", inside)):
        is_empty = graph("Less", graph("ReduceSum", graph.floats(wanted), [-1]), 1.0)
        region = graph("Or", wanted, is_empty)
        levels = [_quantiles(graph, each, region) for each in planes]
        numbers.append(levels[0])
        if len(pictures) == 2:
            likeness = _likeness(graph, planes, graph.floats(region))
            change = graph("Concat", graph("Sub", *levels), likeness, axis=1)
            numbers.append(graph("Where", both_shown, change, np.nan))
    return numbers


def _planes(graph: Graph, picture: str) -> str:
    """(batch, plane, pixel). Differences between pixels are products with a matrix."""
    red, green, blue = (graph("Slice", picture, [band], [band + 1], [1]) for band in range(3))
    light, eye = graph("Div", graph("Sum", red, green, blue), 3.0), np.eye(COLOUR_SIDE)
    slopes, bends = (
        [graph("MatMul", matrix, light), graph("MatMul", light, matrix.T)]
        for matrix in (np.asarray(np.gradient(eye, axis=0)), ndimage.correlate1d(eye, [1, -2, 1], axis=0))
    )
    slope = graph("Sqrt", graph("Add", *(graph("Mul", each, each) for each in slopes)))
    grain = [graph("Log", graph("Add", each, 1.0)) for each in (slope, graph("Abs", graph("Add", *bends)))]
    tints = [graph("Div", graph("Sub", red, each), graph("Add", light, 20.0)) for each in (blue, green)]
    return graph("Reshape", graph("Concat", light, *tints, *grain, axis=1), [0, 0, CELLS])


def _quantiles(graph: Graph, planes: str, region: str) -> str:
    ranked, _ = graph.smallest(graph("Where", region, planes, np.inf), [CELLS])
    last = graph("Sub", graph("ReduceSum", graph.floats(region), [-1]), 1.0)
    ranks = graph("Cast", graph("Round", graph("Mul", last, QUANTILES)), to=TensorProto.INT64)
    of_each_plane = graph("Expand", ranks, graph("Shape", graph("Slice", planes, [0], [1], [-1])))
    return graph("Flatten", graph("GatherElements", ranked, of_each_plane, axis=2))


def _likeness(graph: Graph, planes: list[str], region: str) -> str:
    later, earlier = (graph("Sub", each, _mean(graph, each, region)) for each in planes)
    together, *variances = (
        _mean(graph, graph("Mul", *pair), region)
        for pair in [(later, earlier), (later, later), (earlier, earlier)]
    )
    spread = graph("Add", graph("Sqrt", graph("Mul", *variances)), 1e-6)
    return graph("Flatten", graph("Div", together, spread))


def _projected(graph: Graph, features: str, projection: Projection) -> str:
    standard = graph("Div", graph("Sub", features, projection.mean), projection.deviation)
    known, farthest = graph("Where", graph("IsNaN", standard), 0.0, standard), float(FARTHEST_DEVIATIONS)
    return graph("MatMul", graph("Clip", known, -farthest, farthest), graph.halves(projection.directions))
