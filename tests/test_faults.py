import sys

import pytest

from benchmarks import faults
from db import settings


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits another process's files.")
def test_no_save_is_lost_to_kills_or_a_full_disk(project, encoder):
    settings.change(project, encoder=str(encoder))
    figures = faults.run(project, curators=4, kills=2, timed_seconds=0)
    assert figures["faults"] == []
    assert figures["saves acknowledged"] > 0
