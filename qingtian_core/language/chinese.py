from qingtian_core.language.words import Kind, Language, Mark, Unit, Words

_WEEK = ("周", "週", "星期", "礼拜", "禮拜")


def _weekday(number: int, names: str, unless_before: str = "") -> Words:
    spellings = "|".join(week + name for week in _WEEK for name in names)
    return Words(Kind.WEEKDAY, spellings, number, unless_before + "次个個条條")


CHINESE = Language(
    words=(
        Words(Kind.NIGHT, "昨晚|昨夜|昨天晚上|昨日晚上|昨天夜里|昨天夜裡|昨天深夜|昨天半夜|昨天晚间"),
        Words(Kind.DAY, "今天|今日|今晚|今早|今晨|今夜|本日", 0),
        Words(Kind.DAY, "昨天|昨日|昨儿", -1),
        Words(Kind.DAY, "前天|前日|前晚", -2, unless_before="志誌报報气氣期"),
        Words(Kind.DAY, "大前天|大前晚", -3),
        Words(Kind.AHEAD, "明天|明日|明早|明晚|后天|後天|下周|下週|下星期|下个星期|下个月|下個月"),
        Words(Kind.LATEST, "上次|上一次|上回|最近一次|最近的一次|最后一次|最後一次|最近一天|最近一条|最近一份"),
        Words(Kind.RESUME, "最近|最新|做到哪|进行到哪|進行到哪"),
        Words(Kind.SHIFT, "这|這|本|这个|這個|这一|這一", 0),
        Words(Kind.SHIFT, "上|上个|上個|上一|上一个|上一個", -1),
        Words(Kind.SHIFT, "上上|上上个|上上個", -2),
        Words(Kind.PAST, "过去|過去|近|前"),
        Words(Kind.UNIT, "天", Unit.DAY),
        Words(Kind.UNIT, "周|週|星期|礼拜|禮拜|个星期|個星期|个礼拜|個禮拜", Unit.WEEK),
        Words(Kind.UNIT, "个月|個月", Unit.MONTH),
        Words(Kind.MONTH_MARK, "月|月份", Unit.MONTH),
        Words(Kind.UNIT, "年", Unit.YEAR),
        _weekday(0, "一", unless_before="共直起些下"),
        *(_weekday(number, name) for number, name in enumerate("二三四五六", start=1)),
        _weekday(6, "日天", unless_before="志誌报報记記常程气氣"),
        Words(Kind.YEAR_NAME, "今年", 0),
        Words(Kind.YEAR_NAME, "去年", -1),
        Words(Kind.YEAR_NAME, "前年", -2),
        Words(Kind.DAY_MARK, "日|号|號", unless_before="志誌报報"),
        Words(Kind.AGO, "之前|以前"),
        Words(Kind.AND, "、|,|和|与|與|及|以及|跟|或|或者|还有|還有"),
        Words(Kind.TO, "到|至|~|〜|-|–|—|→"),
        Words(Kind.SINCE, "自从|自從"),
        Words(Kind.FROM, "从|從|自"),
        Words(Kind.BEGINNING, "开始|開始|起"),
        Words(Kind.ONWARDS, "以来|以來|至今|到现在|到現在|到目前"),
        Words(Kind.OF, "的"),
        Words(Kind.TIME_OF_DAY, "早上|早晨|上午|中午|下午|傍晚|晚上|夜里|夜裡|深夜|凌晨|白天|晚"),
        Words(Kind.LEADS, "除了|早于|早於"),
        Words(Kind.TRAILS, "之后|之後|以后|以後|前后|前後|初|底|末|上旬|中旬|下旬"),
        Words(
            Kind.UNREAD,
            "周末|週末|月初|月底|月末|年初|年底|年末|上半年|下半年|半年|半个月|季度|前几天|前幾天|几天前|幾天前"
            "|这几天|這幾天|最近几天|最近幾天|前一天|前一晚|大前年|大大前天|上上上|小时前|小時前|上上次",
        ),
        Words(
            Kind.FILLER,
            # The wake word, and where to look.
            "晴天|只查询|只查詢|查询|查詢|往前|向前|查看|查|找|搜索|列出|告诉|告訴|总结|總結|回顾|回顧|恢复|恢復"
            # Records as such.
            "|记录|記錄|纪录|笔记|筆記|日志|日誌|日报|日報|进度|進度|进展|進展|工作|内容|內容|来源|來源|文件"
            "|情况|情況|状态|狀態|计划|計劃|下一步|待办|待辦|完成|决定|決定|结论|結論|事情|任务|任務|问题|問題"
            # Words that end like the start of a time.
            "|线上|線上|马上|馬上|目前|当前|當前|提前|版本|脚本|腳本|基本|周报|週報|月报|月報|一共|一直|一起"
            # Asking.
            "|我们|我們|咱们|请问|請問|帮我|幫我|给我|給我|一下|看看|什么|什麼|甚麼|哪里|哪裡|哪儿|哪些|哪一步"
            "|怎么|怎麼|怎样|怎樣|怎么样|怎麼樣|如何|为什么|為什麼|有没有|有沒有|没有|沒有|是否|那个|那個|这些"
            "|已经|已經|最后|最後|继续|繼續|接着|应该|應該|需要|关于|關於|之间|之間|期间|期間|留下"
            "|停在|讨论|討論|处理|處理|发生|發生|地方|时候|時候|为止|為止|截至|所有|全部|分别|每天|谢谢|你好"
            "|我|你|请|請|做|干|幹|搞|弄|忙|聊|说|說|写|寫|了|吗|嗎|呢|吧|啊|呀|有|是|在|都|还|還|先|要|把|过|過"
            "|里|裡|哪|啥|些|那|没|沒",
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
)
