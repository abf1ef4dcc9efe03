"""Starting Chromium, and signing in to a live server."""

import shutil

# Browsers trust loopback addresses, but treat this name as they do a laptop on a room's network.
ROOM_HOST = "hub.test"
# The shell comes first: a whole Chromium spends more on each window's own controls than on our page.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
LAUNCH = {
    "executable_path": next(filter(None, map(shutil.which, PROGRAMS)), None),
    "args": [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        f"--host-resolver-rules=MAP {ROOM_HOST} 127.0.0.1",
        "--no-proxy-server",
    ],
}


def sign_in(context, user, url):
    from django.test import Client

    client = Client()
    client.force_login(user)
    context.add_cookies(
        [{"name": name, "value": each.value, "url": url} for name, each in client.cookies.items()]
    )
