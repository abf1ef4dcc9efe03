"""All that the hub holds about one person, as one JSON document."""

import json
import re
from collections.abc import Iterator
from typing import Any

import shapely
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F, ForeignObjectRel, Model
from django.utils import timezone

from hub.accounts.models import User
from hub.geo.geojson import Feature, collection_text, geometry_json
from labeling.reviews.models import Review
from labeling.tasks.models import Label, Submission
from labeling.volunteers.disguise import disguise

# A field with one of these words in its name is left out, in any model.
SECRET = re.compile(r"(^|_)(password|digest|secret|token|salt|key|code)s?($|_)")
WITHHELD = {
    # The question is its author's.
    "reviews.question.answered_by": {"text", "about"},
    # These would tell which tasks have known answers.
    "tasks.lease.holder": {"answer", "trial"},
    "tasks.submission.author": {"agreement"},
    "reviews.evidence.person": {"submission", "source", "weight"},
}


class Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        return geometry_json(o) if isinstance(o, shapely.Geometry) else super().default(o)


def relations() -> list[ForeignObjectRel]:
    """Every foreign key to a user, including those with no reverse name and those of many-to-many tables."""
    found = User._meta.get_fields(include_hidden=True)
    return [each for each in found if isinstance(each, ForeignObjectRel) and not each.many_to_many]


def export_text(user: User) -> Iterator[str]:
    """In pieces, because someone who imported labels can have very many."""
    feedback = Review.objects.filter(submission__author=user)
    head = {
        "exported_at": timezone.now(),
        "account": _values(user, user, set()),
        "records": dict(_records(user, relation) for relation in relations()),
        "feedback": list(feedback.values("submission", "verdict", "comment", "created_at")),
    }
    yield json.dumps(head, cls=Encoder, ensure_ascii=False).removesuffix("}") + ', "labels": '
    yield from collection_text(_features(user))
    yield "}\n"


def _records(user: User, relation: ForeignObjectRel) -> tuple[str, list[dict[str, Any]]]:
    model: Any = relation.related_model
    name = f"{model._meta.label_lower}.{relation.field.name}"
    rows = model._base_manager.filter(**{relation.field.name: user}).order_by("pk")
    if model is Submission:
        rows = list(rows.annotate(policy=F("task__project__policy")))
        for submission in rows:
            disguise(submission, submission.policy)
    return name, [_values(row, user, WITHHELD.get(name, set())) for row in rows]


def _values(row: Model, user: User, withheld: set[str]) -> dict[str, Any]:
    return {
        field.name: field.value_from_object(row)
        for field in row._meta.concrete_fields
        if field.name not in withheld
        and not SECRET.search(field.name)
        and (field.related_model is not User or field.value_from_object(row) == user.pk)
    }


def _features(user: User) -> Iterator[Feature]:
    labels = Label.objects.filter(submission__author=user).annotate(
        task_id=F("submission__task"), slug=F("submission__task__project__slug")
    )
    for label in labels.order_by("pk").iterator(2000):
        yield (
            label.pk,
            label.geometry,
            {
                **label.attributes,
                "class": label.class_name,
                **({} if label.value is None else {"value": label.value}),
                "origin": label.origin,
                "license": label.licence,
                "project": label.slug,
                "task": label.task_id,
                "submission": label.submission_id,
            },
        )
