"""Example pictures for a project whose organiser has added none."""

from dataclasses import dataclass

import shapely
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from labeling.practice import hamlet


@dataclass(frozen=True)
class Illustration:
    name: str
    shape: str
    caption: Promise
    is_right: bool
    drawn: list[shapely.Geometry]
    window: shapely.Geometry
    when: str = "before"

    def get_absolute_url(self) -> str:
        return reverse("illustration", args=[self.name])


AT_TERRACE, AT_JUNCTION = shapely.box(43, 19, 66, 37), shapely.box(25, 33, 48, 51)
AS_ONE = [shapely.union_all(hamlet.TERRACE).oriented_envelope]
KERBS = [hamlet.STREET.offset_curve(side) for side in (-2.8, 2.8)]
AT_LAKE = shapely.box(18, 11, 50, 36)
ILLUSTRATIONS = [
    Illustration("each", "outline", _("One shape for each roof"), True, hamlet.TERRACE, AT_TERRACE),
    Illustration("merged", "outline", _("Two roofs in one shape"), False, AS_ONE, AT_TERRACE),
    Illustration(
        "middle", "line", _("Along the middle, and joined"), True, [hamlet.STREET, hamlet.LANE], AT_JUNCTION
    ),
    Illustration("edges", "line", _("Along the edges"), False, KERBS, AT_JUNCTION),
    Illustration("shore", "area", _("Along its edge"), True, [hamlet.LAKE], AT_LAKE, "flooded"),
    Illustration("boxed", "area", _("A box around it"), False, [hamlet.LAKE.envelope], AT_LAKE, "flooded"),
]
