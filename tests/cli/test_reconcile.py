"""`itlessons reconcile`."""

import pytest

from itlessons import reconcile
from itlessons.text.reconciling import Job

from ..tiny_models import byte_tokenizer, tiny_model
from .commands import assert_one_line, json_rows, runner, save

TEXT = "Rain fell on Nub all day.\nThe goat ate 熵 and the log.\n"
TABLE = reconcile(tiny_model(), byte_tokenizer(), TEXT, windows=[8, 16])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reconcile")
    save(folder / "m", tiny_model())
    (folder / "a.txt").write_text(TEXT, encoding="utf-8")
    (folder / "windows.txt").write_text(TEXT, encoding="utf-16", newline="\r\n")
    (folder / "blank.txt").write_text("\n ")
    for name in "rows.jsonl", "rows.txt":
        (folder / name).write_text('{"text": "Rain."}\n')
    return folder


@pytest.fixture
def run(capsys, folder, monkeypatch):
    monkeypatch.chdir(folder)
    return lambda line: runner("reconcile", capsys)(*line.split())


@pytest.mark.parametrize("file", ["a.txt", "windows.txt"])
def test_it_prints_the_cost_and_the_table(run, file):
    status, out, err = run(f"{file} --model m --window 8 16")
    assert (status, out) == (0, f"{TABLE}\n")
    assert f"14 rows will take {TABLE.tokens_run} tokens" in err and str(TABLE.tokens_alone) in err


def test_json_names_the_unit_of_a_match(run):
    wanted = TABLE.rows[3]
    reported = f"{wanted.figures()['nats']:.4f}"
    _, out, err = run(f"a.txt --model m --window 8 --window 16 --reported {reported} --json")
    rows = json_rows(out)
    assert [row["perplexity"] for row in rows] == pytest.approx([r.perplexity for r in TABLE.rows])
    keys = "convention window perplexity tokens note bits_per_byte match tokens_run tokens_alone"
    assert {*keys.split(), "file", "model", "dtype", "commit", "versions"} <= rows[0].keys()
    matches = [(row["convention"], row["window"], row["match"]) for row in rows if row["match"]]
    assert matches == [("llama.cpp", 8, "nats")] and f"One row gives {reported}" in err


def test_it_speaks_chinese(run):
    _, out, _ = run("a.txt --model m --convention gptq --reported 1.001 --lang zh")
    assert (
        out.startswith("约定") and "丢掉最后不满的一块" in out and "没有哪一行能得到 1.001" in out
    )


def test_ctrl_c_keeps_the_rows_that_are_done(run, monkeypatch):
    rows = Job.rows

    def interrupted(job, advance):
        yield next(rows(job, advance))
        raise KeyboardInterrupt

    monkeypatch.setattr(Job, "rows", interrupted)
    status, out, _ = run("a.txt --model m --window 8")
    assert (status, out.splitlines()) == (130, repr(TABLE).splitlines()[:2])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a.txt --model absent/ --convention vllm", "no convention 'vllm'"),
        ("a.txt --model absent/ --reported 29,94", "reported is '29,94'"),
        ("a.txt --model absent/ --window 2", "window is 2"),
        ("a.txt --model m --window 17", "above the model's context"),
        ("blank.txt --model m", "is empty"),
        ("absent.txt --model m", "absent.txt"),
        ("rows.jsonl --model m", "takes one text"),
        ("rows.txt --model m", "seems to be a dataset"),
    ],
)
def test_bad_input_gets_one_line(run, line, message):
    assert_one_line(run(line), message)
