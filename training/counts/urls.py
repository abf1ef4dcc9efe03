from django.urls import path

from training.counts import api, pages

urlpatterns = [
    path("projects/<slug:slug>/counts/", pages.counts, name="counts"),
    path("projects/<slug:slug>/counts/refresh/", pages.refresh, name="refresh-counts"),
    path("api/projects/<slug:slug>/counts/", api.Counts.as_view()),
    path("api/projects/<slug:slug>/counts/refresh/", api.Refresh.as_view()),
]
