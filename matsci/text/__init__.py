"""Cutting text into sentences and tokens, and deriving BIO tags."""
