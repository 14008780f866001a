"""The answers of common rating scales in English, Russian and Czech.

A scale lists its points from low to high, a point a line, and a point lists its wordings with | between them.
A line that starts with | carries on the point above.
Wordings are compared without case, accents or punctuation; "x{a,b}" stands for "xa" and "xb".
"""


def _english(low: str, high: str, middle: str = "") -> str:
    """The scale from very `low` to very `high`."""
    both = f"neither {high} nor {low}|neither {low} nor {high}|neither {high} or {low}"
    return f"""
        {{extremely,completely,totally,absolutely,entirely,fully,definitely}} {low}
            |not at all {high}|not {high} at all
        {{very,strongly,highly}} {low}|{low} {{strongly,completely,a lot}}
        {{,mostly ,quite ,moderately }}{low}|not {high}
        {{somewhat,rather,fairly,partly,partially,tend to}} {low}|{low} somewhat
            |not {{very,so,too,that}} {high}
        {{slightly,a little,a bit,mildly}} {low}|{low} {{slightly,a little}}
        {both}|neutral|neither|undecided|neither nor|{middle}
        {{slightly,a little,a bit,mildly}} {high}|{high} {{slightly,a little}}
        {{somewhat,rather,partly,partially,tend to}} {high}|{high} somewhat
        {{moderately,fairly}} {high}
        {{mostly,quite}} {high}
        {high}
        {{very,strongly,highly}} {high}|{high} {{strongly,a lot}}
        {{extremely,completely,totally,absolutely,entirely,fully,definitely}} {high}|{high} completely
    """


def _russian(stem: str, middle: str = "") -> str:
    """The scale from "совсем не `stem`" to "полностью `stem`"."""
    no = f"не{{ ,}}{stem}"
    return f"""
        {{совершенно,полностью,абсолютно,совсем,категорически,крайне,очень,точно,вообще}} {no}
        {no}
        {{скорее,не очень,в основном,частично,отчасти,в целом}} {no}|не {{очень,совсем,вполне}} {stem}
        нейтрально|нейтрален|нейтральна|ни да ни нет|и да и нет|ни то ни другое|средне
            |отношусь нейтрально|{middle}
        {{частично,отчасти}} {stem}
        {{скорее,в основном,в целом,довольно}} {stem}
        {stem}
        {{очень,вполне}} {stem}
        {{совершенно,полностью,абсолютно,крайне,точно}} {stem}
    """


def _czech(stem: str, middle: str = "") -> str:
    """The scale from "rozhodně ne`stem`" to "rozhodně `stem`"."""
    return f"""
        {{rozhodně,zcela,naprosto,vůbec,určitě,úplně,silně,zásadně,velmi}} ne{stem}
        ne{stem}
        {{spíše,spíš,částečně}} ne{stem}
        ani {stem} ani ne{stem}|neutrální|neutrálně|ani ano ani ne|tak napůl|napůl|ani tak ani tak
            |nemám vyhraněný názor|{middle}
        částečně {stem}
        {{spíše,spíš,celkem,docela}} {stem}
        {stem}
        velmi {stem}
        {{rozhodně,zcela,naprosto,určitě,úplně,plně,silně}} {stem}
    """


_RU = "{ий,ая,ое,ие,ый,ые,ой,о}"
_CS = "{ý,á,é,ě,í,e,o}"

SCALES = (
    _english("disagree", "agree"),
    _english("{dis,un}satisfied", "satisfied"),
    _english("unhappy", "happy"),
    _english("unimportant", "important"),
    _english("unlikely", "likely"),
    _english("uninterested", "interested"),
    _english("unfamiliar", "familiar"),
    _english("{difficult,hard}", "easy"),
    _english("negative", "positive"),
    _english("inaccurate", "accurate"),
    _english("useless", "{useful,helpful}"),
    _russian(
        "соглас{ен,на,ны,ен на,ен а}", "ни согласен ни не согласен|отчасти согласен отчасти нет|частично да"
    ),
    _russian("удовлетвор{ен,ена,ены,ен а}", "ни удовлетворен ни не удовлетворен"),
    _russian("довол{ен,ьна,ьны,ен а,ен ьна}", "ни доволен ни недоволен"),
    _russian("{важно,важен,важна}"),
    _russian("{нравится,устраивает,доверяю}"),
    _czech("souhlas{ím,í,}"),
    _czech("spokojen{,a,ý,á,i, a,ý á}"),
    _czech("důležit{é,ý,á}"),
    _czech("pravděpodobn{é,ě}"),
    # Yes or no, by degrees.
    """
    definitely {not,no}|certainly not|{точно,определенно,безусловно,однозначно} нет|{rozhodně,určitě} ne
    no|нет|ne
    probably {not,no}|rather not|скорее нет{, чем да}|{spíše,spíš,asi} ne
    maybe|possibly|might or might not|возможно|может быть|ни да ни нет|možná|ani ano ani ne
    probably|probably yes|rather yes|скорее да{, чем нет}|{spíše,spíš,asi} ano
    yes|да|ano
    definitely|definitely yes|certainly|{точно,определенно,безусловно,однозначно} да|{rozhodně,určitě} ano
    """,
    # How often.
    """
    never|никогда|nikdy
    almost never|hardly ever|very rarely|{почти,практически} никогда|{очень,крайне} редко
        |téměř nikdy|výjimečně|velmi zřídka
    rarely|seldom|редко|zřídka|málokdy|zřídkakdy
    occasionally|once in a while|изредка|příležitostně
    sometimes|some of the time|иногда|время от времени|občas|někdy
    about half the time|fairly often|довольно часто
    often|frequently|regularly|часто|регулярно|často|pravidelně
    usually|most of the time|very {often,frequently}|обычно|очень часто|obvykle|většinou|velmi často
    {almost,nearly} always|почти всегда|téměř vždy|skoro vždy
    always|all {,of }the time|всегда|постоянно|vždy|vždycky|stále
    """,
    """
    never|никогда|nikdy
    less often|rarely|реже|редко|méně často|zřídka
    yearly|annually|once a year|ежегодно|раз в год|ročně|jednou {ročně,za rok}
    {a few,several} times a year|quarterly|несколько раз в год|několikrát {ročně,za rok,do roka}
    less than {once a month,monthly}|реже {,одного ,чем }раз{,а} в месяц|méně než jednou {měsíčně,za měsíc}
    monthly|once a month|every month|ежемесячно|раз в месяц|měsíčně|jednou {měsíčně,za měsíc}
    {a few,several,2 3} times a month|fortnightly|{несколько раз,2 3 раза} в месяц
        |několikrát {měsíčně,za měsíc}
    weekly|once a week|every week|еженедельно|раз в неделю|týdně|jednou {týdně,za týden}
    {a few,several,2 3} times a week|{несколько раз,2 3 раза} в неделю|několikrát {týdně,za týden}
    almost {daily,every day}|почти каждый день|téměř denně
    daily|every day|once a day|ежедневно|каждый день|раз в день|denně|každý den
    several times a day|несколько раз в день|několikrát denně
    """,
    # How much.
    """
    not at all|совсем нет|vůbec|vůbec ne
    very little|not very|not much|очень мало|velmi málo
    slightly|a little|little|немного|мало|trochu|málo
    somewhat|some
    moderately|a moderate amount|умеренно|средне|středně
    quite a bit|quite|much|a lot|много|сильно|hodně
    very|very much|a great deal|очень|очень {много,сильно}|velmi
    extremely|completely|чрезвычайно|extrémně
    """,
    f"""
    none|нет|žádn{_CS}
    very low|lowest|очень низк{_RU}|velmi nízk{_CS}
    low|низк{_RU}|nízk{_CS}
    below average|lower middle|{{rather,fairly,medium}} low|ниже среднего|podprůměrn{_CS}
        |spíše nízk{_CS}|nižší
    medium|middle|mid|moderate|average|normal|средн{{ий,яя,ее,ие,е}}|умеренн{_RU}|střední|průměrn{_CS}
    above average|upper middle|{{rather,fairly,medium}} high|выше среднего|nadprůměrn{_CS}
        |spíše vysok{_CS}|vyšší
    high|высок{_RU}|vysok{_CS}
    very high|highest|очень высок{_RU}|velmi vysok{_CS}
    critical|extreme|критическ{_RU}|kritick{_CS}
    """,
    f"""
    very small|tiny|extra small|очень мал{{,еньк}}{_RU}|velmi mal{_CS}
    small|мал{{,еньк}}{_RU}|мелк{_RU}|mal{_CS}
    medium|средн{{ий,яя,ее,ие}}|střední
    large|big|больш{_RU}|крупн{_RU}|velk{_CS}
    very large|huge|extra large|очень {{больш,крупн}}{_RU}|velmi velk{_CS}
    """,
    "xxs \n xs \n s \n m \n l \n xl \n xxl|2xl \n xxxl|3xl",
    # How good.
    f"""
    terrible|awful|very {{poor,bad}}|ужасн{_RU}|очень плох{_RU}|velmi špatn{_CS}
    poor|bad|плох{_RU}|неудовлетворительн{_RU}|špatn{_CS}|nedostatečn{_CS}
    below average|скорее плох{_RU}|ниже среднего|spíše špatn{_CS}|podprůměrn{_CS}
    fair|удовлетворительн{_RU}|dostatečn{_CS}
    average|ok|okay|neutral|satisfactory|neither good nor {{poor,bad}}|средн{{ий,яя,ее,е}}
        |нормальн{_RU}|průměrn{_CS}
    above average|скорее хорош{_RU}|выше среднего|spíše dob{{rý,rá,ré,ře}}|nadprůměrn{_CS}
    good|хорош{_RU}|хорошее|dob{{rý,rá,ré,ře}}
    very good|great|очень хорош{_RU}|очень хорошее|velmi dob{{rý,rá,ré,ře}}|chvalitebn{_CS}
    excellent|отличн{_RU}|výborn{_CS}
    outstanding|превосходн{_RU}|vynikající
    """,
    """
    much worse|{намного,гораздо,значительно} хуже|mnohem horší
    worse|хуже|horší
    {somewhat,slightly,a little} worse|немного хуже|{o něco,trochu,spíše} horší
    {,the ,about the }same|no change|так же|без изменений|stejn{ý,á,é,ě}
    {somewhat,slightly,a little} better|немного лучше|{o něco,trochu,spíše} lepší
    better|лучше|lepší
    much better|{намного,гораздо,значительно} лучше|mnohem lepší
    """,
)

NO_ANSWER = """
    {,i }{don't,do not,dont} know|dk|not sure|unsure|no opinion|{can't,cannot} say|hard to say|no answer
    not applicable|does not apply|n a|refused|refusal|declined|not stated|not answered|unknown|no response
    {,i }prefer not to {say,answer}|{,i'd }rather not say
    не знаю|затрудн{яюсь,ился,илась,яется} {ответить,с ответом}|затрудняюсь|трудно сказать
        |нет ответа|без ответа
    отказ|отказ от ответа|не применимо|неприменимо|не указано|нет мнения|не могу сказать|з о
    nevím|neví|{nedokážu,nedokáži,nedovedu,nemohu,nemůžu,neumím} {posoudit,říct,říci,odpovědět}
        |bez odpovědi|nemám názor
    nechci {odpovědět,odpovídat,uvést}|netýká se|netýká se mě|neuvedeno|odmítl|těžko říct
"""

# Words that make a range open at its lower or its upper end.
BELOW = "under|below|less|fewer|younger|up to|до|менее|меньше|младше|моложе|ниже|do|pod|méně|mladší"
ABOVE = "over|above|more|older|plus|от|более|больше|старше|свыше|выше|od|nad|více|víc|přes|starší"
# Patterns for the units of time, by their minutes. Twelve months make exactly a year.
MINUTES = {
    r"min(?:ute|ut[ay]?)?s?|мин(?:ут[аы]?)?": 1,
    r"hours?|час(?:а|ов)?|hodin[auy]?": 60,
    r"days?|день|дн(?:я|ей)|den(?:ně)?|dn[íyeů]": 1440,
    r"weeks?|недел[яиью]|týd(?:en|n[yůeuě])": 7 * 1440,
    r"months?|мес(?:яц(?:а|ев)?)?|měsí(?:c[eů]?|čně)": 30 * 1440,
    r"years?|года?|лет|ro(?:k[ayuů]?|čně)|let": 360 * 1440,
}
