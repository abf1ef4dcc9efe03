from django.urls import path

from training import api, pages

urlpatterns = [
    path("projects/<slug:slug>/train/", pages.train_now, name="train"),
    path("api/projects/<slug:slug>/models/", api.Models.as_view()),
]
