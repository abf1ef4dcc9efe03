from django.urls import path

from stac_export.harvesting import api, pages

urlpatterns = [
    path("sources/", pages.sources, name="sources"),
    path("sources/<slug:name>/refresh/", pages.refresh, name="refresh-source"),
    path("sources/<slug:name>/remove/", pages.remove, name="remove-source"),
    path("datasets/<int:dataset_id>/", pages.dataset, name="dataset"),
    path("api/sources/", api.Sources.as_view()),
    path("api/sources/<slug:name>/", api.SourceDetail.as_view()),
    path("api/sources/<slug:name>/refresh/", api.Refresh.as_view()),
    path("api/datasets/", api.Datasets.as_view()),
    path("api/datasets/<int:dataset_id>/labels/", api.AsLabels.as_view()),
    path("api/datasets/<int:dataset_id>/project/", api.AsProject.as_view()),
    path("api/datasets/<int:dataset_id>/model/", api.AsModel.as_view()),
]
