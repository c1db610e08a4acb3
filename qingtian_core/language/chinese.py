"""Standard written Chinese, in Simplified and Traditional characters."""

from qingtian_core.days import Unit
from qingtian_core.language.words import Kind, Language, Mark, Words

_WEEK = ("周", "週", "星期", "礼拜", "禮拜")
_HOURS = (*"一两兩三四五六七八九十", "十一", "十二")
_NAME_OF_A_FIRM = "科技|集团|集團|控股|头条|頭條|传媒|傳媒|资本|資本|有限公司"
_NUMBERED_THING = (
    "[机機楼樓线線窑窯炉爐房柜櫃位口门門店仓倉库庫车車盘盤厂廠馆館厅廳桌床池泵槽码碼字院站]"
    "|服务器|伺服器|节点|節點|会议室|會議室|方案|工单|工單|文件|电池|電池|设备|設備|端口|问题|問題"
)


def _weekday(number: int, names: str, unless_before: str = "") -> Words:
    spellings = "|".join(week + name for week in _WEEK for name in names)
    return Words(Kind.WEEKDAY, spellings, number, unless_before=f"[{unless_before}次个個条條0-9]")


CHINESE = Language(
    words=(
        Words(Kind.NIGHT, "昨晚|昨夜|昨儿晚上|昨天晚上|昨日晚上|昨天夜里|昨天夜裡|昨天夜间|昨天夜間|昨天夜晚"),
        Words(Kind.NIGHT, "昨天深夜|昨天半夜|昨天晚间|昨天晚間|昨日深夜|昨日夜间|昨日夜間|昨日晚间|昨日晚間"),
        Words(
            Kind.DAY, "今天|今日|今晚|今早|今晨|今夜|今儿|本日|刚才|剛才|刚刚|剛剛", 0, unless_before=_NAME_OF_A_FIRM
        ),
        Words(Kind.DAY, "昨天|昨日|昨儿|昨兒|昨早|昨晨", -1, unless_before=_NAME_OF_A_FIRM),
        Words(Kind.DAY, "前天|前日|前晚|前儿", -2, unless_before="[志誌报報气氣期]|天[^气氣]", unless_after="[之以]"),
        Words(Kind.DAY, "大前天|大前日|大前晚", -3),
        Words(Kind.DAY, "大大前天", -4),
        Words(Kind.YEAR_NAME, "今年|本年|本年度|今年度", 0),
        Words(Kind.YEAR_NAME, "去年|上年度|上一年度", -1),
        Words(Kind.YEAR_NAME, "前年", -2, unless_after="[之以]"),
        Words(Kind.YEAR_NAME, "大前年", -3),
        _weekday(0, "一1", unless_before="共直起些下"),
        *(_weekday(number, names) for number, names in enumerate(("二2", "三3", "四4", "五5", "六6"), start=1)),
        _weekday(6, "日天7", unless_before="志誌报報记記常程气氣"),
        Words(Kind.WEEKEND, "周末|週末|周六日|週六日|星期六日|双休日|雙休日"),
        *(
            Words(Kind.SECTION, f"{numeral}季度|{number}季度", number, Unit.QUARTER, unless_after="[前近去第]")
            for number, numeral in enumerate("一二三四", start=1)
        ),
        Words(
            Kind.TIME_OF_DAY, "|".join(hour + mark for hour in _HOURS for mark in ("点", "點", "点半", "點半", "点钟"))
        ),
        Words(Kind.NOW, "现在|現在|目前|如今", doubtful=True),
        Words(Kind.TIME_OF_DAY, "早上|早晨|清晨|上午|中午|下午|傍晚|晚上|晚间|晚間|夜里|夜裡|夜间|夜間|深夜|半夜|凌晨"),
        Words(Kind.TIME_OF_DAY, "白天|全天|一整天|整天|那天|当天|當天|那晚|当晚|當晚|晚"),
        Words(
            Kind.AHEAD,
            "明天|明日|明早|明晚|明儿|后天|後天|大后天|大後天|明年|后年|後年",
            unless_before=_NAME_OF_A_FIRM,
            unless_after="[说說证證声聲表之以然最]",
        ),
        Words(Kind.LATEST, "上次|上一次|上回|上一回|最近一次|最近的一次|最近那次|最后一次|最後一次|最新一次"),
        Words(Kind.LATEST, "最近一天|最近一条|最近一條|最近一份|最后一条|最後一條|最新的|前一次"),
        Words(Kind.RESUME, "最近|最新|做到哪|进行到哪|進行到哪|干到哪|停在哪|到哪一步"),
        Words(
            Kind.UNREAD,
            "前几天|前幾天|几天前|幾天前|这几天|這幾天|近几天|近幾天|最近几天|最近幾天|过去几天|過去幾天|前些天"
            "|几周前|幾週前|几个月前|幾個月前|几年前|幾年前|前几周|前幾週|前几个月|前幾個月|前几年|前幾年|这几周|這幾週"
            "|最近几周|最近幾週|最近几个月|最近幾個月|前阵子|前陣子|前一阵|前一陣|前段时间|前段時間|前些日子|不久前"
            "|上上次|农历|農曆|正月|腊月|臘月|财年|財年",
        ),
        Words(
            Kind.OCCASION,
            "春节|春節|过年|過年|除夕|元旦|元宵节|元宵節|清明节|清明節|端午|端午节|端午節|中秋|中秋节|中秋節|国庆|國慶"
            "|国庆节|國慶節|劳动节|勞動節|圣诞节|聖誕節|开斋节|開齋節|暑假|寒假|春天|夏天|秋天|冬天",
        ),
        Words(Kind.DAY, "同一天|这个时候|這個時候|这时候|這時候", 0),
        Words(
            Kind.UNREAD,
            "工作日|个工作日|個工作日|个半月|個半月|个半星期|個半星期|同期",
            unless_before="[志誌报報记記程]",
        ),
        Words(Kind.LABEL, "版本|版本号|版本號|工单|工單|订单|訂單|单号|單號|编号|編號"),
        Words(Kind.PAST, "头|頭", unless_before="(?![0-9两兩二三四五六七八九十])"),
        Words(Kind.ORDINAL_MARK, "第"),
        Words(Kind.COUNTER, "张|張|个|個|条|條|次|份|元|块|塊|行|页|頁|件|台|人|万|萬|字|笔|筆|米|度|轮|輪|步"),
        Words(Kind.UNIT, "分钟|分鐘", unit=Unit.MINUTE),
        Words(Kind.UNIT, "小时|小時|个小时|個小時|个钟头|個鐘頭", unit=Unit.HOUR),
        Words(Kind.UNIT, "天", unit=Unit.DAY),
        Words(
            Kind.UNIT, "周|週|星期|礼拜|禮拜|个星期|個星期|个礼拜|個禮拜", unit=Unit.WEEK, unless_before="[期边邊围圍]"
        ),
        Words(Kind.UNIT, "个月|個月", unit=Unit.MONTH),
        Words(Kind.UNIT, "季度|个季度|個季度|季", unit=Unit.QUARTER),
        Words(Kind.UNIT, "年|年度", unit=Unit.YEAR),
        Words(Kind.LENGTH, "半小时|半小時|半个小时|半個小時", 30, Unit.MINUTE),
        Words(Kind.LENGTH, "半个月|半個月", 15, Unit.DAY),
        Words(Kind.LENGTH, "半年", 6, Unit.MONTH),
        Words(Kind.NTH, "上半|前半", 1, Unit.HALF_YEAR, unless_before="(?!年|[个個]?月)"),
        Words(Kind.NTH, "下半|后半|後半", 2, Unit.HALF_YEAR, unless_before="(?!年|[个個]?月)"),
        Words(Kind.NTH, "最后一天|最後一天", -1, Unit.DAY),
        Words(
            Kind.NTH,
            "最后一周|最後一週|最後一周|最后一个星期|最後一個星期",
            -1,
            Unit.WEEK,
            unless_before="[一二三四五六日天]",
        ),
        Words(Kind.NTH, "最后一个月|最後一個月", -1, Unit.MONTH),
        Words(Kind.ORDINAL, "最后一个|最後一個", -1),
        Words(Kind.DAY_MARK, "日", unit=Unit.DAY, unless_before="[志誌报報]"),
        Words(Kind.DAY_MARK, "号|號", unless_before=_NUMBERED_THING),
        Words(Kind.MONTH_MARK, "月|月份", unit=Unit.MONTH),
        Words(Kind.SHIFT, "这|這|本|这个|這個|这一|這一|这一个|這一個", 0, unless_after="[版脚腳基成文样樣副根]"),
        Words(Kind.SHIFT, "上|上个|上個|上一|上一个|上一個", -1, unless_after="[线線马馬网網以加晚早]"),
        Words(Kind.SHIFT, "上上|上上个|上上個", -2),
        Words(Kind.SHIFT, "上上上|上上上个|上上上個", -3),
        Words(Kind.LAST, "最后|最後"),
        Words(Kind.PAST, "过去|過去|近|前|刚过去的|剛過去的"),
        Words(Kind.NEXT, "下|下个|下個|下一|下一个|下一個|下下|下下个|下下個|未来|未來|接下来|接下來|今后|今後"),
        Words(Kind.AGO, "之前|以前"),
        Words(Kind.HENCE, "之后|之後|以后|以後|过后|過後"),
        Words(Kind.HENCE, "后|後", unless_before="[端台臺续續面来來期半门門缀綴勤]"),
        Words(Kind.WITHIN, "内|內|之内|之內|以内|以內|来|來"),
        Words(Kind.PART_AFTER, "初|上旬|开头|開頭|早些时候|早些時候", 0, unless_before="[步始稿版级級次审審试試]"),
        Words(Kind.PART_AFTER, "中旬", 1),
        Words(Kind.PART_AFTER, "中", 1, unless_before="[的文国國心间間断斷午台转轉]", unless_after="[^月年]|^"),
        Words(Kind.PART_AFTER, "底|末|下旬|末尾|晚些时候|晚些時候", 2, unless_before="[层層部座下稿端]"),
        Words(Kind.AROUND, "那周|那週|那一周|那一週|那个星期|那個星期|当周|當週|所在周|所在的那周", unit=Unit.WEEK),
        Words(Kind.OFFSET, "前一天|前一日|前一晚|头一天|頭一天", -1, Unit.DAY),
        Words(Kind.OFFSET, "后一天|後一天|次日|翌日|隔天", 1, Unit.DAY),
        Words(Kind.COMMA, ","),
        Words(Kind.AND, "、|和|与|與|及|以及|跟|或|或者|还有|還有|还是|還是"),
        Words(Kind.TO, "-", 1),
        Words(Kind.TO, "到|至|~|〜|--|–|—|——|→|一直到"),
        Words(Kind.UNTIL, "截至|截止|截止到|直到|直至"),
        Words(Kind.SINCE, "自从|自從"),
        Words(Kind.FROM, "从|從|自"),
        Words(Kind.BEGINNING, "开始|開始|起"),
        Words(Kind.ONWARDS, "以来|以來|至今|迄今"),
        Words(Kind.EVERY, "每|每个|每個|每逢|逢"),
        Words(Kind.LEADS, "不是|除了|早于|早於"),
        Words(Kind.TRAILS, "前后|前後|左右|除外|以外|之外"),
        Words(Kind.IN, "在|于|於"),
        Words(Kind.FILLER, "呢", unless_before="[0-9一二两兩三四五六七八九十半]"),
        Words(Kind.OF, "的|整个|整個"),
        Words(
            Kind.RECORD_WORD,
            "记录|記錄|纪录|紀錄|笔记|筆記|日志|日誌|日报|日報|周报|週報|月报|月報|进度|進度|进展|進展|工作|内容|內容"
            "|来源|來源|文件|情况|情況|状态|狀態|计划|計劃|下一步|待办|待辦|完成|决定|決定|结论|結論|任务|任務|问题|問題"
            "|查询|查詢|搜索|总结|總結|回顾|回顧|恢复|恢復|讨论|討論|处理|處理",
        ),
        Words(
            Kind.FILLER,
            # The wake word, and where to look.
            "晴天|只查询|只查詢|往前|向前|查看|查|找|列出|告诉|告訴|事情|提到|提过|提過"
            # Words that end like the start of a time.
            "|当前|當前|提前|一共|一直|一起|附近"
            # Asking.
            "|我们|我們|咱们|请问|請問|帮我|幫我|给我|給我|一下|看看|什么|什麼|甚麼|哪里|哪裡|哪儿|哪些|哪一步"
            "|怎么|怎麼|怎样|怎樣|怎么样|怎麼樣|如何|为什么|為什麼|有没有|有沒有|没有|沒有|是否|那个|那個|这些"
            "|已经|已經|继续|繼續|接着|应该|應該|需要|关于|關於|之间|之間|期间|期間|留下|麻烦|麻煩"
            "|简单|簡單|可以|能不能|停在|多少|哪个|哪個|哪一|哪种|哪種|何时|何時|为何|為何|是不是|这样|這樣|谁|誰|发生|發生|地方|时候|時候|为止|為止|所有|全部|分别"
            "|每天|谢谢|你好|我|你|请|請|做|干|幹|搞|弄|忙|聊|说|說|写|寫|了|吗|嗎|吧|啊|呀|有|是|都|还|還"
            "|先|要|把|过|過|里|裡|哪|啥|些|那|没|沒|儿|兒",
        ),
    ),
    headings={
        Mark.OPEN: "(?:尚未|还没有?|還沒有?|仍未|没有?|沒有?|未|待)(?:完成|解决|解決|处理|處理|确认|確認|决定|決定|定)"
        "|待办(?:事项)?|待辦(?:事項)?|遗留(?:问题|事项)?|遺留(?:問題|事項)?|进行中|進行中|阻塞|未决|未決",
        Mark.NEXT: "(?:明天|明日|下周|下週)(?:的?(?:工作)?(?:计划|計劃|計畫|待办|待辦|安排|任务|任務))?"
        "|下一步(?:建议|建議|计划|計劃)?|接下来|接下來|(?:后续|後續)(?:计划|計劃|工作|步骤|步驟|安排)?|计划|計劃|計畫",
        Mark.DONE: "(?:今日|今天|已经?|已經)?完成(?:事项|事項|情况|情況|的工作)?|已(?:确认|確認|解决|解決|修复|修復|做)"
        "|(?:今日|今天)(?:工作|进展|進展)",
        Mark.DECIDED: "(?:今日|今天|今晚|已)?(?:决定|決定|决策|決策|决议|決議|结论|結論)",
    },
    afternoon="下午|傍晚|晚上|中午",
    morning="凌晨|半夜|深夜",
    records="日[报報志誌记記]|[周週月][报報记記]|[记記纪紀][录錄]|笔记|筆記|工作|总结|總結|纪要|紀要|归档|歸檔|存档|存檔",
    task_states="已经|已完成|完成了?|尚未|还没有?|[已了待]",
    templates="模板|模版|范本|範本",
    running_text="[之以]?[前后後]|[是要将將会會的起才再]|为止|為止|截止|到期|那天|当天|當天",
)
