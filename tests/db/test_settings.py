from datetime import datetime

import pytest

from db import settings
from matsci.errors import UserError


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
