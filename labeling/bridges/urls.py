from django.urls import path

from labeling.bridges.osm import api as osm_api
from labeling.bridges.osm import files
from labeling.bridges.osm import pages as osm_pages
from labeling.bridges.studio import api as studio_api
from labeling.bridges.studio import backend
from labeling.bridges.studio import pages as studio_pages

TILE = "<int:z>/<int:x>/<int:y>.png"

urlpatterns = [
    path("projects/<slug:slug>/label-studio/", studio_pages.label_studio, name="label-studio"),
    path("api/projects/<slug:slug>/label-studio/", studio_api.Connection.as_view()),
    path("api/projects/<slug:slug>/label-studio/send/", studio_api.Send.as_view()),
    path("api/projects/<slug:slug>/label-studio/fetch/", studio_api.Fetch.as_view()),
    path("bridges/label-studio/<int:studio_id>/health", backend.Health.as_view()),
    path("bridges/label-studio/<int:studio_id>/setup", backend.Setup.as_view()),
    path("bridges/label-studio/<int:studio_id>/predict", backend.Predict.as_view()),
    path("bridges/label-studio/<int:studio_id>/webhook", backend.Webhook.as_view(), name="studio-webhook"),
    path("bridges/pictures/<str:token>.webp", backend.picture, name="studio-picture"),
    path("projects/<slug:slug>/josm/", osm_pages.take, name="josm"),
    path("projects/<slug:slug>/josm/<uuid:lease_id>/", osm_pages.task, name="josm-task"),
    path("api/leases/<uuid:lease_id>/josm/", osm_api.OpenInJosm.as_view()),
    path("api/leases/<uuid:lease_id>/josm/submit/", osm_api.SubmitFile.as_view()),
    path("bridges/josm/<str:token>/task-<int:task_id>.osm", files.task, name="josm-file"),
    path(f"bridges/josm/<str:token>/{TILE}", files.task_tile, name="josm-tile"),
    path("projects/<slug:slug>/osm/", osm_pages.openstreetmap, name="osm"),
    path("projects/<slug:slug>/osm/offer/", osm_pages.offer, name="osm-offer"),
    path("api/projects/<slug:slug>/osm/", osm_api.ProjectOffer.as_view()),
    path("api/projects/<slug:slug>/osm/lacking.osm", osm_api.Lacking.as_view(), name="osm-download"),
    path("bridges/osm/<slug:token>/lacking.osm", files.feed, name="osm-feed"),
    path("bridges/osm/<slug:token>/lacking.geojson", files.overlay, name="osm-overlay"),
    path(f"bridges/osm/<slug:token>/{TILE}", files.feed_tile, name="osm-tile"),
]
