"""Choosing a language, and the messages that scripts need in it."""

from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page
from django.views.i18n import JavaScriptCatalog, set_language

# One address serves every language, so a browser keeps its copy but checks the ETag each time.
catalog = cache_control(private=True, no_cache=True)(conditional_page(JavaScriptCatalog.as_view()))

urlpatterns = [
    path("language/", login_not_required(set_language), name="set-language"),
    path("language/catalog.js", login_not_required(catalog), name="javascript-catalog"),
]
