"""Licences follow the data: what a release may hold, and on what terms."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from hub import licences
from hub.attachments.credit import attached_terms
from hub.errors import HubError
from hub.imagery.models import Imagery
from training.models import Model

# Licences known to allow changed copies to be passed on. Chips are cut and reprojected, so ND is not one.
SHAREABLE = re.compile(
    r"CC-BY-(?!.*ND)|CC0-|CC-PD|ODbL-|ODC-By-|PDDL-|CDLA-|OGL-|NLOD-|DL-DE-|etalab-|MIT|Apache-|BSD-|Unlicense"
)
# These ask for credit at most, so any other licence in the same dataset already meets their terms.
PERMISSIVE = (licences.LABELS_DEFAULT, "CC0-1.0")


@dataclass(frozen=True)
class Terms:
    label_licences: list[str]
    """All of these apply to the labels as a whole, and to the model."""
    label_credits: list[str]
    carried: str
    """The non-commercial licence that labels take from their imagery, if any."""
    with_imagery: bool
    with_before: bool
    notes: list[str]

    def model_licences(self, ancestry: Sequence[dict[str, Any]]) -> list[str]:
        """A model that started elsewhere also keeps the terms that it took on there."""
        inherited = licences.inherited(ancestry)
        loosest = [licences.LABELS_DEFAULT] if licences.LABELS_DEFAULT in inherited else self.label_licences
        return sorted({*self.label_licences, *inherited} - {"", *PERMISSIVE}) or loosest

    def licence_of_label(self, own: str) -> str:
        if not self.carried or self.carried in licences.parts(own):
            return own
        return self.carried if own in PERMISSIVE else f"{own} AND {self.carried}"


def sources_of(model: Model) -> list[dict[str, Any]]:
    """All that it has learned from besides the project's labels and imagery."""
    return [*model.ancestry, attached_terms(model.project, model.created_at)]


def terms_for(
    imagery: Sequence[Imagery],
    of_labels: Collection[str],
    public: bool,
    before: Imagery | None = None,
    credits: Sequence[str] = (),
) -> Terms:
    of_labels = {part for each in of_labels for part in licences.parts(each)}
    if public and (closed := sorted(each for each in of_labels if not SHAREABLE.match(each))):
        raise HubError(
            f"Some labels are licensed {closed[0]}, which is not known to allow redistribution. "
            "Publish a private release instead."
        )
    named = [*(("imagery", each) for each in imagery), ("earlier imagery", before)]
    layers = [(name, each) for name, each in named if each]
    carried = max(
        (licences.carried(each.licence) for _name, each in layers),
        key=lambda each: ("-SA-" in each, each),
        default="",
    )
    found = {*of_labels, carried} - {""}
    strict = sorted(found - set(PERMISSIVE))
    loosest = next((each for each in PERMISSIVE if each in found), licences.LABELS_DEFAULT)
    from_osm = licences.OSM in found
    restricted = {name: each.licence for name, each in layers if not SHAREABLE.match(each.licence)}

    notes = [_restriction(name, licence, public) for name, licence in restricted.items()]
    if from_osm:
        notes.append(f"Some labels come from OpenStreetMap, so {licences.OSM} applies to the labels.")
    if carried:
        notes.append("The imagery is for non-commercial use only, and so are the labels and any model.")
    return Terms(
        label_licences=strict or [loosest],
        label_credits=list(dict.fromkeys([*[licences.OSM_CREDIT] * from_osm, *credits])),
        carried=carried,
        with_imagery=not (public and "imagery" in restricted),
        with_before=before is not None and not (public and "earlier imagery" in restricted),
        notes=notes,
    )


def _restriction(name: str, licence: str, public: bool) -> str:
    reason = (
        f"its licence, {licence}, is not known to allow redistribution"
        if licence
        else "its licence is unknown"
    )
    if public:
        return f"The {name} is left out of this public release, because {reason}."
    return f"Do not pass the {name} on: {reason}."
