"""A row has one number in every view: the spreadsheet's."""

from PySide6.QtCore import Qt

from tests.driver import settle
from tests.order_lines import order_lines
from tests.samples import customers, saved


def number_beside(model, line):
    return int(model.headerData(line, Qt.Orientation.Vertical))


def test_every_view_gives_a_row_the_spreadsheets_number(app, tmp_path):
    rows = customers()
    lines = ["Our customers", "", *rows.to_csv(index=False).splitlines()]
    (tmp_path / "in.csv").write_text("\n".join(lines), encoding="utf-8")
    number_of = {line.split(",")[0]: number for number, line in enumerate(lines, 1)}
    page = app.preview(tmp_path / "in.csv").currentPage()
    assert number_beside(page.preview.view.rows_model, 0) == 4
    page.skipped.set_value([5])
    app.finish()
    unclustered = app.window.table_view.rows.rows_model
    assert [number_beside(unclustered, line) for line in range(3)] == [4, 6, 7]
    app.run()

    app.open_tab("What if")
    panel, what_if = app.results.rows, app.results.what_if
    assert what_if.row.value() == 4
    what_if.row.stepUp()
    assert (what_if.row.value(), what_if.model.values["spending"]) == (6, rows.spending[2])
    what_if.row.set_value(5)
    assert what_if.answer.text() == "Row 5 is not among the rows of in.csv."
    panel.search.setText(rows.id[123])
    settle(0.3)
    panel.view.selectRow(0)
    assert number_beside(panel.view.rows_model, 0) == what_if.row.value() == number_of[rows.id[123]]
    assert what_if.model.values["spending"] == rows.spending[123]


def test_a_grouped_row_has_its_first_lines_number_and_the_report_names_none(app, tmp_path):
    lines = order_lines(60)
    first_line = {name: position + 2 for position, name in lines.Customer.drop_duplicates().items()}
    app.load(saved(lines, tmp_path / "orders.csv"))
    app.finish()
    app.run()
    app.open_tab("What if")
    panel = app.results.rows
    panel.search.setText("C0041")
    settle(0.3)
    panel.view.selectRow(0)
    assert number_beside(panel.view.rows_model, 0) == app.results.what_if.row.value() == first_line["C0041"]
    app.window.saving.write_report(tmp_path / "report.html")
    settle()
    assert not [name for name in first_line if f">{name}<" in (tmp_path / "report.html").read_text("utf-8")]
