from django.urls import path

from training.explorer import api, pages

urlpatterns = [
    path("projects/<slug:slug>/explorer/", pages.explorer, name="explorer"),
    path("projects/<slug:slug>/explorer/print/", pages.printable, name="explorer-print"),
    path("projects/<slug:slug>/explorer/districts/remove/", pages.remove_districts, name="remove-districts"),
    path("projects/<slug:slug>/explorer/zones/", pages.zone_shapes, name="explorer-zones"),
    path("projects/<slug:slug>/explorer/footprint/", pages.footprint, name="explorer-footprint"),
    path("projects/<slug:slug>/explorer/<int:z>/<int:x>/<int:y>.json", pages.tile, name="explorer-tile"),
    path("api/projects/<slug:slug>/totals/", api.GradeTotals.as_view()),
    path("api/projects/<slug:slug>/districts/", api.Districts.as_view()),
    path("api/projects/<slug:slug>/scores/", api.GradeScores.as_view()),
    *(
        path(f"api/projects/<slug:slug>/{ending}", api.Export.as_view(ending=ending), name=f"export-{ending}")
        for ending in ("totals.csv", "footprints.csv", "grades.gpkg")
    ),
]
