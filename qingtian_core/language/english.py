from qingtian_core.language.words import Kind, Language, Mark, Unit, Words

_MONTHS = (
    *("january|jan", "february|feb", "march|mar", "april|apr", "may", "june|jun", "july|jul"),
    *("august|aug", "september|sept|sep", "october|oct", "november|nov", "december|dec"),
)
_WEEKDAYS = ("monday|mon", "tuesday|tues|tue", "wednesday|wed", "thursday|thurs|thu", "friday|fri")
_NUMBERS = ("one|a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

ENGLISH = Language(
    words=(
        Words(Kind.NIGHT, "last night|yesterday evening|yesterday night|last evening"),
        Words(Kind.DAY, "today|tonight|this morning|this afternoon|this evening|earlier today", 0),
        Words(Kind.DAY, "yesterday", -1),
        Words(Kind.DAY, "day before yesterday|night before last", -2),
        Words(Kind.AHEAD, "tomorrow|day after tomorrow|next week|next month"),
        Words(Kind.LATEST, "last time|latest|most recent|most recently|newest|last session|last record"),
        Words(Kind.RESUME, "leave off|left off|where were we|recently|where did we stop"),
        Words(Kind.SHIFT, "this", 0),
        Words(Kind.LAST, "last|previous"),
        Words(Kind.PAST, "past"),
        Words(Kind.UNIT, "day|days|night|nights", Unit.DAY),
        Words(Kind.UNIT, "week|weeks", Unit.WEEK),
        Words(Kind.UNIT, "month|months", Unit.MONTH),
        Words(Kind.UNIT, "year|years", Unit.YEAR),
        *(Words(Kind.WEEKDAY, names, day) for day, names in enumerate((*_WEEKDAYS, "saturday", "sunday"))),
        *(Words(Kind.MONTH_NAME, names, month) for month, names in enumerate(_MONTHS, start=1)),
        *(Words(Kind.NUMBER, names, number) for number, names in enumerate(_NUMBERS, start=1)),
        Words(Kind.DAY_MARK, "st|nd|rd|th"),
        Words(Kind.AGO, "ago"),
        Words(Kind.AND, "and|or|&|;"),
        Words(Kind.TO, "to|through|thru|until|till|.."),
        Words(Kind.BETWEEN, "between"),
        Words(Kind.SINCE, "since"),
        Words(Kind.ONWARDS, "onwards|onward|to now|until now|till now"),
        Words(Kind.OF, "of|on|in|the|'s|’s"),
        Words(Kind.TIME_OF_DAY, "morning|afternoon|evening"),
        Words(Kind.LEADS, "before|after|prior to|end of|start of|beginning of|middle of|except|next"),
        Words(
            Kind.UNREAD,
            "weekend|quarter|fortnight|the other day|few days|few weeks|couple of days|couple of weeks"
            "|week before|day before|night before|month before|week of|hour ago|hours ago",
        ),
        Words(
            Kind.FILLER,
            # The wake word, and where to look.
            "qingtian|hey|hi|please|thanks|nas|memory|only|query|search|check|look|back|find|show|tell|give|list"
            "|summarise|summarize|summary|recap|remind|resume|continue"
            # Records as such.
            "|record|records|recorded|note|notes|log|logs|entry|entries|source|sources|checkpoint|progress"
            "|status|work|worked|working|file|files|plan|plans|planned|task|tasks|step|steps|open|done"
            "|decide|decided|decision|decisions|finish|finished|complete|completed"
            # Asking.
            "|what|where|when|which|who|why|how|did|do|does|doing|we|i|you|me|us|my|our|it|its|an|is|are|was|were"
            "|be|been|have|has|had|get|got|go|going|went|up|at|for|from|with|about|by|as|that|there|any|anything"
            "|all|everything|happen|happened|should|can|could|would|will|first|so|far|then|still|left|stop"
            "|stopped|end|ended|write|wrote|written|say|said|talk|talked|discuss|discussed|make|made|during|over"
            "|if|not|no|let|each|things|stuff|'ve|'re|'d|'ll|’ve|’re|’d|’ll",
        ),
    ),
    headings={
        Mark.OPEN: r"\b(?:not (?:yet )?(?:done|finished|completed?|decided)|unfinished|incomplete|unresolved"
        r"|undecided|pending|outstanding|remaining(?: work)?|to[- ]?dos?|in progress|block(?:ers?|ed)"
        r"|(?:left|still|yet) to (?:do|be done)|to be (?:done|decided|completed)|still open"
        r"|open (?:items|issues|questions|tasks|points|problems)|open$)\b",
        Mark.NEXT: r"\b(?:next (?:steps?|actions?|up|week|time)|up next|next$|(?:plans? for )?tomorrow"
        r"(?:['’]s plan)?|plans?$|action items|follow[- ]?ups?)\b",
        Mark.DONE: r"\b(?:(?:work )?(?:done|completed|finished)(?: today)?|accomplish(?:ed|ments)|confirmed"
        r"|shipped|what (?:i|we) did)\b",
        Mark.DECIDED: r"\b(?:(?:key )?decisions?|decided|conclusions?)\b",
    },
    afternoon=r"p\.?m\b",
    morning=r"a\.?m\b",
)
