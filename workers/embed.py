"""Map terms by the vectors that an encoder gives them."""

from db import settings
from db.embeddings import Embed, commonest_entities
from db.pretraining import located
from db.project import Project
from matsci.errors import UserError
from matsci.nn.devices import default_encoder
from matsci.nn.encoders import shared_encoder
from matsci.nn.summaries import read_summaries
from matsci.progress import Progress
from matsci.term_maps import TermMap, draw, terms_to_map


def run(project: Project, request: Embed, progress: Progress) -> TermMap:
    terms = list(request.terms)
    if request.entities:
        terms += commonest_entities(project, request.entities, request.types)
        if not terms:
            raise UserError("No such entity is labelled yet. Label some, or choose terms instead.")
    terms = terms_to_map(terms, request.arrows)
    name = request.encoder or settings.load(project).encoder or default_encoder()
    progress(0.0, f"Loading {name}")
    encoder = shared_encoder(located(project, name))
    summaries = read_summaries(encoder, [term.words for term in terms], project.cache, progress)
    return draw(name, terms, summaries[:, 1].numpy(), request.arrows)
