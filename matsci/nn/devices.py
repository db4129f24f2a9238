"""Where models run."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import TypeVar

import torch
from numpy.typing import ArrayLike

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@cache
def device_name() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def on_device(values: ArrayLike) -> torch.Tensor:
    return torch.as_tensor(values, device=device_name())


def default_encoder() -> str:
    if device_name() == "cpu":
        return "sentence-transformers/all-MiniLM-L6-v2"
    return "m3rg-iitd/matscibert"


def limit_threads(count: int) -> None:
    """Use at most this many cores. Call it before loading a model."""
    torch.set_num_threads(max(count, 1))
    os.environ["RAYON_NUM_THREADS"] = str(max(count, 1))  # the tokenizer's own pool


def piece_budget() -> int:
    """How many word pieces to encode at once. A CPU is fastest while they fit in its cache."""
    return 768 if device_name() == "cpu" else 16_384


@cache
def half_precision() -> torch.dtype | None:
    """The type that the encoder computes in, where the device is faster with 16 bits."""
    if device_name() == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    if device_name() == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        return torch.bfloat16
    return None


def mixed_precision() -> AbstractContextManager[object]:
    dtype = half_precision()
    return torch.autocast(device_name(), dtype) if dtype else nullcontext()


def is_out_of_memory(error: RuntimeError) -> bool:
    # MPS raises a plain RuntimeError.
    return isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error)


def release_memory() -> None:
    if device_name() == "cuda":
        torch.cuda.empty_cache()
    elif device_name() == "mps":
        torch.mps.empty_cache()


def in_halves(
    work: Callable[[Sequence[_Item]], list[_Result]], items: Sequence[_Item]
) -> list[_Result]:
    """One result for each item, taking fewer at a time whenever memory runs out."""
    try:
        return work(items)
    except RuntimeError as error:
        if len(items) == 1 or not is_out_of_memory(error):
            raise
    release_memory()
    middle = len(items) // 2
    return in_halves(work, items[:middle]) + in_halves(work, items[middle:])
