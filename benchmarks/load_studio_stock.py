"""Filling a new Label Studio with people and tasks. Its own Python runs this, given how many of each."""

import json
import sys

import tuned  # noqa: F401 - `load_studio` writes it, and it sets Django up.

# isort: split
from django.core.management import call_command
from django.db import connection
from organizations.models import Organization
from projects.models import Project
from tasks.models import Task
from users.models import User

INTERFACE = """<View><Image name="image" value="$image"/>
<PolygonLabels name="label" toName="image"><Label value="building"/></PolygonLabels></View>"""

people, tasks = map(int, sys.argv[1:])
call_command("migrate", verbosity=0)
users = [User.objects.create_user(email=f"volunteer-{n}@example.org", password=None) for n in range(people)]
organisation = Organization.create_organization(
    created_by=users[0], title="Room", legacy_api_tokens_enabled=True
)
for user in users:
    organisation.add_user(user)
    user.active_organization = organisation
    user.save()
project = Project.objects.create(
    title="Room", label_config=INTERFACE, created_by=users[0], organization=organisation, is_published=True
)
Task.objects.bulk_create(
    Task(project=project, inner_id=n + 1, data={"image": f"/{n}.jpg"}) for n in range(tasks)
)
connection.cursor().execute("ANALYZE")
print(json.dumps({"project": project.pk, "tokens": [user.get_token().key for user in users]}))
