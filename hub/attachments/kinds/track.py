"""A storm's track: choosing the storm, and what it was like as it passed each footprint."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

import numpy as np
import shapely

from hub.attachments.kinds.approach import closest_approach
from hub.attachments.kinds.found import Found, measured, places, some
from hub.attachments.kinds.storms import Storm, read_storms
from hub.attachments.models import Attachment
from hub.errors import HubError
from hub.imagery.models import imagery_of
from hub.progress import Progress
from hub.projects.models import Project
from hub.storage.files import stored_path, storing

NEAR_KM = 500
# Within this distance a place may be under the eyewall, and being nearer makes a storm no likelier.
CORE_KM = 50
# How much more force than the next a storm needs, to be taken without being named.
CLEARLY = 3
DAYS_BEFORE_IMAGERY = 120
# Only for a forecast, whose imagery may be older than its storm.
DAYS_AFTER_IMAGERY = 730
LISTED = 8
FILE = "fixes.npy"


@dataclass(frozen=True)
class Passing:
    storm: Storm
    km: float
    day: date
    force: float

    def __str__(self) -> str:
        return f"{self.storm}, {self.km:,.0f} km away on {self.day}"


def store(attachment: Attachment, path: Path, progress: Progress) -> None:
    passing = choose(read_storms(path), attachment.options["storm"], attachment.project, path.name)
    with storing(f"{attachment.folder}/{FILE}") as draft:
        np.save(draft, passing.storm.fixes)
    far = f"That is more than {NEAR_KM} km: check that it is the right storm." * (passing.km > NEAR_KM)
    attachment.options["notes"] = [f"The storm is {passing}.", far, passing.storm.note.strip()]


def find(attachment: Attachment, progress: Progress) -> Found:
    ids, shapes = places(attachment.project)
    lonlat = shapely.get_coordinates(shapely.point_on_surface(shapes))
    near = closest_approach(np.load(stored_path(f"{attachment.folder}/{FILE}")), lonlat)
    # A storm's own motion adds to its wind on the right in the north, and on the left in the south.
    is_strong_side = near.is_right == (lonlat[:, 1] >= 0)
    columns = {
        "storm_distance_km": near.km.round(3),
        "storm_wind_kt": near.wind.round(2),
        "storm_pressure_hpa": near.pressure.round(2),
        "storm_side": np.where(near.is_right, "right", "left"),
        "storm_strong_side_km": np.where(is_strong_side, near.km, -near.km).round(3),
    }
    return measured(ids, columns)


def choose(storms: list[Storm], wanted: str, project: Project, file: str) -> Passing:
    named = [each for each in storms if _answers_to(each, wanted)]
    if not named:
        raise HubError(f"{file} has no storm {wanted}. Its latest are {some(reversed(storms))}.")
    usable = [
        each for each in named if len(each.fixes) > 1 and np.ptp(each.fixes[:, 1:3] % 360, axis=0).any()
    ]
    if not usable:
        raise _faulty(named[-1], file)
    place = project.area or next(iter(places(project)[1]), None)
    if place is None:
        raise HubError(f"{project} is not on a map, so it cannot have a storm track.")
    here = shapely.get_coordinates(place.point_on_surface())
    passings = sorted((_passing(each, here) for each in usable), key=lambda each: -each.force)
    near = [each for each in passings if each.km <= NEAR_KM]
    fitting = _in_season(near, project) if len(named) > 1 else passings
    if len(fitting) == 1 or (fitting and fitting[0].force >= CLEARLY * fitting[1].force):
        if fitting[0].storm.fault:
            raise _faulty(fitting[0].storm, file)
        return fitting[0]
    raise HubError(
        f"No one storm in {file} clearly fits this project's place and the date of its imagery. "
        f"Name the storm. The likeliest are: {'; '.join(map(str, (fitting or near or passings)[:LISTED]))}."
    )


def _answers_to(storm: Storm, wanted: str) -> bool:
    """By its id, its name, or its name and year. IBTrACS joins two names of one storm with a colon."""
    text = re.sub(r"^(hurricane|typhoon|cyclone|tropical storm) ", "", wanted.strip().casefold())
    names = [*storm.name.split(":"), storm.name]
    spellings = [*storm.ids, *names, *(f"{name}{storm.year}" for name in names)]
    spellings += [f"{storm.year}{name}" for name in names]
    return not text or re.sub(r"[\W_]", "", text) in (
        re.sub(r"[\W_]", "", each.casefold()) for each in spellings
    )


def _passing(storm: Storm, here: np.ndarray) -> Passing:
    near = closest_approach(storm.fixes, here)
    km, wind = near.km.item(), np.nan_to_num(near.wind, nan=30).item()
    return Passing(storm, km, datetime.fromtimestamp(near.time.item(), UTC).date(), wind / max(km, CORE_KM))


def _in_season(passings: list[Passing], project: Project) -> list[Passing]:
    imagery = imagery_of(project)
    if imagery is None or imagery.date_is_assumed:
        return passings
    latest = DAYS_AFTER_IMAGERY if project.recipe.forecast else 1
    return [each for each in passings if -DAYS_BEFORE_IMAGERY <= (each.day - imagery.date).days <= latest]


def _faulty(storm: Storm, file: str) -> HubError:
    return HubError(f"In {file}, the track of {storm} cannot be used: {storm.fault}.")
