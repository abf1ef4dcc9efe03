"""What the item of a pixel model says of its inputs and outputs."""

from pathlib import Path

import pystac

from hub.geo.geojson import geometry_json
from hub.imagery.layer import PLANE
from stac_export.building.draft import Draft
from stac_export.building.weights import without_paths
from stac_export.documents.model import BANDS, COLOURS, Particulars, onnx_asset, output_classes, weights_asset
from stac_export.documents.parts import Document
from training.models import Model

MAPS = {
    "mask": "From 0 to 1: the chance that the cell is on an object.",
    "edge": "From 0 to 1: 1 on an outline, also one between two objects, and 0.6 a cell away from it.",
    "depth": "From 0 to 1: the distance from the outline, as a share of the greatest in that object.",
    "round": "From 0 to 1, on objects: the chance that the object is round.",
    "direction_cos": "On objects: the cosine of four times the angle of the walls, anticlockwise from east.",
    "direction_sin": "On objects: the sine of four times that angle.",
    "offset_x": "On objects: how many cells east of here the object's centre lies.",
    "offset_y": "On objects: how many cells north of here the object's centre lies.",
}
PREPROCESSING = (
    f"{COLOURS} Resample bicubically, so that a pixel is `resolution` units of `crs` wide, and cut windows "
    "of `window` pixels."
)
BLENDING = (
    "A window is least reliable at its rim, so overlap them. The hub averages `grids` grids of windows, each "
    "shifted by 1/`grids` of a window and turned a quarter from the last, with weights that rise from the "
    "rim over a quarter of a window, and sets `mask` to 0 where there is no imagery. "
)
OUTLINING = (
    "Cells with `mask` above "
    "`least_mask` are on objects, which a watershed on `depth` - `edge` / 2 tells apart. An object's class "
    "is the one whose map has the highest mean on it. `cutoff` is no threshold on any map: it is the least "
    "confidence of a whole outline that the hub suggests, which it finds from the outline's cells and "
    "`calibration` (training.learners.confidence in Trainathon)."
)
FURTHER_BANDS = (
    " If there are `levels`, every band of the chip follows those three, in order: map its 15 levels to even "
    "steps from 0 to 255, interpolating between them, and round."
)
# What differs for a model of lines or of areas: its mask, and what is made of it.
EXTENTS = {
    "line": (
        "From 0 to 1: highest on a centre line, and 0.6 of that 1.8 cells away from it.",
        "The ridges of `mask` are thinned to lines, and those whose mean is at least `cutoff` are kept. "
        "Short spurs are dropped and short gaps bridged (training.learners.centrelines in Trainathon).",
    ),
    "area": (
        "From 0 to 1: the chance that the cell is in an area.",
        "Cells with `mask` above `cutoff` are in areas, each of the class whose map is highest there.",
    ),
}


def particulars_of(
    draft: Draft, model: Model, weights: Path, onnx: Path | None, look: Document
) -> Particulars:
    """`look` says how a chip's values become colours."""
    card = without_paths(model.card, model)
    shape = card.get("shape")
    return Particulars(
        assets=_assets(weights, onnx, card),
        properties={
            "mlm:tasks": _tasks(card),
            "mlm:framework": "PyTorch",
            "mlm:pretrained": True,
            "mlm:pretrained_source": without_paths(model.encoder, model),
            "mlm:input": [_input(card)],
            "mlm:output": [_output(draft, card)],
            "mlm:hyperparameters": {"cutoff": model.cutoff, "deep": model.deep},
            "bands": _bands(card),
            "trainathon:preprocessing": {
                "description": PREPROCESSING + (FURTHER_BANDS if shape else ""),
                **look,
                "crs": PLANE,
                "resolution": card.get("resolution"),
                "window": card.get("input_size"),
            },
            "trainathon:maps": _maps(draft, card),
            "trainathon:postprocessing": {
                "description": BLENDING + (EXTENTS[shape][1] if shape else OUTLINING),
                **{name: card.get(name) for name in ("grids", "least_mask", "calibration")},
                "cutoff": model.cutoff,
            },
            "trainathon:card": card,
            "trainathon:object_size": model.object_size,
            **({"trainathon:seen": geometry_json(model.seen)} if model.seen else {}),
        },
    )


def _tasks(card: Document) -> list[str]:
    return ["semantic-segmentation" if card.get("shape") else "instance-segmentation"]


def _band_names(card: Document) -> list[str]:
    return [*BANDS, *(f"band_{index + 1}" for index in range(card.get("further_bands", 0)))]


def _bands(card: Document) -> list[Document]:
    """mlm wants these on the item, which STAC allows only if an asset has them too."""
    return [{"name": name} for name in _band_names(card)]


def _assets(weights: Path, onnx: Path | None, card: Document) -> dict[str, pystac.Asset]:
    bands = {"bands": _bands(card)}
    title = (
        "Weights of the head and the tuned encoder" if card.get("encoder_tuned") else "Weights of the head"
    )
    runnable = {"onnx": onnx_asset(onnx, "The whole model, ready to run", bands)} if onnx else {}
    return runnable | {"weights": weights_asset(weights, title, "torch", bands)}


def _input(card: Document) -> Document:
    side = card.get("input_size", -1)
    return {
        "name": "image",
        "description": "Windows of colour bytes, north up, made as trainathon:preprocessing says. "
        "Do not normalise them: the model does.",
        "bands": _band_names(card),
        "input": {
            "shape": [-1, len(_band_names(card)), side, side],
            "dim_order": ["batch", "bands", "height", "width"],
            "data_type": "uint8",
        },
        "value_scaling": None,
        "resize_type": "interpolation-cubic",
    }


def _output(draft: Draft, card: Document) -> Document:
    side = card.get("output_size", -1)
    return {
        "name": "maps",
        "description": "The maps that trainathon:maps lists, north up, over the same ground as the window. "
        "trainathon:postprocessing says how they become shapes.",
        "tasks": _tasks(card),
        "result": {
            "shape": [-1, len(card.get("output_maps", ())) or -1, side, side],
            "dim_order": ["batch", "channel", "height", "width"],
            "data_type": "float32",
        },
        **output_classes(draft),
    }


def _maps(draft: Draft, card: Document) -> list[Document]:
    meanings = MAPS | {
        f"class_{value}": f"On objects: the logit of the class {name}. A softmax over classes gives chances."
        for value, name in enumerate(draft.project.recipe.class_names)
    }
    if shape := card.get("shape"):
        meanings["mask"] = EXTENTS[shape][0]
    return [{"name": name, "description": meanings.get(name, "")} for name in card.get("output_maps", ())]
