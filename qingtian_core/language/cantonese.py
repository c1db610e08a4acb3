"""What written Cantonese adds to the Chinese table."""

from qingtian_core.days import Unit
from qingtian_core.language.words import Kind, Language, Mark, Words

_LAST = ("琴", "尋", "寻", "噚", "擒")

CANTONESE = Language(
    words=(
        Words(Kind.NIGHT, "|".join(last + night for last in _LAST for night in ("晚", "晚黑", "日夜晚", "日晚上"))),
        Words(Kind.DAY, "|".join(last + "日" for last in _LAST), -1, unless_before="[志誌期]"),
        Words(Kind.DAY, "今朝|今朝早|頭先|头先|啱啱|啱先|正話", 0),
        Words(Kind.NOW, "而家|依家|宜家", doubtful=True),
        Words(Kind.YEAR_NAME, "舊年|旧年", -1),
        Words(Kind.TIME_OF_DAY, "朝早|朝頭早|上晝|上昼|晏晝|晏昼|下晝|下昼|夜晚|晚黑|挨晚|嗰日|嗰晚|成日"),
        Words(Kind.AHEAD, "聽日|听日|聽朝|听朝|聽晚|听晚|後日|后日|出年", unless_before="[志誌期]"),
        Words(Kind.LATEST, "上一鋪|對上一次|对上一次|最近嗰次|上趟"),
        Words(Kind.RESUME, "做到邊|做到边|去到邊|去到边|搞到邊|搞到边|停喺邊|停喺边"),
        Words(Kind.UNREAD, "早排|前排|呢排|近排|早幾日|早几日|前幾日|前几日|呢幾日|呢几日|幾日前|几日前"),
        Words(Kind.UNIT, "個鐘|个钟", unit=Unit.HOUR),
        Words(Kind.SHIFT, "今個|今个|呢個|呢个|今|呢|呢一個|呢一个", 0, unless_after="[至迄如]"),
        Words(Kind.SHIFT, "對上一個|对上一个", -1),
        Words(Kind.WITHIN, "嚟"),
        Words(Kind.PART_AFTER, "頭|头", 0, unless_after="[^月年]|^"),
        Words(Kind.PART_AFTER, "尾", 2, unless_before="[款部巴]"),
        Words(Kind.AROUND, "嗰個禮拜|嗰个礼拜|嗰個星期|嗰个星期", unit=Unit.WEEK),
        Words(Kind.AND, "同|同埋|定係|定系", unless_before="[步事意时時样樣]"),
        Words(Kind.FROM, "由"),
        Words(Kind.ONWARDS, "以嚟"),
        Words(Kind.IN, "喺"),
        Words(Kind.OF, "嘅|成個|成个"),
        Words(
            Kind.FILLER,
            "我哋|我地|你哋|佢|咗|緊|乜|乜嘢|咩|咩嘢|嘢|啲|邊|邊度|边度|邊啲|點|點樣|点样|點解|点解|有冇|冇|係|係咪|唔該"
            "|唔该|幫我|睇|睇下|睇吓|搵|講|傾|搞掂|嗰|嗰個|喇|啦|㗎|嘛|呀|吖|未",
        ),
    ),
    headings={
        Mark.OPEN: "(?:仲未|未)(?:搞掂|做完|做好|做)",
        Mark.NEXT: "[聽听]日(?:要做|計劃|计划)?|跟住要做",
        Mark.DONE: "搞掂咗?|做咗",
    },
    afternoon="下晝|晏晝|夜晚",
    morning="",
    records="",
    templates="",
    running_text="係|嗰日",
)
