import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tagtrace.cli import main
from tagtrace.demo.seed import COURSE
from tagtrace.services import imports
from tests.support import PASSWORD
from tests.support.instance import PAGES, SUBJECT_WORDS, User, address, topic_about


@pytest.fixture
def tagtrace(instance):
    def run(*arguments, fails=False, stdin=None, **environment):
        environment = {"TAGTRACE_DATA": str(instance.settings.data), **environment}
        result = CliRunner().invoke(
            main, list(map(str, arguments)), stdin, environment, catch_exceptions=False
        )
        assert (result.exit_code != 0) == fails, result.output
        return result

    return run


@pytest.fixture
def import_(tagtrace, curator):
    def run(*arguments, **options):
        return tagtrace("import", *arguments, "--user", "Curator", "--notebook", "N", **options)

    return run


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "secret-folder"
    (folder / "part one").mkdir(parents=True)
    return folder


def saved_pages(curator):
    (notebook,) = curator.get("/notebooks")["items"]
    return curator.get(f"/notebooks/{notebook['id']}/changes")["pages"]


def test_an_account_and_its_token(instance, tagtrace):
    tagtrace("user", "add", "ada", "--password-stdin", stdin=f"{PASSWORD}\r\n")
    printed = tagtrace("user", "token", "ada").stdout
    assert re.fullmatch(r"tt_\S+\n", printed)
    ada = User(instance, "ada", printed.strip())
    assert ada.get("/notebooks")["items"] == []
    ada.browser()
    again = tagtrace("user", "add", "Ada", stdin=f"{PASSWORD}\n{PASSWORD}\n", fails=True)
    assert "taken" in again.stderr
    assert "no such account" in tagtrace("user", "token", "nobody", fails=True).stderr


def test_fits_during_an_import_leave_no_trace_in_its_topics(
    instance, curator, import_, monkeypatch
):
    def read_then_fit(*arguments):
        instance.work()
        return read(*arguments)

    read = imports.PageReader.read
    monkeypatch.setattr(imports.PageReader, "read", read_then_fit)
    import_(COURSE / "pages")
    instance.work()
    assert len(curator.get("/notebooks/1/topics")["topics"]) == len(SUBJECT_WORDS)
    assert len({topic_about(curator, 1, word) for word in SUBJECT_WORDS}) == len(SUBJECT_WORDS)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TAGTRACE_URL", "notes.example"),
        ("TAGTRACE_URL", "https://example.org/notes"),
        ("TAGTRACE_DATABASE_URL", "mysql://localhost/notes"),
    ],
)
def test_a_bad_setting_is_named(tagtrace, name, value):
    assert name in tagtrace("user", "token", "ada", fails=True, **{name: value}).stderr


def test_importing_a_folder_twice_adds_it_once(instance, curator, import_):
    for _ in range(2):
        result = import_(COURSE / "pages", "--base-url", address(""), "--no-fetch")
        assert "Imported 15 pages" in result.stdout
    assert [(page["url"], page["paragraphs"]) for page in saved_pages(curator)] == [
        (address(name), page.paragraphs) for name, page in PAGES.items()
    ]
    instance.work()
    assert len(curator.mastery(1)["topics"]) == 5


def test_files_keep_their_order_place_and_encoding(curator, import_, folder):
    (folder / "10.HTM").write_bytes("<meta charset=windows-1252><p>Crème – 10".encode("cp1252"))
    (folder / "2.html").write_text("<p>Crème – 2", encoding="utf-16")
    (folder / "part one" / "c++ é.html").write_text("<p>Crème – 3", encoding="utf-8")
    import_(folder, "--base-url", "https://example.org/book")
    assert [(page["url"], *page["paragraphs"]) for page in saved_pages(curator)] == [
        ("https://example.org/book/2.html", "Crème – 2"),
        ("https://example.org/book/10.HTM", "Crème – 10"),
        ("https://example.org/book/part%20one/c++%20%C3%A9.html", "Crème – 3"),
    ]


def test_an_index_page_is_also_at_its_folders_address(curator, import_, folder):
    (folder / "index.html").write_text("<p>Contents")
    import_(folder, "--base-url", "https://example.org/book")
    assert saved_pages(curator)[0]["alias"] == "https://example.org/book/"


def test_a_file_path_is_never_stored(instance, curator, import_, folder):
    (folder / "secret-name.html").write_text("<h1>Heading</h1><p>Text")
    assert "--base-url" in import_(folder).stderr
    assert saved_pages(curator)[0]["title"] == "Heading"
    assert not any("secret-" in line for line in instance.dump())


def test_a_bad_file_costs_only_itself(curator, import_, folder):
    files = {
        "good.html": b"<p>Text",
        "part one/good.html": b"<p>Other text",
        "empty.html": b"<script>start()</script>",
        "marks.html": b"<!DOCTYPE NETSCAPE-Bookmark-file-1><H1>Bookmarks</H1>",
        "notes.pdf": b"%PDF",
        "deep.html": b"<div>Text" * 5000,
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    result = import_(*(folder / name for name in files), "--base-url", "https://example.org")
    for reason in ("same address", "no text", "bookmark export", "Only HTML", "4,096 deep"):
        assert reason in result.stderr
    assert [page["paragraphs"] for page in saved_pages(curator)] == [["Text"]]


def test_nothing_to_import_makes_no_notebook(curator, import_, folder):
    assert "No HTML files" in import_(folder, fails=True).stderr
    assert curator.get("/notebooks")["items"] == []


@pytest.mark.parametrize(("flags", "requests"), [([], ["/a"]), (["--no-fetch"], [])])
def test_a_list_of_addresses(instance, import_, folder, site, flags, requests):
    (folder / "list.txt").write_text(f"{site.url}/a\nnot an address\n", encoding="utf-8-sig")
    assert "line 2" in import_(folder / "list.txt", *flags).stderr
    instance.work()
    assert site.requests == requests


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("cli", {"flask", "sqlalchemy", "numpy"}), ("app", {"numba", "sklearn", "pandas"})],
)
def test_help_and_the_web_process_leave_slow_libraries_unloaded(module, unwanted):
    code = f"import sys, tagtrace.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert f"tagtrace.{module}" in loaded
    assert not unwanted.intersection(loaded)
