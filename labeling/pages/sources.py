"""Choosing imagery: from files, from an address, or from a search of a catalog."""

import copy
import datetime
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import shapely
from django import forms
from django.core import signing
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from hub.errors import HubError
from hub.imagery.scenes import RASTERS, SIDECARS
from hub.imagery.search import Scene, search
from hub.jobs.models import Job
from hub.pages.forms import FilesField, bind, errors_on
from hub.projects.models import Project
from labeling.pages import drafts
from labeling.pages.forms import ImageryFactsForm, PlaceForm, date_field, picker_config
from labeling.tasks.areas import received_area
from labeling.tasks.preview import outline_json

MOST_SHOWN = 50


@dataclass(frozen=True)
class Aim:
    """What the imagery is for."""

    project: Project
    queue: Callable[..., Job]
    usual_area: shapely.Geometry | None = None
    """Where to look, unless a place is given."""
    asks_place: bool = True


class UploadForm(ImageryFactsForm):
    title = _("Upload files")

    files = FilesField(  # type: ignore[assignment]
        label=_("Imagery"),
        suffixes=[*RASTERS, *SIDECARS, ".zip"],
        help_text=_(
            "GeoTIFF, JPEG 2000, MBTiles, a zip of scenes, or a picture with its world file and .prj. "
            "An upload that is cut off goes on from where it was."
        ),
    )
    crs = forms.CharField(
        label=_("Coordinate system"),
        required=False,
        max_length=100,
        help_text=_("Only for a picture whose world file comes with no .prj. Such as EPSG:32645."),
    )
    field_order = ["files"]

    def act(self, aim: Aim) -> Job:
        return aim.queue(**self.cleaned_data)


class RemoteForm(PlaceForm):
    def area_for(self, aim: Aim) -> shapely.Geometry | None:
        given = received_area(aim.project, self.cleaned_data["area"], self.cleaned_data["area_file"], [])
        return aim.usual_area if given is None else given


class AddressForm(ImageryFactsForm, RemoteForm):
    title = _("Give an address")

    urls = forms.CharField(
        label=_("Addresses"),
        max_length=100_000,
        widget=forms.Textarea({"rows": 2, "spellcheck": "false", "autocapitalize": "off"}),
        help_text=_(
            "A GeoTIFF, a STAC item, or map tiles such as https://example.org/{z}/{x}/{y}.png, with {-y} for "
            "TMS. One on each line. The hub keeps a copy, so that mapping needs no internet."
        ),
    )

    def act(self, aim: Aim) -> Job:
        facts = {name: self.cleaned_data[name] for name in ImageryFactsForm.base_fields}
        urls = [line.strip() for line in self.cleaned_data["urls"].splitlines() if line.strip()]
        return aim.queue(urls=urls, area=self.area_for(aim), **facts)


class SearchForm(RemoteForm):
    title = _("Search a catalog")

    since = date_field(_("Taken from"))
    until = date_field(_("Taken until"))
    catalog = forms.CharField(
        label=_("Catalog"),
        required=False,
        max_length=2000,
        widget=forms.TextInput({"placeholder": "OpenAerialMap", "inputmode": "url"}),
        help_text=_("The address of a STAC API, to search that instead."),
    )
    # The results travel with the form, so that neither choosing nor a refusal needs another search.
    found = forms.CharField(required=False, widget=forms.HiddenInput)
    chosen = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def act(self, aim: Aim) -> Job | None:
        area, given = self.area_for(aim), self.cleaned_data
        if area is None:
            raise HubError(gettext("Say where to look: type the place, draw the area, or upload it."))
        if "import" not in self.data:
            scenes = search(area, given["catalog"], given["since"], given["until"])
            found = {"count": len(scenes), "scenes": [_plain(each) for each in scenes[:MOST_SHOWN]]}
            data: Any = copy.copy(self.data)
            data["found"] = signing.dumps(found, compress=True)
            data.pop("chosen", None)
            self.data = data
            return None
        urls = [each["url"] for each in self.results().get("scenes", ()) if each["is_chosen"]]
        if not urls:
            raise HubError(gettext("Tick the imagery to import."))
        return aim.queue(urls=urls, area=area)

    def results(self) -> dict[str, Any]:
        try:
            found = signing.loads(self["found"].value() or "")
        except signing.BadSignature:
            return {}
        for number, scene in enumerate(found["scenes"], 1):
            scene["is_chosen"] = str(number) in (self["chosen"].value() or ())
            scene["day"] = scene["date"] and datetime.date.fromisoformat(scene["date"])
        return found


def _plain(scene: Scene) -> dict[str, Any]:
    return {
        **{name: getattr(scene, name) for name in ("title", "url", "licence", "credit", "metres")},
        "date": scene.date and scene.date.isoformat(),
        # Neither a little nor nearly all may be rounded to what it is not.
        "percent": 100 if scene.share > 0.999 else min(99, max(1, round(100 * scene.share))),
        "footprint": outline_json(scene.footprint),
    }


FORMS: dict[str, Any] = {"upload": UploadForm, "address": AddressForm, "search": SearchForm}


def choose(request: HttpRequest, aim: Aim) -> tuple[Job | None, dict[str, Any]]:
    """The import, if this request began one, and otherwise what `labeling/sources.html` needs."""
    project = aim.project
    draft = drafts.recall(request, project)
    source = request.GET["from"] if request.GET.get("from") in FORMS else draft.get("source", "upload")
    form = bind(FORMS[source], request, initial=draft)
    job = None
    if form.is_valid():
        with errors_on(form):
            job = form.act(aim)
        drafts.remember(request, project, form, source=source, job=job and job.pk)
    results = form.results() if isinstance(form, SearchForm) else {}
    footprints = [each["footprint"] for each in results.get("scenes", ())]
    return job, {
        "project": project,
        "form": form,
        "asks_place": aim.asks_place,
        "source": source,
        "sources": {name: each.title for name, each in FORMS.items()},
        "results": results,
        "picker": picker_config(project) | {"scenes": footprints},
    }
