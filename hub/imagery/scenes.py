"""From files, folders and zips as people hand them over, to one raster for each scene."""

import contextlib
import datetime
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from django.utils.translation import gettext as _

from hub.archives import is_hidden, unpacked
from hub.errors import HubError
from hub.files import require_file, scratch_folder
from hub.imagery import mbtiles
from hub.imagery.look import data_bands
from hub.imagery.rasters import WORLD_FILES, Unplaced, open_upright
from hub.imagery.storing import rewrite
from hub.progress import Progress

PICTURES = (".jpg", ".jpeg", ".png", ".webp")
RASTERS = (".tif", ".tiff", ".jp2", ".j2k", ".mbtiles", *PICTURES)
# No others, since GDAL would open an .ovr or a .msk in any format, even one that points elsewhere.
SIDECARS = (*WORLD_FILES, ".prj", ".aux.xml")
MOST_BYTES = 200_000_000_000


@dataclass
class Gathering:
    """The rasters found so far, which last until it is closed, and what was said of them."""

    stack: contextlib.ExitStack
    folder: Path
    crs: str
    paths: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    credits: list[str] = field(default_factory=list)
    licences: list[str] = field(default_factory=list)
    """One for each raster whose source says anything of its terms."""
    dates: list[datetime.date] = field(default_factory=list)

    def new_path(self, name: str) -> Path:
        """Alone in a folder, so that GDAL takes nothing for its sidecar."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        return folder / (re.sub(r"[^\w.-]+", "_", name).strip(".")[-100:] or "imagery")

    def add_files(self, paths: Sequence[Path], progress: Progress) -> None:
        files = [found for path in paths for found in self._expanded(path, progress)]
        for path in [each for each in files if each.suffix.lower() == ".mbtiles"]:
            files.remove(path)
            self.paths += mbtiles.as_rasters(path, self.new_path(path.name), progress)
            self.credits.append(mbtiles.credit(path))
        for scene in self.scenes_among(files):
            self.add_bands(dict(zip(_differences(scene), scene, strict=True)), progress)

    def scenes_among(self, files: Sequence[Path]) -> list[list[Path]]:
        """The files of each scene, apart from those that would have to be unpacked first."""
        plain = [each for each in files if each.suffix.lower() not in (".zip", ".mbtiles")]
        return _by_scene(self._without_previews(plain), self.crs)

    def add_bands(self, files: dict[str, Path], progress: Progress) -> None:
        """One scene, from one file or from a file for each of its bands."""
        first, *others = files.values()
        if not others:
            self.paths.append(first)
            return
        self.paths.append(self.new_path(f"{first.stem}.tif"))
        with contextlib.ExitStack() as opened:
            bands = [(opened.enter_context(open_upright(path, self.crs)), 1) for path in files.values()]
            rewrite(bands, self.paths[-1], names=list(files), progress=progress)
        note = f"Files of the same ground were taken as the bands {', '.join(files)}."
        self.notes += [note] * (note not in self.notes)

    def _expanded(self, path: Path, progress: Progress) -> list[Path]:
        if path.is_dir():
            inside = sorted(each for each in path.rglob("*") if not is_hidden(str(each.relative_to(path))))
            # Zips in a folder are its scenes only if it holds none that are unpacked.
            found = _named(inside, RASTERS) or [
                each for zipped in _named(inside, [".zip"]) for each in self._expanded(zipped, progress)
            ]
        elif path.suffix.lower() == ".zip":
            progress(0, f"Unpacking {path.name}")
            found = _named(self.stack.enter_context(unpacked(path, RASTERS + SIDECARS, MOST_BYTES)), RASTERS)
        else:
            require_file(path)
            return [path]
        if not found:
            text = _("%(file)s holds no imagery. Put GeoTIFF, JPEG 2000, MBTiles, JPEG or PNG files in it.")
            raise HubError(text % {"file": path.name})
        return found

    def _without_previews(self, files: list[Path]) -> list[Path]:
        """Deliveries come with thumbnails and logos. A picture counts if it is placed, and is no copy."""
        pictures = _named(files, PICTURES)
        scenes = [each for each in files if each.suffix.lower() not in PICTURES]
        extents = {_ground_of(each, self.crs)[0] for each in scenes} if pictures else set()
        kept, refusals = [], {}
        for picture in pictures:
            try:
                if _ground_of(picture, self.crs)[0] not in extents and not (scenes and _is_browse(picture)):
                    kept.append(picture)
            except Unplaced as error:
                refusals[picture] = error
        # Among pictures alone, one that has lost its world file would be a hole in the map.
        if lost := [error for picture, error in refusals.items() if not scenes and not _is_browse(picture)]:
            raise lost[0]
        if refusals and not (scenes or kept):
            raise next(iter(refusals.values()))
        if left_out := sorted(each.name for each in set(pictures) - set(kept)):
            self.notes.append(f"Left out as previews: {', '.join(left_out[:5])}{'…' * (len(left_out) > 5)}")
        return scenes + kept


@contextlib.contextmanager
def gathering(crs: str = "") -> Iterator[Gathering]:
    with contextlib.ExitStack() as stack:
        yield Gathering(stack, stack.enter_context(scratch_folder()), crs)


def with_sidecars(uploads: Sequence[Path]) -> list[Path]:
    """The uploads that are imagery. Each was alone in its folder, and now has its own sidecars beside it."""
    sidecars = _named(uploads, SIDECARS)
    rasters = _named(uploads, [*RASTERS, ".zip"]) or [each for each in uploads if each not in sidecars][:1]
    if not rasters:
        text = _("%(file)s only says where an image lies. Choose the image together with it.")
        raise HubError(text % {"file": uploads[0].name})
    by_stem = defaultdict(list)
    for sidecar in sidecars:
        by_stem[sidecar.name.casefold().removesuffix(".aux.xml").rpartition(".")[0]].append(sidecar)
    for raster in rasters:
        for sidecar in by_stem[raster.stem.casefold()]:
            beside, content = (
                raster.with_name(raster.stem + sidecar.name[len(raster.stem) :]),
                sidecar.read_bytes(),
            )
            if beside.exists() and beside.read_bytes() != content:
                text = _("Several files are named %(file)s. Zip their folders, and upload the zip.")
                raise HubError(text % {"file": sidecar.name})
            beside.write_bytes(content)
    return rasters


def _named(paths: Sequence[Path], suffixes: Sequence[str]) -> list[Path]:
    return [path for path in paths if path.name.lower().endswith(tuple(suffixes)) and not path.is_dir()]


def _is_browse(picture: Path) -> bool:
    return bool(re.search(r"browse|thumb|preview|quick-?look|layout|logo|icon", picture.stem, re.IGNORECASE))


def _ground_of(path: Path, crs: str) -> tuple[tuple[object, ...], int]:
    """What two files of the same ground share, and how many bands this one has."""
    with open_upright(path, crs) as raster:
        return (str(raster.crs), *(f"{edge:.8g}" for edge in raster.bounds)), len(data_bands(raster))


def _by_scene(files: list[Path], crs: str) -> list[list[Path]]:
    """Satellite products often come as a file for each band. As a mosaic, all but one would be hidden."""
    grouped = defaultdict(list)
    for path in files:
        ground, bands = _ground_of(path, crs)
        grouped[ground if bands == 1 else path].append(path)
    scenes = [sorted(each, key=lambda path: _natural(path.name)) for each in grouped.values()]
    return scenes if len({len(each) for each in scenes}) == 1 else [[path] for path in files]


def _natural(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)


def _differences(paths: list[Path]) -> list[str]:
    """The words that tell these files apart, such as B04 or VV."""
    words = [re.split(r"[\W_]+", path.stem) for path in paths]
    shared = set.intersection(*map(set, words))
    names = [" ".join(word for word in each if word not in shared) for each in words]
    # A band's name can be followed by its resolution.
    names = [band[0] if (band := re.search(r"\bB\d\w?\b", name)) else name for name in names]
    return names if len({*names} - {""}) == len(names) else [f"band{n + 1}" for n in range(len(names))]
