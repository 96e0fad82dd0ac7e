"""What an HTML page shows the judge and the ladder, besides its content."""

from msgspec import Struct

MOST_READ = 4000  # How many characters of `text` the judge reads.
LONGEST_NOTICE = 260


class Facts(Struct, frozen=True, kw_only=True):
    """Observations, not verdicts. Texts are as visible without scripts, a block to a line."""

    # Absolute URLs that the page points to.
    refresh_url: str | None = None  # Only a meta refresh that acts as a redirect.
    script_redirect_url: str | None = None  # The page is nothing but `location = "literal"`.
    pdf_url: str | None = None  # The page is nothing but a viewer for it.
    amp_url: str | None = None
    mobile_url: str | None = None
    next_url: str | None = None  # The same text goes on there.

    size: int = 0  # The weight of the content.
    title: str = ""  # Whole, with the site's name.
    headings: tuple[str, ...] = ()  # The first few of the highest rank.
    text: str = ""  # Without margins and teasers; of a long page, only where its content ends.
    article: bool = False  # It has a date and an author, or shows code.
    dated: bool = False
    in_article: bool = False  # Its headline stands in an <article>.
    noindex: bool = False
    role: str | None = None  # The kind of wall that its template is named for.
    declared_paid: bool = False  # Its metadata says that the content is not free.
    gate: str | None = None  # The text of the elements that are named as a paywall.
    adrift: bool = False  # It loads an application, and its content may be only the template.
    routed: bool = False  # Its address names a view in the fragment, which no server sees.
    unmade_panels: bool = False  # It has tabs, answers or rows that only a click makes.
    unfilled: bool = False  # Its content has a line such as "Loading…", or a table with no rows.
    injected: str = ""  # The words that one of its last scripts may write into it.
    login_form: bool = False  # A login's field comes right after its short headline.
    gate_lines: tuple[str, ...] | None = None  # The short lines of `text` with a gate's words.
    other_gates: tuple[str, ...] = ()  # Such lines on the cards of other stories.

    # The rest is gathered only from a page with little content.
    prose: str | None = None  # `text` without headings, links, controls or what is beside <main>.
    aside: str = ""  # Dialogs, banners and side boxes.
    noscript: str = ""
    buttons: str = ""
    markup: str = ""  # Scripts, ids and the addresses of what it loads, in lower case.
    password: bool = False  # A login's field outside the margins.
    locked: bool = False  # The password is asked for alone, so it is the page's own.
    captcha: bool = False  # A CAPTCHA that guards no form with a purpose of its own.
    message_box: bool = False  # It has a field to write a text in.
    links: int = 0  # Outside the margins.
    samples: bool = False  # It has a block marked up as code, or a table and code in a sentence.
    homeward: bool = False  # The last of a few links leads to the home page.
    teasers: int = 0  # Summaries of other pages, each under a linked heading.
    scripted: bool = False
    app_scripts: int = 0  # Scripts or frames that could add content, unlike analytics.
    retries: bool = False  # A script sets a cookie and loads the page again, and no link leads off.
    empty_mount: bool = False  # The element that should hold the content is empty.
    summoned: bool = False  # One of the page's own scripts is plainly about to add to it.
    skeleton: bool = False  # It has scripts, and grey boxes where text would be.
    vacancy: bool = False  # Some lesser element looks as if it waits to be filled.
