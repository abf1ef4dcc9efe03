import uuid

from django.db import models

from hub.accounts.models import User, new_token
from hub.projects.models import Project
from labeling.tasks.models import Lease, Submission, Task


class Studio(models.Model):
    """A project's twin on a Label Studio server."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="studio")
    account = models.OneToOneField(
        User, models.CASCADE, related_name="+", help_text="Holds the sent tasks, and is the work's author."
    )
    url = models.CharField(max_length=200)
    is_operators = models.BooleanField(default=False, help_text="A command gave it, so it may be private.")
    encrypted_token = models.TextField(help_text="Label Studio's. It is never shown or logged.")
    remote_id = models.BigIntegerField(help_text="The twin's number there.")
    hub_url = models.CharField(max_length=200, help_text="Where that server and its users reach the hub.")
    secret_digest = models.CharField(max_length=64, help_text="Of the password that it calls the hub with.")
    is_backend = models.BooleanField(default=False, help_text="It took the hub as its ML backend.")

    def __str__(self) -> str:
        return f"{self.url}/projects/{self.remote_id}/"


class Handout(models.Model):
    """A task as it was given to another editor. What comes back is read against it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    task = models.ForeignKey(Task, models.CASCADE, related_name="handouts")
    lease = models.OneToOneField(Lease, models.CASCADE, related_name="handout")
    studio = models.ForeignKey(Studio, models.CASCADE, null=True, related_name="handouts")
    start = models.ForeignKey(
        Submission, models.CASCADE, null=True, related_name="+", help_text="The task's latest at the time."
    )
    pieces = models.JSONField(help_text="The shapes that it started with. See `handouts.Piece`.")
    gone = models.JSONField(help_text="Footprints that were marked as gone already.")
    frame = models.JSONField(null=True, help_text="Label Studio's picture. See `studio.frames.Frame`.")

    def __str__(self) -> str:
        return f"Handout of {self.task}"


class Receipt(models.Model):
    """One version of a Label Studio annotation, so that it is taken in only once."""

    handout = models.ForeignKey(Handout, models.CASCADE, related_name="receipts")
    annotation = models.BigIntegerField()
    digest = models.CharField(max_length=64, help_text="Of what it says.")
    edited_at = models.DateTimeField(help_text="By Label Studio's clock.")
    submission = models.OneToOneField(Submission, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Annotation {self.annotation}"


class Offer(models.Model):
    """An organiser's decision to let people take a project's labels to OpenStreetMap."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="osm_offer")
    licence = models.CharField(max_length=100, blank=True, help_text="The imagery's, when it was decided.")
    permission = models.CharField(max_length=300, blank=True, help_text="Why that imagery may be traced.")
    token = models.CharField(max_length=48, unique=True, default=new_token, help_text="In the feed's link.")

    def __str__(self) -> str:
        return f"Offer of {self.project} to OpenStreetMap"
