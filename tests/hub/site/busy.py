"""A hub that has one of everything, so that each route can be tried with real names and numbers."""

import csv
import re
import uuid
from datetime import timedelta

import numpy as np
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from rio_tiler.constants import WEB_MERCATOR_TMS

from hub.accounts.models import Role, User
from hub.accounts.people import create_key, create_team_member
from hub.attachments.attaching import attach
from hub.attachments.models import Photo
from hub.encryption import encrypt
from hub.jobs.models import Job
from hub.jobs.queue import enqueue, finish
from hub.progress import silent
from hub.projects.examples import add_example
from hub.projects.lifecycle import setting_up
from hub.recipes.library import save_recipe
from hub.uploads import store
from labeling.bridges.models import Studio
from labeling.bridges.osm import josm
from labeling.bridges.osm.offers import make_offer
from labeling.deliveries.asking import ask
from labeling.events.joining import join
from labeling.events.models import Event
from labeling.events.organising import save_event
from labeling.reviews.disputes import dispute
from labeling.reviews.questions import answer
from labeling.reviews.withdrawal import withdraw
from labeling.tasks.claims import claim
from labeling.tasks.models import Lease
from stac_export import withdrawing
from stac_export.harvesting.sources import add_source
from stac_export.models import Item
from stac_export.static_catalog import export_catalog
from tests import play
from tests.hub.attachments.files import beside, photo_file
from tests.stac_export.releasing import add_champion, publish
from tests.surveys import survey_file, table_project
from tests.training.explorer.scene import Scene
from training import jobs
from training.explorer.districts import keep_districts

# The fields that hold what someone typed, or what was in their file.
TYPED = {
    "accounts.User": "osm_name",
    "projects.Project": "name description instructions table_credit",
    "projects.Example": "caption",
    "jobs.Job": "message log",
    "imagery.Imagery": "credit",
    "attachments.Attachment": "credit report",
    "attachments.Photo": "name",
    "tasks.Submission": "comment",
    "reviews.Review": "comment",
    "reviews.Ruling": "comment",
    "reviews.Question": "text answer",
    "deliveries.ImageryRequest": "provider note",
    "events.Event": "name",
    "events.Participant": "team",
    "events.Announcement": "text",
    "bridges.Offer": "permission",
    "bridges.Studio": "url hub_url",
    "stac_export.ReleaseWithdrawal": "reason",
    "harvesting.Source": "problem",
    "harvesting.Dataset": "title description",
}
# What `name` and `key` mean in a route that has one of these words.
NAMED = {
    "recipes": "recipe",
    "releases": "release",
    "sources": "source",
    "attachments": "attachment",
    "uploads": "upload",
}


class Busy:
    """Projects of outlines, of grades, on a table and not yet set up, with `text` wherever one can type."""

    def __init__(self, town, folder, text="Typed", public=True):
        self.folder, self.text = folder, text
        self.people = {role: create_team_member(role, role) for role in Role.values}
        self.keys = {role: create_key(user) for role, user in self.people.items()}
        self.projects = [self._outlines(town), self._grades(town), self._table()]
        with setting_up(slug="new", name="New", recipe="buildings", is_open=True) as bare:
            self.projects.append(bare)
        now = timezone.now()
        times = {"starts_at": now - timedelta(hours=1), "ends_at": now + timedelta(hours=1)}
        self.event = save_event(Event(), self.projects[:2], name="Day", goal=10, **times)
        self.event.announcements.create(text="Lunch")
        join(self.event, self.people["mapper"])
        self._type_everywhere()
        self.releases = {each.slug: publish(each, public) for each in self.projects[:3]}
        withdrawing.withdraw(publish(self.projects[2], public))
        # This model has no weights, so it comes after the releases.
        self.scene.assess(np.where(self.scene.is_destroyed, 0.9, 0.1))
        export_catalog(self.releases["town"], folder / "catalog")
        source = add_source(str(folder / "catalog"), "elsewhere", by_operator=True)
        source.datasets.update(credits=[text], flags=[text])
        type(source).objects.update(is_public=public)
        self._type_everywhere()
        for user in User.objects.all():
            # No name can hold markup, but pages must not rely on that.
            User.objects.filter(pk=user.pk).update(username=f"{text}{user.pk}")
        self.shared = {
            "event_id": self.event.pk,
            "code": self.event.code,
            "announcement_id": self.event.announcements.get().pk,
            "dataset_id": source.datasets.get().pk,
            "source": source.name,
            "recipe": "own",
            "upload": store.begin("a.tif", 1000).key,
            "user_id": self.people["mapper"].pk,
            "kind": "source",
        }
        self.values = {each.slug: self._values_in(each) for each in self.projects}

    def address(self, route, slug, **others):
        """A route of Django's or of the schema's, with this project's values. One that it lacks is 0."""
        values = self.values_for(route, slug) | others
        return "/" + re.sub(r"<\w+:(\w+)>", lambda match: str(values.get(match[1], 0)), route)

    def values_for(self, route, slug):
        values = self.shared | self.values[slug]
        meant = next((values.get(name, 0) for word, name in NAMED.items() if f"{word}/" in route), None)
        if "stac/files/" in route:
            values["name"] = "croissant.jsonld"
        if "attach/" in route:
            values["kind"] = "table"
        return values if meant is None else values | {"name": meant, "key": meant}

    def _type_everywhere(self):
        for model, fields in TYPED.items():
            apps.get_model(model).objects.update(**dict.fromkeys(fields.split(), self.text))

    def _retitled(self, project):
        words = r'(?m)^(title|needs|thing|things) = "(.*)"$'
        source = re.sub(
            words, lambda match: f"{match[1]} = '''{self.text}{match[2]}'''", project.recipe_source
        )
        project.recipe_source = source.replace('instructions = """\n', f'instructions = """\n{self.text}\n')
        project.save()
        return project

    def _outlines(self, town):
        project = self._retitled(play.new_project("town", town / "image.tif"))
        project.tasks.update(split="train")
        mapper, validator, _expert, organiser = self.people.values()
        done, disputed, spoilt, returned, waiting, held, *_ = project.tasks.order_by("pk")
        play.finish(done, mapper, validator, [play.box_in(done, 20, 30)])
        for task in (disputed, returned):
            submission = play.map_task(task, mapper, [play.box_in(task, 20, 30)])
            play.judge(task, validator, "return")
            if task == disputed:
                dispute(project, submission.pk, mapper, "It is right.")
        vandal = create_team_member("vandal", Role.MAPPER)
        play.map_task(spoilt, vandal)
        withdraw(project, vandal, organiser)
        play.map_task(waiting, mapper, [play.box_in(waiting, 20, 30)])
        for _ in range(2):
            question = done.questions.create(author=mapper, key=uuid.uuid4(), text="A tent?")
        answer(question, validator, "Yes")
        claim(project, validator, Lease.Purpose.REVIEW, waiting.pk)
        josm.hand_out(claim(project, mapper, Lease.Purpose.MAP, held.pk))
        add_champion(project)
        finish(project.jobs.filter(pk=enqueue(jobs.tune, project).pk), Job.State.FAILED, "Failed")
        ask(project, timezone.now().date(), done.geometry)
        make_offer(project, "A letter")
        save_recipe("own", project.recipe_source, replace=False)
        photo_file(self.folder / "example.jpg", (0, 0, 0))
        add_example(project, SimpleUploadedFile("a.jpg", (self.folder / "example.jpg").read_bytes()), "So")
        account = User.objects.create(username="studio")
        Studio.objects.create(project=project, account=account, encrypted_token=encrypt("a"), remote_id=1)
        return project

    def _grades(self, town):
        scene = self.scene = Scene(town, self.folder)
        project = self._retitled(scene.project)
        photo_file(self.folder / "walk/1.jpg", (9, 9, 9), beside(project, 0))
        attach(project, "photos", self.folder / "walk", silent)
        rows = [[*shape.centroid.coords[0], f"{self.text}{at % 2}"] for at, shape in enumerate(scene.shapes)]
        with (self.folder / "walls.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["lon", "lat", self.text], *rows])
        attach(project, "table", self.folder / "walls.csv", silent)
        scene.grade("rvt")
        districts = play.geojson_file(self.folder / "d.geojson", [project.area], [{"name": self.text}])
        keep_districts(project, SimpleUploadedFile("d.geojson", districts.read_bytes()))
        claim(project, self.people["mapper"], Lease.Purpose.MAP)
        return project

    def _table(self):
        path, cell = survey_file(self.folder / "survey.csv", 80), '"' + self.text.replace('"', '""')
        typed = re.sub(r"walls|mud|village [0-9]+|H[0-9]+", lambda old: f'{cell}{old[0]}"', path.read_text())
        path.write_text(typed)
        project = self._retitled(table_project(path))
        claim(project, self.people["mapper"], Lease.Purpose.MAP)
        return project

    def _values_in(self, project):
        def first(rows):
            return rows.order_by("pk").values_list("pk", flat=True).first()

        found = {
            "slug": project.slug,
            "task_id": first(project.tasks),
            "job_id": first(project.jobs),
            "lease_id": first(self.people["mapper"].leases.filter(task__project=project, ended=False)),
            "submission_id": first(self.people["mapper"].submissions.filter(task__project=project)),
            "question_id": first(apps.get_model("reviews.Question").objects.filter(task__project=project)),
            "withdrawal_id": first(project.withdrawals),
            "example_id": first(project.examples),
            "number": first(project.imagery_requests),
            "photo_id": first(Photo.objects.filter(attachment__project=project)),
            "attachment": project.attachments.values_list("name", flat=True).first(),
            "version": 1,
        }
        if release := self.releases.get(project.slug):
            item = Item.objects.filter(collection__name=release.main_collection).first()
            found |= {"release": release.name, "collection": release.main_collection, "item": item.name}
        if project.slug == "town":
            found["token"] = project.osm_offer.token
        if layer := project.layers.first():
            tile = WEB_MERCATOR_TMS.tile(*project.area.centroid.coords[0], 18)
            found |= {"key": layer.key, "z": tile.z, "x": tile.x, "y": tile.y}
        return {name: value for name, value in found.items() if value is not None}
