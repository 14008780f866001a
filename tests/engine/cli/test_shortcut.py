import configparser
import shlex
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the command is for Linux")


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    return tmp_path / "share"


def command_of(data):
    entry = configparser.RawConfigParser()
    entry.read(data / "applications" / "somwizard.desktop", encoding="utf-8")
    return entry["Desktop Entry"]["Exec"]


def test_the_menu_entry_starts_the_program_and_can_be_removed(somwizard, data):
    assert somwizard("shortcut")[0] == 0
    assert b"Kohonen" in subprocess.check_output([*shlex.split(command_of(data))[:-1], "--help"])
    assert len(list(data.rglob("somwizard.*"))) == 2
    assert somwizard("shortcut", "--remove")[0] == 0
    assert not list(data.rglob("somwizard.*"))


def test_an_odd_path_is_quoted(somwizard, data, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/Мои 100% $/python")
    somwizard("shortcut")
    assert command_of(data).startswith(r'"/Мои 100%% \\$/python" ')


def test_a_place_that_cannot_be_written_is_a_plain_error(somwizard, data):
    data.touch()
    status, _, error = somwizard("shortcut")
    assert status == 2 and "The menu could not be changed" in error
