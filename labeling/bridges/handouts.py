"""What another editor is given of a task."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

import shapely

from labeling.bridges.models import Handout
from labeling.tasks.models import Lease
from labeling.tasks.suggestions import offered
from labeling.tasks.surroundings import Surroundings


@dataclass(frozen=True)
class Piece:
    """One shape that a mapper starts with."""

    kind: Literal["label", "footprint", "suggestion"]
    key: int
    geometry: shapely.Geometry
    class_name: str
    attributes: dict[str, Any] = field(default_factory=dict)
    footprint: int | None = None
    """The footprint that is gone if this shape is deleted."""
    confidence: float | None = None

    @property
    def name(self) -> str:
        """It travels with the shape, and tells on its return what the shape started as."""
        return f"{self.kind}-{self.key}"

    def stored(self) -> dict[str, Any]:
        return {**asdict(self), "geometry": self.geometry.wkb_hex}

    @classmethod
    def restored(cls, row: dict[str, Any]) -> Self:
        return cls(**{**row, "geometry": shapely.from_wkb(row["geometry"])})


def pieces_of(handout: Handout) -> list[Piece]:
    return [Piece.restored(row) for row in handout.pieces]


def has_suggestions(handout: Handout) -> bool:
    return any(row["kind"] == "suggestion" for row in handout.pieces)


def new_handout(lease: Lease) -> Handout:
    """Unsaved."""
    task, around = lease.task, Surroundings(lease.task, lease.is_blind)
    default = task.project.recipe.class_names[0]
    pieces = [
        *(
            Piece("label", each.pk, each.geometry, each.class_name, each.attributes, each.footprint_id)
            for each in around.starting_labels
        ),
        *(
            Piece("footprint", each.pk, each.geometry, default, each.attributes, each.pk)
            for each in around.starting_footprints
        ),
        *_suggestions(lease, around),
    ]
    return Handout(
        task=task, lease=lease, start_id=task.latest_id, pieces=_stored(pieces), gone=around.starting_gone
    )


def top_up(handout: Handout) -> None:
    """Add the first suggestions to arrive. As in the editor, later ones do not replace them."""
    lease = handout.lease
    if lease.ended or has_suggestions(handout):
        return
    if arrived := _suggestions(lease, Surroundings(handout.task, lease.is_blind)):
        handout.pieces = [*handout.pieces, *_stored(arrived)]
        handout.save(update_fields=["pieces"])


def neighbours_of(handout: Handout) -> list[shapely.Geometry]:
    """What belongs to other tasks. It is shown so that nobody draws it again."""
    around = Surroundings(handout.task, handout.lease.is_blind)
    return [
        each.geometry
        for group in (around.neighbouring_labels, around.neighbouring_footprints)
        for each in group
    ]


def _suggestions(lease: Lease, around: Surroundings) -> list[Piece]:
    if lease.task.is_blind or lease.trial == Lease.Trial.VOTE:
        return []
    return [
        Piece("suggestion", each.pk, each.geometry, each.class_name, confidence=each.confidence)
        for each in offered(around)
    ]


def _stored(pieces: Iterable[Piece]) -> list[dict[str, Any]]:
    return [each.stored() for each in pieces]
