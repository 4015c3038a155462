"""Steps in a browser that must not overtake the page."""


def choose(select, value):
    """Picks `value` in a form that a script submits, and waits for the page that follows."""
    select.wait_for()
    # The list is there before the script is, and a choice made in between submits nothing.
    select.page.wait_for_load_state()
    with select.page.expect_navigation():
        select.select_option(value)
