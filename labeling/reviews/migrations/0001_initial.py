import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tasks", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("accept", "Accepted"),
                            ("fix", "Fixed"),
                            ("return", "Returned"),
                            ("confirm", "Confirmed"),
                            ("overturn", "Overturned"),
                        ],
                        max_length=10,
                    ),
                ),
                ("comment", models.TextField(blank=True)),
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
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="tasks.lease"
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
                            models.Q(("audited__isnull", True), ("verdict__in", ("accept", "fix", "return"))),
                            models.Q(("audited__isnull", False), ("verdict__in", ("confirm", "overturn"))),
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
