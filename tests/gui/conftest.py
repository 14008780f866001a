import pytest

from tests.samples import customers, saved


@pytest.fixture
def trained(app, tmp_path):
    """The window on three clusters of customers: basic, plus and gold."""
    app.load(saved(customers(), tmp_path / "customers.csv"))
    app.set_role("target", "plan")
    app.fix_count(3)
    app.run()
    app.open_tab("Maps")
    return app
