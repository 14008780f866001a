import pytest

from engine.core.progress import Cancelled
from engine.core.threads import in_threads


def test_work_may_spread_work_of_its_own():
    sums = in_threads(lambda size: sum(in_threads(abs, range(size))), range(40))
    assert list(sums) == [sum(range(size)) for size in range(40)]


def test_cancel_leaves_most_blocks_undone():
    def cancel(done):
        raise Cancelled

    done = []
    with pytest.raises(Cancelled):
        list(in_threads(done.append, range(1000), cancel))
    assert len(done) < 50
