"""The list of releases, and a page for each."""

import json
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.http import require_safe

from hub.accounts.models import Role
from hub.api import user_of
from hub.imagery.layer import open_layer
from hub.imagery.tiles import is_tile, native_zoom
from hub.pages.forms import bind, errors_on
from labeling.tasks.models import Label, Level, Split
from stac_export import access, layout, pictures
from stac_export.documents import table
from stac_export.flags import flags_on
from stac_export.models import Collection, Release
from stac_export.serving.links import Links
from training.learners.objects.model import COLUMNS

Kind = Collection.Kind
ORIGINS: dict[str, Any] = {
    Label.Origin.DRAWN: pgettext_lazy("labels", "Drawn"),
    Label.Origin.SUGGESTED: pgettext_lazy("labels", "Suggested"),
    Label.Origin.EDITED: pgettext_lazy("labels", "Edited"),
    Label.Origin.IMPORTED: pgettext_lazy("labels", "Imported"),
}
LEVELS: dict[str, Any] = {
    Level.UNREVIEWED: _("Unreviewed"),
    Level.VALIDATED: _("Checked by a validator"),
    Level.CONFIRMED: _("Confirmed by an expert"),
}
COLLECTIONS: dict[str, Any] = {
    Kind.SOURCE: _("Imagery chips"),
    Kind.BEFORE: _("Earlier imagery"),
    Kind.LABELS: _("Labels"),
    Kind.MODEL: _("Model"),
    Kind.PREDICTIONS: _("The model's predictions, unchecked"),
    Kind.TOTALS: _("Totals"),
}
FORMATS = {
    "all_labels": "GeoJSON",
    "totals": "GeoJSON",
    "geopackage": "GeoPackage",
    "coco": "COCO",
    "items": "stac-geoparquet",
}
# With no imagery to blur, labels are sharp enough at this zoom.
DEEPEST_ZOOM = 20


class GrantForm(forms.Form):
    name = forms.CharField(label=_("Account name"), max_length=40)


@login_not_required
def releases(request: HttpRequest) -> HttpResponse:
    page = Paginator(Release.objects.listed_for(request.user), 30).get_page(request.GET.get("page"))
    return render(request, "stac_export/releases.html", {"page": page})


@login_not_required
def release(request: HttpRequest, name: str) -> HttpResponse:
    known = Release.objects.known_to(request.user).filter(name=name)
    # Private and unknown releases get the same answer.
    if not request.user.is_authenticated and (request.method == "POST" or not known.exists()):
        return redirect_to_login(request.path)
    found, form = get_object_or_404(known), bind(GrantForm, request)
    if form.is_bound:
        user_of(request).require(Role.ORGANISER)
    versions = Release.objects.listed_for(request.user).filter(project=found.project_id)
    if hasattr(found, "withdrawal"):
        tombstone = {"release": found, "versions": versions.exclude(pk=found.pk)}
        return render(request, "stac_export/withdrawn.html", tombstone, status=410)
    if form.is_valid():
        with errors_on(form):
            change = access.revoke if "remove" in request.POST else access.grant
            change(found, form.cleaned_data["name"], user_of(request))
            return redirect(found)
    links, collections = Links(request), list(found.collections.all())
    main = next(each for each in collections if each.name == found.main_collection)
    context = {
        "release": found,
        "versions": versions,
        "flags": flags_on(found),
        "form": form,
        "grants": found.grants.select_related("user").order_by("user__username"),
        "collections": [(each.name, COLLECTIONS[each.kind]) for each in collections],
        "map": None if found.is_table else _map(found, main),
        "snippets": _snippets(found, links),
        **_downloads(found, main, links),
        **({} if found.is_totals else _holdings(found)),
    }
    return render(request, "stac_export/release.html", context)


@require_safe
@login_not_required
def tile(request: HttpRequest, name: str, kind: str, z: int, x: int, y: int) -> HttpResponse:
    found = get_object_or_404(Release.objects.visible_to(request.user).defer("submission_ids"), name=name)
    if found.is_table or kind not in (Kind.SOURCE, *found.layer_keys) or not is_tile(z, x, y):
        raise Http404
    headers = {"Cache-Control": "private, max-age=3600"}
    return HttpResponse(pictures.tile(found, kind, z, x, y), "image/webp", headers=headers)


def _map(release: Release, main: Collection) -> dict[str, Any]:
    first, key = (
        reverse("release-tile", args=[release, Kind.SOURCE, 0, 0, 0]),
        release.layer_keys.get(Kind.SOURCE),
    )
    layers = [release.summary["imagery"], *release.summary["deliveries"]] if key else []
    credits = [*(each["credit"] for each in layers), *release.summary["label_credits"]]
    imagery = {
        "tiles": first.replace("/0/0/0.", "/{z}/{x}/{y}."),
        "maxZoom": native_zoom(open_layer(key).resolution) + 1 if key else DEEPEST_ZOOM,
        "bounds": main.extent.bounds,
        "credit": " · ".join(filter(None, credits)),
    }
    return {"imagery": imagery, "features": {"type": "FeatureCollection", "features": []}}


def _downloads(release: Release, main: Collection, links: Links) -> dict[str, Any]:
    assets = links.with_assets(release, json.loads(main.document), layout.collection_path(main.name))[
        "assets"
    ]
    formats = [(title, assets[key]["href"]) for key, title in FORMATS.items() if key in assets]
    if release.is_table:
        folder = f"{main}/{main}_{table.KEY}"
        formats[:0] = [
            ("CSV", links.file(release, f"{folder}/{layout.TABLE_CSV}")),
            ("Parquet", links.file(release, f"{folder}/{layout.TABLE_PARQUET}")),
        ]
    return {
        "formats": [*formats, ("Croissant", links.file(release, f"{main}/{layout.CROISSANT}"))],
        "datasheet": assets["datasheet"]["href"],
        "everything": links.file(release, layout.archive_path(main.name, release.name)),
    }


def _holdings(release: Release) -> dict[str, Any]:
    summary, samples = release.summary, [] if release.is_table else pictures.samples(release)
    return {
        "classes": [(each, summary["labels_by_class"].get(each["name"], 0)) for each in summary["classes"]],
        **{
            f"{name}s": [(title, counts[key]) for key, title in titles.items() if key in counts]
            for name, titles in [("origin", ORIGINS), ("level", LEVELS)]
            for counts in [summary[f"labels_by_{name}"]]
        },
        "samples": [chip | {"split": Split(chip["split"]).label} for chip in samples],
        "layers": [
            kind for kind in (Kind.BEFORE, Kind.SOURCE) if kind == Kind.SOURCE or kind in release.layer_keys
        ],
    }


def _snippets(release: Release, links: Links) -> list[tuple[str, Any, str]]:
    has_chips, model = Kind.SOURCE in release.layer_keys, release.summary["model"]
    runs = model and model["onnx"]
    offered = [
        ("search", _("Search it with pystac-client"), not release.is_totals),
        ("download", _("Download all of it"), True),
        ("train", _("Train a small model on the download"), has_chips),
        ("onnx", _("Run its model with onnxruntime"), has_chips and runs and "sources" not in model),
        ("grades", _("Run its model with onnxruntime"), runs and _has_inputs(release, model)),
        ("mlhub", _("Download it with radiant-mlhub"), True),
    ]
    context = {"release": release, "root": links.root}
    return [
        (name, title, render_to_string(f"stac_export/snippets/{name}.txt", context))
        for name, title, is_offered in offered
        if is_offered
    ]


def _has_inputs(release: Release, model: dict[str, Any]) -> bool:
    """Whether the release holds something for its model of grades to read."""
    if release.is_table:
        return COLUMNS in model["sources"]
    return bool(model.get("chips")) and set(model["chips"]) <= set(release.layer_keys)
