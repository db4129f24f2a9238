"""PDF. Glyphs become `words`, then `lines`, `blocks` and `paragraphs`, and then an `outline`."""

from matsci.formats.papers.pdf.reader import read

__all__ = ["read"]
