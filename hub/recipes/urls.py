from django.urls import path

from hub.recipes import api, pages

urlpatterns = [
    path("recipes/", pages.recipes, name="recipes"),
    path("new-recipe/", pages.create, name="new-recipe"),
    path("recipes/<slug:name>/", pages.edit, name="edit-recipe"),
    path("recipes/<slug:name>/copy/", pages.copy, name="copy-recipe"),
    path("recipes/<slug:name>/delete/", pages.delete, name="delete-recipe"),
    path("recipes/<slug:name>.toml", pages.download, name="download-recipe"),
    path("api/recipes/", api.Recipes.as_view()),
    path("api/recipes/<slug:name>/", api.RecipeDetail.as_view()),
]
