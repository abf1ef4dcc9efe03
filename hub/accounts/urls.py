from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path

from hub.accounts import api, pages
from hub.accounts.audit.api import AuditLog
from hub.accounts.audit.pages import audit_log

urlpatterns: list[URLPattern | URLResolver] = [
    path("sign-in/", pages.SignIn.as_view(), name="sign-in"),
    path("sign-up/", pages.sign_up, name="sign-up"),
    path("sign-out/", pages.sign_out, name="sign-out"),
    path("set-up/<slug:token>/", pages.set_up, name="set-up"),
    path("enter/<slug:token>/", pages.enter, name="enter"),
    path("account/", pages.account, name="account"),
    path("account/keys/", pages.new_key, name="new-key"),
    path("account/keys/<int:key_id>/revoke/", pages.revoke_key, name="revoke-key"),
    path("people/", pages.people, name="people"),
    path("people/<int:user_id>/link/", pages.new_link, name="new-link"),
    path("people/<int:user_id>/reset/", pages.reset_password, name="reset-password"),
    path("audit-log/", audit_log, name="audit-log"),
    path("api/me/", api.Me.as_view()),
    path("api/people/", api.People.as_view()),
    path("api/people/<int:user_id>/", api.Person.as_view()),
    path("api/people/<int:user_id>/reset/", api.Reset.as_view()),
    path("api/audit-log/", AuditLog.as_view()),
]
if settings.OSM_SIGN_IN:
    urlpatterns.append(path("osm/", include("hub.accounts.osm.pages")))
