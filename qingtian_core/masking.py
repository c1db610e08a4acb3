"""Masks secrets and invisible characters. Line numbers survive: no line end is added or removed.

Every pattern is anchored on a literal or is possessive, so time is linear in the text.
"""

import re

from qingtian_core.patterns import regex

MASK = "[masked]"

_INVISIBLE = regex(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff\U000e0000-\U000e007f]"
)
# Joiners build emoji and some scripts. Next to ASCII they only hide something.
_STRAY_JOINER = regex("[\u200c\u200d](?:(?<=[ -~].)|(?=[ -~]))")

_PRIVATE_KEY = regex(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?P<secret>"
    r"(?:[^-]|-(?!----(?:BEGIN|END) ))*+(?=-----END )"
    # A block that was pasted without its last line.
    r"|(?:[\s>]*+(?:(?:Proc-Type|DEK-Info):.*+|[A-Za-z0-9+/=]{16,}+))++(?:\n[A-Za-z0-9+/]++=++)?)"
)
_KEY_SHAPE = regex(
    r"(?<![A-Za-z0-9_-])(?P<secret>"
    r"sk-(?=[A-Za-z_-]*+[0-9]|[a-z_-]*+[A-Z]|[a-z]{20})[A-Za-z0-9_-]{16,}+"
    r"|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}+"
    r"|(?:gh[pousr]_|github_pat_|glpat-|qtk_|xox[abeprs]-|tskey-|pypi-AgE|GOCSPX-)[A-Za-z0-9_-]{16,}+"
    r"|(?:hf_|npm_)[A-Za-z0-9]{30,}+"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}|LTAI[A-Za-z0-9]{12,}+|AIza[A-Za-z0-9_-]{30,}+"
    r"|eyJ[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]*+)"
)
_KEY_PREFIXES = (
    *("sk-", "k_live", "k_test", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "qtk_", "xox"),
    *("tskey-", "pypi-", "GOCSPX", "hf_", "npm_", "AKIA", "ASIA", "LTAI", "AIza", "eyJ"),
)
_URL_PASSWORD = regex(r"://[^\s/:]{0,256}+:(?![0-9]{1,5}[/?#,，。；、）])(?P<secret>\S{1,256})@")
_HEADER_VALUE = regex(
    r"(?:authorization[\"']?: *+[\"']?(?:basic|bearer|token)|bearer(?= ++[a-z]*+[0-9._~+/=-]\w))"
    r" ++(?P<secret>[a-z0-9._~+/=-]{6,}+)"
)

_PASSWORDS = ("password", "passwd", "passphrase", "pwd", "pass", "密码", "密碼", "口令", "kata laluan")
_KEYS = ("token", "key", "secret", "密钥", "密鑰", "秘钥", "令牌")
_NAME = regex("|".join(_PASSWORDS + _KEYS))
_JOINED_PREFIXES = ("api", "access", "auth", "secret", "private", "app")
_ASCII_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}

_ASCII_VALUE = r"[!#-&(-_a-{}~]"  # Printable, less quotes, the backtick and a table's bar.
_NO_WORD = rf"(?=[A-Za-z-]*+(?:[0-9]|[!@#$%^&+=]\w)){_ASCII_VALUE}{{6,}}+"
_QUOTED = r"(?<=\")[^\"\n]++|(?<=')[^'\n]++|(?<=`)[^`\n]++|(?<=[“「])[^”」\n]{1,256}+"
_OPEN_QUOTE = r"[\"'`“「]?+"
_SPACE = r"[ \t\u3000\xa0]"
_CLOSE_NAME = (
    rf"(?:[_-]?[0-9]{{1,2}})?[*_`\"'\]]{{0,3}}+"
    rf"(?:{_SPACE}?[(（][^)）\n]{{1,30}}[)）]| (?:for|of) [\w@.-]{{1,40}}+)?{_SPACE}*+"
)
_SIGN = rf"(?:=>|:=|: ?[A-Za-z]{{3,12}} =|[:=：＝])(?![:=])(?:\*\*|__)?+{_SPACE}*+(?:(?i:bearer|basic) )?+"
_GIVEN = _CLOSE_NAME + _SIGN
_A_STATE = r"[已未见見同待不在请請无無需]"  # 密码：已更换 gives no password.
_ABOUT_IT = r"(?i:[_-](?:file|path|dir|name|id|url|uri|type|count|limit|size|length|env|ttl|expir\w*)\b)"
_VALUE_FORMS = tuple(
    regex(form)
    for form in (
        rf"{_GIVEN}(?:[|>]-?)?\n{{1,2}}(?:```\w*+\n)?[ \t]*+(?:[-*] )?"
        rf"{_OPEN_QUOTE}(?P<secret>{_NO_WORD})[\"'`]?[ \t]*+(?:\n|\Z)",
        rf"{_GIVEN}{_OPEN_QUOTE}(?!{_A_STATE})(?P<secret>{_QUOTED}|[^\s`，。；、）]++)",
        rf"{_CLOSE_NAME}已?(?:是|为|為|(?:[更修]?改|[设設重]置?|[换換])[为為成]|就是)了?[:：]?{_SPACE}*+"
        rf"{_OPEN_QUOTE}(?P<secret>{_QUOTED}|{_ASCII_VALUE}++)",
        r">(?P<secret>[^<\n]{1,512}+)</",
        # With a looser connection, only a value that is no ordinary word counts.
        rf"[Ss]?(?:(?!{_ABOUT_IT})[_-][A-Za-z0-9]{{1,16}}+){{0,3}}+[\"']?{_SPACE}*+{_SIGN}\[?{_OPEN_QUOTE}(?![0-9]++\b)"
        rf"(?P<secret>{_NO_WORD}|[A-Za-z]{{16,}}+)",
        rf"{_CLOSE_NAME}(?:is now|is|was|(?:changed|set|reset) to|to|ialah|\||->|→):? *+"
        rf"{_OPEN_QUOTE}(?![0-9]{{4}}-[0-9]{{2}}-|https?:)(?P<secret>{_NO_WORD})",
    )
)
_BESIDE = rf"{_CLOSE_NAME}(?<![A-Za-z0-9_-]){_OPEN_QUOTE}(?![0-9]{{4}}-[0-9]{{2}}-|https?:)"
# A password may hold spaces, or follow a user's name. A key that nothing introduces has to be long.
_PASSWORD_FORMS = (
    _VALUE_FORMS[0],
    regex(rf"{_CLOSE_NAME}[:：](?:\*\*)?+{_SPACE}*+(?![\"'`])(?P<secret>[!-~]++(?: ++(?![#(|]|\w++[:=])[!-~]++)++)"),
    *_VALUE_FORMS[1:],
    regex(rf"{_BESIDE}(?P<secret>{_NO_WORD})"),
)
_KEY_FORMS = (*_VALUE_FORMS, regex(rf"{_BESIDE}(?={_ASCII_VALUE}{{10}})(?P<secret>{_NO_WORD})"))
_PROSE_AFTER_KEY = regex(r": [a-z]{1,12}(?: [a-z]++){2}|=[a-z]{1,8}[),]|=lambda ")
_HEADER_CELL = regex(
    rf"[\w *]{{0,16}}(?:{'|'.join(n for n in _PASSWORDS + _KEYS if n not in ('key', 'pass'))}|api key)[ *]*"
)
_TABLE = regex(r"^(?P<head>\|.*+)\n\|[-:| ]++$(?P<rows>(?:\n\|.*+)++)", re.MULTILINE)
_OPTION_VALUE = regex(rf" ++{_OPEN_QUOTE}(?P<secret>{_QUOTED}|[^\s`-][^\s`]*+)")
_OPTION = regex(r"--[a-z-]{0,30}\Z")

Span = tuple[int, int]


def mask(text: str) -> str:
    text = printable(text)
    pieces: list[str] = []
    done = 0
    for start, end in sorted(_secrets(text)):
        if start >= done:
            pieces += text[done:start], "\n".join(line and MASK for line in text[start:end].split("\n"))
        elif end > done:
            pieces.append("\n" * text.count("\n", done, end))
        done = max(done, end)
    return "".join(pieces) + text[done:]


def mask_name(name: str) -> str:
    """For a path or a word that is shown on one line."""
    return mask(name).replace("\n", "\ufffd").replace("\t", "\ufffd")


def printable(text: str) -> str:
    text = _INVISIBLE.sub("\ufffd", text)
    return _STRAY_JOINER.sub("\ufffd", text) if "\u200c" in text or "\u200d" in text else text


def _secrets(text: str) -> list[Span]:
    lowered = text.lower()
    if len(lowered) != len(text):  # A few letters grow when lowered, which would shift every span.
        lowered = text.translate(_ASCII_LOWER)
    found = [*_PRIVATE_KEY.finditer(text), *_URL_PASSWORD.finditer(text)]
    if any(prefix in text for prefix in _KEY_PREFIXES):
        found += _KEY_SHAPE.finditer(text)
    if "bearer" in lowered or "authorization" in lowered:
        found += _HEADER_VALUE.finditer(lowered)
    return [match.span("secret") for match in found] + _named_values(text, lowered) + _columns(lowered)


def _columns(lowered: str) -> list[Span]:
    """The cells of a table under a heading such as 密码."""
    spans = []
    for table in _TABLE.finditer(lowered) if "\n|" in lowered else ():
        secret = {at for at, cell in enumerate(table["head"].split("|")) if _HEADER_CELL.fullmatch(cell)}
        for row in re.compile(".+").finditer(lowered, *table.span("rows")) if secret else ():
            cells = re.compile(r"\| *+([^|]*[^| ])?").finditer(lowered, *row.span())
            spans += [cell.span(1) for at, cell in enumerate(cells, start=1) if at in secret and cell[1]]
    return spans


def _named_values(text: str, lowered: str) -> list[Span]:
    spans = []
    position = 0
    while name := _NAME.search(lowered, position):
        position = name.end()
        if not _starts_a_word(text, name):
            continue
        forms = _PASSWORD_FORMS if name[0] in _PASSWORDS else _KEY_FORMS
        if _OPTION.search(lowered, max(0, name.start() - 32), name.start()):
            forms = (*forms, _OPTION_VALUE)
        if value := next(filter(None, (form.match(text, position) for form in forms)), None):
            spans.append(value.span("secret"))
            position = value.end("secret")
    return spans


def _starts_a_word(text: str, name: re.Match[str]) -> bool:
    """Short names also end ordinary words, as in "monkey" and "bypass"."""
    start = name.start()
    before = text[max(0, start - 7) : start]
    if name[0] == "pass":  # Alone it is a test's verdict.
        return before.endswith(("_", "--"))
    if name[0] == "key" and before[-1:] == " " and not before.lower().rstrip().endswith(_JOINED_PREFIXES):
        return not _PROSE_AFTER_KEY.match(text, name.end())
    if name[0] != "key" or not (before[-1:].isascii() and before[-1:].isalpha()):
        return True
    return before.lower().endswith(_JOINED_PREFIXES) or (text[start] == "K" and before[-1].islower())
