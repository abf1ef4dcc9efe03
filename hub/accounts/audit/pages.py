from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from hub.accounts.audit.reading import entries, in_words
from hub.accounts.models import Act
from hub.pages.access import organisers_only
from hub.pages.forms import queried


class FilterForm(forms.Form):
    act = forms.ChoiceField(choices=Act.choices, required=False)
    name = forms.CharField(required=False)


@organisers_only
def audit_log(request: HttpRequest) -> HttpResponse:
    wanted = queried(FilterForm, request)
    page = Paginator(entries(**wanted), 50).get_page(request.GET.get("page"))
    context = {"page": page, "entries": list(map(in_words, page)), "acts": Act.choices, "wanted": wanted}
    return render(request, "accounts/audit_log.html", context)
