from django.urls import path

from hub.attachments import api

urlpatterns = [
    path("api/projects/<slug:slug>/photos/<int:photo_id>.jpg", api.PhotoFile.as_view(), name="photo"),
]
