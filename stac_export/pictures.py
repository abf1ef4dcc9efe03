"""Map tiles of a release: its imagery, with the very labels that it holds drawn on top."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely
from PIL import Image, ImageDraw
from rasterio.features import rasterize
from rasterio.transform import from_bounds

from hub.cache import cache_dir
from hub.files import replacing
from hub.geo.geojson import written_features
from hub.geo.lines import line_parts
from hub.geo.plane import tile_bounds, to_lonlat, to_plane
from hub.imagery import tiles
from hub.imagery.layer import open_layer
from hub.storage.files import stored_path
from stac_export import layout
from stac_export.models import Collection, Item, Release
from stac_export.serving.index import index_of
from stac_export.serving.places import touched

SIDE = 512
# With more chips than this in a tile, their labels are too small to see.
MOST_LABELLED = 40
PLAIN_GROUND = (98, 110, 120, 255)
SPLIT_COLOURS = {"validation": "#56b4e9", "test": "#ff4fd8"}
SAMPLES = 6
# Chips are chosen for show among so many, evenly spread.
CANDIDATES = 120


class Canvas:
    """Shapes are in longitude and latitude."""

    def __init__(self, zoom: int, x: int, y: int) -> None:
        self.bounds = tile_bounds(zoom, x, y)
        self.window = to_lonlat(shapely.box(*self.bounds))
        self.grid = from_bounds(*self.bounds, SIDE, SIDE)
        self.picture = Image.new("RGBA", (SIDE, SIDE))

    def show(self, pixels: np.ndarray, within: Sequence[shapely.Geometry]) -> None:
        inside = rasterize(to_plane(within), (SIDE, SIDE), transform=self.grid, dtype=np.uint8)
        self.picture.alpha_composite(Image.fromarray(pixels * inside[:, :, None]))

    def outline(self, shape: shapely.Geometry, colour: str, width: int, fill: Any = None) -> None:
        pen = ImageDraw.Draw(self.picture)
        for line in line_parts(shape.boundary if shape.area else shape):
            corners = np.column_stack(~self.grid * shapely.get_coordinates(to_plane(line)).T).ravel().tolist()
            if fill:
                pen.polygon(corners, fill)
            pen.line(corners, colour, width, joint="curve")


def tile(release: Release, kind: str, zoom: int, x: int, y: int) -> bytes:
    """`kind` names the imagery to show. Nothing is drawn from beyond the release's chips."""
    path = cache_dir("release-tiles") / release.folder / f"{kind}-{zoom}-{x}-{y}.webp"
    with contextlib.suppress(FileNotFoundError):
        return path.read_bytes()
    canvas = Canvas(zoom, x, y)
    if release.is_totals:
        _draw_totals(canvas, release)
    else:
        _draw_chips(canvas, release, kind)
    if not canvas.picture.getbbox():
        return tiles.blank()
    body = tiles.encode(np.asarray(canvas.picture).transpose(2, 0, 1))
    with replacing(path) as draft:
        draft.write_bytes(body)
    return body


def samples(release: Release) -> list[dict[str, Any]]:
    """The fullest chips of each split, in turn."""
    items = Item.objects.filter(collection__name=release.main_collection)
    names = list(items.order_by("name").values_list("name", flat=True))
    rows = Item.objects.filter(name__in=names[:: len(names) // CANDIDATES + 1]).values_list(
        "name", "document"
    )
    by_split: dict[str, list[dict[str, Any]]] = {}
    for name, document in rows:
        split, zoom, x, y = _parts_of(name)
        count = sum(
            each["count"] for each in json.loads(document)["properties"]["label:overviews"][0]["counts"]
        )
        by_split.setdefault(split, []).append({"split": split, "zoom": zoom, "x": x, "y": y, "count": count})
    ranked = [
        (rank, chip)
        for chips in by_split.values()
        for rank, chip in enumerate(sorted(chips, key=lambda each: -each["count"]))
    ]
    return [chip for _, chip in sorted(ranked, key=lambda pair: pair[0])[:SAMPLES]]


def _parts_of(item: str) -> tuple[str, int, int, int]:
    split, zoom, x, y = item.split("_")[-4:]
    return split, int(zoom), int(x), int(y.rstrip("abcd"))


def _draw_chips(canvas: Canvas, release: Release, kind: str) -> None:
    collection = release.collections.only("release").get(kind=Collection.Kind.LABELS)
    index = index_of(collection)
    near = Item.objects.only("name", "geometry").in_bulk(index.pks[touched(index, canvas.window)].tolist())
    chips = [(item.name, item.geometry) for item in near.values()]
    if not chips:
        return
    if kind in release.layer_keys:
        pixels = open_layer(release.layer_keys[kind]).render(canvas.bounds, SIDE, SIDE).transpose(1, 2, 0)
    else:
        pixels = np.full((SIDE, SIDE, 4), PLAIN_GROUND, np.uint8)
    canvas.show(np.ascontiguousarray(pixels), [ground for _, ground in chips])
    if len(chips) <= MOST_LABELLED:
        colours = {each["name"]: each["colour"] for each in release.summary["classes"]}
        for name, _ in chips:
            for shape, said in _features(release, f"{name}/labels.geojson"):
                canvas.outline(shape, colours[said["class"]], 2)
    for name, ground in chips:
        if colour := SPLIT_COLOURS.get(_parts_of(name)[0]):
            canvas.outline(ground, colour, 4)


def _draw_totals(canvas: Canvas, release: Release) -> None:
    cells = [
        (shape, sum(value or 0 for name, value in said.items() if name.startswith("total_")))
        for shape, said in _features(release, layout.TOTALS)
    ]
    most = max(total for _, total in cells)
    for shape, total in cells:
        if shape.intersects(canvas.window):
            fill = (255, 216, 77, round(70 + 185 * total / most)) if total else PLAIN_GROUND
            canvas.outline(shape & canvas.window.buffer(canvas.window.length / 40), "#ffffff", 1, fill)


def _features(release: Release, name: str) -> Iterator[tuple[shapely.Geometry, dict[str, Any]]]:
    for feature in written_features(stored_path(f"{release.folder}/{release.main_collection}/{name}")):
        yield shapely.geometry.shape(feature["geometry"]), feature["properties"]
