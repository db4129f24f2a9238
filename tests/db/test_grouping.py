import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from db import settings


def test_one_failure_in_a_group_neither_loses_nor_doubles_the_others(project):
    arrived = threading.Barrier(9)

    def write(number):
        def work(connection):
            settings.bump(connection, "changes", 10**number)
            return 12 // (number - 3)

        arrived.wait()
        return project.write_together(work)

    with ThreadPoolExecutor(8) as threads:
        with project.write():  # They pile up behind this.
            results = [threads.submit(write, number) for number in range(8)]
            arrived.wait()
        with pytest.raises(ZeroDivisionError):
            results.pop(3).result()
    assert [each.result() for each in results] == [-4, -6, -12, 12, 6, 4, 3]
    with project.read() as connection:
        assert settings.count(connection, "changes") == 11110111
