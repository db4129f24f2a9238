import sys

import pytest

from cli.main import main


@pytest.fixture
def matsci(monkeypatch, capsys, tmp_path):
    """Runs a command in this process, and gives its output or, if it fails, its message."""
    monkeypatch.chdir(tmp_path)

    def run(line, fails=False):
        monkeypatch.setattr(sys, "argv", ["matsci", *line.split()])
        with pytest.raises(SystemExit) as ended:
            main()
        assert bool(ended.value.code) == fails, ended.value.code
        output = capsys.readouterr()
        return str(ended.value.code) if fails else output.out

    return run
