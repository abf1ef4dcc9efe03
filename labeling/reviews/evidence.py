"""What a task's history shows about the people in it."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from hub.recipes.recipe import Recipe
from labeling.reviews.agreement import agreement
from labeling.reviews.models import Evidence, Verdict
from labeling.reviews.outcome import Outcome
from labeling.tasks.models import Label, Submission

Kind = Submission.Kind
Source = Evidence.Source
WEIGHTS = {Source.REVIEW: 1.0, Source.AUDIT: 2.0, Source.GOLD: 1.5, Source.AGREEMENT: 1.0}
# Two careful people differ over dense roofs, but a validator's fix changes only what is wrong.
AGREES, BARELY_FIXED = 0.8, 0.85
# Agreement this close to the line says nothing either way.
UNCLEAR = 0.06


def evidence_in(
    recipe: Recipe, history: Sequence[tuple[Submission, Outcome]], accepted_id: int | None
) -> list[Evidence]:
    def found() -> Iterator[Evidence]:
        accepted = next((each for each, _ in history if each.pk == accepted_id), None)
        for submission, outcome in history:
            author, review, audit = submission.author_id, outcome.review, outcome.audit
            if outcome.is_withdrawn:
                continue
            if submission.kind == Kind.GOLD:
                yield from gold_evidence(submission)
            elif review and not outcome.is_pending and submission.kind in (Kind.MAPPED, Kind.UNUSABLE):
                is_good = proved_good(recipe, submission, outcome)
                yield _piece(
                    author,
                    submission,
                    Source.AUDIT if audit else Source.REVIEW,
                    is_good,
                    (audit or review).created_at,
                )
            elif (
                (outcome.is_reopened or submission.kind == Kind.VOTE)
                and accepted
                and accepted.pk > submission.pk
            ):
                alike = _alike(recipe, submission.pk, accepted.pk)
                yield from _by_agreement(submission, Source.AGREEMENT, alike, accepted.created_at)
            if review and audit and review.verdict != Verdict.ESCALATE:
                is_upheld = audit.verdict == Verdict.CONFIRM
                yield _piece(
                    review.reviewer_id, submission, Source.AUDIT, is_upheld, audit.created_at, of_review=True
                )

    pieces = [piece for piece in found() if piece.person_id]
    for piece in pieces:
        piece.shape = recipe.shape
    return pieces


def proved_good(recipe: Recipe, submission: Submission, outcome: Outcome) -> bool:
    """Whether its reviews left it as it was, or nearly."""
    kept = outcome.accepted_id
    return kept == submission.pk or bool(kept and _alike(recipe, submission.pk, kept) >= BARELY_FIXED)


def _alike(recipe: Recipe, one: int, other: int) -> float:
    left, right = (list(Label.objects.filter(submission=key)) for key in (one, other))
    return agreement(recipe.shape, left, right, recipe.number)


def gold_evidence(submission: Submission) -> list[Evidence]:
    """Its agreement with the gold labels was measured when it came."""
    return _by_agreement(submission, Source.GOLD, submission.agreement or 0, submission.created_at)


def _by_agreement(submission: Submission, source: Source, alike: float, at: datetime) -> list[Evidence]:
    is_clear = abs(alike - AGREES) > UNCLEAR
    return [_piece(submission.author_id, submission, source, alike > AGREES, at)] if is_clear else []


def _piece(
    person_id: int | None,
    submission: Submission,
    source: Source,
    is_good: bool,
    at: datetime,
    of_review: bool = False,
) -> Evidence:
    facts = {"source": source, "is_good": is_good, "weight": WEIGHTS[source], "of_review": of_review}
    return Evidence(person_id=person_id, submission=submission, checked_at=at, **facts)
