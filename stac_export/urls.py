from django.urls import include, path

from stac_export import api, pages

urlpatterns = [
    path("stac/", include("stac_export.serving.urls")),
    path("releases/", pages.releases, name="releases"),
    path("releases/<slug:name>/", pages.release, name="release"),
    path("projects/<slug:slug>/publish/", pages.publish, name="publish"),
    path("api/projects/<slug:slug>/releases/", api.Releases.as_view()),
]
