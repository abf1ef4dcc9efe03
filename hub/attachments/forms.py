"""A form for each kind of attachment."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from hub import licences
from hub.attachments.models import Kind
from hub.pages.forms import OneFileField, as_field_error

FILE_HELP = {
    Kind.TRACK: _(
        "A HURDAT2 text file or an IBTrACS CSV file. Each footprint gets its distance from the track, "
        "and the storm's wind and pressure as it passed."
    ),
    Kind.RASTER: _(
        "A georeferenced raster, such as a GeoTIFF of rainfall, flood depth or shaking. "
        "Each footprint gets the mean of each band."
    ),
    Kind.ELEVATION: _(
        "A surface or terrain model, such as a GeoTIFF. "
        "Each footprint gets its height, and the slope in and around it."
    ),
    Kind.TABLE: _(
        "CSV, TSV, Excel (.xlsx) or Parquet. Graders see its columns, so leave out personal details. "
        "A column that holds the grades is left out."
    ),
    Kind.PHOTOS: _(
        "A zip of JPEG, PNG or WebP photos. Everyone who can see the project can see them. "
        "They never go into releases."
    ),
}
KEY_HELP = {
    Kind.TABLE: _(
        "The column that holds each footprint's id, such as osm_id. "
        "If the footprints call it something else, give both, as in building=ref. "
        "Leave it blank to join by longitude and latitude."
    ),
    Kind.PHOTOS: _(
        "The footprints' column that names the files, such as photo from an attached table. "
        "Leave it blank to go by where each photo was taken."
    ),
}


class AttachForm(forms.Form):
    offered = [*licences.COMMON, "proprietary"]

    file = OneFileField(label=_("File"))
    storm = forms.CharField(
        label=_("Storm"),
        max_length=60,
        required=False,
        help_text=_(
            "Such as Michael, Michael 2018 or AL142018. "
            "Leave it blank for the storm that fits the project's place and date."
        ),
    )
    key = forms.CharField(label=_("Key"), max_length=200, required=False)
    name = forms.CharField(
        label=_("Name"),
        max_length=60,
        required=False,
        help_text=_("It replaces any attachment of the same name."),
    )
    licence = forms.CharField(
        label=_("Licence"),
        max_length=100,
        required=False,
        widget=forms.TextInput({"list": "licences", "autocomplete": "off"}),
        help_text=_("Such as CC-BY-4.0. Released models carry it, with the credit."),
    )
    credit = forms.CharField(label=_("Credit"), max_length=300, required=False)

    def __init__(self, kind: Kind, **options: Any) -> None:
        super().__init__(**options)
        self.fields["file"].help_text = FILE_HELP[kind]
        self.fields["key"].help_text = KEY_HELP.get(kind, "")
        if kind not in KEY_HELP:
            del self.fields["key"]
        if kind != Kind.TRACK:
            del self.fields["storm"]

    def clean_licence(self) -> str:
        with as_field_error():
            return licences.spdx(self.cleaned_data["licence"])
