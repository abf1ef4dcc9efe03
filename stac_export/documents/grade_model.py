"""What the item of a model of grades says of its inputs and outputs."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from hub.imagery.layer import PLANE
from stac_export.building.draft import Draft
from stac_export.documents.model import BANDS, COLOURS, Particulars, onnx_asset, output_classes, weights_asset
from stac_export.documents.parts import Document
from stac_export.models import Collection
from training.learners.objects.model import ALL, COLUMNS, IMAGERY, PHOTOS, ObjectModel
from training.learners.objects.views import FARTHEST_SHIFT_METRES
from training.models import Model

if TYPE_CHECKING:
    import onnx

Kind = Collection.Kind
ANSWERS = "model"
# Each graph's asset and its title.
GRAPHS = {
    ANSWERS: ("onnx", "From digests, places and columns to answers"),
    IMAGERY: ("onnx_imagery", "From the pictures of footprints to their digests"),
    PHOTOS: ("onnx_photos", "From the photos of one thing to its digest"),
}
# By how many dimensions an input has: what they are, and what it is unless `MEANINGS` says.
FORMS = {
    2: (["batch", "channel"], ""),
    3: (["batch", "height", "width"], "The share of each cell that is on the footprint, north up."),
    4: (["batch", "bands", "height", "width"], "Colour bytes, north up. Do not normalise them."),
}
MEANINGS = {
    IMAGERY: "What onnx_imagery gives.",
    PHOTOS: "What onnx_photos gives for each thing, or NaN for one with no photo.",
    "photo": "Every photo of one thing, upright, fitted bicubically into the middle of a black square.",
    "places": f"The centre of each footprint's bounds, in {PLANE}. Neighbours bear on each other's answers.",
    COLUMNS: "One for each of `columns` in trainathon:preprocessing. If `equals` is null: the number, or NaN "
    "if there is none. Otherwise 1 if the text, trimmed and case-folded, is that, and else 0.",
}
LOOKING = f"`looks` says how each kind of chip becomes colours. {COLOURS}"
CUTTING = (
    " Each of `pictures` and `masks` is a square in `crs` about the centre of the footprint's bounds: "
    "`growth` times their longer side, and `metres` of ground more. Resample it bicubically to `pixels`."
)
COMPARING = (
    " First give the `before` imagery the histogram of the `source` imagery in each band, a few hundred "
    f"pixels at a time, and shift the one that `moved` names by up to {FARTHEST_SHIFT_METRES} m to fit the "
    "other (training.learners.objects.alignment in Trainathon)."
)


@dataclass(frozen=True)
class GraphFile:
    path: Path
    inputs: dict[str, tuple[list[int], str]]
    """The shape and type of each."""

    @classmethod
    def of(cls, path: Path, graph: "onnx.ModelProto") -> Self:
        from onnx.helper import tensor_dtype_to_np_dtype

        tensors = {port.name: port.type.tensor_type for port in graph.graph.input}
        inputs = {
            name: (
                [dim.dim_value or -1 for dim in each.shape.dim],
                tensor_dtype_to_np_dtype(each.elem_type).name,
            )
            for name, each in tensors.items()
        }
        return cls(path, inputs)


def particulars_of(
    draft: Draft,
    model: Model,
    fitted: ObjectModel,
    weights: Path,
    graphs: Mapping[str, GraphFile],
    looks: Mapping[Kind, Document],
) -> Particulars:
    """`looks` say how each collection's chips become colours."""
    bands = {"bands": [{"name": name} for name in BANDS]} if fitted.kernels else {}
    preprocessing = _cutting(draft, fitted.plan, looks) if IMAGERY in fitted.kernels else {}
    assets = {GRAPHS[name][0]: onnx_asset(each.path, GRAPHS[name][1], bands) for name, each in graphs.items()}
    assets["weights"] = weights_asset(weights, "All that it learned, without the encoder", "numpy", bands)
    return Particulars(
        assets=assets,
        properties={
            "mlm:tasks": [draft.purpose],
            "mlm:framework": "ONNX" if graphs else "NumPy",
            "mlm:pretrained": bool(fitted.kernels),
            "mlm:pretrained_source": fitted.encoder or None,
            "mlm:input": [
                _input(name, shape, data_type, GRAPHS[graph][0])
                for graph, each in graphs.items()
                for name, (shape, data_type) in each.inputs.items()
            ],
            "mlm:output": [_output(draft)],
            **bands,
            "trainathon:preprocessing": preprocessing
            | {"columns": [{"name": name, "equals": text} for name, text in fitted.inputs]},
            **({} if draft.project.recipe.number else {"trainathon:postprocessing": _choosing(fitted)}),
            "trainathon:card": model.card,
        },
    )


def _cutting(draft: Draft, plan: str, looks: Mapping[Kind, Document]) -> Document:
    from training.learners.objects.portable_digests import masks_of, pictures_of

    main = Kind.BEFORE if plan == "forecast" and draft.before else Kind.SOURCE
    pictures, masks = (
        [
            {"name": name, "growth": view.growth, "metres": view.metres, "pixels": side}
            | ({"chips": Kind.BEFORE if view.is_before else main} if has_chips else {})
            for name, (view, side) in views.items()
        ]
        for views, has_chips in [(pictures_of(plan), True), (masks_of(plan), False)]
    )
    used = {kind: look for kind, look in looks.items() if any(each["chips"] == kind for each in pictures)}
    is_fitted = draft.project.offset_east or draft.project.offset_north
    return {
        "description": LOOKING + COMPARING * (len(used) > 1) + CUTTING,
        "looks": used,
        "moved": (Kind.BEFORE if is_fitted else Kind.SOURCE) if len(used) > 1 else None,
        "crs": PLANE,
        "pictures": pictures,
        "masks": masks,
    }


def _input(name: str, shape: list[int], data_type: str, asset: str) -> Document:
    order, meaning = FORMS[len(shape)]
    return {
        "name": name,
        "description": f"For {asset}. {MEANINGS.get(name, meaning)}",
        "bands": BANDS if "bands" in order else [],
        "input": {"shape": shape, "dim_order": order, "data_type": data_type},
    }


def _output(draft: Draft) -> Document:
    recipe = draft.project.recipe
    name, meaning = ("value", f"The {recipe.column}") if recipe.number else ("chances", "Each class's chance")
    return {
        "name": name,
        "description": f"{meaning}, from onnx. NaN if it reads imagery, and no picture shows the thing.",
        "tasks": [draft.purpose],
        "result": {
            "shape": [-1, len(recipe.classes)],
            "dim_order": ["batch", "channel"],
            "data_type": "float32",
        },
        **({} if recipe.number else output_classes(draft)),
    }


def _choosing(fitted: ObjectModel) -> Document:
    return {
        "description": "The hub's grade is the class whose chance, times its weight, is greatest.",
        "weights": fitted.preferences[ALL].tolist(),
    }
