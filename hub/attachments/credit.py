"""What a model owes to the attachments that it may have learned from."""

from datetime import datetime
from typing import Any

from hub.attachments.models import Removal
from hub.projects.models import Project


def attached_terms(project: Project, trained_at: datetime | None) -> dict[str, Any]:
    """In the form of a model's ancestry. It includes what was removed since the model was trained."""
    fields = ("name", "licence", "credit")
    owed = list(project.attachments.values_list(*fields))
    if trained_at:
        owed += Removal.objects.filter(project=project, removed_at__gte=trained_at).values_list(*fields)
    credits = [
        f"{credit or name} ({licence})" if licence else credit
        for name, licence, credit in owed
        if licence or credit
    ]
    return {
        "name": project.slug,
        "licences": sorted({licence for _name, licence, _credit in owed if licence}),
        "credits": list(dict.fromkeys(credits)),
    }
