"""Masks credentials. Each pattern is tried only where its cue occurs, and looks a bounded way."""

from __future__ import annotations

from promoter.text import late_re as re

MASK = "[redacted]"
# Written right after a value, or after the word that holds it, this overrules the patterns.
NOT_A_SECRET = "(not a secret)"
_OVERRULED = rf"(?i)[^\s,;&]{{0,300}}[,;]?[ \t]{{1,8}}(?:(?:#|//) ?)?\({NOT_A_SECRET[1:-1]}\)"
# A harmless value this long is not searched again for the same cue, which keeps the work linear.
_LONG_VALUE = 100

_KEY = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%%[0-9A-F]{2}))(%s)"
_MIXED = r"(?=[\w-]{0,60}[0-9A-Z])"
_ASSIGNED = (
    r"(?i:%s(?:[_-]?key)?(?P<suffix>(?:_[a-z0-9]{1,20}){0,8}))(?:[\"'`]\]?|\*\*)?(?:: str)?"
    r"(?:[ \t]{0,3}(?P<sign>=>?|:=?|：|是|为|>)(?:\*\*)?(?:[ \t]{0,3}|\n[ \t]{1,8})| (?:is |was )?)"
    r"(?:(?P<quote>[\"'`])(?P<quoted>(?:(?!(?P=quote))[^`\n]){3,4096})(?P=quote)"
    r"|[\"'`]?(?P<bare>(?!<)(?:[!#-&(-;=-_a-~\u00c0-\u052f]|<(?!/)|[\"'](?=[A-Za-z0-9])){4,4096}))"
)
# `token_type` and `SECRET_NAME` say something about a secret, and do not hold it.
_DESCRIBES_A_SECRET = frozenset(
    """age alg algorithm arn attempts audience backend cmd column command count dir directory
    enabled encoding encryption endpoint engine env expiration expires expiry field file filename
    format hasher hashers header helper issuer kind label len length lifetime limit location
    manager method minutes mode model ms name names namespace param path policy prefix prompt
    provider ref region required rounds scheme scope scopes seconds size source storage store
    strategy timeout ttl type types uri url validators var version""".split()
)
_PASSWORD_NAMES = ("password", "passwd", "passphrase", "pwd", "密码", "パスワード")
_SECRET_NAMES = ("secret", "token", "apikey", "api-key", "api_key", "api key", "密钥", "令牌")
# Ordinary code assigns to these too, so only a value that looks random is masked.
_DOUBTFUL_NAMES = ("pass", "key", "auth", "credentials", "sig", "sessionid")
_ASSIGNED_NAMES = (*_PASSWORD_NAMES, *_SECRET_NAMES, *_DOUBTFUL_NAMES)
_COOKIE = r"[\w.%-]{1,80}=[^\s;\"'`]{0,4096}"
_COOKIES = (
    r"(?i:cookies?)(?:[\"'`]?[:=](?:\*\*)?[ \t]{0,3}|(?<=--cookie) )[\"'`]?"
    rf"({_COOKIE}(?:; ?{_COOKIE}){{0,60}}|(?=[\w%+/-]{{0,60}}\d)[\w%+/-]{{20,4096}})"
)
_COOKIE_ATTRIBUTES = ("domain", "expires", "max-age", "path", "samesite")
_LOCAL_LOGIN = (
    r"://([^\s:/@]{0,100}):([^\s@]{1,100})@"
    r"(?:127\.0\.0\.1|0\.0\.0\.0|\[::1\]|host\.docker\.internal|[A-Za-z][\w-]{0,40})"
    r"(?![\w@-]|\.\w|[^\s/]{0,100}@)"
)
_STOCK_PASSWORDS = frozenset(
    "admin changeme dev example guest mysql pass password postgres root secret test".split()
)
_PART_OF_A_NAME = (
    r"(?:[a-z]{1,14}|[A-Z][a-z]{2,14})(?:[A-Z][a-z]{2,14}){0,4}(?:[A-Z]?\d{1,4})?"
    r"|\d{1,8}(?:[A-Za-z]\d{0,2})?|[A-Z]\d{1,2}"
)
_KEY_THAT_UNLOCKS = (
    r"(?i)(?:access|admin|app|auth|crypt\w*|hmac|jwt|licen[cs]e|master|private|session|sign\w*)"
    r"[ _-]?$"
)
_SHAPES = (
    (
        "-----begin",
        r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:(?!-----)[^#|]){0,12000}-----END [A-Z ]{0,50}-----"
        r"|(?:[\s\\]{0,8}[A-Za-z0-9+/=]{16,})*))",
    ),
    ("akia", _KEY % "AKIA[0-9A-Z]{16,}"),
    ("asia", _KEY % "ASIA[0-9A-Z]{16,}"),
    ("aiza", _KEY % r"AIza[\w-]{30,}"),
    ("ya29.", _KEY % r"ya29\.[\w.-]{20,}"),
    *((f"gh{letter}_", _KEY % r"gh._\w{20,}") for letter in "pousr"),
    ("github_pat_", _KEY % r"github_pat_\w{20,}"),
    ("glpat-", _KEY % r"glpat-[\w-]{16,}"),
    ("sk-", _KEY % rf"sk-{_MIXED}[\w-]{{20,}}"),
    ("xai-", _KEY % rf"xai-{_MIXED}[\w-]{{30,}}"),
    *((f"{letter}k_", _KEY % r".k_(?:live|test)_\w{12,}") for letter in "sr"),
    ("xox", _KEY % r"xox[a-z]-[\w-]{10,}"),
    ("xapp-", _KEY % r"xapp-\d[\w-]{10,}"),
    ("pypi-ag", _KEY % r"pypi-Ag[\w-]{20,}"),
    ("sg.", _KEY % r"SG\.[\w-]{16,40}\.[\w-]{16,}"),
    ("eyj", _KEY % r"eyJ[\w-]{8,500}\.[\w-]{8,}(?:\.[\w-]*)?"),
    *(
        (cue, _KEY % rf"{cue}[A-Za-z0-9]{{24,}}")
        for cue in ("npm_", "hf_", "gsk_", "whsec_", "shpat_", "dop_v1_")
    ),
    ("hooks.slack.com/", r"hooks\.slack\.com/services/([\w/]{12,})"),
    (
        "://",
        r"://[^\s:/@]{0,100}:(?![$<{\[]|\d{1,5}[/?#]|[\w.]{1,20}@sha)"
        r"([^\s\"'`]{1,600}?)@(?![^\s/]{0,100}@)",
    ),
    ("://", r"://[^\s:/@]{1,100}@[^\s:/@]{1,100}:(?![$<{\[])([^\s\"'`/]{1,600})@"),
    ("://", r"://(?=[\w-]{0,60}\d)([\w-]{20,200})@"),
    ("/api/webhooks/", r"/api/webhooks/\d{6,30}/([\w-]{20,})"),
    *(
        (cue.lower(), _KEY % rf"{cue.replace('.', '[.]')}[\w-]{{20,}}")
        for cue in ("GOCSPX-", "hvs.", "AGE-SECRET-KEY-")
    ),
    ("docker login", r"docker login [^\n]{0,200}?-p [\"']?(?![$<\[])([^\s\"'`]{4,})"),
    ("redis-cli", r"redis-cli [^\n]{0,200}?-a [\"']?(?![$<\[])([^\s\"'`]{4,})"),
    ("bearer ", r"(?i:bearer) (?=[\w.~+/=-]{0,60}\d)([\w.~+/=-]{12,})"),
    ("authorization", r"(?i:authorization[\"']?: ?[\"']?(?:basic|token|bearer)) ([\w.~+/=-]{12,})"),
    ("curl ", r"curl [^\n]{0,200}?(?:-u ?|--user )[\"']?[^\s:]{1,60}:(?![$<\[])([^\s\"'`]{3,})"),
    ("mysql", r"mysql[^\n]{0,200}? -p[\"']?(?![$<\[]|\d+:\d)([^\s\"'`]{4,})"),
    ("sshpass ", r"sshpass -p ?[\"']?(?![$<\[])([^\s\"'`]{3,})"),
    ("cookie", _COOKIES),
    *((name, _ASSIGNED % name) for name in _ASSIGNED_NAMES),
)
_NAMES_A_VALUE = (
    r"[$<{%\[]|[*x.]+$|~?\.{0,2}/[\w.-]{1,19}(?:/|$)|https?://|[A-Z]{2,}(?:_[A-Z]+)+$"
    r"|(?i:none|null|true|false|undefined|str|string)\W*$|[A-Z][A-Za-z]{2,20}<[A-Za-z&]{1,30}>\W*$"
    r"|[A-Za-z_.]{1,80}[(\[]|[a-z_]{2,20}(?:\.[A-Za-z_]{2,30}){1,4}$"
)


def masked(text: str) -> str:
    """`text` with each secret replaced. The number of lines stays."""
    pieces, position = [], 0
    for start, end in sorted(_spans(text)):
        if start >= position:
            pieces += [text[position:start], MASK]
        pieces.append("\n" * text.count("\n", max(start, position), end))
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def _spans(text: str) -> list[tuple[int, int]]:
    # Unlike str.lower(), this keeps every offset.
    lowered = text.encode("ascii", "replace").lower().decode()
    spans = []
    both = lowered if text.isascii() else f"{lowered}\n{text}"
    for cue, pattern in [shape for shape in _SHAPES if shape[0] in both]:
        haystack = lowered if cue.isascii() else text
        position = haystack.find(cue)
        while position >= 0:
            match = re.compile(pattern).match(text, position)
            span = match and _secret_in(match, cue)
            if span and not re.compile(_OVERRULED).match(text, span[1]):
                spans.append(span)
            is_past = match and (span or len(match[0]) > _LONG_VALUE)
            position = haystack.find(cue, match.end() if match and is_past else position + len(cue))
    return spans


def _secret_in(match: re.Match[str], cue: str) -> tuple[int, int] | None:
    if cue in _ASSIGNED_NAMES:
        return _assigned(match, cue)
    is_harmless = (cue == "://" and _is_a_stock_login(match)) or (
        cue == "cookie" and not any(map(_may_be_session_cookie, match[1].split(";")))
    )
    return None if is_harmless else match.span(1)


def _is_a_stock_login(match: re.Match[str]) -> bool:
    """On this machine or in a container beside it, with a password that anyone would guess."""
    login = re.compile(_LOCAL_LOGIN).match(match.string, match.start())
    return bool(login and (login[2] == login[1] or login[2].lower() in _STOCK_PASSWORDS))


def _may_be_session_cookie(cookie: str) -> bool:
    name, sign, value = cookie.strip().partition("=")
    value = value if sign else name
    is_a_setting = name.lower() in _COOKIE_ATTRIBUTES or len(value) < 6
    return not (is_a_setting or re.match(r"[$<{\[]|[*x.]+$|[A-Z]{2,}(?:_[A-Z]+)+$", value))


def _names_a_record(match: re.Match[str], value: str) -> bool:
    """The key of a cache or a table is words and numbers, such as `invoice_totals_v3`."""
    parts = re.findall(r"[^_.:/{}<>$-]+", value)
    return (
        len(set(map(len, parts))) > 1
        and all(re.fullmatch(_PART_OF_A_NAME, part) for part in parts)
        and bool(re.search(r"[g-z][a-z]{2}|[a-z]{2}[g-z]", value))
        and not re.search(
            _KEY_THAT_UNLOCKS, match.string[max(match.start() - 20, 0) : match.start()]
        )
    )


def _assigned(match: re.Match[str], name: str) -> tuple[int, int] | None:
    group = "quoted" if match["quoted"] else "bare"
    value = match[group] if group == "quoted" else match[group].rstrip(".,;)")
    is_base64 = len(value) >= 30 and re.fullmatch(r"(?=.*\d)(?=.*[A-Z])[A-Za-z0-9+/=]+", value)
    if len(value) < 3 or (re.match(_NAMES_A_VALUE, value) and not is_base64):
        return None
    looks_random = any(c.isdigit() for c in value) and any(c.isalpha() for c in value)
    if _describes_a_secret(match["suffix"]) and not (
        looks_random and re.search(r"[A-Za-z0-9+=]{16}", value)
    ):
        return None
    is_password = name in _PASSWORD_NAMES or match[0].startswith("PASS=")
    is_prose = match["sign"] != "=" and group == "bare"
    if not match["sign"]:
        is_one_run = re.fullmatch(r"[\w+/=!-]+", value) and name not in _DOUBTFUL_NAMES
        is_secret = bool(is_one_run) and looks_random and len(value) >= (6 if is_password else 16)
    elif is_password:
        ends_line = match.string[match.end() : match.end() + 1] in ("", "\n", "\r")
        is_secret = not is_prose or not value.isalpha() or (ends_line and len(value) > 8)
    elif name in _DOUBTFUL_NAMES:
        is_secret = (
            looks_random and len(value) >= (8 if name == "pass" else 16) and " " not in value
        ) and not (name == "key" and _names_a_record(match, value))
    else:
        least = 8 if match["sign"] == "=" else 20 if is_prose else 14
        is_secret = len(value) >= (6 if looks_random else least)
    return (match.start(group), match.start(group) + len(value)) if is_secret else None


def _describes_a_secret(suffix: str) -> bool:
    """In `PASSWORD_FOR_BACKEND`, the words after "for" only say whose secret it is."""
    own_words = suffix.lower().partition("_for_")[0]
    return own_words.rpartition("_")[2] in _DESCRIBES_A_SECRET
