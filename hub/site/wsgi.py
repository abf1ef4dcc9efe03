import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hub.site.settings")
application = get_wsgi_application()
# Load every view now, so that the first visitor does not wait for it.
get_resolver().check()
# Otherwise every full collection walks all that was imported, and stalls a request for a tenth of a second.
gc.collect()
gc.freeze()
