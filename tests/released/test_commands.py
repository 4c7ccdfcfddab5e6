"""Every released flag is still taken and means the same, and `ppl --json` keeps its keys."""

import json
import math
import re
import subprocess
import sys

import pytest

from itlessons import set_language
from itlessons.cli import main

from ..tiny_models import BOS, byte_tokenizer, one_at_a_time, tiny_model

TEXT = "Rain on Nub. 下雨了。"  # 25 bytes, and so 25 tokens


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    def command(line, *more):
        capsys.readouterr()
        return main([*line.split(), *more]), capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    yield command
    set_language("en")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    tiny_model().save_pretrained(folder)
    byte_tokenizer().save_pretrained(folder)
    return str(folder)


@pytest.fixture
def ppl(run, model, tmp_path):
    def rows(line, *more):
        status, out = run(f"ppl --json {line}", "--model", model, *more)
        assert status == 0
        return [json.loads(row) for row in out.splitlines()]

    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    return rows


def total_nats(start, window, stride):
    ids = [*start, *byte_tokenizer().encode(TEXT)]
    return sum(one_at_a_time(tiny_model(), ids, window, stride))


def test_ppl_keeps_its_defaults_and_its_json_keys(ppl, model):
    nats = total_nats([BOS], 16, 8)
    released = {
        "file": "a.txt",
        "model": model,
        "perplexity": pytest.approx(math.exp(nats / 25), rel=1e-4),
        "bits_per_byte": pytest.approx(nats / math.log(2) / 25, rel=1e-4),
        "total_nats": pytest.approx(nats, rel=1e-4),
        "tokens": 25,
        "bytes": 25,
        "window": 16,
        "stride": 8,
        "bos": True,
        "dtype": "float32",
    }
    [row] = ppl("a.txt")
    assert {key: row[key] for key in released} == released


def test_ppl_keeps_its_flags(ppl, tmp_path):
    (tmp_path / "b.txt").write_text(TEXT, encoding="gbk")
    [row] = ppl("b.txt --window 6 --stride 2 --no-bos --encoding gbk --device cpu")
    assert row["total_nats"] == pytest.approx(total_nats([], 6, 2), rel=1e-4)
    assert (row["window"], row["stride"], row["bos"], row["tokens"]) == (6, 2, False, 24)
    assert row["bytes"] is None and row["bits_per_byte"] is None


@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "float16", "float64"])
def test_ppl_keeps_its_dtypes(ppl, dtype):
    assert ppl(f"a.txt --dtype {dtype}")[0]["dtype"] == dtype


def test_ppl_prints_a_line_for_each_model_and_file(ppl, model, tmp_path):
    (tmp_path / "b.txt").write_text("Sun.", encoding="utf-8")
    rows = ppl("a.txt b.txt", "--model", model + "/")
    expected = [(name, file) for name in (model, model + "/") for file in ("a.txt", "b.txt")]
    assert [(row["model"], row["file"]) for row in rows] == expected


@pytest.mark.parametrize(
    ("line", "folder", "is_chinese"),
    [("", "my-course", False), ("mine --lang en", "mine", False), ("mine --lang zh", "mine", True)],
)
def test_start_keeps_its_flags(run, tmp_path, line, folder, is_chinese):
    assert run(f"start {line}")[0] == 0
    notebook = (tmp_path / folder / "01-entropy.ipynb").read_text(encoding="utf-8")
    assert ("set_language" in notebook) == is_chinese


def test_check_keeps_its_flags_and_its_exit_statuses(run, tmp_path):
    only_for_tensors = "def surprisal(p): return -p.log2()"
    (tmp_path / "mine.py").write_text(only_for_tensors, encoding="utf-8")
    english, chinese = (run(f"check mine.py --backend torch --lang {x}") for x in ("en", "zh"))
    assert english[0] == chinese[0] == 0 and "passed" in english[1] and "通过" in chinese[1]
    assert run("check mine.py --backend numpy")[0] == 1
    assert run("check absent.py")[0] == 2


def test_the_package_runs_as_a_module(tmp_path):
    subprocess.run([sys.executable, "-m", "itlessons", "start", str(tmp_path)], check=True)
    assert (tmp_path / "index.ipynb").exists()


SCORING_FLAGS = """--model --revision --field --prompt-field --separator --format --quoting
--encoding
--window --stride --start-token --no-bos --literal --turns --batch-tokens --device --dtype --json"""


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("start", "--update"),
        ("check", "--backend --list"),
        ("drill", "--seed --backend --solution"),
        ("ppl", SCORING_FLAGS + " --each --keep --tokens --total"),
        ("compare", SCORING_FLAGS),
        ("reconcile", "--model --reported --window --convention --revision --dtype --json"),
    ],
    ids=lambda value: value.split()[0],
)
def test_every_documented_flag_is_there(command, flags, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert {"--lang", *flags.split()} <= set(re.findall(r"--[\w-]+", capsys.readouterr().out))


def test_every_documented_json_key_is_there(ppl, run, model):
    every = """file model perplexity bits_per_byte total_nats tokens bytes window stride bos dtype
    start_token slid field prompt_fields separator turns literal commit adapter base_model
    base_commit versions"""
    pooled = {*every.split(), "files", "documents", "skipped", "interval", "complete"}
    each, total = ppl("a.txt --tokens --total")
    assert {*every.split(), "line", "pieces", "token_nats"} <= set(each) and pooled <= set(total)
    row = json.loads(run("compare a.txt --json", "--model", model, "--model", model)[1])
    verdict = "a b difference unit interval ratio documents mean_kl same_top verdict"
    assert set(verdict.split()) <= set(row) and pooled <= set(row["a"])
