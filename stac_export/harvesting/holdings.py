"""What a dataset's labels collections hold: labels, and the ground that they finish in each split."""

from dataclasses import dataclass, field, replace
from typing import Any

import shapely

from hub import licences
from hub.errors import HubError
from hub.geo.lines import body
from hub.geo.polygons import joined
from hub.geo.vectors import Shapes
from hub.progress import Progress, stage
from hub.recipes.recipe import Recipe, parse_recipe
from hub.stac import Asset
from labeling.tasks.exporting import CLASS_COLUMN
from labeling.tasks.incoming import LICENCE_COLUMN, Incoming, Row, interpret, shapes_for
from labeling.tasks.models import Split
from stac_export.harvesting.documents import Document
from stac_export.harvesting.features import area_of, read_rows
from stac_export.harvesting.listing import MLHUB_NAME
from stac_export.harvesting.opening import Opened
from stac_export.harvesting.rasters import unknown_in

SPLITS = {
    **dict.fromkeys(["train", "training"], Split.TRAIN),
    **dict.fromkeys(["validate", "validation", "val"], Split.VALIDATION),
    **dict.fromkeys(["test", "testing"], Split.TEST),
}
# As in building=yes: the column names the thing, and the value only says that it is one.
AFFIRMATIONS = {"yes", "true"}
MOST_LABELS = 2_000_000


@dataclass(frozen=True)
class Chip:
    item: Document
    ground: shapely.Geometry
    split: str
    """Blank if the dataset does not say."""


@dataclass
class Holding:
    name: str
    chips: list[Chip]
    rows: list[Row] = field(default_factory=list)
    """Each has a class, a licence and a split, under the names that an export gives them."""
    unclear: list[shapely.Geometry] = field(default_factory=list)

    def ground(self, *splits: str) -> shapely.Geometry:
        return joined([chip.ground for chip in self.chips if not splits or chip.split in splits])

    def incoming(self, recipe: Recipe, as_class: str = "") -> Incoming:
        if as_class and (recipe.shape == "grade" or recipe.class_named(as_class) is None):
            known = "none, since each thing has its own grade" if recipe.shape == "grade" else ""
            raise HubError(f"The class for all labels can be {known or ' or '.join(recipe.class_names)}.")
        rows = [(shape, row | {CLASS_COLUMN: as_class or _class_in(row, recipe)}) for shape, row in self.rows]
        given = Shapes(self.name, [shape for shape, _row in rows], [row for _shape, row in rows])
        incoming = interpret(shapes_for(recipe, given), recipe, self.ground(), keep_splits=True)
        return replace(incoming, unclear=list(self.unclear))


def recipe_of(collection: Document) -> Recipe | None:
    try:
        return parse_recipe(collection.recipe) if collection.recipe else None
    except RecursionError:
        raise HubError(f"The recipe of {collection.id} is nested too deeply.") from None


def read_chips(source: Opened, collections: list[Document], progress: Progress) -> list[Chip]:
    chips: list[Chip] = []
    for collection in collections:
        match = None if collection.release else MLHUB_NAME.fullmatch(collection.id)
        for item in source.reader.items(collection):
            progress(0, f"Reading items: {len(chips):,}")
            if not (match or item.properties.label_type):
                continue
            stated = (item.properties.split or (match and match["split"]) or "").casefold()
            if (stated or collection.release) and stated not in SPLITS:
                raise HubError(f"The split of {item.id} is not train, validate or test.")
            # An item's own licence, if it has one, is the one that counts.
            item.license = licences.combined(item.properties.licences or collection.licences)
            chips.append(Chip(item, area_of(item.geometry, item.id), SPLITS.get(stated, "")))
    return chips


def read_holding(source: Opened, progress: Progress) -> Holding:
    holding = Holding(source.dataset.name, read_chips(source, source.main, stage(progress, 0, 0.3)))
    if not holding.chips:
        raise HubError(f"{source.dataset} has no items with labels.")
    collection = source.main[0]
    if collection.release and "all_labels" in collection.assets:
        _read_release(source, holding, stage(progress, 0.3, 1))
    else:
        _read_items(source, holding, stage(progress, 0.3, 1))
    return holding


def _read_release(source: Opened, holding: Holding, progress: Progress) -> None:
    collection, reader = source.main[0], source.reader
    terms = {LICENCE_COLUMN: licences.combined(collection.licences) or licences.PROPRIETARY}
    rows = read_rows(reader, collection, collection.assets["all_labels"])
    holding.rows = [(shape, terms | row) for shape, row in rows]
    _require_few(holding)
    recipe = recipe_of(collection)
    # A mask of grades knows only the footprints, and the labels say where those are.
    if recipe and recipe.shape == "grade":
        return
    bodies = shapely.STRtree([shapely.make_valid(body(shape)) for shape, _ in rows if shape and shape.length])
    for done, chip in enumerate(holding.chips):
        progress(done / len(holding.chips), f"Reading masks: {done:,} of {len(holding.chips):,}")
        if "mask" not in chip.item.assets:
            raise HubError(f"{chip.item.id} has no mask to say where its labels are complete.")
        mask = reader.file(chip.item, chip.item.assets["mask"])
        near = list(bodies.geometries.take(bodies.query(chip.ground)))
        holding.unclear += unknown_in(mask, chip.item.id, chip.ground, near)
        mask.unlink()


def _read_items(source: Opened, holding: Holding, progress: Progress) -> None:
    # Where chips overlap, an object's first copy is kept, and that must be the held-out one.
    order = [Split.TEST, Split.VALIDATION, Split.TRAIN, ""]
    for done, chip in enumerate(sorted(holding.chips, key=lambda chip: order.index(chip.split))):
        progress(done / len(holding.chips), f"Reading labels: {done:,} of {len(holding.chips):,}")
        column = chip.item.properties.class_column or CLASS_COLUMN
        known = {LICENCE_COLUMN: chip.item.license or licences.PROPRIETARY, "split": chip.split}
        for shape, row in read_rows(source.reader, chip.item, _vector_asset(chip.item)):
            others = {k: v for k, v in row.items() if k.strip().casefold() not in (CLASS_COLUMN, *known)}
            named = {CLASS_COLUMN: row.get(column, row.get(CLASS_COLUMN))}
            holding.rows.append((shape, others | known | named))
        _require_few(holding)


def _class_in(row: dict[str, Any], recipe: Recipe) -> object:
    value = row.get(CLASS_COLUMN)
    return None if str(value).casefold() in AFFIRMATIONS and not recipe.class_named(value) else value


def _vector_asset(item: Document) -> Asset:
    def is_geojson(asset: Asset) -> bool:
        return "geo+json" in asset.type or asset.href.partition("?")[0].lower().endswith(".geojson")

    found = sorted(item.assets.items(), key=lambda pair: pair[0] != "labels")
    asset = next((asset for _key, asset in found if is_geojson(asset)), None)
    if asset is None:
        raise HubError(f"{item.id} has no labels as GeoJSON. Labels that are only masks cannot be imported.")
    return asset


def _require_few(holding: Holding) -> None:
    if len(holding.rows) > MOST_LABELS:
        raise HubError(f"{holding.name} has more than {MOST_LABELS:,} labels.")
