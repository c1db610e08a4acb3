from qingtian_core.days import Unit
from qingtian_core.language.words import Kind, Language, Mark, Words

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_NUMBERS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_VERB = " (?:be|have|not|need|fail|want|i|we|cause|take|break|contain)\\b"
_NO_NOUNS = "of|to|and|or|through|thru|until|till|at|in|on|from|between|we|i|did|do|what|was|about|for|last|this"
_NOUN = f" (?!(?:{_NO_NOUNS}|onwards?)\\b)[a-z]"

ENGLISH = Language(
    words=(
        Words(Kind.NIGHT, "last night|lastnight|last nite|yesterday evening|yesterday night|last evening"),
        Words(
            Kind.DAY, "today|tonight|this morning|this afternoon|this evening|this day|same day|this time|just now", 0
        ),
        Words(Kind.DAY, "yesterday|yday|last morning|last afternoon", -1),
        Words(Kind.DAY, "day before yesterday|night before last", -2),
        *(Words(Kind.WEEKDAY, name, day) for day, name in enumerate(_WEEKDAYS.split())),
        *(Words(Kind.WEEKDAY, name[:3], day, doubtful=day > 4) for day, name in enumerate(_WEEKDAYS.split())),
        *(Words(Kind.WEEKDAY, names, day) for day, names in {1: "tues", 2: "weds", 3: "thur|thurs"}.items()),
        Words(Kind.NOW, "now|right now|at present|at the moment|current date"),
        Words(Kind.WEEKEND, "weekend"),
        Words(Kind.MONTH_NAME, "may", 5, unless_before=_VERB, doubtful=True),
        Words(Kind.MONTH_NAME, "sept", 9),
        *(
            Words(Kind.MONTH_NAME, spelling, month, doubtful=len(spelling) == 3 or month == 3)
            for month, name in enumerate(_MONTHS.split(), start=1)
            for spelling in (name, name[:3])
            if name != "may"
        ),
        *(Words(Kind.SECTION, f"q{n}", n, Unit.QUARTER, doubtful=True) for n in (1, 2, 3, 4)),
        *(Words(Kind.SECTION, f"h{n}", n, Unit.HALF_YEAR, doubtful=True) for n in (1, 2)),
        Words(Kind.TIME_OF_DAY, "morning|afternoon|evening|night|noon|midnight|lunchtime|overnight"),
        Words(Kind.AHEAD, "tomorrow|tmr|tmrw|day after tomorrow"),
        Words(Kind.LATEST, "last time|latest|most recent|most recently|newest|last session|last record|last entry"),
        Words(Kind.LATEST, "last checkpoint|last update|last note|previous session|last worked|last work|last do"),
        Words(Kind.RESUME, "leave off|left off|where were we|where was i|where are we|recently|lately"),
        Words(Kind.RESUME, "where did we stop|where did i stop|where we stopped|where did we get to|catch me up"),
        Words(
            Kind.UNREAD,
            "the other day|the other week|the other night|few days|few weeks|few months|several days|several weeks"
            "|a while ago|a while back|some time ago|long ago|fiscal year|financial year|time before last|last sprint",
        ),
        Words(Kind.OCCASION, "black friday|good friday|cyber monday"),
        Words(
            Kind.OCCASION,
            "christmas|easter|thanksgiving|halloween|deepavali|new year|chinese new year",
        ),
        Words(Kind.OCCASION, "the holidays|last summer|last winter|last spring|last autumn|this summer|this winter"),
        *(Words(Kind.NUMBER, name, number) for number, name in enumerate(_NUMBERS.split(), start=1)),
        *(Words(Kind.NUMBER, name, 10 * number) for number, name in enumerate(_TENS.split(), start=2)),
        Words(Kind.MULTIPLIER, "hundred", 100),
        Words(Kind.MULTIPLIER, "thousand", 1000),
        Words(Kind.NUMBER, "a|an", 1),
        Words(Kind.NUMBER, "a couple of|couple of|a couple|couple", 2),
        *(Words(Kind.ORDINAL, name, number) for number, name in enumerate(_ORDINALS.split(), start=1)),
        Words(Kind.ORDINAL, "thirtieth", 30),
        Words(Kind.DAY_MARK, "st|nd|rd|th", unless_before=_NOUN),
        Words(Kind.ORDINAL_MARK, "st|nd|rd|th"),
        Words(Kind.UNREAD, "working day|working days|business day|business days|workday|weekday|weekdays"),
        Words(Kind.LABEL, "version|build|ticket|order|invoice|release|id|#"),
        Words(Kind.COUNTER, "%|items|rows|lines|users|images|photos|tests|words|px|ms|kb|mb|gb|bytes|bit|bits|times"),
        Words(Kind.UNIT, "minute|minutes|min|mins", unit=Unit.MINUTE),
        Words(Kind.UNIT, "hour|hours|hr|hrs", unit=Unit.HOUR),
        Words(Kind.UNIT, "h", unit=Unit.HOUR, unless_after="[^0-9]|^"),
        Words(Kind.UNIT, "d", unit=Unit.DAY, unless_after="[^0-9]|^"),
        Words(Kind.UNIT, "day|days|nights", unit=Unit.DAY),
        Words(Kind.UNIT, "week|weeks|wk|wks", unit=Unit.WEEK),
        Words(Kind.UNIT, "month|months", unit=Unit.MONTH),
        Words(Kind.UNIT, "quarter|quarters|qtr", unit=Unit.QUARTER),
        Words(Kind.UNIT, "half", unit=Unit.HALF_YEAR),
        Words(Kind.UNIT, "year|years|yr|yrs", unit=Unit.YEAR),
        Words(Kind.LENGTH, "fortnight|a fortnight", 2, Unit.WEEK),
        Words(Kind.LENGTH, "half a year|half year", 6, Unit.MONTH),
        Words(Kind.LENGTH, "half an hour", 30, Unit.MINUTE),
        *(Words(Kind.NTH, f"last {unit.name.lower()} of|final {unit.name.lower()}", -1, unit) for unit in Unit),
        Words(Kind.SHIFT, "this|current", 0),
        Words(Kind.SHIFTED, "before last", -2, unless_before=_NOUN),
        Words(Kind.LAST, "last|previous|prior|preceding|this last"),
        Words(Kind.PAST, "past|this past|within"),
        Words(Kind.NEXT, "next|coming|upcoming|this coming"),
        Words(Kind.AGO, "ago", 1),
        Words(Kind.AGO, "back"),
        Words(Kind.HENCE, "from now|later|hence"),
        Words(Kind.PART, "early|start of|beginning of", 0),
        Words(Kind.PART, "mid|middle of", 1),
        Words(Kind.PART, "late|end of", 2),
        Words(Kind.OFFSET, "day before|night before|previous day", -1, Unit.DAY),
        Words(Kind.OFFSET, "day after", 1, Unit.DAY),
        Words(Kind.OFFSET, "week before", -1, Unit.WEEK, unless_before=f" last(?!{_NOUN})"),
        Words(Kind.OFFSET, "week after", 1, Unit.WEEK),
        Words(Kind.AND, "and|or|&|;|vs|versus"),
        Words(Kind.TO, "to|through|thru|.."),
        Words(Kind.UNTIL, "until|till|til|up to|up until|as of"),
        Words(Kind.BETWEEN, "between"),
        Words(Kind.SINCE, "since|starting|starting from"),
        Words(Kind.FROM, "from"),
        Words(Kind.ONWARDS, "onwards|onward|to date"),
        Words(Kind.BEFORE, "before|prior to|earlier than"),
        Words(Kind.AFTER, "after|later than"),
        Words(Kind.EVERY, "every|each"),
        Words(Kind.LEADS, "except|excluding|apart from"),
        Words(Kind.IN, "in|on|during|throughout|over|for"),
        Words(Kind.OF, "of|the|'s|’s|whole|entire"),
        Words(
            Kind.RECORD_WORD,
            "record|records|recorded|note|notes|log|logs|entry|entries|source|sources|checkpoint|progress|status|work"
            "|worked|working|file|files|plan|plans|planned|task|tasks|step|steps|open|done|decide|decided|decision"
            "|decisions|finish|finished|complete|completed|nas|memory|query|search|check|list|summary|resume|continue"
            "|show|stop|stopped|end|ended|write|wrote|written|make|made|left|qingtian",
        ),
        Words(
            Kind.FILLER,
            "hey|hi|please|thanks|only|look|find|tell|give|summarise|summarize|recap|remind|mention|mentioned|mentions"
            "|he|him|his|she|her|they|them|their|your|these|those|some|other|into|than|but|also|ever|many|much|kind"
            "|how long ago|whom|whose|being|might|likely"
            # Asking.
            "|what|where|when|which|who|why|how|did|do|does|doing|we|i|you|me|us|my|our|it|its|is|are|was|were"
            "|be|been|have|has|had|get|got|go|going|went|up|at|with|about|by|as|that|there|any|anything|earlier"
            "|all|everything|happen|happened|should|can|could|would|will|so|far|then|still|briefly"
            "|say|said|talk|talked|discuss|discussed|quick|quickly"
            "|if|not|no|let|things|stuff|'ve|'re|'d|'ll|’ve|’re|’d|’ll",
        ),
    ),
    headings={
        Mark.OPEN: r"\b(?:not (?:yet )?(?:done|finished|completed?|decided)|unfinished|incomplete|unresolved"
        r"|undecided|pending|outstanding|remaining(?: work)?|to[- ]?dos?|in progress|block(?:ers?|ed)"
        r"|(?:left|still|yet) to (?:do|be done)|to be (?:done|decided|completed)|still open"
        r"|open (?:items|issues|questions|tasks|points|problems)|open$)\b",
        Mark.NEXT: r"\b(?:next (?:steps?|actions?|up|week|time)|up next|next$|(?:plans? for )?tomorrow"
        r"(?:['’]s plan)?|plans?$|plans? for$|action items|follow[- ]?ups?)\b",
        Mark.DONE: r"\b(?:(?:work )?(?:done|completed|finished)(?: today)?|accomplish(?:ed|ments)|confirmed"
        r"|shipped|what (?:i|we) did)\b",
        Mark.DECIDED: r"\b(?:(?:key )?decisions?|decided|conclusions?)\b",
    },
    afternoon=r"p\.?m\b",
    morning=r"a\.?m\b",
    records=r"(?<![a-z])(?:(?:work|dev)?logs?|journals?|diary|notes?|daily|weekly|monthly|records?|work|standup|archive)"
    r"(?![a-z])",
    task_states=r"\b(?:the|an?|done|still|finally|already)\b",
    templates="templates?",
    running_text=r"(?:is|was|will|would|should|has|had|and|to|at the latest|deadline|due)\b",
    irregular="""become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, choose chose chosen, come came, draw drew drawn, drink drank, drive drove driven, eat ate eaten,
    fall fell fallen, feel felt, fight fought, find found, fly flew flown, forget forgot forgotten, freeze froze frozen,
    get got gotten, give gave given, go went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held,
    keep kept, know knew known, lead led, learn learnt, lose lost, make made, mean meant, meet met, pay paid,
    ride rode, rise rose risen, run ran, see saw seen, sell sold, send sent, shoot shot, sing sang sung, sit sat,
    sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck, swim swam,
    take took taken, teach taught, tell told, think thought, throw threw thrown, understand understood, wake woke,
    wear wore worn, win won, write wrote written, child children, man men, woman women, person people, foot feet,
    index indices""",
    month_first=True,
)
