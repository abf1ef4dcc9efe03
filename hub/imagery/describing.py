"""What an organiser can say of imagery: its licence, credit and date, and which bands to show."""

import dataclasses
import datetime
import math
from collections.abc import Sequence

import numpy as np
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from hub.accounts.models import new_token
from hub.errors import Conflict, HubError
from hub.imagery import look
from hub.imagery.models import Imagery, Raster, stack_of
from hub.imagery.rasters import stored_raster
from hub.licences import spdx
from hub.projects.models import Project
from hub.projects.signals import changing_look
from hub.validation import save_valid

# The look is chosen from about this many pixels, however many scenes there are.
SAMPLED_PIXELS = 1_000_000


def describe_imagery(
    project: Project,
    licence: str | None = None,
    credit: str | None = None,
    date: datetime.date | None = None,
    role: str = Imagery.Role.CURRENT,
    key: str = "",
) -> None:
    """Correct whichever of these are given. Releases keep those that they were made with."""
    imagery = _found(project, role, key)
    describe(
        imagery,
        imagery.licence if licence is None else licence,
        imagery.credit if credit is None else credit,
        date,
    )
    save_valid(imagery)


def describe(imagery: Imagery, licence: str, credit: str, date: datetime.date | None) -> None:
    imagery.licence, imagery.credit = spdx(licence), credit
    if date and date > timezone.now().date() + datetime.timedelta(days=1):
        raise HubError(_("The capture date %(date)s is in the future.") % {"date": date})
    if date:
        imagery.date, imagery.date_is_assumed = date, False


def choose_bands(
    project: Project, bands: Sequence[int], role: str = Imagery.Role.CURRENT, key: str = ""
) -> None:
    """Show one band as grey, or three as red, green and blue."""
    imagery = _found(project, role, key)
    set_look(imagery, list(imagery.rasters.order_by("pk").defer("coverage")), bands)
    imagery.key = new_token()
    with transaction.atomic():
        project.lock()
        changing_look.send(Project, project=project)
        imagery.save(update_fields=["look", "key"])
        # The layers above it show it through them, so their pictures change too.
        for above in stack_of(project).filter(pk__gt=imagery.pk, role=Imagery.Role.DELIVERY):
            project.layers.filter(pk=above.pk).update(key=new_token())


def parse_bands(text: str) -> list[int]:
    words = text.replace(",", " ").replace(";", " ").split()
    if not all(word.isdecimal() for word in words):
        raise HubError(_("Give the bands by number, such as 4,3,2."))
    return [int(word) for word in words]


def require_bands(bands: Sequence[int], count: int) -> None:
    if len(bands) not in (0, 1, 3) or not all(1 <= band <= count for band in bands):
        raise HubError(_("Choose one band or three, numbered from 1 to %(count)s.") % {"count": count})


def set_look(imagery: Imagery, rasters: Sequence[Raster], bands: Sequence[int]) -> None:
    side, samples = min(look.SAMPLE_SIDE, math.isqrt(SAMPLED_PIXELS // len(rasters)) + 1), []
    for each in rasters:
        with stored_raster(each.file) as raster:
            samples.append(look.sample(raster, side))
    with stored_raster(rasters[0].file) as finest:
        imagery.bands, numbers = look.band_names(finest), look.data_bands(finest)
        require_bands(bands, len(numbers))
        chosen = [numbers[band - 1] for band in bands]
        imagery.look = dataclasses.asdict(look.choose_look(finest, np.hstack(samples), chosen))


def _found(project: Project, role: str, key: str = "") -> Imagery:
    imagery = (project.layers.filter(key=key) if key else project.layers.filter(role=role)).first()
    if imagery is None:
        raise Conflict(_("%(project)s has no imagery yet.") % {"project": project})
    return imagery
