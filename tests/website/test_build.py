"""The build is strict and never stale. These tests need no browser."""

import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest
from nbformat.v4 import new_code_cell

from tools.book.notebooks import ROOT
from tools.site.build import JUPYTER_BOOK, BuildError, build_site
from tools.site.serve import open_server
from website.extension import FEATURES

from .hosting import running
from .scratch import write_book


@pytest.mark.slow
@pytest.mark.more
def test_a_warning_fails_the_build_every_time_and_leaves_no_old_page(tmp_path):
    site = tmp_path / "site"
    (site / "en").mkdir(parents=True)
    (site / "en/old.html").touch()
    write_book(tmp_path, {"index": ["# Home", "[a link](nowhere.ipynb)"]})
    for _ in range(2):
        with pytest.raises(BuildError, match=r"index\.ipynb:20\d+: WARNING.*nowhere"):
            build_site(tmp_path, site, editors=False)
        assert not site.exists()


@pytest.mark.slow
@pytest.mark.more
def test_plain_jupyter_book_builds_the_english_book_without_a_warning(tmp_path):
    # -P: as with the `jupyter-book` command, the current folder is not on the import path.
    command = [sys.executable, "-P", "-c", JUPYTER_BOOK]
    command += ["build", ".", "--warningiserror", "--keep-going", "--path-output", str(tmp_path)]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "without the in-page editors" in run.stdout
    html = tmp_path / "_build/html"
    assert {page.parent for page in html.glob("*/**/*.html") if "_static" not in page.parts} == {
        html / "book/en"
    }
    drill = (html / "book/en/drill.html").read_text(encoding="utf-8")
    assert "needs the site with its editors" in drill and "drill.css" not in drill


@pytest.mark.slow
@pytest.mark.more
def test_without_npm_the_site_has_no_editors_and_says_so(tmp_path, monkeypatch, capsys):
    cell = new_code_cell('check("entropy", entropy)', metadata={"tags": ["exercise"]})
    write_book(tmp_path, {"index": ["# Home", cell]})
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CI", "true")
    with pytest.raises(BuildError, match="npm is not on PATH"):
        build_site(tmp_path, tmp_path / "site")

    monkeypatch.delenv("CI")
    build_site(tmp_path, tmp_path / "site")
    assert "without the in-page editors: npm is not on PATH" in capsys.readouterr().out
    page = (tmp_path / "site/en/index.html").read_text(encoding="utf-8")
    assert "tag_exercise" in page and "practice.js" not in page


def test_a_busy_port_is_named_and_another_is_taken(tmp_path, capsys):
    (tmp_path / "index.html").write_text("the course")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with running(open_server(tmp_path, port)) as url:
            assert build_opener(ProxyHandler({})).open(url).read() == b"the course"
    said = capsys.readouterr().out
    assert f"Port {port} cannot be used" in said
    assert f"saved at\nhttp://127.0.0.1:{port}/ will not show" in said and "not lost" in said
    with open_server(tmp_path):
        assert capsys.readouterr().out == ""


def test_the_build_loads_nothing_that_make_site_leaves_out():
    names = ["tools.site.build", *(f"website.{feature}.extension" for feature in FEATURES)]
    code = f"import sys, {', '.join(names)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert {"matplotlib", "scipy", "torch", "transformers"} & set(loaded) == set()
