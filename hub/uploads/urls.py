from django.urls import path

from hub.uploads.api import OneUpload, Uploads

urlpatterns = [
    path("api/uploads/", Uploads.as_view(), name="api-uploads"),
    path("api/uploads/<slug:key>/", OneUpload.as_view(), name="api-upload"),
]
