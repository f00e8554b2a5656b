"""--format html in a real browser."""

import os

import pytest
from report_samples import NEW_LIBRARY, ODD_NAMES, OLD_LIBRARY, PATH, with_error, with_note

from harness.browser import chromium, opened
from harness.jars import write_files, write_jar
from harness.javac import compile_java


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page_of(jlaunch, browser, tmp_path):
    def open_page(status, *words, **options):
        html = jlaunch("--check", "--format", "html", *words).expect(status).stdout
        return opened(browser, write_files(tmp_path, {"report.html": html}) / "report.html", **options)

    return open_page


def texts(page, selector):
    return page.locator(f"{selector}:visible").all_text_contents()


def test_the_page_shows_the_findings_the_jars_and_who_hides_whom(page_of, tmp_path):
    with_error(tmp_path)
    with page_of(1, *PATH) as page:
        assert texts(page, "h1") == ["1 error, 1 warning"]
        assert texts(page, "#jars .name") == ["app.jar", "a-old.jar", "z-new.jar"]
        assert "NoSuchMethodError: lib.Lib.added" in texts(page, ".finding")[0]
        assert texts(page, "#hiding .remark") == ["hides 1", "1 hidden"]
        arrow, loser = (page.locator(f"#hiding {part}").last.bounding_box() for part in (".error .end", ".jar"))
        assert loser["y"] < arrow["y"] < arrow["y"] + arrow["height"] < loser["y"] + loser["height"]

        page.fill("#search", "extra NOCLASSDEF")
        assert [text.split("[")[0] for text in texts(page, ".kind")] == ["note"]
        page.fill("#search", "")
        page.click("#filters .note")
        assert texts(page, "#matches") == ["2 of 3 findings"]
        page.click("#filters .note")

        page.click("#hiding .jar >> nth=1")
        assert texts(page, "#pairs li") == ["a-old.jar hides in z-new.jar: 1 class with a different API"]
        assert texts(page, "#matches") == ["2 of 3 findings"]
        page.click("#chosen-jar")
        assert texts(page, "#matches") == ["3 of 3 findings"]


def test_hundreds_of_jars_fit_a_phone(page_of, tmp_path):
    with_note(tmp_path)
    copies = [compile_java(NEW_LIBRARY), compile_java(OLD_LIBRARY)]
    for number in range(284):
        write_jar(tmp_path / f"libs/other-library-with-a-long-name-{number:03}.jar", copies[number % 2])
    with page_of(0, *PATH, viewport={"width": 390, "height": 800}) as page:
        assert page.locator("#jars .jar").count() == 286
        assert page.locator("#hiding .arc").count() == 284
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.fill("#jar-search", "NAME-28")
        assert texts(page, "#jars .position") == ["283", "284", "285", "286"]


def test_odd_names_stay_text(page_of, tmp_path):
    for name, _ in ODD_NAMES.values():
        with_error(tmp_path, os.fsdecode(name))
    closing = "</script><script>alert(1)</script>/*SCRIPT*/"
    with page_of(1, "-cp", "app.jar:libs/*", closing) as page:
        assert set(texts(page, "#jars .name")) == {"app.jar", "z-new.jar", *(shown for _, shown in ODD_NAMES.values())}
        assert "<script>alert(1)<" in texts(page, "#subject")[0]
        assert page.locator("script").count() == 2 and page.locator("img").count() == 0
