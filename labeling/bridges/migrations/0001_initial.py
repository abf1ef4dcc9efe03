import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import hub.accounts.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
        ("tasks", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Handout",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False),
                ),
                (
                    "pieces",
                    models.JSONField(help_text="The shapes that it started with. See `handouts.Piece`."),
                ),
                (
                    "gone",
                    models.JSONField(help_text="Footprints that were marked as gone already."),
                ),
                (
                    "frame",
                    models.JSONField(
                        help_text="Label Studio's picture. See `studio.frames.Frame`.",
                        null=True,
                    ),
                ),
                (
                    "lease",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="handout",
                        to="tasks.lease",
                    ),
                ),
                (
                    "start",
                    models.ForeignKey(
                        help_text="The task's latest at the time.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tasks.submission",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="handouts",
                        to="tasks.task",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Offer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                (
                    "licence",
                    models.CharField(
                        blank=True,
                        help_text="The imagery's, when it was decided.",
                        max_length=100,
                    ),
                ),
                (
                    "permission",
                    models.CharField(
                        blank=True,
                        help_text="Why that imagery may be traced.",
                        max_length=300,
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=hub.accounts.models.new_token,
                        help_text="In the feed's link.",
                        max_length=48,
                        unique=True,
                    ),
                ),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="osm_offer",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("annotation", models.BigIntegerField()),
                (
                    "digest",
                    models.CharField(help_text="Of what it says.", max_length=64),
                ),
                (
                    "edited_at",
                    models.DateTimeField(help_text="By Label Studio's clock."),
                ),
                (
                    "handout",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="receipts",
                        to="bridges.handout",
                    ),
                ),
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tasks.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Studio",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("url", models.CharField(max_length=200)),
                (
                    "is_operators",
                    models.BooleanField(
                        default=False,
                        help_text="A command gave it, so it may be private.",
                    ),
                ),
                (
                    "encrypted_token",
                    models.TextField(help_text="Label Studio's. It is never shown or logged."),
                ),
                (
                    "remote_id",
                    models.BigIntegerField(help_text="The twin's number there."),
                ),
                (
                    "hub_url",
                    models.CharField(
                        help_text="Where that server and its users reach the hub.",
                        max_length=200,
                    ),
                ),
                (
                    "secret_digest",
                    models.CharField(
                        help_text="Of the password that it calls the hub with.",
                        max_length=64,
                    ),
                ),
                (
                    "is_backend",
                    models.BooleanField(default=False, help_text="It took the hub as its ML backend."),
                ),
                (
                    "account",
                    models.OneToOneField(
                        help_text="Holds the sent tasks, and is the work's author.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="studio",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="handout",
            name="studio",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="handouts",
                to="bridges.studio",
            ),
        ),
    ]
