import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import hub.accounts.models
import hub.geo.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Project",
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
                    "slug",
                    models.CharField(
                        error_messages={"unique": "another project already has this name."},
                        max_length=50,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z0-9][a-z0-9_-]*\\Z",
                                "Use lower-case letters, digits, - and _.",
                            )
                        ],
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "description",
                    models.TextField(blank=True, max_length=2000, verbose_name="description"),
                ),
                (
                    "instructions",
                    models.TextField(
                        blank=True,
                        help_text="Shown in the editor, after the recipe's own.",
                        max_length=4000,
                        verbose_name="instructions",
                    ),
                ),
                ("recipe_source", models.TextField()),
                (
                    "policy",
                    models.CharField(
                        choices=[
                            ("sample", "Review newcomers, then a sample"),
                            ("review", "Review everything"),
                            (
                                "consensus",
                                "Consensus: several people do each task, and validators settle disagreements",
                            ),
                            ("solo", "Solo: accept work without review"),
                        ],
                        default="sample",
                        max_length=10,
                        verbose_name="checking",
                    ),
                ),
                (
                    "votes",
                    models.PositiveSmallIntegerField(
                        default=3,
                        help_text="Only for consensus.",
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(9),
                        ],
                        verbose_name="people for each task",
                    ),
                ),
                (
                    "is_open",
                    models.BooleanField(
                        default=False,
                        help_text="Anyone who signs up can see the imagery and map. Until then, only the team can.",
                        verbose_name="open to volunteers",
                    ),
                ),
                (
                    "is_sensitive",
                    models.BooleanField(
                        default=False,
                        help_text="Its releases hold only totals for each grid cell. Any that hold more are withdrawn.",
                        verbose_name="sensitive, such as a camp",
                    ),
                ),
                ("group_column", models.CharField(blank=True, max_length=200)),
                ("id_column", models.CharField(blank=True, max_length=200)),
                ("answer_column", models.CharField(blank=True, max_length=200)),
                ("table_credit", models.CharField(blank=True, max_length=300)),
                (
                    "area",
                    hub.geo.fields.ShapeField(blank=True, null=True, spatial_index=False, srid=4326),
                ),
                ("area_km2", models.FloatField(default=0)),
                ("offset_east", models.FloatField(default=0)),
                ("offset_north", models.FloatField(default=0)),
                (
                    "uses_osm",
                    models.BooleanField(
                        default=False,
                        help_text="Its maps show OpenStreetMap data, and credit it.",
                    ),
                ),
                (
                    "salt",
                    models.CharField(default=hub.accounts.models.new_token, max_length=48),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["-created_at"],
            },
        ),
        migrations.CreateModel(
            name="Example",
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
                    "file",
                    models.CharField(help_text="A WebP picture in storage.", max_length=300),
                ),
                ("caption", models.CharField(max_length=200)),
                (
                    "is_right",
                    models.BooleanField(
                        default=True,
                        help_text="It shows what to do, and not what to avoid.",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="examples",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Membership",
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
                    "role",
                    models.CharField(
                        choices=[
                            ("mapper", "Mapper"),
                            ("validator", "Validator"),
                            ("expert", "Expert"),
                            ("organiser", "Organiser"),
                        ],
                        default="mapper",
                        max_length=10,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("user", "project"), name="one_membership_each")
                ],
            },
        ),
    ]
