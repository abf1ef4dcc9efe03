"""What is new in a release, against the last one that its readers could have had."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from hub.geo.geojson import written_features
from hub.storage.files import stored_path
from hub.wording import counted
from labeling.tasks.exporting import grade_property
from stac_export import layout
from stac_export.building.contents import Contents
from stac_export.models import Collection, Release


def changes_in(contents: Contents) -> dict[str, Any] | None:
    """A public release says nothing of a private one. Totals are never compared, lest small counts show."""
    draft, new = contents.draft, contents.summary
    earlier = Release.objects.published().filter(project=draft.project, is_totals=False)
    last = (earlier.filter(is_public=True) if draft.is_public else earlier).first()
    if last is None or draft.project.is_sensitive:
        return None
    recipe = draft.project.recipe
    grade = grade_property(recipe) if recipe.number else "class"
    attributes = [grade, *(each.name for each in recipe.attributes)]
    was = _digests(stored_path(f"{last.folder}/{last.main_collection}/{layout.ALL_LABELS}"), attributes)
    now = _digests(draft.new_folder(Collection.Kind.LABELS) / layout.ALL_LABELS, attributes)
    _, before, after = np.intersect1d(was[:, 0], now[:, 0], return_indices=True)
    differs = (was[before] != now[after]).sum(axis=0).tolist()
    counts = {
        "labels_added": int(np.isin(now[:, 0], was[:, 0], invert=True).sum()),
        "labels_removed": int(np.isin(was[:, 0], now[:, 0], invert=True).sum()),
        "labels_reclassified": differs[1],
        "labels_at_another_level": differs[2],
        "chips_added": new.get("chips", 0) - last.summary.get("chips", 0),
    }
    return {"since": last.name, **counts, "sentences": _sentences(counts, last.summary, new)}


def _digests(path: Path, attributes: list[str]) -> np.ndarray:
    """For each label, a number for its shape or row, one for its class and attributes, one for its level."""

    def digest(value: object) -> int:
        return int.from_bytes(hashlib.blake2b(json.dumps(value).encode(), digest_size=8).digest())

    def digests(feature: dict[str, Any]) -> list[int]:
        said = feature["properties"]
        thing = feature["geometry"] or said["footprint"]
        return [*map(digest, [thing, [said.get(name) for name in attributes], said["level"]])]

    return np.fromiter(map(digests, written_features(path)), np.dtype((np.uint64, 3)))


def _sentences(counts: dict[str, int], old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    chips, grade = counts["chips_added"], "number" if "number" in new else "class"
    found = [
        f"{counted(count, noun)} {what}."
        for count, noun, what in [
            (counts["labels_added"], "label", "added or redrawn"),
            (counts["labels_removed"], "label", "removed or replaced"),
            (counts["labels_reclassified"], "label", f"given another {grade} or attribute"),
            (counts["labels_at_another_level"], "label", "at another level of validation"),
            (abs(chips), "chip", "more" if chips > 0 else "fewer"),
        ]
        if count
    ]
    if (model := new["model"]) and model["id"] != (old["model"] or {}).get("id"):
        found.append(f"Model {model['version']} is new.")
    if any(old[name] != new[name] for name in ("label_licences", "imagery", "before")):
        found.append("The licences, or the facts about the imagery, have changed.")
    return found or ["The labels are the same."]
