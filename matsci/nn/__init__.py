"""Encoders, heads, training and saved models: the only package that imports torch."""

import os

# The hub's client reads this once, when it is first imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# torch keeps a bfloat16 kernel for each shape of batch, and 1,024 of them take hundreds of MB.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")
