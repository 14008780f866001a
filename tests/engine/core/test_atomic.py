import os
import stat
import threading

import pytest

from engine.core.atomic import replacing
from engine.core.errors import UserError


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
def test_a_temporary_file_has_its_final_permissions_from_its_first_byte(mode, tmp_path):
    path = tmp_path / "private.csv"
    path.touch()
    path.chmod(mode)
    with replacing(path) as draft:
        assert (stat.S_IMODE(draft.stat().st_mode), draft.stat().st_size) == (mode, 0)
        draft.write_text("new")
    assert (stat.S_IMODE(path.stat().st_mode), path.read_text()) == (mode, "new")


def test_a_file_that_is_held_for_a_moment_is_still_replaced(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with replacing(path) as draft:
        draft.write_text("new")
        (scanner := threading.Timer(0.2, draft.open().close)).start()
    scanner.join()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["new"]


@pytest.mark.skipif(os.name != "nt", reason="only Windows locks an open file")
def test_a_file_that_stays_open_elsewhere_is_named_and_left_whole(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with path.open(), pytest.raises(UserError, match="open in another program"), replacing(path) as draft:
        draft.write_text("new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
