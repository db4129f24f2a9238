"""A model's folder: model.json, heads.safetensors, and the encoder if it is the model's own."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from matsci.errors import UserError
from matsci.nn.calibration import Calibration
from matsci.nn.checkpoints import restore, weights_of
from matsci.nn.encoders import Encoder, shared_encoder
from matsci.nn.inventory import Inventory
from matsci.nn.network import Network
from matsci.nn.vectors import WordVectors
from matsci.schema_history import Renames


class _About(msgspec.Struct):
    """`encoder` is a Hugging Face name, or a folder. One that starts with a dot is relative."""

    tagger: str
    linker: str
    encoder: str
    fingerprint: str
    calibration: Calibration
    inventory: Inventory


def write_model(
    folder: Path,
    network: Network,
    encoder: Encoder | WordVectors,
    with_encoder: bool,
    calibration: Calibration,
) -> None:
    with appearing(folder) as partial:
        if with_encoder:
            name = "./vectors" if isinstance(encoder, WordVectors) else "./encoder"
            encoder.save(partial / name)
        else:
            name = _reference(encoder.name, folder)
        about = _About(*network.heads, name, encoder.fingerprint(), calibration, network.inventory)
        (partial / "model.json").write_bytes(msgspec.json.encode(about))
        save_file(weights_of(network), partial / "heads.safetensors")


def read_model(
    folder: Path, renames: Renames
) -> tuple[Network, Encoder | WordVectors, bool, Calibration]:
    try:
        about = msgspec.json.decode((folder / "model.json").read_bytes(), type=_About)
        encoder = _encoder(about.encoder, folder)
        if encoder.fingerprint() != about.fingerprint:
            raise UserError(
                f'The encoder "{encoder.name}" has changed since the model {folder.name} was '
                "trained. Train again, or put the earlier encoder back."
            )
        network = Network(about.tagger, about.linker, about.inventory.renamed(renames), encoder)
        restore(network, load_file(folder / "heads.safetensors"))
    except (OSError, KeyError, RuntimeError, SafetensorError, msgspec.DecodeError) as error:
        cause = str(error).splitlines()[0]
        raise UserError(f"{folder} holds no usable model ({cause}). Train again.") from error
    return network, encoder, about.encoder.startswith("./"), about.calibration


@contextmanager
def appearing(folder: Path) -> Iterator[Path]:
    """A folder to fill, which takes the name of `folder` only once it is complete."""
    partial = folder.with_name(f".{folder.name}.{secrets.token_hex(4)}.partial")
    partial.mkdir(parents=True)
    try:
        yield partial
        if folder.exists():
            folder.rmdir()  # Only an empty one gives way.
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _reference(name: str, folder: Path) -> str:
    """An encoder kept near the model, in the same project, is found again when that moves."""
    if not Path(name).is_dir():
        return name
    path = Path(name).resolve()
    for steps, ancestor in enumerate(folder.resolve().parents[:2], 1):
        if path.is_relative_to(ancestor) and (steps == 1 or folder.parent.name == "models"):
            return "../" * steps + path.relative_to(ancestor).as_posix()
    return str(path)


def _encoder(name: str, folder: Path) -> Encoder | WordVectors:
    if name == "./vectors":
        return WordVectors.load(folder / name)
    return shared_encoder(str((folder / name).resolve()) if name.startswith(".") else name)
