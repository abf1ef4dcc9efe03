import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import hub.geo.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
        ("tasks", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Evidence",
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
                    "of_review",
                    models.BooleanField(
                        default=False,
                        help_text="It is about their review of the submission.",
                    ),
                ),
                ("shape", models.CharField(max_length=10)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("review", "Review"),
                            ("audit", "Audit"),
                            ("gold", "Gold"),
                            ("agreement", "Agreement"),
                        ],
                        max_length=10,
                    ),
                ),
                ("is_good", models.BooleanField()),
                ("weight", models.FloatField()),
                ("checked_at", models.DateTimeField()),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="evidence",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="evidence",
                        to="tasks.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reliability",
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
                ("people", models.JSONField()),
                ("shares", models.JSONField()),
                ("confusions", models.JSONField()),
                (
                    "rounds",
                    models.PositiveIntegerField(help_text="How many tasks had a consensus at the time."),
                ),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Withdrawal",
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
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("undone_at", models.DateTimeField(null=True)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="withdrawals",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="withdrawals",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ruling",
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
                    "act",
                    models.CharField(
                        choices=[
                            (
                                "release",
                                "Accepted unseen, as its mapper proved reliable",
                            ),
                            (
                                "recall",
                                "Sent for review, as other work of its mapper failed a check",
                            ),
                            (
                                "reopen",
                                "Given to another mapper, as other work of its mapper failed checks",
                            ),
                            ("dispute", "Disputed by its mapper"),
                            ("withdraw", "Withdrawn by an organiser"),
                            ("void", "Its review was withdrawn by an organiser"),
                        ],
                        max_length=10,
                    ),
                ),
                ("comment", models.CharField(blank=True, max_length=1000)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="rulings",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rulings",
                        to="tasks.submission",
                    ),
                ),
                (
                    "withdrawal",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rulings",
                        to="reviews.withdrawal",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Question",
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
                    "key",
                    models.UUIDField(
                        help_text="Chosen by the sender, so that a repeat can be told from a new question."
                    ),
                ),
                ("text", models.CharField(max_length=500)),
                (
                    "about",
                    hub.geo.fields.ShapeField(
                        help_text="The shape that was selected.",
                        null=True,
                        spatial_index=False,
                        srid=4326,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("answer", models.CharField(blank=True, max_length=1000)),
                ("answered_at", models.DateTimeField(null=True)),
                (
                    "answered_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="questions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="tasks.task",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("author", "key"), name="one_question_per_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="Review",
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
                    "verdict",
                    models.CharField(
                        choices=[
                            ("accept", "Accept"),
                            ("fix", "Fix"),
                            ("return", "Return"),
                            ("escalate", "Escalate"),
                            ("confirm", "Confirm"),
                            ("overturn", "Overturn"),
                            ("use", "Use"),
                            ("set_aside", "Set Aside"),
                        ],
                        max_length=10,
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                (
                    "pins",
                    models.JSONField(
                        default=list,
                        help_text="Comments on shapes, each with its `at` and `text`.",
                    ),
                ),
                (
                    "needs_audit",
                    models.BooleanField(default=False, help_text="It was drawn for an expert to check."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "audited",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="audit",
                        to="reviews.review",
                    ),
                ),
                (
                    "correction",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="tasks.submission",
                    ),
                ),
                (
                    "lease",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="reviews",
                        to="tasks.lease",
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="reviews",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to="tasks.submission",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("audited__isnull", True)),
                        fields=("submission",),
                        name="one_review_per_submission",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("audited__isnull", True),
                                (
                                    "verdict__in",
                                    (
                                        "accept",
                                        "fix",
                                        "return",
                                        "escalate",
                                        "use",
                                        "set_aside",
                                    ),
                                ),
                            ),
                            models.Q(
                                ("audited__isnull", False),
                                ("verdict__in", ("confirm", "overturn")),
                            ),
                            _connector="OR",
                        ),
                        name="verdict_fits_its_subject",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("verdict", "fix"), _negated=True),
                            ("correction__isnull", False),
                            _connector="OR",
                        ),
                        name="fix_has_a_correction",
                    ),
                ],
            },
        ),
    ]
