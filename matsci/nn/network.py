"""A recipe's two heads, together."""

from collections.abc import Hashable, Sequence

import torch
from torch import nn

from matsci.nn.devices import device_name
from matsci.nn.encoders import Encoder
from matsci.nn.heads import Head, Linker, Tagger
from matsci.nn.inventory import Inventory
from matsci.nn.linker import PairLinker
from matsci.nn.marked import EntityMarker, GcnBert
from matsci.nn.taggers import BiLstmCrf, LmBiLstmCrf, LmCrf, LmCrfX, LmLinear, QuickTagger
from matsci.nn.traits import Vocabulary
from matsci.nn.vectors import WordVectors

TAGGERS: dict[str, type[Tagger]] = {
    "crf": QuickTagger,
    "lm-linear": LmLinear,
    "lm-crf": LmCrf,
    "lm-crf-x": LmCrfX,
    "lm-bilstm-crf": LmBiLstmCrf,
    "bilstm-crf": BiLstmCrf,
}
LINKERS: dict[str, type[Linker]] = {
    "pairs": PairLinker,
    "entity-marker": EntityMarker,
    "gcn-bert": GcnBert,
}


class Network(nn.Module):
    def __init__(
        self, tagger: str, linker: str, inventory: Inventory, encoder: Encoder | WordVectors
    ) -> None:
        super().__init__()
        self.heads, self.inventory = (tagger, linker), inventory
        self.vocabulary = Vocabulary(inventory.traits)
        self.tagger = TAGGERS[tagger](inventory, encoder)
        self.linker = LINKERS[linker](inventory, encoder)
        self.to(device_name()).eval()


@torch.no_grad()
def inherit(head: Head, parent: Head) -> bool:
    """Take over a like head's weights, type by type and trait by trait. Says whether it could."""
    axes, parent_axes = head.axes(), parent.axes()
    if type(head) is not type(parent) or not axes:
        return False
    theirs = parent.state_dict()
    for name, weights in head.state_dict().items():
        if name in axes:
            shared = list(map(_shared_places, axes[name], parent_axes[name]))
            own, old = (torch.meshgrid(*side, indexing="ij") for side in zip(*shared, strict=True))
            weights[own] = theirs[name][old]
        else:
            weights.copy_(theirs[name])
    return True


def _shared_places(own: Sequence[Hashable], old: Sequence[Hashable]) -> torch.Tensor:
    """Where the keys that both have stand in each: [2, shared]."""
    places = {key: place for place, key in enumerate(old)}
    return torch.tensor([(place, places[key]) for place, key in enumerate(own) if key in places]).T
