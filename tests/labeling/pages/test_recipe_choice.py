from hub.projects.models import Project
from hub.recipes.recipe import parse_recipe, shipped_sources
from labeling.practice.lessons import practice_recipe


def test_every_shipped_recipe_is_offered_with_what_it_needs(client, organiser):
    client.force_login(organiser)
    page = client.get("/new-project/").text
    assert all(f'value="{name}"' in page for name in shipped_sources())
    assert "Assess damage" in page
    assert "Imagery of 2 m or finer." in page


def test_a_grade_is_practised_only_with_its_own_question(client, mapper, project):
    recipes = {name: parse_recipe(source) for name, source in shipped_sources().items()}
    lessons = {
        name: practice_recipe(each)
        for name, each in recipes.items()
        if each.shape == "grade" and not each.number
    }
    assert {name: lesson for name, lesson in lessons.items() if lesson} == {
        "damage": "damage",
        "presence": "presence",
    }
    Project.objects.update(recipe_source=shipped_sources()["roof"])
    client.force_login(mapper)
    assert client.get("/projects/town/practice/").url == "/projects/town/map/"
    assert "Do the practice task" not in client.get("/projects/town/map/").content.decode()
    assert client.get("/projects/town/map/").status_code == 200
