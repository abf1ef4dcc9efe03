"""Generated files to attach, and what they leave on the footprints."""

import numpy as np
from PIL import ExifTags, Image

from hub.geo.plane import shifted
from tests.hub.imagery.rasters import raster


def columns(project):
    return list(project.footprints.order_by("pk").values_list("columns", flat=True))


def beside(project, house, east=0, north=0):
    """Longitude and latitude, some metres from the middle of a house."""
    return shifted(project.footprints.order_by("pk")[house].geometry.centroid, east, north).coords[0]


def written(path, text):
    path.write_text(text)
    return path


def hurdat(*storms):
    """Each storm is an id, a name and fixes of a day, an hour, longitude, latitude, wind and pressure."""
    lines = []
    for key, name, fixes in storms:
        lines.append(f"{key}, {name:>18}, {len(fixes):>6},")
        for day, hour, lon, lat, wind, pressure in fixes:
            place = f"{abs(lat):.4f}{'NS'[int(lat < 0)]}, {abs(lon):.4f}{'EW'[int(lon < 0)]}"
            lines.append(f"{day}, {hour:02}00,  , HU, {place}, {wind:>3}, {pressure:>4},{' -999,' * 12}")
    return "\n".join(lines) + "\n"


def raster_file(path, bands, crs, transform, **options):
    return raster(path, np.asarray(bands, options.pop("dtype", "float32")), crs, transform, **options)


def photo_file(path, colour, place=None, heading=None, size=(64, 48), orientation=1):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = orientation, "A surveyor"
    if place:
        lon, lat = ((int(abs(each)), 0.0, abs(each) % 1 * 3600) for each in place)
        gps = {1: "NS"[place[1] < 0], 2: lat, 3: "EW"[place[0] < 0], 4: lon}
        exif[ExifTags.IFD.GPSInfo] = gps | ({} if heading is None else {17: float(heading)})
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", size, colour).save(path, exif=exif, comment="A surveyor")
    return path
