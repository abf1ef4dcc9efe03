from django.urls import include, path

from labeling.api import leases, questions, tables, tasks
from labeling.api import quality as quality_api
from labeling.api import seeding as seeding_api
from labeling.pages import editor, examples, manage, offset, practice, projects, quality, seeding, setup, task
from labeling.tasks.models import Lease

urlpatterns = [
    path("", include("labeling.deliveries.urls")),
    path("api/projects/<slug:slug>/claim/", leases.Claim.as_view(), name="api-claim"),
    path("api/leases/<uuid:lease_id>/start/", leases.Start.as_view()),
    path("api/leases/<uuid:lease_id>/ask/", questions.Ask.as_view()),
    path("api/projects/<slug:slug>/questions/", questions.Unanswered.as_view()),
    path("api/projects/<slug:slug>/questions/<int:question_id>/answer/", questions.GiveAnswer.as_view()),
    path("api/leases/<uuid:lease_id>/renew/", leases.Renew.as_view()),
    path("api/leases/<uuid:lease_id>/release/", leases.Release.as_view()),
    path("api/leases/<uuid:lease_id>/submit/", leases.Submit.as_view(), name="api-submit"),
    path("api/leases/<uuid:lease_id>/review/", leases.GiveVerdict.as_view()),
    path("api/projects/<slug:slug>/tasks/", tasks.Tasks.as_view(), name="api-tasks"),
    path("api/projects/<slug:slug>/tasks/<int:task_id>/", tasks.TaskDetail.as_view()),
    path("api/projects/<slug:slug>/labels/", tasks.Labels.as_view(), name="api-labels"),
    path("api/projects/<slug:slug>/labels/unmatched/", tasks.Unmatched.as_view(), name="api-unmatched"),
    path("api/projects/<slug:slug>/tasks/<int:task_id>/complete/", tasks.Complete.as_view()),
    path("api/projects/<slug:slug>/table/", tables.ProjectTable.as_view(), name="api-table"),
    path("api/projects/<slug:slug>/seed/", seeding_api.Seed.as_view()),
    path("api/projects/<slug:slug>/priority/", tasks.Priority.as_view()),
    path("api/projects/<slug:slug>/quality/", quality_api.ProjectQuality.as_view()),
    path(
        "api/projects/<slug:slug>/submissions/<int:submission_id>/dispute/",
        quality_api.Dispute.as_view(),
        name="api-dispute",
    ),
    path("api/projects/<slug:slug>/tasks/<int:task_id>/gold/", quality_api.Gold.as_view()),
    path("api/projects/<slug:slug>/withdrawals/", quality_api.Withdrawals.as_view()),
    path("api/projects/<slug:slug>/withdrawals/<int:withdrawal_id>/undo/", quality_api.Undo.as_view()),
    path("projects/<slug:slug>/quality/", quality.overview, name="quality"),
    path("projects/<slug:slug>/submissions/<int:submission_id>/dispute/", task.dispute, name="dispute"),
    path("projects/<slug:slug>/tasks/<int:task_id>/gold/", quality.gold, name="gold"),
    path("projects/<slug:slug>/people/<int:user_id>/withdraw/", quality.withdraw, name="withdraw"),
    path("projects/<slug:slug>/withdrawals/<int:withdrawal_id>/undo/", quality.undo, name="undo-withdrawal"),
    path("", projects.home, name="home"),
    path("new-project/", setup.new_project, name="new-project"),
    path("projects/<slug:slug>/", projects.project, name="project"),
    path("projects/<slug:slug>/set-up/", setup.resume, name="set-up-project"),
    path("projects/<slug:slug>/set-up/preview/", setup.preview_area, name="preview-area"),
    path("projects/<slug:slug>/set-up/other-imagery/", setup.other_imagery, name="other-imagery"),
    path("projects/<slug:slug>/earlier-imagery/", manage.earlier_imagery, name="earlier-imagery"),
    path("projects/<slug:slug>/fetch-osm/", manage.fetch_osm, name="fetch-osm"),
    path("projects/<slug:slug>/discard/", setup.discard, name="discard-project"),
    path("projects/<slug:slug>/manage/", manage.manage, name="manage"),
    path("projects/<slug:slug>/open/", manage.open_up, name="open-project"),
    path("projects/<slug:slug>/tasks/<int:task_id>/", task.history, name="task"),
    path("projects/<slug:slug>/tasks/<int:task_id>/complete/", task.complete, name="complete"),
    path("projects/<slug:slug>/priority/", manage.priority, name="priority"),
    path("projects/<slug:slug>/questions/<int:question_id>/answer/", task.answer, name="answer"),
    path("projects/<slug:slug>/seed/", seeding.seed, name="seed"),
    path("projects/<slug:slug>/offset/", offset.offset, name="offset"),
    path("projects/<slug:slug>/examples/<int:example_id>.webp", examples.picture, name="example"),
    path("projects/<slug:slug>/examples/<int:example_id>/remove/", examples.remove, name="remove-example"),
    path("projects/<slug:slug>/practice/", practice.practice, name="practice"),
    path("practice/tiles/<slug:when>/<int:z>/<int:x>/<int:y>.webp", practice.tile, name="practice-tile"),
    path("practice/examples/<slug:name>.webp", practice.illustration, name="illustration"),
    path("", include("labeling.events.urls")),
    path("", include("labeling.volunteers.urls")),
    path("", include("labeling.bridges.urls")),
    *(
        path(f"projects/<slug:slug>/{purpose}/", editor.editor, {"purpose": purpose}, name=purpose.value)
        for purpose in Lease.Purpose
    ),
]
