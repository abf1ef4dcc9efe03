from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

from hub.site import views

handler500 = "hub.site.outages.failed"

urlpatterns = [
    path("", include("labeling.urls")),
    path("", include("hub.urls")),
    path("", include("training.urls")),
    path("", include("stac_export.urls")),
    path("", include("stac_export.harvesting.urls")),
    path("api/projects/<slug:slug>/status/", views.Status.as_view()),
    path("api/schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
    path("api/<path:rest>", views.no_such_endpoint),
    path("healthz", views.health),
]
