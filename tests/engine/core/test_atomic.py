import os
import stat

import pytest

from engine.core.atomic import replacing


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
