from django.urls import path

from hub.jobs import api, pages

urlpatterns = [
    path("projects/<slug:slug>/jobs/", pages.jobs, name="jobs"),
    path("jobs/<int:job_id>/", pages.job, name="job"),
    path("api/projects/<slug:slug>/jobs/", api.Jobs.as_view()),
    path("api/jobs/<int:job_id>/", api.JobDetail.as_view()),
    path("api/jobs/<int:job_id>/cancel/", api.JobAction.as_view(), {"action": "cancel"}),
    path("api/jobs/<int:job_id>/retry/", api.JobAction.as_view(), {"action": "retry"}),
]
