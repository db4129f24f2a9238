"""Readers for papers and abstracts."""

from matsci.formats.base import Reader

READERS: tuple[Reader, ...] = ()
