"""Text that is in the file but not on the page.

Some publishers place a figure by cropping a whole page of the manuscript, and all of that page's
text stays in the file.
"""

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""

_MAX_DEPTH = 15


def hidden_objects(page: pdfium.PdfPage) -> set[bytes]:
    """The addresses of the text objects that are cropped away."""
    count = raw.FPDFPage_CountObjects(page)
    objects = (raw.FPDFPage_GetObject(page, index) for index in range(count))
    return set(_hidden(objects, pdfium.PdfMatrix(), [], 0))


def _hidden(
    objects: Iterator[Any], to_page: pdfium.PdfMatrix, outer: list[_Box], depth: int
) -> Iterator[bytes]:
    for item in objects:
        kind = raw.FPDFPageObj_GetType(item)
        if kind not in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_FORM):
            continue
        windows = outer + [to_page.on_rect(*box) for box in _windows(item)]
        if kind == raw.FPDF_PAGEOBJ_FORM and depth < _MAX_DEPTH:
            matrix = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(item, matrix)
            count = raw.FPDFFormObj_CountObjects(item)
            children = (raw.FPDFFormObj_GetObject(item, index) for index in range(count))
            inner = pdfium.PdfMatrix.from_raw(matrix).multiply(to_page)
            yield from _hidden(children, inner, windows, depth + 1)
        elif windows:
            left, bottom, right, top = (ctypes.c_float() for _ in range(4))
            raw.FPDFPageObj_GetBounds(item, left, bottom, right, top)
            x, y = to_page.on_point((left.value + right.value) / 2, (bottom.value + top.value) / 2)
            if not all(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in windows):
                yield bytes(item)


def _windows(item: Any) -> Iterator[_Box]:
    """The box round each path that crops the object."""
    clip = raw.FPDFPageObj_GetClipPath(item)
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        points = []
        for index in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
            points.append((x.value, y.value))
        if points:
            xs, ys = zip(*points, strict=True)
            yield min(xs), min(ys), max(xs), max(ys)
