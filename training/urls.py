from django.urls import include, path

from training import api, pages

urlpatterns = [
    path("", include("training.counts.urls")),
    path("", include("training.detection.urls")),
    path("", include("training.explorer.urls")),
    path("", include("training.tracing.urls")),
    path("projects/<slug:slug>/train/", pages.train_now, name="train"),
    path("projects/<slug:slug>/model/", pages.model, name="model"),
    path("projects/<slug:slug>/model/champion/", pages.choose_champion, name="champion"),
    path("projects/<slug:slug>/model/borrow/", pages.borrow, name="borrow"),
    path("projects/<slug:slug>/model/evaluate/", pages.evaluate, name="evaluate"),
    path("projects/<slug:slug>/model/tune/", pages.tune, name="tune"),
    path("projects/<slug:slug>/model/<int:version>/mistakes/<int:index>.webp", pages.mistake, name="mistake"),
    path("api/projects/<slug:slug>/models/", api.Models.as_view()),
    path("api/projects/<slug:slug>/champion/", api.Champion.as_view()),
    path("api/projects/<slug:slug>/borrow/", api.Borrow.as_view()),
    path("api/projects/<slug:slug>/trials/", api.Trials.as_view()),
    path("api/projects/<slug:slug>/report/", api.Report.as_view()),
]
