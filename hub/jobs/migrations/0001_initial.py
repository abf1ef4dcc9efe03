import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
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
                ("kind", models.CharField(max_length=30)),
                ("title", models.CharField(max_length=60)),
                (
                    "queue",
                    models.CharField(
                        blank=True,
                        help_text="Blank when a command runs the job itself.",
                        max_length=20,
                    ),
                ),
                ("arguments", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("scheduled", "Scheduled"),
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                (
                    "message",
                    models.TextField(
                        blank=True,
                        help_text="What it is doing, what it did, or why it failed.",
                    ),
                ),
                ("log", models.TextField(blank=True)),
                (
                    "attempt",
                    models.PositiveIntegerField(default=0, help_text="How often it has been started."),
                ),
                (
                    "runner",
                    models.CharField(
                        blank=True,
                        help_text="The machine and the process that started it.",
                        max_length=300,
                    ),
                ),
                (
                    "deaths",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="How often its runner died since it was asked for.",
                    ),
                ),
                (
                    "has_landed",
                    models.BooleanField(
                        default=False,
                        help_text="Its results are stored, so it must not run again.",
                    ),
                ),
                ("cancel_requested", models.BooleanField(default=False)),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="When its lease ends or, until it runs, when it is next announced."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "indexes": [
                    models.Index(fields=["state", "due_at"], name="jobs_job_state_1b876f_idx"),
                    models.Index(
                        fields=["project", "kind", "-id"],
                        name="jobs_job_project_b4a252_idx",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "running")),
                        fields=("project", "kind"),
                        name="one_running_job_of_a_kind",
                    )
                ],
            },
        ),
    ]
