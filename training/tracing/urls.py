from django.urls import path

from training.tracing import api

urlpatterns = [
    path("api/leases/<uuid:lease_id>/trace/", api.TraceInTask.as_view()),
    path("api/projects/<slug:slug>/trace/", api.TraceAnywhere.as_view()),
]
