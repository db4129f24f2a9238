"""How fast papers and abstracts are read, and how much of a PDF's text comes out right.

    python -m benchmarks.papers --papers FOLDER

Every PDF and XML file in the folder is timed. Where X.pdf has the publisher's X.xml beside it,
the XML is taken as the truth, and the PDF reader is compared with PDFium's own text.
"""

import argparse
import csv
import re
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2

from matsci.formats.reading import read_paths
from matsci.text.sentences import split_sentences

ABSTRACT = "Films of La0.6Sr0.4CoO3 were calcined at {} °C, and the yield rose by 12%. " * 15


def timed(path):
    start = time.process_time()
    (file,) = read_paths([path])
    if file.error:
        raise SystemExit(file.error)
    return file.documents, time.process_time() - start


def sentences(text):
    """Those of five words or more. The two files spell dashes, quotes and citations differently."""
    text = re.sub(r"\[[\d,–-]+\]", "[]", text)
    text = text.translate(str.maketrans("‐‑‒–−―’‘µ◦", "-----—''μ°"))
    found = (" ".join(text[start:end].split()) for start, end in split_sentences(text))
    return {sentence for sentence in found if len(sentence.split()) > 4}


def plain_text(path):
    """What the library alone gives, with its lines and broken words joined."""
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]
    return " ".join(re.sub("[\x02\ufffe]", "", " ".join(pages)).split())


def compare(pdf, show):
    truth = sentences(timed(pdf.with_suffix(".xml"))[0][0].text)
    cells = []
    for text in (plain_text(pdf), timed(pdf)[0][0].text):
        found = sentences(text)
        right = len(found & truth)
        cells.append(f"{right / len(truth):.0%} | {right / len(found):.0%}")
    print(f"| {pdf.stem} | {len(truth)} | {' | '.join(cells)} |")
    if show:
        for sentence in sorted(truth ^ found):
            print("missed" if sentence in truth else "extra ", sentence)


def write_abstracts(folder, count):
    rows = [(f"Film {n}", f"10.1000/{n}", ABSTRACT.replace("{}", str(n))) for n in range(count)]
    with (folder / "abstracts.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("Title", "DOI", "Abstract"), *rows])
    layouts = {
        "ris": "TY  - JOUR\nTI  - {}\nDO  - {}\nAB  - {}\nER  - \n",
        "bib": "@article{{key,\n title = {{{}}},\n doi = {{{}}},\n abstract = {{{}}}\n}}\n",
    }
    for suffix, layout in layouts.items():
        text = "".join(layout.format(*row) for row in rows)
        (folder / f"abstracts.{suffix}").write_text(text, encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=Path, required=True)
    parser.add_argument("--abstracts", type=int, default=10_000)
    parser.add_argument("--show", action="store_true", help="List the sentences that differ.")
    options = parser.parse_args()
    papers = sorted(path for path in options.papers.rglob("*") if path.suffix in (".pdf", ".xml"))

    print("| paper | sentences | PDFium: found | right | reader: found | right |")
    for pdf in papers:
        if pdf.suffix == ".pdf" and pdf.with_suffix(".xml").exists():
            compare(pdf, options.show)

    print("\n| file | documents | CPU seconds |")
    with TemporaryDirectory() as folder:
        if options.abstracts:
            write_abstracts(Path(folder), options.abstracts)
        for path in papers + sorted(Path(folder).iterdir()):
            (file,) = read_paths([path])  # The first reading also loads the libraries.
            if not file.error:
                print(f"| {path.name} | {len(file.documents):,} | {timed(path)[1]:.2f} |")


if __name__ == "__main__":
    main()
