"""Working Streamlit's inputs in a browser."""


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def tick_first_row(page):
    page.get_by_test_id("stDataFrame").last.hover()
    page.get_by_test_id("stDataFrame").last.click(position={"x": 17, "y": 52}, delay=100)


def visit(page, title):
    """Go to another page by the menu, which keeps the session."""
    page.get_by_role("link", name=title, exact=True).click()
    page.get_by_role("heading", name=title, exact=True).wait_for()
