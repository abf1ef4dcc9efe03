import uuid

from labeling.reviews.questions import MOST_UNANSWERED
from labeling.tasks.claims import claim


def test_a_question_is_stored_once_and_answered_once(project, mapper, validator, expert, api):
    url = f"/api/leases/{claim(project, mapper, 'map').pk}/"
    body = {"key": uuid.uuid4().hex, "text": "Is this a roof?"}
    first, again = (api(mapper).post(f"{url}ask/", body).json() for _ in range(2))
    assert [first] == [again] == api(validator).get("/api/projects/town/questions/").json()

    address = f"/api/projects/town/questions/{first['id']}/answer/"
    assert [api(each).post(address, {"text": each.username}).status_code for each in (validator, expert)] == [
        200,
        409,
    ]

    assert api(mapper).post(f"{url}renew/").json()["questions"][0]["answer"] == "validator"
    assert api(validator).get("/api/projects/town/questions/").json() == []


def test_one_person_cannot_bury_the_validators(project, mapper, api):
    client, url = api(mapper), f"/api/leases/{claim(project, mapper, 'map').pk}/ask/"
    codes = [client.post(url, {"text": "Why?"}).status_code for _ in range(MOST_UNANSWERED + 1)]
    assert codes == [201] * MOST_UNANSWERED + [409]
