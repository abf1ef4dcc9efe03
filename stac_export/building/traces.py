"""A model of grades keeps traces of what it learned from, so it may go only where that could."""

from hub.attachments.models import Attachment, Kind, Removal
from stac_export.building.draft import Draft
from stac_export.building.terms import SHAREABLE
from training.learners.objects.model import COLUMNS, IMAGERY, PHOTOS
from training.models import Model

TRACES = {
    IMAGERY: "features of the imagery round footprints",
    PHOTOS: "features of ground photos",
    COLUMNS: "the names of columns, their common texts, and thresholds between their numbers",
}
# The other kinds measure weather and ground.
PERSONAL = (Kind.TABLE, Kind.PHOTOS)


def traces_in(model: Model) -> str:
    return f"The model's files hold {'; and '.join(TRACES[name] for name in model.card['sources'])}."


def too_revealing(draft: Draft, model: Model) -> str:
    """Why this release must not hold the model, if so."""
    if model.is_borrowed:
        return "it holds traces of another project's data. That project can release it"
    if not draft.is_public:
        return ""
    remedy = "Attach that again with an open licence, or publish a private release"
    if PHOTOS in model.card["sources"] and _has_closed_photos(model):
        return f"it holds traces of photos whose licence is not known to allow redistribution. {remedy}"
    if set(model.card["columns"]) - _open_columns(draft):
        return f"it holds traces of a table whose licence is not known to allow redistribution. {remedy}"
    return ""


def _has_closed_photos(model: Model) -> bool:
    attached = model.project.attachments.all()
    # A removal does not say of which kind it was.
    removed = Removal.objects.filter(project=model.project, removed_at__gte=model.created_at)
    suspects: list[Attachment | Removal] = [
        *attached.filter(kind=Kind.PHOTOS),
        *removed.exclude(name__in=attached.values("name")),
    ]
    return not all(SHAREABLE.match(each.licence) for each in suspects)


def _open_columns(draft: Draft) -> set[str]:
    """Those that anyone may have: a released table's own, and those of open attachments."""
    own: set[str] = set()
    if draft.project.is_table:
        for columns in draft.project.footprints.values_list("columns", flat=True).iterator():
            own.update(columns)
    is_open = {
        name: each.kind not in PERSONAL or bool(SHAREABLE.match(each.licence))
        for each in draft.project.attachments.all()
        for name in each.columns
    }
    return {name for name in {*own, *is_open} if is_open.get(name, True)}
