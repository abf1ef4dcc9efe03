"""A released model of grades, run on the hub's own pictures."""

from functools import cache, partial

import numpy as np
import onnxruntime
from PIL import Image, ImageOps

from tests.stac_export.releasing import model_file, properties_of
from training.grades.things import Things
from training.learners.objects.columns import matrix_of
from training.learners.objects.views import Sheet, View


def released_answers(release):
    """For every footprint, from nothing of the model but its item and graphs."""
    things, properties = Things(release.project), properties_of(release)
    how, sources = properties["trainathon:preprocessing"], things.sources(things.plan)
    sizes = {each["name"]: each["input"]["shape"] for each in properties["mlm:input"]}
    session = cache(lambda name: onnxruntime.InferenceSession(model_file(release, f"{name}.onnx")))
    given = {}
    if "columns" in sizes:
        given["columns"] = matrix_of(
            things.columns, [(each["name"], each["equals"]) for each in how["columns"]]
        )
    if "imagery" in sizes:
        sheet_at = cache(partial(Sheet, sources["imagery"].scene))
        cuts = (_cuts(how, shape, sheet_at, sources["imagery"].scene) for shape in things.shapes)
        given["imagery"] = np.concatenate([session("imagery").run(None, each)[0] for each in cuts])
        given["places"] = things.places
    if "photos" in sizes:
        given["photos"] = np.full((len(things.ids), sizes["photos"][1]), np.nan, np.float32)
        for row, paths in zip(given["photos"], sources["photos"].paths, strict=True):
            if squares := [
                ImageOps.pad(Image.open(each).convert("RGB"), tuple(sizes["photo"][2:])) for each in paths
            ]:
                row[:] = session("photos").run(None, {"photo": np.array(squares).transpose(0, 3, 1, 2)})[0]
    return session("model").run(None, given)[0]


def _cuts(how, shape, sheet_at, scene):
    cuts = {
        each["name"]: View(each["growth"], each["metres"]).mask(shape, each["pixels"])
        for each in how["masks"]
    }
    for each in how["pictures"]:
        view = View(each["growth"], each["metres"], each["chips"] == "before" and scene.before is not None)
        picture = sheet_at(view.place(shape, scene.pixels.resolution)).cut(view, shape, each["pixels"])
        cuts[each["name"]] = picture[..., :3].transpose(2, 0, 1)
    return {name: each[None] for name, each in cuts.items()}
