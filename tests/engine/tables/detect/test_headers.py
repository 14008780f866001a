"""Headers of several rows, as reports, pivot tables and survey services write them."""

import csv
import random

import pytest

from engine.tables.read import read_table
from tests.engine.tables.sheets import FORMATS, save_sheet

_ = None


def figures(labels, count, rows=20):
    draw = random.Random(0)
    return [[*labels(n), *(draw.randint(500, 4000) for _ in range(count))] for n in range(rows)]


def branches(count, rows=20):
    return figures(lambda n: [f"Branch {chr(65 + n)}"], count, rows)


def jobs(count):
    return figures(lambda n: [["Town", "Farm"][n % 2], f"{chr(65 + n)} grade"], count)


def answers(*columns):
    draw = random.Random(0)
    return [[10_070_638_007 + 977 * n, *map(draw.choice, columns)] for n in range(20)]


DAYS, RATINGS = ["2024-02-01 10:00:00", "2024-02-03 11:00:00"], ["Bad", "Fair", "Good"]
DEPOTS = [
    [f"Depot {n}", ["dry", "cold"][n % 2], 30 + n * 7 % 11, f"201{n % 10}-03-15", n * 3] for n in range(20)
]
QUALTRICS = [
    ["StartDate", "Status", "Duration (in seconds)", "Q1", "Q2"],
    ["Start Date", "Response Type", "Duration (in seconds)", "Jaký máte tarif?", "Jste spokojeni?"],
]
RESPONSES = [row[1:] for row in answers(DAYS, ["IP Address"], range(99, 900), ["Malý", "Velký"], range(1, 6))]
QUESTIONS = "StartDate|Status|Duration (in seconds)|Q1 Jaký máte tarif?|Q2 Jste spokojeni?"
# The rows, their merged ranges, and the names. Each table has 20 rows of data.
LAYOUTS = {
    "pivot": ([["Rating", _, "Low", "High"], ["Area", "Job"], *jobs(2)], "A1:B1", "Area|Job|Low|High"),
    "pivot by years": (
        [[_, "Год", 2020, 2021, 2022], ["Край", "Труд"], *jobs(3)],
        "",
        "Край|Труд|2020|2021|2022",
    ),
    "pivot with a corner over years": (
        [["TIME", 2019, 2020, 2021], ["GEO"], *branches(3)],
        "",
        "GEO|2019|2020|2021",
    ),
    "a group beside a lone name": (
        [[_, "Sales", _, "Staff"], ["Shop", "Q1", "Q2"], *branches(3)],
        "B1:C1",
        "Shop|Sales Q1|Sales Q2|Staff",
    ),
    "dashes for units": ([["Shop", "Low", "High"], [_, "-", "-"], *branches(2)], "", "Shop|Low|High"),
    "pivot with one label": ([[_, "Low", "High"], ["Area"], *branches(2)], "", "Area|Low|High"),
    "pivot of two figures": (
        [[_, _, "Sum", _, "Mean"], [_, "Rating", "Low", "High", "Low", "High"], ["Area", "Job"], *jobs(4)],
        "C1:D1 E1:F1",
        "Area|Job|Sum Low|Sum High|Mean Low|Mean High",
    ),
    "years over two names": (
        [["Table 3"], ["Branch", 1987, _, 1992], [_, *["Count", "Share"] * 2], *branches(4)],
        "A2:A3 B2:C2 D2:E2",
        "Branch|1987 Count|1987 Share|1992 Count|1992 Share",
    ),
    "years over three names": (
        [["Kraj", 2019, _, _, 2020], [_, *["muži", "ženy", "děti"] * 2], *branches(6)],
        "A1:A2 B1:D1 E1:G1",
        "Kraj|2019 muži|2019 ženy|2019 děti|2020 muži|2020 ženy|2020 děti",
    ),
    "years written over each name": (
        [["Город", 2019, 2019, 2020, 2020], [_, *["план", "факт"] * 2], *branches(4)],
        "",
        "Город|2019 план|2019 факт|2020 план|2020 факт",
    ),
    "dates over names, and the first name below": (
        [[_, "2024-01-31", _, "2024-02-29"], ["Shop", *["Sold", "Left"] * 2], *branches(4)],
        "B1:C1 D1:E1",
        "Shop|2024-01-31 Sold|2024-01-31 Left|2024-02-29 Sold|2024-02-29 Left",
    ),
    "three levels under a wide title": (
        [["Отчёт"], ["Город", "Сбыт"], [_, 2019, _, 2020], [_, *["план", "факт"] * 2], *branches(4)],
        "A1:E1 A2:A4 B2:E2 B3:C3 D3:E3",
        "Город|Сбыт 2019 план|Сбыт 2019 факт|Сбыт 2020 план|Сбыт 2020 факт",
    ),
    "scattered notes": (
        [
            ["Depot list"],
            ["draft", _, "checked", "by", "accounts"],
            ["figures", "are", _, _, "provisional"],
            ["or", "merged", _, _, "words"],
            ["Depot", "Kind", "Staff", "Signed", "Vans"],
            *DEPOTS,
            ["Some"],
            [_, "two depots moved"],
            [_, _, "see", "next sheet"],
            [_, _, _, _, "end"],
        ],
        "B4:D4",
        "Depot|Kind|Staff|Signed|Vans",
    ),
    "questions with parts": (
        [
            ["Respondent ID", "Start Date", "Email", "Team?", _, "Rate us", _, _, _, _, _],
            [_, _, _, "Response", "Other", *"ABCDEF"],
            *answers(DAYS, [_], ["IT", "HR"], [_], *[RATINGS] * 6),
        ],
        "",
        "Respondent ID|Start Date|Email|Team?|Team? Other|"
        + "|".join(f"Rate us {part}" for part in "ABCDEF"),
    ),
    "questions without parts": (
        [
            ["Respondent ID", "Team?", "Age?"],
            [_, "Response", "Open-Ended Response"],
            *answers("XY", range(20, 60)),
        ],
        "",
        "Respondent ID|Team?|Age?",
    ),
    "tick boxes": (
        [
            ["Номер", "Пол", "Что пьёте?"],
            [_, _, "Чай", "Кофе", "Сок"],
            *answers("МЖ", ["Чай", _], ["Кофе", _], ["Сок", _]),
        ],
        "",
        "Номер|Пол|Что пьёте? Чай|Что пьёте? Кофе|Что пьёте? Сок",
    ),
    "questions under codes": ([*QUALTRICS, *RESPONSES], "", QUESTIONS),
    "a survey's own columns over answers in words": (
        [
            ["Response ID", "Status", "Language", "Tea"],
            *([f"R_{'abcde'[n % 5]}{'wxyz'[n % 4]}", "Complete", "Czech", RATINGS[n % 3]] for n in range(20)),
        ],
        "",
        "Response ID|Status|Language|Tea",
    ),
    "questions under codes, and their JSON": (
        [*QUALTRICS, [f'{{"ImportId":"QID{n}"}}' for n in range(5)], *RESPONSES],
        "",
        QUESTIONS,
    ),
}


def names_and_rows(table):
    return "|".join(column.name for column in table.columns), table.n_rows


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_saved_as_text(tmp_path, layout):
    rows, _, names = LAYOUTS[layout]
    width = max(map(len, rows))
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows([*row, *[None] * (width - len(row))] for row in rows)
    table = read_table(tmp_path / "t.csv")
    assert names_and_rows(table) == (names, 20)
    assert names_and_rows(read_table(tmp_path / "t.csv", table.source.reading)) == (names, 20)


@pytest.mark.parametrize(("index", "layout"), list(enumerate(name for name in LAYOUTS if LAYOUTS[name][1])))
def test_a_layout_with_its_merged_ranges(tmp_path, index, layout):
    rows, merged, names = LAYOUTS[layout]
    path = save_sheet(tmp_path / f"t.{FORMATS[index % 3]}", rows, merged)
    assert names_and_rows(read_table(path)) == (names, 20)


def test_a_merged_group_reaches_no_further_than_its_range(tmp_path):
    rows = [["Shop", "Sales"], [_, "Q1", "Q2", "Staff"], *branches(3)]
    table = read_table(save_sheet(tmp_path / "t.xlsx", rows, "A1:A2 B1:C1"))
    assert names_and_rows(table) == ("Shop|Sales Q1|Sales Q2|Staff", 20)


@pytest.mark.parametrize("extension", FORMATS)
def test_a_merged_value_fills_its_range(tmp_path, extension):
    rows = [
        ["Kraj", "Město", "Cena", "Kusy"],
        ["Jih", "Brno", 5, 1],
        [_, _, _, 2],
        [_, "Znojmo", 7, 4],
        ["Praha", _, 8, 9],
        ["Bez údajů"],
        ["Sever", _, 9, 3],
        [_, "Most", 2, 6],
    ]
    table = read_table(save_sheet(tmp_path / f"t.{extension}", rows, "A2:A4 B2:B3 C2:C3 A5:B5 A6:D6"))
    assert ["|".join(column.texts(range(7))) for column in table.columns] == [
        "Jih|Jih|Jih|Praha|Bez údajů|Sever|",
        "Brno|Brno|Znojmo|Praha|||Most",
        "5|5|7|8||9|2",
        "1|2|4|9||3|6",
    ]


def test_columns_that_only_widen_a_merged_one_are_no_columns(tmp_path):
    rows = [["Товар", _, "Сумма"], [_, "-"], *([name, _, size] for name, size in branches(1))]
    rows[:2] = [[_, "Отчёт"], rows[0]]
    merged = " ".join(f"A{row}:B{row} C{row}:E{row}" for row in range(2, 23))
    assert names_and_rows(read_table(save_sheet(tmp_path / "t.xls", rows, merged))) == ("Товар|Сумма", 20)


def test_first_rows_that_lack_their_numbers_stay_data(read_text):
    body = "".join(f"{'NS'[n % 2]},{['tea', 'oil'][n % 3 % 2]},{n},{n * n}\n" for n in range(20))
    assert read_text(",,a,b\nN,tea,,\n" + body).n_rows == 21
    assert read_text(",a,b\nNorth,,\nx,1,5\ny,2,7\nSouth,,\nz,3,1\nw,9,4\n").n_rows == 6
