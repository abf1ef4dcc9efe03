from django.urls import path

from labeling.api import leases, tasks
from labeling.pages import editor, manage, projects, setup, task
from labeling.tasks.models import Lease

urlpatterns = [
    path("api/projects/<slug:slug>/claim/", leases.Claim.as_view(), name="api-claim"),
    path("api/leases/<uuid:lease_id>/renew/", leases.Renew.as_view()),
    path("api/leases/<uuid:lease_id>/release/", leases.Release.as_view()),
    path("api/leases/<uuid:lease_id>/submit/", leases.Submit.as_view(), name="api-submit"),
    path("api/leases/<uuid:lease_id>/review/", leases.GiveVerdict.as_view()),
    path("api/projects/<slug:slug>/tasks/", tasks.Tasks.as_view(), name="api-tasks"),
    path("api/projects/<slug:slug>/tasks/<int:task_id>/", tasks.TaskDetail.as_view()),
    path("api/projects/<slug:slug>/labels/", tasks.Labels.as_view(), name="api-labels"),
    path("api/projects/<slug:slug>/tasks/<int:task_id>/complete/", tasks.Complete.as_view()),
    path("api/projects/<slug:slug>/priority/", tasks.Priority.as_view()),
    path("", projects.home, name="home"),
    path("new-project/", setup.new_project, name="new-project"),
    path("projects/<slug:slug>/", projects.project, name="project"),
    path("projects/<slug:slug>/set-up/", setup.resume, name="set-up-project"),
    path("projects/<slug:slug>/discard/", setup.discard, name="discard-project"),
    path("projects/<slug:slug>/manage/", manage.manage, name="manage"),
    path("projects/<slug:slug>/open/", manage.open_up, name="open-project"),
    path("projects/<slug:slug>/tasks/<int:task_id>/", task.history, name="task"),
    path("projects/<slug:slug>/tasks/<int:task_id>/complete/", task.complete, name="complete"),
    path("projects/<slug:slug>/priority/", manage.priority, name="priority"),
    *(
        path(f"projects/<slug:slug>/{purpose}/", editor.editor, {"purpose": purpose}, name=purpose.value)
        for purpose in Lease.Purpose
    ),
]
