"""Starting Chromium, and signing in to a live server."""

import shutil

# Browsers trust loopback addresses, but treat this name as they do a laptop on a room's network.
ROOM_HOST = "hub.test"
LAUNCH = {
    "executable_path": shutil.which("chromium") or shutil.which("chromium-browser"),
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
