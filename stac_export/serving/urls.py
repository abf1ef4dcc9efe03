from django.urls import path, re_path

from stac_export.serving import files, mlhub, reading, stac

# No dots but those before a suffix, so a path cannot leave its release.
NAME = r"[a-z0-9_-]{1,120}"

urlpatterns = [
    path("", stac.Landing.as_view(), name="stac"),
    path("api", stac.Description.as_view()),
    path("conformance", stac.Conformance.as_view()),
    path("search", stac.Search.as_view()),
    path("collections", stac.Collections.as_view()),
    path("collections/<slug:collection>", stac.CollectionDetail.as_view(), name="stac-collection"),
    path("collections/<slug:collection>/items", stac.Items.as_view()),
    path("collections/<slug:collection>/items/<slug:item>", stac.ItemDetail.as_view()),
    path("datasets", mlhub.Datasets.as_view()),
    path("datasets/<slug:release>", mlhub.Dataset.as_view()),
    path("catalog/<slug:release>", mlhub.Catalog.as_view()),
    path("catalog/<slug:release>/info", mlhub.CatalogInfo.as_view()),
    path("archive/<slug:collection>", mlhub.Archive.as_view(), name="stac-archive"),
    path("archive/<slug:collection>/info", mlhub.ArchiveInfo.as_view()),
    path("models", mlhub.Models.as_view()),
    path("models/<slug:item>", mlhub.ModelDetail.as_view()),
    re_path(
        rf"^files/(?P<collection>{NAME})/(?P<name>(?:{NAME}/)?{NAME}(?:\.[a-z]{{1,12}}){{1,2}})$",
        files.File.as_view(),
    ),
    re_path("", reading.Nowhere.as_view()),
]
