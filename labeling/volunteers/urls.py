from django.urls import path

from labeling.volunteers import api, pages

urlpatterns = [
    path("my-work/", pages.overview, name="my-work"),
    path("projects/<slug:slug>/my-work/", pages.in_project, name="my-work-in"),
    path("account/delete/", pages.delete, name="delete-account"),
    path("api/me/export/", api.Export.as_view(), name="api-export"),
    path("api/me/delete/", api.Delete.as_view()),
]
