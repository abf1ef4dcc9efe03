"""An OpenID Connect provider on loopback, with OpenStreetMap's paths and claims."""

import base64
import hashlib
import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT_ID, SECRET = "hub", "mock-secret"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.grants = {}
        self.be("1", "nobody")

    def be(self, number, name, *, agrees=True, is_up=True, audience=CLIENT_ID):
        self.claims = {"sub": number, "preferred_username": name}
        self.agrees, self.is_up, self.audience = agrees, is_up, audience


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, osm = urlsplit(self.path), self.server
        if not osm.is_up:
            self.reply({}, 503)
        elif address.path == "/.well-known/openid-configuration":
            paths = {"authorization": "authorize", "token": "token", "userinfo": "userinfo"}
            endpoints = {f"{name}_endpoint": f"{osm.url}/oauth2/{path}" for name, path in paths.items()}
            self.reply({"issuer": osm.url, "jwks_uri": f"{osm.url}/oauth2/discovery/keys", **endpoints})
        elif address.path == "/oauth2/authorize":
            asked, code = dict(parse_qsl(address.query)), secrets.token_hex()
            osm.grants[code] = asked
            is_granted = osm.agrees and asked["scope"] == "openid"
            answer = {"code": code} if is_granted else {"error": "access_denied"}
            self.reply(
                {}, 302, Location=f"{asked['redirect_uri']}?{urlencode(answer | {'state': asked['state']})}"
            )
        else:
            self.reply(osm.claims)

    def do_POST(self):
        osm, sent = (
            self.server,
            dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())),
        )
        proof = base64.urlsafe_b64encode(hashlib.sha256(sent["code_verifier"].encode()).digest())
        asked = osm.grants.pop(sent["code"])
        if (sent["client_secret"], proof.decode().rstrip("=")) != (SECRET, asked["code_challenge"]):
            return self.reply({"error": "invalid_grant"}, 400)
        claims = {**osm.claims, "iss": osm.url, "aud": osm.audience, "exp": int(time.time()) + 120}
        return self.reply({"access_token": "token", "id_token": jwt.encode(claims, secrets.token_hex())})

    def reply(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass
