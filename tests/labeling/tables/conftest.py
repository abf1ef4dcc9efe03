import pytest

from tests.surveys import survey_file, table_project


@pytest.fixture
def survey(tmp_path):
    return survey_file(tmp_path / "survey.csv")


@pytest.fixture
def project(db, survey):
    return table_project(survey)
