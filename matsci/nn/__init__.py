"""Encoders, heads, training and saved models: the only package that imports torch."""

import os

# The hub's client reads this once, when it is first imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
