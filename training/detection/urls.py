from django.urls import path

from training.detection import api, pages

urlpatterns = [
    path("projects/<slug:slug>/footprints/detect/", pages.detect, name="detect"),
    path("api/projects/<slug:slug>/footprints/detect/", api.Detect.as_view()),
]
