"""Masks secrets and invisible characters. Line numbers survive: no line end is added or removed.

Every pattern is anchored on a literal or is possessive, so time is linear in the text.
"""

import re

MASK = "[masked]"

_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff\U000e0000-\U000e007f]"
)
# Joiners build emoji and some scripts. Next to ASCII they only hide something.
_STRAY_JOINER = re.compile("[\u200c\u200d](?:(?<=[ -~].)|(?=[ -~]))")

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?P<secret>"
    r"(?:[^-]|-(?!----(?:BEGIN|END) ))*+(?=-----END )"
    # A block that was pasted without its last line.
    r"|(?:[\s>]*+(?:(?:Proc-Type|DEK-Info):.*+|[A-Za-z0-9+/=]{16,}+))++(?:\n[A-Za-z0-9+/]++=++)?)"
)
_KEY_SHAPE = re.compile(
    r"(?<![A-Za-z0-9_-])(?P<secret>"
    r"sk-(?=[A-Za-z_-]*+[0-9]|[a-z_-]*+[A-Z]|[a-z]{20})[A-Za-z0-9_-]{16,}+"
    r"|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}+"
    r"|(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|tskey-|pypi-AgE|GOCSPX-)[A-Za-z0-9_-]{16,}+"
    r"|(?:hf_|npm_)[A-Za-z0-9]{30,}+"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}|LTAI[A-Za-z0-9]{12,}+|AIza[A-Za-z0-9_-]{30,}+"
    r"|eyJ[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]*+)"
)
_KEY_PREFIXES = (
    *("sk-", "k_live", "k_test", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox"),
    *("tskey-", "pypi-", "GOCSPX", "hf_", "npm_", "AKIA", "ASIA", "LTAI", "AIza", "eyJ"),
)
_URL_PASSWORD = re.compile(r"://[^\s/:]{0,256}+:(?![0-9]{1,5}[/?#])(?P<secret>\S{1,256})@")
_HEADER_VALUE = re.compile(
    r"(?:authorization[\"']?: *+[\"']?(?:basic|bearer|token)|bearer(?= ++[a-z]*+[0-9._~+/=-]\w))"
    r" ++(?P<secret>[a-z0-9._~+/=-]{6,}+)"
)

_NAMES = ("token", "key", "secret", "password", "passwd", "passphrase", "pwd", "pass")
_CHINESE_NAMES = ("密码", "密碼", "密钥", "密鑰", "秘钥", "口令", "令牌")
_NAME = re.compile("|".join(_NAMES + _CHINESE_NAMES))
_JOINED_PREFIXES = ("api", "access", "auth", "secret", "private", "app")
_ASCII_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}

_ASCII_VALUE = r"[!#-&(-_a-{}~]"  # Printable, less quotes, the backtick and a table's bar.
_NO_WORD = rf"(?=[A-Za-z-]*+(?:[0-9]|[!@#$%^&+=]\w)){_ASCII_VALUE}{{6,}}+"
_QUOTED = r"(?<=\")[^\"\n]++|(?<=')[^'\n]++|(?<=`)[^`\n]++|(?<=[“「])[^”」\n]{1,256}+"
_OPEN_QUOTE = r"[\"'`“「]?+"
_SPACE = r"[ \t\u3000\xa0]"
_CLOSE_NAME = rf"(?:[_-]?[0-9]{{1,2}})?[*_`\"'\]]{{0,3}}+(?:{_SPACE}?[(（][^)）\n]{{1,30}}[)）])?{_SPACE}*+"
_GIVEN = rf"{_CLOSE_NAME}(?:=>|:=|[:=：＝])(?![:=])(?:\*\*|__)?+{_SPACE}*+"
_VALUE_FORMS = tuple(
    re.compile(form)
    for form in (
        rf"{_GIVEN}{_OPEN_QUOTE}(?P<secret>{_QUOTED}|[^\s`，。；、）]++)",
        rf"{_GIVEN}\n{{1,2}}(?:```\w*+\n)?[ \t]*+{_OPEN_QUOTE}(?P<secret>{_NO_WORD})[\"'`]?[ \t]*+(?:\n|\Z)",
        rf"{_CLOSE_NAME}已?(?:是|为|為|(?:[更修]?改|[设設重]置?|[换換])[为為成]|就是)[:：]?{_SPACE}*+"
        rf"{_OPEN_QUOTE}(?P<secret>{_QUOTED}|{_ASCII_VALUE}++)",
        # With a looser connection, only a value that is no ordinary word counts.
        rf"{_CLOSE_NAME}(?:(?:is now|is|was|(?:changed|set|reset) to|to|\||->|→):? *+|(?<![A-Za-z0-9_-]))"
        rf"{_OPEN_QUOTE}(?![0-9]{{4}}-[0-9]{{2}}-|https?:)(?P<secret>{_NO_WORD})",
    )
)
_PHRASE = re.compile(rf"{_GIVEN}(?P<secret>\S.*)")
_OPTION_VALUE = re.compile(rf" ++{_OPEN_QUOTE}(?P<secret>{_QUOTED}|[^\s`-][^\s`]*+)")
_OPTION = re.compile(r"--[a-z-]{0,30}\Z")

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
    return [match.span("secret") for match in found] + _named_values(text, lowered)


def _named_values(text: str, lowered: str) -> list[Span]:
    spans = []
    position = 0
    while name := _NAME.search(lowered, position):
        position = name.end()
        if not _starts_a_word(text, name):
            continue
        forms = _VALUE_FORMS
        if name[0] == "passphrase":
            forms = (_PHRASE, *forms)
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
    if name[0] != "key" or not (before[-1:].isascii() and before[-1:].isalpha()):
        return True
    return before.lower().endswith(_JOINED_PREFIXES) or (text[start] == "K" and before[-1].islower())
