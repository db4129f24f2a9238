"""Where models run."""

import os
from contextlib import AbstractContextManager, nullcontext

import torch


def device_name() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def default_encoder() -> str:
    if device_name() == "cpu":
        return "sentence-transformers/all-MiniLM-L6-v2"
    return "m3rg-iitd/matscibert"


def limit_threads(count: int) -> None:
    """Use at most this many cores. Call it before loading a model."""
    torch.set_num_threads(max(count, 1))
    os.environ["RAYON_NUM_THREADS"] = str(max(count, 1))  # the tokenizer's own pool


def half_precision() -> torch.dtype | None:
    """The type that the encoder computes in, where the device is faster with 16 bits."""
    if device_name() != "cuda":
        return None
    native = torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if native else torch.float16


def mixed_precision() -> AbstractContextManager[object]:
    dtype = half_precision()
    return torch.autocast("cuda", dtype) if dtype else nullcontext()


def is_out_of_memory(error: RuntimeError) -> bool:
    # MPS raises a plain RuntimeError.
    return isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error)


def release_memory() -> None:
    if device_name() == "cuda":
        torch.cuda.empty_cache()
    elif device_name() == "mps":
        torch.mps.empty_cache()
