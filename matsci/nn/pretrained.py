"""Loading a Hugging Face model, with no network contact once it has been downloaded."""

from pathlib import Path
from typing import Any

import torch
import transformers

from matsci.errors import UserError

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_pretrained(name: str, kind: Any = transformers.AutoModel) -> tuple[Any, Any]:
    """The model, as the Auto class `kind` builds it, and the tokenizer of a name or a folder."""
    try:
        try:
            return _load(name, kind, offline=True)
        except (OSError, ValueError):
            if Path(name).exists():
                raise
            return _load(name, kind, offline=False)
    except Exception as error:
        # The hub, the config, the weights and the tokenizer each fail in their own ways.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:200]
        raise UserError(
            f'The encoder "{name}" could not be loaded ({cause}). Check its name and the '
            "connection, or set the encoder to a folder that holds a Hugging Face model."
        ) from error


def _load(name: str, kind: Any, offline: bool) -> tuple[Any, Any]:
    options = {"local_files_only": offline, "trust_remote_code": False}
    model, found = kind.from_pretrained(
        name, dtype=torch.float32, output_loading_info=True, **options
    )
    if model.config.is_encoder_decoder:
        raise ValueError("it is a sequence-to-sequence model, not an encoder")
    # transformers fills in absent weights at random, and makes an empty tokenizer from no files.
    if any(".layer." in key or "layers." in key for key in found["missing_keys"]):
        raise ValueError("its weights do not fit its configuration")
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("it has no tokenizer files")
    return model, tokenizer
