"""How large a paper or a table may be. Each limit is far above real use."""

MAX_MARKUP_BYTES = 50_000_000
"""One XML or HTML file, or the text of a Word file once it is unpacked."""

MAX_NESTING = 256
"""Elements within elements. The XML library enforces it."""

MAX_WORKBOOK_BYTES = 500_000_000
"""An Excel file once it is unpacked."""

MAX_COLUMNS = 1_000
MAX_CELL_CHARACTERS = 10_000_000

MAX_PDF_PAGES = 2_000
MAX_PAGE_CHARACTERS = 200_000
