"""What work earns. Nothing is given for speed."""

from labeling.events.work import Check, Piece
from labeling.reviews.trust import Trust
from labeling.tasks.models import Label

# So that empty ground is worth looking over.
TASK = 5
# In proportion to the effort, so that no way of working pays better than another.
BY_ORIGIN: dict[str, int] = {Label.Origin.DRAWN: 4, Label.Origin.EDITED: 3, Label.Origin.SUGGESTED: 2}
KEPT = 1
REVIEW = 20
TRIAL = 20
FIXED_SHARE = 0.5
# Nobody looks over a task, or judges an object, in fewer seconds than these.
LEAST_FOR_TASK, LEAST_FOR_OBJECT, LEAST_FOR_REVIEW = 5, 0.3, 3


def for_piece(piece: Piece, trust: Trust, is_grading: bool) -> float:
    worth = TASK
    for batch in piece.labels:
        if batch.maker == piece.author:
            worth += batch.count * (KEPT if is_grading else BY_ORIGIN.get(batch.origin, KEPT))
        elif not piece.was_fixed:
            # Someone else began these. In a fixed task they may be what the mapper missed.
            worth += batch.count * KEPT
    return worth * _quality(piece, trust)


def _quality(piece: Piece, trust: Trust) -> float:
    """A check of the work itself decides. Without one, its mapper's record does."""
    if piece.proved_good:
        return 1
    if piece.was_fixed:
        return FIXED_SHARE
    if piece.proved_good is False:
        return 0
    if piece.is_validated:
        return 1
    is_hasty = _is_under(piece.seconds, LEAST_FOR_TASK + LEAST_FOR_OBJECT * piece.objects)
    return 0 if is_hasty or trust.is_distrusted else trust.mean


def for_check(check: Check) -> float:
    """A return earns as much as an acceptance, so that neither is the easy way."""
    return 0 if _is_under(check.seconds, LEAST_FOR_REVIEW) and not check.is_confirmed else REVIEW


def _is_under(seconds: float | None, least: float) -> bool:
    return seconds is not None and seconds < least
