"""A real Chromium, for pages that are files."""

import contextlib
import shutil

from playwright.sync_api import sync_playwright

from harness.cache import Unavailable


@contextlib.contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        raise Unavailable("Chromium is not installed; tests/setup installs it on Debian")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])
        try:
            yield browser
        finally:
            browser.close()


@contextlib.contextmanager
def opened(browser, path, **options):
    """The page, offline. It must raise no error, open no dialog and ask for no other file."""
    faults = []
    page = browser.new_page(**{"viewport": {"width": 1400, "height": 900}, "offline": True, **options})
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
    try:
        page.goto(path.as_uri())
        yield page
    finally:
        page.close()
    assert faults == []
