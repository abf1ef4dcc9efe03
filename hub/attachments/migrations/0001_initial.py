import django.db.models.deletion
from django.db import migrations, models

import hub.accounts.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("footprints", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Inputs",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="projects.project",
                    ),
                ),
                (
                    "version",
                    models.CharField(
                        default=hub.accounts.models.new_token,
                        help_text="New when columns or photos change.",
                        max_length=48,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "inputs",
            },
        ),
        migrations.CreateModel(
            name="Attachment",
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
                    "kind",
                    models.CharField(
                        choices=[
                            ("track", "Storm track"),
                            ("raster", "Weather or hazard raster"),
                            ("elevation", "Elevation"),
                            ("table", "Table"),
                            ("photos", "Ground photos"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                (
                    "licence",
                    models.CharField(
                        blank=True,
                        help_text="An SPDX identifier; blank if unknown.",
                        max_length=100,
                    ),
                ),
                ("credit", models.CharField(blank=True, max_length=300)),
                (
                    "folder",
                    models.CharField(help_text="Where its files are stored.", max_length=300),
                ),
                (
                    "options",
                    models.JSONField(
                        default=dict,
                        help_text="What its kind needs to read and join them again.",
                    ),
                ),
                (
                    "columns",
                    models.JSONField(
                        default=list,
                        help_text="The names of the footprints' columns that it fills.",
                    ),
                ),
                (
                    "matched",
                    models.PositiveIntegerField(
                        default=0, help_text="The footprints that get anything from it."
                    ),
                ),
                ("report", models.TextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Photo",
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
                    "name",
                    models.CharField(
                        help_text="Its path in the folder or zip that it came in.",
                        max_length=300,
                    ),
                ),
                (
                    "file",
                    models.CharField(
                        help_text="A JPEG in storage, named for its content.",
                        max_length=300,
                    ),
                ),
                ("longitude", models.FloatField(null=True)),
                ("latitude", models.FloatField(null=True)),
                (
                    "heading",
                    models.FloatField(
                        help_text="Where the camera faced, in degrees from north.",
                        null=True,
                    ),
                ),
                (
                    "attachment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="photos",
                        to="attachments.attachment",
                    ),
                ),
                (
                    "footprints",
                    models.ManyToManyField(related_name="photos", to="footprints.footprint"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Removal",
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
                ("name", models.CharField(max_length=60)),
                ("licence", models.CharField(blank=True, max_length=100)),
                ("credit", models.CharField(blank=True, max_length=300)),
                ("removed_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="attachment",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_attachment_per_name"),
        ),
    ]
