"""As much of Label Studio's API as the bridge uses, on loopback, after its SDK's reference."""

import itertools
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from django.utils import timezone
from label_studio_sdk.label_interface import LabelInterface

TOKEN = "0123secret4567token89"


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()

    def reset(self):
        self.ids = itertools.count(1)
        self.rows = {"projects": {}, "tasks": {}, "ml": {}, "webhooks": {}}
        # A path's ending, and the status to answer it with. With 0 the request works, but gets no answer.
        self.faults = {}

    def all(self, kind):
        return list(self.rows[kind].values())

    def add(self, kind, row):
        number = next(self.ids)
        self.rows[kind][number] = {**row, "id": number}
        return self.rows[kind][number]

    def annotate(self, task, result=None, **fields):
        """By default, as someone who submits the task as it was shown."""
        shown = task["predictions"][0]["result"] if task["predictions"] else []
        now = timezone.now().isoformat()
        annotation = {
            "id": next(self.ids),
            "created_at": now,
            "updated_at": now,
            "lead_time": 200.5,
            **fields,
        }
        task["annotations"].append(
            {**annotation, "result": json.loads(json.dumps(shown if result is None else result))}
        )
        return task["annotations"][-1]

    def answer(self, method, path, body):
        kind, number, action = re.fullmatch(r"/api/(\w+)/?(\d*)/?(\w*)/?", path).groups()
        if kind == "version":
            return {"edition": "Community"}
        if not number:
            return self.all(kind) if method == "GET" else self.create(kind, body)
        row = self.rows[kind][int(number)]
        if action == "import":
            interface = LabelInterface(row["label_config"])
            for task in body:
                assert interface.validate_task({"data": task["data"]})
                assert all(interface.validate_prediction(each) for each in task["predictions"])
                self.add("tasks", {**task, "project": row["id"], "annotations": [], "drafts": []})
            return {"task_count": len(body)}
        if action == "export":
            return [each for each in self.all("tasks") if each["project"] == row["id"]]
        if method == "DELETE":
            return self.rows[kind].pop(row["id"])
        return {
            **row,
            "total_annotations": sum(not each.get("was_cancelled") for each in row.get("annotations", ())),
        }

    def create(self, kind, body):
        if kind == "projects":
            LabelInterface(body["label_config"]).validate()
        if kind == "ml":
            self.add("webhooks", {"url": f"{body['url']}/webhook", "project": body["project"]})
        return self.add(kind, body)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, sent = urlsplit(self.path).path, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = self.server.faults.get(path.rstrip("/").rpartition("/")[2])
        if self.headers["Authorization"] != f"Token {TOKEN}" or fault:
            return self.reply({"detail": f"Refused {self.headers['Authorization']}"}, fault or 401)
        try:
            body = self.server.answer(self.command, path, json.loads(sent or "null"))
        except KeyError:
            return self.reply({"detail": "Not found."}, 404)
        return None if fault == 0 else self.reply(body, 201 if self.command == "POST" else 200)

    def do_POST(self):
        self.do_GET()

    def do_DELETE(self):
        self.do_GET()

    def reply(self, body, status):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass
