"""Reading any part of a layer, at any scale, in the Web Mercator plane."""

import functools
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from rasterio.errors import NotGeoreferencedWarning
from rasterio.features import geometry_mask
from rasterio.io import DatasetReader
from rasterio.transform import from_bounds
from rasterio.windows import Window
from rio_tiler.errors import RioTilerError
from rio_tiler.io import Reader

from hub.geo.plane import Bounds, to_plane
from hub.imagery.look import Look, data_bands
from hub.imagery.models import Imagery, stack_of
from hub.projects.models import Project
from hub.storage.files import storage

PLANE = "EPSG:3857"
# JPEG, and resampling along its edge, leave black padding some levels above zero.
PADDING = 12
warnings.filterwarnings("ignore", module="rio_tiler")
# rasterio silences this around its own scratch rasters, but in a way that threads undo for each other.
warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)


@dataclass(frozen=True)
class Layer:
    key: str
    resolution: float
    look: Look
    files: list[str]
    coverage: shapely.STRtree
    # A delivery is shown on its own ground, and elsewhere whatever was shown before it came.
    ground: shapely.Geometry | None = None
    under: "Layer | None" = None

    def render(self, bounds: Bounds, width: int, height: int) -> np.ndarray:
        """RGBA bytes, as mappers and learners see them. Alpha is 0 where there is no imagery."""
        return self.patched(Layer.own_picture, bounds, width, height)

    def patched(
        self, draw: "Callable[[Layer, Bounds, int, int], np.ndarray]", bounds: Bounds, width: int, height: int
    ) -> np.ndarray:
        """Each pixel as `draw` gives it for the layer that is shown there."""
        if self.under is None or self.ground is None:
            return draw(self, bounds, width, height)
        below, own = (
            self.under.patched(draw, bounds, width, height),
            shapely.clip_by_rect(self.ground, *bounds),
        )
        if not own.area:
            return below
        is_own = geometry_mask([own], (height, width), from_bounds(*bounds, width, height), invert=True)
        return np.where(is_own, draw(self, bounds, width, height), below)

    def own_picture(self, bounds: Bounds, width: int, height: int) -> np.ndarray:
        picture = np.zeros((4, height, width), np.uint8)
        values = self.read(bounds, width, height, self.look.bands)
        if values is not None:
            valid = ~np.ma.getmaskarray(values).all(axis=0)
            picture[:3] = self.look.colours(values.data) * valid
            picture[3] = valid * np.uint8(255)
        return picture

    def read(
        self, bounds: Bounds, width: int, height: int, bands: Sequence[int] | None = None
    ) -> np.ma.MaskedArray | None:
        """Its own rasters' values, or None if none lies there. Where they overlap, the first one wins.

        Its black padding does not, even if no mask marks it.
        """
        mosaic = None
        # A raster that only touches the edge has no pixel's middle on it.
        inner = np.add(bounds, np.array([1, 1, -1, -1]) * (bounds[2] - bounds[0]) / width / 4)
        found = np.sort(self.coverage.query(shapely.box(*inner), predicate="intersects"))
        for index in found:
            part = self._read_raster(self.files[index], bounds, width, height, bands)
            if part is None:
                continue
            if mosaic is not None:
                takes = np.ma.getmaskarray(mosaic) | (self._is_blank(mosaic) & ~self._is_blank(part))
                part = np.ma.where(takes, part, mosaic)
            mosaic = part
            if index == found[-1] or not self._is_blank(mosaic).any():
                break
        return mosaic

    def _is_blank(self, values: np.ma.MaskedArray) -> np.ndarray:
        darkest = PADDING if values.dtype == np.uint8 else 0
        is_black = (np.abs(values.data) <= darkest).all(axis=0) & (not self.look.palette)
        return np.ma.getmaskarray(values)[0] | is_black

    def _read_raster(
        self, file: str, bounds: Bounds, width: int, height: int, bands: Sequence[int] | None
    ) -> np.ma.MaskedArray | None:
        method = "nearest" if self.look.palette else "bilinear"
        try:
            with storage().raster(file) as raster:
                if bands and (window := _own_pixels(raster, bounds, width, height)):
                    values = raster.read(bands, window=window, masked=True)
                else:
                    with Reader(file, dataset=raster) as reader:
                        values = reader.part(
                            bounds,
                            dst_crs=PLANE,
                            bounds_crs=PLANE,
                            indexes=bands,
                            width=width,
                            height=height,
                            resampling_method=method,
                            reproject_method=method,
                        ).array
        except RioTilerError:
            return None
        if values.dtype.kind == "f":
            values = np.ma.masked_invalid(values)
        # A pixel is missing only if all its bands are: a deep shadow can equal nodata in one of them.
        missing = np.ma.getmaskarray(values).all(axis=0)
        return np.ma.MaskedArray(values.data, np.broadcast_to(missing, values.shape))


def _own_pixels(raster: DatasetReader, bounds: Bounds, width: int, height: int) -> Window | None:
    """Where the pixels asked for are the raster's own, as with map tiles. Reading those needs no warp."""
    corners = np.array([~raster.transform * bounds[::3], ~raster.transform * bounds[2:0:-1]])
    (left, top), (right, bottom) = whole = corners.round().astype(int).tolist()
    fits = np.abs(corners - whole).max() < 0.01 and (right - left, bottom - top) == (width, height)
    is_inside = min(left, top) >= 0 and right <= raster.width and bottom <= raster.height
    return Window(left, top, width, height) if fits and is_inside and raster.crs == PLANE else None


class EveryBand:
    """A layer whose pictures go on with each band's own values, if the colours leave anything out."""

    def __init__(self, layer: Layer) -> None:
        self.layer, self.resolution = layer, layer.resolution
        first = layer
        while first.under:
            first = first.under
        self.key = f"{layer.key}+bands" if first.look.levels else layer.key
        with storage().raster(first.files[0]) as raster:
            self.bands = data_bands(raster) if first.look.levels else []

    def render(self, bounds: Bounds, width: int, height: int) -> np.ndarray:
        return self.layer.patched(self._own, bounds, width, height)

    def _own(self, layer: Layer, bounds: Bounds, width: int, height: int) -> np.ndarray:
        picture = layer.own_picture(bounds, width, height)
        measures = np.zeros((len(self.bands), height, width), np.uint8)
        if self.bands and (values := layer.read(bounds, width, height, self.bands)) is not None:
            measures = layer.look.measures(values.data) * (picture[3] > 0)
        return np.concatenate([picture, measures])


@functools.lru_cache(maxsize=32)
def open_layer(key: str) -> Layer:
    """The layer with this key. Its pixels never change, so it is looked up once."""
    imagery = Imagery.objects.defer("coverage").get(key=key)
    rasters = list(imagery.rasters.order_by("pk"))
    under = ground = None
    if imagery.ground is not None:
        under = open_layer(stack_of(imagery.project_id).filter(pk__lt=imagery.pk).values_list("key")[0][0])
        ground = to_plane(imagery.ground)
    return Layer(
        key=key,
        # Models keep the scale that they were trained at.
        resolution=under.resolution if under else imagery.resolution,
        ground=ground,
        under=under,
        look=Look(**imagery.look),
        files=[raster.file for raster in rasters],
        coverage=shapely.STRtree(to_plane([raster.coverage for raster in rasters])),
    )


def layer_of(project: Project, role: str = Imagery.Role.CURRENT) -> Layer:
    return open_layer(stack_of(project, role).values_list("key", flat=True)[0])
