from django.urls import include, path

from hub.footprints.api import FootprintsFromOsm, FootprintsUpload, Offset
from hub.imagery.api import ImagerySearch, ProjectImagery, Tile
from hub.projects.api import ProjectDetail, Projects

urlpatterns = [
    path("", include("hub.accounts.urls")),
    path("", include("hub.attachments.urls")),
    path("", include("hub.jobs.urls")),
    path("", include("hub.recipes.urls")),
    path("", include("hub.uploads.urls")),
    path("", include("hub.pages.languages")),
    path("api/imagery/search/", ImagerySearch.as_view()),
    path("api/projects/", Projects.as_view()),
    path("api/projects/<slug:slug>/", ProjectDetail.as_view()),
    path("api/projects/<slug:slug>/imagery/", ProjectImagery.as_view()),
    path(
        "api/projects/<slug:slug>/tiles/<slug:key>/<int:z>/<int:x>/<int:y>",
        Tile.as_view(),
        name="api-tile",
    ),
    path("api/projects/<slug:slug>/footprints/", FootprintsUpload.as_view()),
    path("api/projects/<slug:slug>/footprints/osm/", FootprintsFromOsm.as_view()),
    path("api/projects/<slug:slug>/offset/", Offset.as_view()),
]
