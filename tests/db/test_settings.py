from datetime import datetime

import pytest

from db import second_opinions, settings
from matsci.errors import UserError
from tests import projects


@pytest.mark.parametrize(
    ("schedule", "day"),
    [("0 2 * * 0", "Sun"), ("0 2 * * 7", "Sun"), ("0 2 * * 3-5", "Wed"), ("0 2 * * sat", "Sat")],
)
def test_weekdays_count_as_in_cron(schedule, day):
    monday_noon = datetime(2024, 1, 1, 12).astimezone()
    assert f"{settings.cron_trigger(schedule).get_next_fire_time(None, monday_noon):%a}" == day


@pytest.mark.parametrize("schedule", ["nightly", "0 2 * *", "61 2 * * *", "0 2 * * 9"])
def test_a_bad_schedule_changes_nothing(project, schedule):
    with pytest.raises(UserError, match="not a cron schedule"):
        settings.change(project, retrain_every=3, quick_schedule=schedule)
    assert settings.load(project).retrain_every == 10


def test_a_lower_share_ends_the_wait_for_a_second_opinion(project):
    settings.change(project, twice_share=1.0)
    projects.add(project, [projects.document("paper", "It was dried.")])
    projects.save(project, projects.sentences(project)[0])
    assert projects.sentences(project)[0].state == "twice"
    settings.change(project, twice_share=0.0)
    second_opinions.follow_share(project)
    assert projects.sentences(project)[0].state == "done"
