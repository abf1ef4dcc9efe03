import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import hub.geo.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("footprints", "0001_initial"),
        ("imagery", "0001_initial"),
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="TestArea",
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
                ("geometry", hub.geo.fields.ShapeField(spatial_index=False, srid=4326)),
            ],
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("map", "Map"),
                            ("review", "Review"),
                            ("audit", "Audit"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "trial",
                    models.CharField(
                        blank=True,
                        choices=[("vote", "Vote"), ("gold", "Gold")],
                        max_length=4,
                    ),
                ),
                (
                    "seen",
                    models.DateTimeField(
                        help_text="The task's `changed_at` when the lease began.",
                        null=True,
                    ),
                ),
                ("started_at", models.DateTimeField(auto_now_add=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "is_ahead",
                    models.BooleanField(
                        default=False,
                        help_text="Fetched for later. Someone who would otherwise have nothing may take it.",
                    ),
                ),
                ("ended", models.BooleanField(default=False)),
                ("given_back", models.BooleanField(default=False)),
                (
                    "answer",
                    models.CharField(
                        blank=True,
                        help_text="A digest of what was sent, to spot a repeat.",
                        max_length=64,
                    ),
                ),
                (
                    "holder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leases",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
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
                            ("mapped", "Mapped"),
                            ("imported", "Imported"),
                            ("footprints", "Footprints kept"),
                            ("correction", "Correction"),
                            ("unusable", "Marked as bad imagery"),
                            ("divided", "Split into smaller tasks"),
                            ("reimaged", "Reopened on new imagery"),
                            ("unfinished", "Left unfinished"),
                            ("late", "Sent late"),
                            ("combined", "Combined with late work"),
                            ("vote", "One of several answers"),
                            ("consensus", "Consensus"),
                            ("gold", "Mapped"),
                            ("dropped", "Left unfinished"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "ground",
                    hub.geo.fields.ShapeField(
                        help_text="Where it is complete. An import may cover only a part.",
                        spatial_index=False,
                        srid=4326,
                    ),
                ),
                (
                    "is_whole",
                    models.BooleanField(default=True, help_text="Its ground is the whole task."),
                ),
                (
                    "needs_review",
                    models.BooleanField(default=False, help_text="What the policy decided when it came."),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("newcomer", "It is this mapper's first task."),
                            (
                                "unproven",
                                "Too little of this mapper's work has passed a check.",
                            ),
                            ("risky", "It shows signs of poor work."),
                            ("random", "It was drawn at random."),
                            ("policy", "This project reviews everything."),
                            ("late_work", "Someone else mapped it too."),
                            ("dissent", "The mappers disagree."),
                            ("outside", "It was mapped in Label Studio."),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "is_random",
                    models.BooleanField(
                        default=False,
                        help_text="It is in the sample that measures quality.",
                    ),
                ),
                (
                    "signs",
                    models.JSONField(default=dict, help_text="Signs of poor work, each from 0 to 1."),
                ),
                (
                    "suspicion",
                    models.FloatField(default=0, help_text="Their weighted sum."),
                ),
                (
                    "votes",
                    models.JSONField(
                        default=list,
                        help_text="The submissions that a consensus combines.",
                    ),
                ),
                (
                    "agreement",
                    models.FloatField(
                        help_text="Among those votes, or with a gold task's labels.",
                        null=True,
                    ),
                ),
                (
                    "gone",
                    models.JSONField(default=list, help_text="Footprints that are not there."),
                ),
                (
                    "unsure",
                    models.JSONField(default=list, help_text="Footprints that could not be graded."),
                ),
                ("comment", models.CharField(blank=True, max_length=500)),
                (
                    "rejected",
                    models.JSONField(default=list, help_text="Suggestions that were turned down."),
                ),
                (
                    "assisted",
                    models.BooleanField(default=False, help_text="The task had suggestions."),
                ),
                ("seconds", models.FloatField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="submissions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "imagery",
                    models.ForeignKey(
                        help_text="The labels are in its frame.",
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        to="imagery.imagery",
                    ),
                ),
                (
                    "lease",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="tasks.lease",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Suggestion",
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
                    "model_id",
                    models.BigIntegerField(
                        help_text="Null if it was traced with no champion's help.",
                        null=True,
                    ),
                ),
                (
                    "geometry",
                    hub.geo.fields.ShapeField(null=True, spatial_index=False, srid=4326),
                ),
                ("class_name", models.CharField(max_length=40)),
                (
                    "value",
                    models.FloatField(help_text="If the recipe asks for a number.", null=True),
                ),
                ("confidence", models.FloatField()),
                (
                    "traced",
                    models.BooleanField(
                        default=False,
                        help_text="It answered a click, and is not offered unasked.",
                    ),
                ),
                (
                    "footprint",
                    models.ForeignKey(
                        help_text="A grade's.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="footprints.footprint",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Label",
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
                    "geometry",
                    hub.geo.fields.ShapeField(help_text="Null for a table's row.", null=True, srid=4326),
                ),
                ("class_name", models.CharField(max_length=40)),
                (
                    "value",
                    models.FloatField(help_text="If the recipe asks for a number.", null=True),
                ),
                ("attributes", models.JSONField(default=dict)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("drawn", "Drawn"),
                            ("suggested", "Suggested and accepted"),
                            ("edited", "Suggested and edited"),
                            ("imported", "Imported"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "agreement",
                    models.FloatField(
                        help_text="In a consensus, the share of votes that have it.",
                        null=True,
                    ),
                ),
                ("licence", models.CharField(max_length=100)),
                (
                    "footprint",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="labels",
                        to="footprints.footprint",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        help_text="Its earlier form.",
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="tasks.label",
                    ),
                ),
                (
                    "standing_in",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
                        to="projects.project",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
                        to="tasks.submission",
                    ),
                ),
                (
                    "suggestion",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="labels",
                        to="tasks.suggestion",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Task",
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
                ("is_batch", models.BooleanField(default=False)),
                (
                    "is_asked",
                    models.BooleanField(
                        default=False,
                        help_text="A model chose this batch, and may replace it.",
                    ),
                ),
                ("zoom", models.PositiveSmallIntegerField(null=True)),
                ("x", models.PositiveIntegerField(null=True)),
                ("y", models.PositiveIntegerField(null=True)),
                ("geometry", hub.geo.fields.ShapeField(null=True, srid=4326)),
                (
                    "part",
                    models.CharField(
                        blank=True,
                        help_text="A letter for each time that it was divided.",
                        max_length=2,
                    ),
                ),
                (
                    "wave",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Which delivery of imagery added it."
                    ),
                ),
                (
                    "has_work",
                    models.BooleanField(default=True, help_text="False where there is nothing to grade."),
                ),
                (
                    "block",
                    models.PositiveIntegerField(
                        help_text="Tiles of one block were drawn into a split together.",
                        null=True,
                    ),
                ),
                (
                    "split",
                    models.CharField(
                        choices=[
                            ("train", "Train"),
                            ("validation", "Validation"),
                            ("test", "Test"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "in_test_area",
                    models.BooleanField(
                        default=False,
                        help_text="The organiser chose its split; chance did not.",
                    ),
                ),
                (
                    "priority",
                    models.FloatField(help_text="The highest is served first. See `priorities`."),
                ),
                (
                    "is_gold",
                    models.BooleanField(
                        default=False,
                        help_text="While it is confirmed, it also tests mappers.",
                    ),
                ),
                (
                    "suggested_by",
                    models.BigIntegerField(help_text="The model whose suggestions it offers.", null=True),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("submitted", "Awaiting review"),
                            ("returned", "Returned"),
                            ("accepted", "Accepted"),
                            ("unusable", "Bad imagery"),
                            ("idle", "Nothing to grade"),
                            ("divided", "Split into smaller tasks"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "level",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("unreviewed", "unreviewed"),
                            ("validated", "validated"),
                            ("confirmed", "confirmed"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "votes",
                    models.PositiveSmallIntegerField(default=0, help_text="Cast since the last consensus."),
                ),
                (
                    "is_second_try",
                    models.BooleanField(
                        default=False,
                        help_text="A distrusted mapper's work was put aside.",
                    ),
                ),
                (
                    "awaits_review",
                    models.BooleanField(
                        default=False,
                        help_text="Also if it is accepted, but was sampled.",
                    ),
                ),
                ("awaits_audit", models.BooleanField(default=False)),
                ("changed_at", models.DateTimeField(null=True)),
                (
                    "accepted",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="tasks.submission",
                    ),
                ),
                (
                    "latest",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="tasks.submission",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="quarters",
                        to="tasks.task",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tasks",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="suggestion",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="suggestions",
                to="tasks.task",
            ),
        ),
        migrations.AddField(
            model_name="submission",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="submissions",
                to="tasks.task",
            ),
        ),
        migrations.CreateModel(
            name="Placement",
            fields=[
                (
                    "footprint",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="placement",
                        serialize=False,
                        to="footprints.footprint",
                    ),
                ),
                (
                    "is_district",
                    models.BooleanField(
                        default=False,
                        help_text="It is too large to be graded in a tile.",
                    ),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="members",
                        to="tasks.task",
                    ),
                ),
                (
                    "tile",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="placements",
                        to="tasks.task",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="lease",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="leases",
                to="tasks.task",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                fields=["project", "state", "-priority"],
                name="tasks_task_project_3a444b_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["project", "changed_at"], name="tasks_task_project_6593bc_idx"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("awaits_review", True)),
                fields=["project", "changed_at"],
                name="to_review",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("awaits_audit", True)),
                fields=["project", "changed_at"],
                name="to_audit",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("is_gold", True)),
                fields=["project", "state", "level"],
                name="gold_tasks",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("accepted__isnull", False)),
                fields=["project"],
                name="tasks_with_work",
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("state", "accepted"), _negated=True),
                    ("accepted__isnull", False),
                    _connector="OR",
                ),
                name="accepted_task_has_work",
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("state__in", ["open", "idle"]),
                    ("latest__isnull", False),
                    _connector="OR",
                ),
                name="started_task_has_a_submission",
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.CheckConstraint(
                condition=models.Q(("split", "train"), ("suggested_by__isnull", True), _connector="OR"),
                name="blind_task_has_no_suggestions",
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("geometry__isnull", True), ("is_batch", True)),
                    models.Q(("geometry__isnull", False), ("is_batch", False)),
                    _connector="OR",
                ),
                name="only_a_tile_has_ground",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("kind", "late")),
                fields=["task"],
                name="late_submissions",
            ),
        ),
        migrations.AddIndex(
            model_name="lease",
            index=models.Index(
                condition=models.Q(("ended", False)),
                fields=["holder", "purpose"],
                name="unended_leases",
            ),
        ),
        migrations.AddIndex(
            model_name="lease",
            index=models.Index(
                condition=models.Q(("given_back", True)),
                fields=["task", "holder"],
                name="given_back",
            ),
        ),
        migrations.AddIndex(
            model_name="lease",
            index=models.Index(
                condition=models.Q(("purpose", "review")),
                fields=["purpose", "given_back", "task"],
                name="review_leases",
            ),
        ),
        migrations.AddConstraint(
            model_name="lease",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended", False), ("trial", "")),
                fields=("task",),
                name="one_holder",
            ),
        ),
    ]
