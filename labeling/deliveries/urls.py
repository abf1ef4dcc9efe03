from django.urls import path

from labeling.deliveries import api, pages

urlpatterns = [
    path("projects/<slug:slug>/imagery/", pages.overview, name="imagery"),
    path("projects/<slug:slug>/imagery/add/", pages.add, name="add-imagery"),
    path("projects/<slug:slug>/imagery/request/", pages.new_request, name="request-imagery"),
    path("projects/<slug:slug>/imagery/requests/<int:number>.geojson", pages.area, name="requested-area"),
    path("projects/<slug:slug>/imagery/requests/<int:number>/deliver/", pages.add, name="deliver-imagery"),
    path("projects/<slug:slug>/imagery/requests/<int:number>/remove/", pages.remove, name="remove-request"),
    path("api/projects/<slug:slug>/imagery/requests/", api.Requests.as_view()),
    path("api/projects/<slug:slug>/imagery/requests/<int:number>/", api.RequestDetail.as_view()),
    path("api/projects/<slug:slug>/imagery/deliveries/", api.Deliveries.as_view()),
]
