"""Making small papers, and reading them as an import does."""

import re

from matsci.formats.reading import read_paths

FONTS = {
    "roman": "Times-Roman",
    "bold": "Times-Bold",
    "italic": "Times-Italic",
    "sans": "Helvetica",
    "greek": "ABCDEF+AdvPS3F4C13",
}


def read(folder, name, content, **options):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    (file,) = read_paths([path], **options)
    return file


def paper(folder, name, content, **options):
    file = read(folder, name, content, **options)
    assert file.error is None
    (document,) = file.documents
    return document


def sections(document):
    return [(s.kind, s.title, document.text[s.start : s.end]) for s in document.sections]


def line(x, y, text, size=10, font="roman"):
    """PDF operators for one line, `y` down an A4 page. In the text, ^{..} is raised, _{..} is
    lowered, *{..} is bold and @{..} is in a publisher's Greek font."""
    looks = {
        "^": (font, 0.7 * size, 0.36 * size),
        "_": (font, 0.7 * size, -0.15 * size),
        "*": ("bold", size, 0),
        "@": ("greek", size, 0),
    }
    shown = []
    for mark, words, plain in re.findall(r"([\^_*@])\{(.*?)\}|((?:(?![\^_*@]\{).)+)", text):
        name, height, rise = looks.get(mark, (font, size, 0))
        codes = (words or plain).replace("ﬁ", "\x7f").encode("cp1252").hex()
        shown.append(f"/{name} {height} Tf {rise} Ts <{codes}> Tj")
    return f"BT {x} {842 - y} Td {' '.join(shown)} ET\n"


def column(x, y, text, step=12, **look):
    """One operator string for each line of the text. A line that starts with > is indented."""
    return [
        line(x + 12 * each.startswith(">"), y + step * number, each.removeprefix(">"), **look)
        for number, each in enumerate(text.strip().splitlines())
    ]


def pdf(*pages, info="", page_entries=""):
    """Each page is a list of operator strings. `/Picture Do` draws an image."""
    encoding = "/Encoding << /BaseEncoding /WinAnsiEncoding /Differences [127 /fi] >>"
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{face} {encoding} >>"
        for name, face in FONTS.items()
    )
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 595 842] "
        f"/Resources << /Font << {fonts} >> /XObject << /Picture 4 0 R >> >> >>",
        f"<< {info} >>",
        _stream(
            "x", "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8"
        ),
    ]
    for page in pages:
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects += [f"<< /Type /Page /Parent 2 0 R {contents} {page_entries} >>"]
        objects += [_stream("".join(page))]
    file, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer << /Size {size} /Root 1 0 R /Info 3 0 R >>"
    return f"{file}xref\n0 {size}\n{table}{trailer}\nstartxref\n{len(file)}\n%%EOF".encode()


def _stream(data, entries=""):
    return f"<< /Length {len(data)} {entries} >>\nstream\n{data}\nendstream"
