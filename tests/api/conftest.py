from dataclasses import dataclass

import pytest

from db import accounts, users
from db.opening import create_project
from db.project import Project
from matsci.schemas import load_schema
from tests.projects import add, document
from tests.serving import Server


@dataclass
class Lab:
    project: Project
    server: Server

    def session(self, name, role="curator"):
        """Add a person, and return them with the token of a session."""
        curator = users.add(self.project, name, role)
        return curator, accounts.start_session(self.project, curator)

    def cookie(self, token):
        return {"Cookie": f"{accounts.cookie_name(self.project)}={token}"}


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """One server with no worker, which these tests share. Each adds the people that it needs."""
    project = create_project(tmp_path_factory.mktemp("lab") / "project", load_schema("synthesis"))
    add(project, [document(f"paper{n}", f"Sample {n} of TiO2 was dried.") for n in range(40)])
    server = Server(project.folder).start()
    yield Lab(project, server)
    server.stop()
    project.close()
