"""Compare recipes and encoders on the project's gold."""

from dataclasses import replace

from db import experiments, schemas, settings
from db.experiments import Compare
from db.pretraining import located
from db.project import Project
from matsci.comparison import Row
from matsci.errors import UserError
from matsci.nn.devices import default_encoder
from matsci.nn.trials import compare
from matsci.progress import Progress


def run(project: Project, request: Compare, progress: Progress) -> list[Row]:
    plan, splits = request.plan, experiments.labelled(project)
    if unknown := set(plan.ignored) - schemas.load(project).schema.coverage.spans:
        raise UserError(f'"{min(unknown)}" is not a span type of this project.')
    encoders = plan.encoders or (settings.load(project).encoder or default_encoder(),)
    encoders = tuple(located(project, name) for name in encoders)
    return compare(replace(plan, encoders=encoders), splits, project.cache, progress)
