import pytest

from engine.tables.parse.scales import is_no_answer, recognise_order


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree",
        "Very dissatisfied|Dissatisfied|Neither satisfied nor dissatisfied|Satisfied|Very satisfied",
        "Not at all important|Slightly important|Moderately important|Very important|Extremely important",
        "Never|Rarely|Sometimes|Often|Always",
        "Never|Once a month|Weekly|Daily",
        "Low|Medium|High|Very_High",
        "Poor|Fair|Good|Very good|Excellent",
        "S|M|L|XL",
        "Совершенно не согласен|Скорее не согласен|Нейтрально|Скорее согласен|Полностью согласен",
        "Совсем не удовлетворён|Не удовлетворен|Удовлетворён(а)|Полностью удовлетворена",
        "Никогда|Редко|Иногда|Часто|Всегда",
        "низкая|средняя|высокая",
        "Нет|Скорее нет|Скорее да|Да",
        "Zcela nesouhlasím|Spíše nesouhlasím|Ani souhlas, ani nesouhlas|Spíše souhlasím|Rozhodně souhlasím",
        "velmi nespokojen|spise nespokojena|spíše spokojen/a|velmi spokojený",
        "Nikdy|Zřídka|Občas|Často|Vždy",
        "nízký|střední|vysoký",
        "Under 18|18-24|25–34|35 to 64|65+",
        "Less than $10,000|$10,000 - $49,999|$50,000 - $99,999|$100,000 or more",
        "<5k|5-20k|20k-1m|>1m",
        "до 20 000 руб.|от 20 000 до 50 000 руб.|более 50 000 руб.",
        "do 25 let|26 až 40 let|41 a více",
        "Нет|Скорее нет, чем да|Скорее да, чем нет|Да",
        "Vůbec nesouhlasím|Nesouhlasím|Nemám vyhraněný názor|Souhlasím",
        "до 6 месяцев|6-12 месяцев|1-3 года|более 3 лет",
        "3-6 months|7-11 months|1-2 years",
        "Less than a month|1-6 months|6 months to 1 year|More than a year",
        "méně než rok|1-2 roky|3-5 let|více než 5 let",
        "5-6 times a year|3-4 times a month|1-2 times a week",
        "Under 30 minutes a day|30-60 minutes a day|1-2 hours a day",
        "1-2x ročně|1-2x měsíčně|1-2x týdně",
        "0|1|2|3+",
        "1 - Poor|2|3|4|5 - Excellent",
        "1 - Poor|2 - So-so|3 - Good|10 - Excellent",
        "1 = výborný|2 = chvalitebný|3 = dobrý",
        "Bad (1)|Average (2)|Good (3)",
    ],
)
def test_scales_are_put_in_order(scale):
    order = tuple(scale.split("|"))
    assert recognise_order(sorted([*order, "Don't know"])) == order
    assert recognise_order(order[::-1]) == order


@pytest.mark.parametrize(
    "values",
    [
        "Yes|No",
        "Yes|No|Don't know",
        "Red|Green|Blue",
        "Low|High|Blue",
        "1 - North|2 - South|3 - West",
        "10-234|11-235|12-100",
        "Store 1|Store 2|Store 3",
        "2019-20|2020-21|A",
        "A1-5|B6-10|C11-20",
        "Agree|Often|Good",
    ],
)
def test_other_categories_have_no_order(values):
    assert recognise_order(values.split("|")) == ()


@pytest.mark.parametrize(
    "value", ["Don’t know", "DON'T KNOW / refused", "99 - Not sure", "Затрудняюсь ответить", "Nevím", "nevim"]
)
def test_no_answer(value):
    assert is_no_answer(value)
