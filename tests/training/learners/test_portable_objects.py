"""The object learner's ONNX graphs, held to its own answers."""

import numpy as np
import onnx
import onnxruntime
import pytest

from training.learners.objects.columns import matrix_of
from training.learners.objects.model import ALL, Evidence, Question, train
from training.learners.objects.portable import answering_graph


def run(graph, **inputs):
    onnx.checker.check_model(graph, full_check=True)
    session = onnxruntime.InferenceSession(graph.SerializeToString())
    return session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})[0]


@pytest.mark.parametrize(
    ("width", "pictured", "has_columns"),
    [(4, ["imagery", "photos"], True), (1, ["imagery"], False), (2, ["photos"], False), (1, [], True)],
)
def test_the_graph_gives_the_learners_answers(width, pictured, has_columns, monkeypatch):
    monkeypatch.setattr("training.learners.objects.forest.TREES", 3)
    random, count = np.random.default_rng(width), 120
    cause = random.random(count)
    digests = {name: random.normal(cause[:, None], 0.3, (count, 6)).astype(np.float32) for name in pictured}
    for each in digests.values():
        each[random.random(count) < 0.2] = np.nan
    columns = [
        {"walls": ["Mud", "brick "][int(each > 0.5)]} | ({"wind": each / 3} if number % 4 else {})
        for number, each in enumerate(cause)
    ]
    columns = columns if has_columns else [{}] * count
    places = random.normal((-1.06e7, 3.5e6), 200, (count, 2)) + 500 * cause[:, None]
    truth, taught = 50 * cause if width == 1 else (cause * width).astype(int), np.arange(80)
    model = train(Evidence(columns, digests, places), Question(width), taught, truth[taught], taught).model
    graph = answering_graph(model)

    for size in (count, 35, 3, 2, 1):
        some = Evidence(columns[:size], {name: each[:size] for name, each in digests.items()}, places[:size])
        found = run(graph, **some.digests, places=some.places, columns=matrix_of(some.columns, model.inputs))
        np.testing.assert_allclose(found, model.answer(some)[ALL].outputs, rtol=1e-4, atol=1e-4)
