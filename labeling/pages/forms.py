"""The organiser's forms."""

import shapely
from django import forms
from django.utils.translation import gettext_lazy as _

from hub.geo.geojson import parse_polygon
from hub.licences import COMMON, spdx
from hub.pages.forms import FilesField, OneFileField, as_field_error
from hub.projects.models import Project
from hub.recipes.choosing import RecipeChoice, by_topic

OSM_HELP = _(
    "An OpenStreetMap extract (.osm.pbf or .osm) or a vector file. Mappers keep or fix its buildings."
)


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
    date = forms.DateField(
        label=_("Capture date"),
        required=False,
        input_formats=["%Y-%m-%d"],
        # A date input reads only this format, whatever the language.
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )

    def clean_licence(self) -> str:
        with as_field_error():
            return spdx(self.cleaned_data["licence"])


class ImageryForm(ImageryFactsForm):
    files = FilesField(  # type: ignore[assignment]
        label=_("Imagery"), help_text=_("One or more georeferenced rasters, such as GeoTIFFs.")
    )
    field_order = ["files"]


class BeforeForm(ImageryForm):
    # The page has the list of licences already.
    template_name = "hub/form.html"

    files = FilesField(
        label=_("Earlier imagery"), help_text=_("Graders see it beside the project's own imagery.")
    )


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
    area_file = forms.FileField(
        label=_("Or upload the area"),
        required=False,
        help_text=_("GeoJSON, KML, GeoPackage or a zipped Shapefile."),
    )

    def clean_area(self) -> shapely.Geometry | None:
        with as_field_error():
            return parse_polygon(self.cleaned_data["area"]) if self.cleaned_data["area"] else None


class PlanForm(AreaForm):
    test_area_file = forms.FileField(
        label=_("Test area"),
        required=False,
        help_text=_("Ground kept from the model, to score it. Without a file, a tenth is drawn at random."),
    )
    footprints = OneFileField(
        label=_("Buildings that are already mapped"), required=False, help_text=OSM_HELP
    )


class FootprintsForm(forms.Form):
    file = OneFileField(label=_("Footprints"), help_text=OSM_HELP)


class AnswersForm(forms.Form):
    file = forms.FileField(
        label=_("Answers"),
        help_text=_("A table with the id and answer columns. They count as accepted, and train the model."),
    )


class LabelsForm(forms.Form):
    file = forms.FileField(
        label=_("Labels"),
        help_text=_(
            "GeoJSON, KML, GeoPackage or a zipped Shapefile. They count as accepted, and train the model."
        ),
    )
    complete_in = forms.FileField(
        label=_("Where they are complete"), help_text=_("An area in which no label is missing.")
    )
    column = forms.CharField(
        label=_("Column"),
        required=False,
        max_length=200,
        help_text=_("The one with the classes or grades. Leave it blank to have it found."),
    )
