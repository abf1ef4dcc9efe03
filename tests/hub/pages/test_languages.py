import datetime
import html
import json
import re
from pathlib import Path

import pytest
import shapely
from babel.messages import pofile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template.loader import render_to_string
from django.test import Client
from django.utils import translation
from playwright.sync_api import expect

import extract_messages
from hub.geo.geojson import geometry_json
from hub.imagery.describing import describe_imagery
from hub.wording import number

CATALOGS = sorted(extract_messages.LOCALE.glob("*/LC_MESSAGES/*.po"))
# Placeholders of every style, and markup, which a translation passes through unescaped.
FIXED = re.compile(r"%\(\w+\)[sd]|%[%sd]|%|\{\w+\}|<[^>]*>")


def translated(path):
    """Each English form that has a translation, with it."""
    with path.open("rb") as file:
        for entry in pofile.read_po(file):
            forms = (
                zip(entry.id, entry.string, strict=True) if entry.pluralizable else [(entry.id, entry.string)]
            )
            yield from ((english, other) for english, other in forms if english and other)


def visit(address, user, language):
    client = Client(headers={"Accept-Language": language})
    if user:
        client.force_login(user)
    return client.get(address).text


def texts(page):
    """What is read out or shown, apart from what is marked as English."""
    page = re.sub(r'<(\w+)[^>]* lang="en">.*?</\1>', "", page.partition("<body>")[2], flags=re.DOTALL)
    page = re.sub(r"<(script|pre|code)\b.*?</\1>", "", page, flags=re.DOTALL)
    found = re.findall(r">([^<]+)<", page) + re.findall(r'(?:aria-label|placeholder)="([^"]+)"', page)
    return {html.unescape(each).strip() for each in found}


def test_the_catalogs_translate_exactly_the_messages_of_the_source(settings):
    for domain, found in extract_messages.source_messages().items():
        wanted = {(message, context) for message, context, *_ in found}
        for language in dict(settings.LANGUAGES).keys() - {"en"}:
            name = f"{language}/LC_MESSAGES/{domain}.po"
            with (extract_messages.LOCALE / name).open("rb") as file:
                entries = [entry for entry in pofile.read_po(file) if entry.id]
            held = {(entry.id, entry.context) for entry in entries}
            assert held == wanted, f"{name} is out of date. Run `make messages`, and translate what is new."
            lacking = [
                entry.id
                for entry in entries
                if entry.fuzzy or not all(entry.string if entry.pluralizable else [entry.string])
            ]
            assert lacking == [], f"Translate these in {name}, unmark any fuzzy, and run `make messages`."


@pytest.mark.parametrize("path", CATALOGS, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_translations_keep_their_placeholders_and_say_that_a_machine_made_them(path):
    assert "Machine-translated" in path.read_text("utf-8").partition("msgid")[0]
    for english, other in translated(path):
        assert sorted(FIXED.findall(other)) == sorted(FIXED.findall(english)), english
        assert other.count('"') <= english.count('"'), f"A quote may end an attribute: {other}"


@pytest.mark.parametrize(
    ("language", "note"), [("fr", "traduit automatiquement"), ("es", "traducción automática")]
)
def test_pages_keep_no_english_sentence(pages, language, note):
    for address, user in pages.items():
        english, other = visit(address, user, "en"), visit(address, user, language)
        assert f'<html lang="{language}">' in other
        assert (note in other, "machine-translated" in english) == (True, False)
        shared = texts(re.sub(r'<html lang="en">', "", english)) & texts(other)
        sentences = {each for each in shared if re.search(r"[A-Za-z]{2} [a-z]{2}", each)}
        assert sentences == set(), address


def test_numbers_are_french_for_people_but_not_for_programs(pages, organiser):
    model = visit("/projects/town/model/", organiser, "fr")
    assert "1\xa0234 étiquettes" in model
    assert "Il est de 0,75" in model
    assert '<progress value="0.25"' in model
    for address, user in pages.items():
        page = visit(address, user, "fr")
        values = re.findall(r' (?:value|max|c?[xy]|r|width|height|href|src|action|id)="([^"]*)"', page)
        assert [each for each in values if re.search(r"\d[,\xa0]\d", each)] == [], address


def test_a_date_input_keeps_its_format_in_french(project, organiser):
    describe_imagery(project, date=datetime.date(2024, 5, 1))
    assert 'value="2024-05-01"' in visit("/projects/town/imagery/", organiser, "fr")


def test_an_areas_refusals_and_repairs_are_in_the_readers_language(project, organiser, client):
    def send(*shapes):
        features = [{"type": "Feature", "geometry": geometry_json(shape)} for shape in shapes]
        content = json.dumps({"type": "FeatureCollection", "features": features}).encode()
        data = {"area_file": SimpleUploadedFile("a.geojson", content)}
        return client.post(
            "/projects/town/priority/", data, headers={"Accept-Language": "es"}, follow=True
        ).text

    client.force_login(organiser)
    assert "El área prioritaria no coincide con el área del proyecto" in send(shapely.box(3, 1, 4, 2))
    assert "parecen intercambiadas" in send(shapely.transform(project.area, lambda xy: xy[:, ::-1]))
    saved = send(project.area, project.area.centroid)
    assert "Ahora tienen prioridad 12 tareas. a.geojson: 1 forma omitida" in saved


def test_numbers_in_sentences_are_rounded_and_grouped():
    assert (number(1234567), number(1234.567, 2)) == ("1,234,567", "1,234.57")
    with translation.override("fr"):
        assert number(1234.567, 2) == "1\xa0234,57"


def test_the_api_refuses_in_the_readers_language(project, mapper, api):
    reply = api(mapper).get("/api/projects/town/jobs/", headers={"Accept-Language": "es"}).json()
    assert (reply["code"], "el rol de organizador(a)" in reply["detail"]) == ("not_allowed", True)
    assert "credenciales" in visit("/api/me/", None, "es")


def test_the_fault_page_is_translated_without_a_request():
    with translation.override("fr"):
        page = render_to_string("500.html")
    assert ("Le serveur a rencontré une erreur." in page, "<form" in page) == (True, False)


def test_a_visitor_chooses_a_language_and_stays_on_the_page(open_page):
    page = open_page(None, "/sign-in/?next=/releases/")
    page.get_by_role("button", name="Français").click()
    expect(page.get_by_role("heading", name="Cartographiez avec nous")).to_be_visible()
    expect(page.get_by_text("Ce texte est traduit automatiquement.")).to_be_visible()
    assert page.url.endswith("/sign-in/?next=/releases/")
    page.wait_for_load_state()
    # French takes the singular for none, and English the plural.
    assert page.evaluate("[pluralidx(0), interpolate(gettext('%(a)s!'), {a: 1}, true)]") == [0, "1!"]
    page.get_by_role("button", name="English").click()
    expect(page.get_by_role("heading", name="Map with us")).to_be_visible()


def test_choosing_on_the_answer_to_a_form_goes_back_to_the_form(open_page, mapper):
    page = open_page(mapper, "/account/")
    page.get_by_role("button", name="New key").click()
    page.get_by_role("heading", name="Your new API key").wait_for()
    page.get_by_role("button", name="Español").click()
    expect(page.get_by_role("heading", name="Claves de API")).to_be_visible()


def test_a_kept_script_catalog_is_reused_only_for_its_own_language(client):
    def fetch(language, **headers):
        return client.get("/language/catalog.js", headers={"Accept-Language": language, **headers})

    french = fetch("fr")
    assert "no-cache" in french["Cache-Control"]
    kept = {"If-None-Match": french["ETag"]}
    assert (fetch("fr", **kept).status_code, fetch("es", **kept).status_code) == (304, 200)


def test_messages_are_found_in_typescript(tmp_path, monkeypatch):
    monkeypatch.setattr(extract_messages, "ROOT", tmp_path)
    sources = {
        "hub/pages/static/hub.js": "",
        "labeling/editor/src/views/words.ts": """
            const seen = new Map<string, number>(), quote = /["']/g;
            export const words = (n: number): Record<string, string> => ({
              plain: gettext("It's here"),
              counted: interpolate(ngettext("%s roof", "%s roofs", seen.get("roofs")! + n), [n]),
              inside: `${pgettext("tool", "Square")} (Q)`,
            });
        """,
    }
    for name, text in sources.items():
        Path(tmp_path, name).parent.mkdir(parents=True)
        Path(tmp_path, name).write_text(text)
    found = [(message, context) for message, context, *_ in extract_messages.script_messages()]
    assert found == [("It's here", None), (("%s roof", "%s roofs"), None), ("Square", "tool")]
