"""The files of a model of grades."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from stac_export.building.draft import Draft
from stac_export.building.weights import WEIGHTS, look_of_chips, public_encoder, stored_weights
from stac_export.documents.grade_model import ANSWERS, GraphFile, particulars_of
from stac_export.documents.model import Particulars
from stac_export.models import Collection
from training.learners.errors import WeightsUnavailable
from training.learners.objects import files
from training.learners.objects.model import IMAGERY, PHOTOS, ObjectModel
from training.models import Model

if TYPE_CHECKING:
    import onnx


def write_grade_model(draft: Draft, model: Model, folder: Path) -> Particulars:
    fitted = files.load(stored_weights(model))
    fitted = replace(
        fitted,
        encoder=public_encoder(model.encoder) if fitted.kernels else "",
        # Pictures of too few graded things make no source, and so must leave no trace.
        projections={name: fitted.projections[name] for name in fitted.kernels},
    )
    files.save(fitted, folder / WEIGHTS)
    graphs = {}
    for name, graph in _graphs(fitted, model):
        (path := folder / f"{name}.onnx").write_bytes(graph.SerializeToString())
        graphs[name] = GraphFile.of(path, graph)
    layers = {Collection.Kind.SOURCE: draft.current, Collection.Kind.BEFORE: draft.before}
    looks = {kind: look_of_chips(draft, imagery) for kind, imagery in layers.items() if imagery}
    return particulars_of(draft, model, fitted, folder / WEIGHTS, graphs, looks)


def _graphs(fitted: ObjectModel, model: Model) -> Iterator[tuple[str, "onnx.ModelProto"]]:
    """None if the hub could not run the model either, as when its encoder is lost or has been replaced."""
    from training.learners.objects.portable import answering_graph

    if fitted.kernels:
        from training.learners.encoder import load_encoder
        from training.learners.objects.portable_digests import imagery_graph, photos_graph

        if model.encoder != settings.ENCODER:
            return
        try:
            network = load_encoder(settings.ENCODER).network
        except WeightsUnavailable:
            return
        if IMAGERY in fitted.kernels:
            yield IMAGERY, imagery_graph(fitted.plan, fitted.projections[IMAGERY], network)
        if PHOTOS in fitted.kernels:
            yield PHOTOS, photos_graph(fitted.projections[PHOTOS], network)
    yield ANSWERS, answering_graph(fitted)
