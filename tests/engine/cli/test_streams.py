"""The commands under streams that are closed, absent or left early, and on odd file names."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import customers, saved

MAIN = Path(__file__).parents[3] / "main.py"
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX streams and file names")


@pytest.fixture
def table(tmp_path):
    return saved(customers(60), tmp_path / "customers.csv")


@posix_only
def test_a_reader_that_leaves_early_is_no_fault(table):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, MAIN, "inspect", table], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@posix_only
def test_the_work_is_done_with_every_stream_closed(table, tmp_path):
    command = [sys.executable, MAIN, "cluster", table, "-o", tmp_path / "out.csv"]
    assert subprocess.run(command, preexec_fn=lambda: os.closerange(0, 3)).returncode == 0
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 61


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_a_source_whose_name_is_not_utf_8(table, tmp_path):
    source = table.rename(tmp_path / os.fsdecode("отчёт.csv".encode("cp1251")))

    def run(*arguments):
        done = subprocess.run([sys.executable, MAIN, *arguments], capture_output=True, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    run("cluster", source, "-o", "out.xlsx", "--save", "p.somw", "--report", "r.html", "--json")
    assert "�.csv" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert '"rows": 60' in run("score", "p.somw", source, "-o", "scored.csv", "--json")


def test_redirected_output_is_utf_8_whatever_the_code_page(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    table = saved(customers(60).rename(columns={"income": "Доход"}), tmp_path / "klienti.csv")
    command = [sys.executable, MAIN, "inspect", table]
    assert "Доход" in subprocess.check_output(command).decode()
    assert json.loads(subprocess.check_output([*command, "--json"]))["columns"][1]["name"] == "Доход"
    assert "Výše" in subprocess.run([*command, "--target", "Výše"], capture_output=True).stderr.decode()
