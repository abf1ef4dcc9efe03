from django.urls import path

from hub.attachments import api, pages

urlpatterns = [
    path("projects/<slug:slug>/attach/<slug:kind>/", pages.attach, name="attach"),
    path("projects/<slug:slug>/attachments/<str:name>/remove/", pages.detach, name="remove-attachment"),
    path("api/projects/<slug:slug>/attachments/", api.Attachments.as_view()),
    path("api/projects/<slug:slug>/attachments/<str:name>/", api.AttachmentDetail.as_view()),
    path("api/projects/<slug:slug>/photos/<int:photo_id>.jpg", api.PhotoFile.as_view(), name="photo"),
]
