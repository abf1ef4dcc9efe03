"""The organiser's forms."""

from typing import Any

import shapely
from django import forms
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from hub.geo.geojson import parse_polygon
from hub.geo.places import parse_place
from hub.imagery.models import Imagery
from hub.imagery.tiles import map_config
from hub.licences import COMMON, spdx
from hub.pages.forms import OneFileField, as_field_error, bind
from hub.projects.models import Project
from hub.recipes.choosing import RecipeChoice, by_topic

OSM_HELP = _("An OpenStreetMap extract (.osm.pbf or .osm) or a vector file. People start from its shapes.")
AREA_HELP = _("GeoJSON, KML, KMZ, GeoPackage, a zipped Shapefile, GeoParquet, or a table with coordinates.")
RADIUS_KM = 1


def date_field(label: Any, required: bool = False) -> forms.DateField:
    # A date input reads only this format, whatever the language.
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    return forms.DateField(label=label, required=required, input_formats=["%Y-%m-%d"], widget=widget)


class SettingsForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name", "description", "instructions", "policy", "votes", "is_open", "is_sensitive"]
        widgets = {
            "description": forms.Textarea({"rows": 2}),
            "instructions": forms.Textarea({"rows": 3}),
            "policy": forms.RadioSelect,
        }


class NewProjectForm(SettingsForm):
    recipe = forms.ChoiceField(
        label=_("What to map"), choices=by_topic, widget=RecipeChoice, initial="buildings"
    )
    field_order = ["name", "description", "recipe"]

    class Meta(SettingsForm.Meta):
        fields = ["name", "description", "policy", "is_sensitive"]


class ImageryFactsForm(forms.Form):
    template_name = "labeling/imagery_form.html"
    licences = [*COMMON, "proprietary"]

    licence = forms.CharField(
        label=_("Licence"),
        max_length=100,
        required=False,
        widget=forms.TextInput({"list": "licences", "autocomplete": "off"}),
        help_text=_("Such as CC-BY-4.0. A public release holds the imagery only if its licence allows that."),
    )
    credit = forms.CharField(
        label=_("Credit"),
        max_length=300,
        required=False,
        help_text=_("Who to thank, on maps and in releases."),
    )
    date = date_field(_("Capture date"))

    def clean_licence(self) -> str:
        with as_field_error():
            return spdx(self.cleaned_data["licence"])


def facts_form(request: HttpRequest, layer: Imagery) -> ImageryFactsForm:
    """One of several on a page, which has the list of licences itself."""
    known = {
        "licence": layer.licence,
        "credit": layer.credit,
        "date": None if layer.date_is_assumed else layer.date,
    }
    form = bind(ImageryFactsForm, request, prefix=f"imagery-{layer.pk}-facts", initial=known)
    form.template_name = "hub/form.html"
    return form


class ExampleForm(forms.Form):
    picture = forms.FileField(
        label=_("Picture"),
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp,image/gif"}),
        help_text=_("A screenshot of the editor works well. Everyone who can see the project can see it."),
    )
    caption = forms.CharField(label=_("Caption"), max_length=200)
    is_wrong = forms.BooleanField(label=_("It shows a mistake to avoid"), required=False)


class OffsetForm(forms.Form):
    east = forms.FloatField(label=_("Metres east"), help_text=_("West is negative."))
    north = forms.FloatField(label=_("Metres north"), help_text=_("South is negative."))


class AnswerForm(forms.Form):
    text = forms.CharField(max_length=1000)


class AreaForm(forms.Form):
    area = forms.CharField(required=False, widget=forms.HiddenInput)
    area_file = forms.FileField(label=_("Or upload the area"), required=False, help_text=AREA_HELP)

    def clean_area(self) -> shapely.Geometry | None:
        with as_field_error():
            return parse_polygon(self.cleaned_data["area"]) if self.cleaned_data["area"] else None


class PlaceForm(AreaForm):
    """An area that is drawn, typed or uploaded. One that is typed ends up in `area` too."""

    place = forms.CharField(
        label=_("Place"),
        required=False,
        max_length=2000,
        widget=forms.TextInput({"placeholder": "27.63, 85.52", "autocomplete": "off"}),
        help_text=_(
            "Latitude and longitude, a link from OpenStreetMap or Google Maps, "
            "or a box as west, south, east, north."
        ),
    )
    radius = forms.FloatField(
        label=_("Radius in km"), required=False, initial=RADIUS_KM, min_value=0.01, max_value=500
    )
    area_file = OneFileField(label=_("Or upload the area"), required=False, help_text=AREA_HELP)

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        place, radius = given.pop("place", ""), given.pop("radius", None) or RADIUS_KM
        if place and (given.get("area") or given.get("area_file")):
            self.add_error("place", gettext("There is both a place and another area. Give one of them."))
        elif place:
            with as_field_error("place"):
                given["area"] = parse_place(place, radius)
        return given


def picker_config(project: Project) -> dict[str, Any]:
    """For the map in `labeling/place.html`."""
    preview = reverse("preview-area", args=[project.slug])
    return {"imagery": map_config(project), "input": "id_area", "preview": preview}


class PlanForm(PlaceForm):
    test_area_file = OneFileField(
        label=_("Test area"),
        required=False,
        help_text=_("Ground kept from the model, to score it. Without a file, a tenth is drawn at random."),
    )
    from_osm = forms.BooleanField(
        label=_("Fetch what OpenStreetMap already has"),
        required=False,
        help_text=_("It needs the internet, and tells an Overpass server where the area is."),
    )
    footprints = OneFileField(
        label=_("Buildings that are already mapped"), required=False, help_text=OSM_HELP
    )


class BandsForm(forms.Form):
    red = forms.TypedChoiceField(label=_("Shown as red"), coerce=int)
    green = forms.TypedChoiceField(label=_("Shown as green"), coerce=int)
    blue = forms.TypedChoiceField(label=_("Shown as blue"), coerce=int)

    def __init__(self, imagery: Imagery, **options: Any) -> None:
        super().__init__(**options)
        names = [(number, f"{number}: {name}") for number, name in enumerate(imagery.bands, 1)]
        # One band alone is shown as grey.
        for field, shown in zip(self.fields.values(), imagery.look["bands"] * 3, strict=False):
            field.choices, field.initial = names, shown  # type: ignore[attr-defined]


class FootprintsForm(forms.Form):
    file = OneFileField(label=_("Footprints"), help_text=OSM_HELP)
    whole = forms.BooleanField(
        label=_("The extract has all that OpenStreetMap has in the area"),
        required=False,
        help_text=_("What it lacks is then taken to have been deleted there."),
    )


class AnswersForm(forms.Form):
    file = forms.FileField(
        label=_("Answers"),
        help_text=_("A table with the id and answer columns. They count as accepted, and train the model."),
    )


class LabelsForm(forms.Form):
    file = OneFileField(
        label=_("Labels"),
        help_text=_(
            "GeoJSON, KML, KMZ, GeoPackage, a zipped Shapefile, GeoParquet, or a table with coordinates. "
            "They count as accepted, and train the model."
        ),
    )
    complete_in = OneFileField(
        label=_("Where they are complete"), help_text=_("An area in which no label is missing.")
    )
    column = forms.CharField(
        label=_("Column"),
        required=False,
        max_length=200,
        help_text=_("The one with the classes or grades. Leave it blank to have it found."),
    )
