from django.urls import include, path

from stac_export import api
from stac_export.pages import catalogue, organising

urlpatterns = [
    path("stac/", include("stac_export.serving.urls")),
    path("releases/", catalogue.releases, name="releases"),
    path("releases/<slug:name>/", catalogue.release, name="release"),
    path(
        "releases/<slug:name>/tiles/<slug:kind>/<int:z>/<int:x>/<int:y>.webp",
        catalogue.tile,
        name="release-tile",
    ),
    path("releases/<slug:name>/withdraw/", organising.withdraw, name="withdraw-release"),
    path("projects/<slug:slug>/publish/", organising.publish, name="publish"),
    path("projects/<slug:slug>/publish/stop/", organising.stop_schedule, name="stop-schedule"),
    path("api/projects/<slug:slug>/releases/", api.Releases.as_view()),
    path("api/projects/<slug:slug>/releases/schedule/", api.Scheduling.as_view()),
    path("api/releases/<slug:name>/withdrawal/", api.Withdrawing.as_view()),
]
