"""No Docker engine or systemd is needed: these keep their files in step with the commands."""

import re
from pathlib import Path

import yaml
from django.core.management import get_commands, load_command_class

from hub.site.apart import NEEDED
from hub.site.supervisor import QUEUES

DEPLOY = Path(__file__).parents[3] / "deploy"
COMPOSE = (DEPLOY / "compose.yaml").read_text()
SERVICES = yaml.safe_load(COMPOSE)["services"]


def test_only_the_proxy_is_published_and_no_secret_has_a_default():
    assert [name for name, each in SERVICES.items() if "ports" in each] == ["proxy"]
    blank = set(re.findall(r"^(\w+)=$", (DEPLOY / "example.env").read_text(), re.MULTILINE))
    assert set(re.findall(r"\$\{(\w+)(:?.)", COMPOSE)) == {(name, ":?") for name in blank}


def test_each_part_is_started_by_a_command_that_exists_with_what_it_needs():
    parts = [each for each in SERVICES.values() if "build" in each]
    assert all(set(NEEDED) <= set(each["environment"]) for each in parts)
    units = "".join(each.read_text() for each in DEPLOY.glob("systemd/*.service"))
    lines = re.findall(r"ExecStart=\S+ (.+)", units.replace("${PORT}", "8000").replace("%i", QUEUES[0]))
    commands = [each["command"] for each in parts] + [each.split() for each in lines]
    assert {each[0] for each in commands} == {"serve", "web", "worker", "beat"}
    for name, *arguments in commands:
        parser = load_command_class(get_commands()[name], name).create_parser("trainathon", name)
        assert set(getattr(parser.parse_args(arguments), "queues", [])) <= set(QUEUES)
