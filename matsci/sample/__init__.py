"""The sample project's text: paragraphs written for it, in the `synthesis` schema.

They describe no real experiment, and the labelled ones are model-labelled.
"""

from pathlib import Path

PARAGRAPHS = Path(__file__).with_name("paragraphs.jsonl")
