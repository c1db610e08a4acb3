"""Malay as it is written in Malaysia. Its words for "last" and "this" follow the noun."""

from qingtian_core.days import Unit
from qingtian_core.language.words import Kind, Language, Mark, Words

_MONTHS = {1: "januari", 2: "februari", 7: "julai", 8: "ogos", 10: "oktober", 12: "disember"}
_SHORT_MONTHS = {5: "mei", 8: "ogo", 10: "okt", 12: "dis"}
_WEEKDAYS = ("isnin", "selasa", "rabu", "khamis", "jumaat", "sabtu", "ahad")
_NUMBERS = ("satu", "dua", "tiga", "empat", "lima", "enam", "tujuh", "lapan", "sembilan", "sepuluh", "sebelas")
_UNITS = {"minit": Unit.MINUTE, "jam": Unit.HOUR, "hari": Unit.DAY, "minggu": Unit.WEEK, "bulan": Unit.MONTH}
_UNITS |= {"tahun": Unit.YEAR}
_A_COMPUTER = " ?(?:mini|pro|book|studio|os|air|addr|laptop|machine|user|地址|电脑|電腦|上)"

MALAY = Language(
    words=(
        Words(Kind.NIGHT, "malam tadi|mlm tadi|malam semalam|semalam malam|tadi malam"),
        Words(Kind.DAY, "hari ini|hari ni|harini|hr ni|malam ini|malam ni|tadi|sebentar tadi", 0),
        Words(
            Kind.DAY, "|".join(f"{part} {this}" for part in ("pagi", "petang", "tengah hari") for this in ("ini", "ni"))
        ),
        Words(Kind.DAY, "semalam|smlm", -1),
        Words(Kind.DAY, "kelmarin|kelmarin dulu|kelmarin dahulu", -2),
        *(Words(Kind.WEEKDAY, name, day) for day, name in enumerate(_WEEKDAYS)),
        # A night is named for the day that follows it.
        *(Words(Kind.WEEKDAY, f"malam {name}", (day - 1) % 7) for day, name in enumerate(_WEEKDAYS)),
        Words(Kind.WEEKDAY, "hari minggu", 6),
        Words(Kind.WEEKEND, "hujung minggu|hjg minggu"),
        *(Words(Kind.MONTH_NAME, name, month) for month, name in _MONTHS.items()),
        *(Words(Kind.MONTH_NAME, name, month, doubtful=True) for month, name in _SHORT_MONTHS.items()),
        Words(
            Kind.MONTH_NAME,
            "mac",
            3,
            unless_before=_A_COMPUTER,
            unless_after="(?:on|in|for|to|and|在) ?",
            doubtful=True,
        ),
        Words(Kind.TIME_OF_DAY, "pagi|tengah hari|tengahari|petang|malam|tengah malam|subuh"),
        Words(Kind.AHEAD, "esok|besok|lusa|tulat"),
        Words(Kind.LATEST, "kali terakhir|terakhir kali|kali lepas|terkini|terbaru|paling baru|rekod terakhir"),
        Words(Kind.LATEST, "sesi lepas|sesi terakhir"),
        Words(Kind.RESUME, "sampai mana|sampai di mana|setakat mana|berhenti|sambung|baru-baru ini"),
        Words(Kind.UNREAD, "beberapa hari|beberapa minggu|beberapa bulan|tempoh hari|hari tu|hari itu|dulu-dulu"),
        Words(Kind.OCCASION, "hari raya|raya|aidilfitri|aidiladha|ramadan|bulan puasa|merdeka|tahun baru|krismas"),
        *(Words(Kind.NUMBER, name, number) for number, name in enumerate(_NUMBERS, start=1)),
        Words(Kind.MULTIPLIER, "puluh", 10),
        Words(Kind.MULTIPLIER, "ratus", 100),
        Words(Kind.MULTIPLIER, "ribu", 1000),
        Words(Kind.TEENS, "belas"),
        Words(Kind.ORDINAL, "pertama", 1),
        *(Words(Kind.ORDINAL, f"ke{name}", number) for number, name in enumerate(_NUMBERS[1:5], start=2)),
        Words(Kind.ORDINAL_MARK, "ke-"),
        Words(Kind.COUNTER, "buah|orang|keping|kali|fail|gambar"),
        *(Words(Kind.UNIT, name, unit=unit) for name, unit in _UNITS.items()),
        *(Words(Kind.LENGTH, f"se{name}", 1, unit) for name, unit in _UNITS.items()),
        Words(Kind.UNIT, "suku|suku tahun", unit=Unit.QUARTER),
        Words(Kind.UNIT, "separuh|separuh tahun", unit=Unit.HALF_YEAR),
        Words(Kind.LENGTH, "setengah tahun", 6, Unit.MONTH),
        Words(Kind.DAY_MARK, "hb|haribulan|hari bulan"),
        Words(Kind.SHIFTED, "ini|ni", 0),
        Words(Kind.SHIFTED, "depan|hadapan|akan datang|yang akan datang", 1),
        Words(Kind.SHIFTED, "lepas|lalu|yang lepas|yang lalu|yg lepas|yg lalu|sudah|sebelum ini", -1),
        Words(Kind.PAST, "dalam tempoh|dalam masa"),
        Words(Kind.HENCE, "lagi"),
        Words(Kind.WITHIN, "terakhir|kebelakangan|kebelakangan ini|kebelakangan ni|belakangan ini"),
        Words(Kind.PART, "awal", 0),
        Words(Kind.PART, "pertengahan|tengah", 1),
        Words(Kind.PART, "hujung|akhir|penghujung", 2),
        Words(Kind.AND, "dan|atau|serta"),
        Words(Kind.TO, "hingga|sampai|ke"),
        Words(Kind.UNTIL, "sehingga|setakat"),
        Words(Kind.BETWEEN, "antara|di antara"),
        Words(Kind.SINCE, "sejak|semenjak|mulai|bermula|sejak dari"),
        Words(Kind.FROM, "dari|daripada"),
        Words(Kind.NOW, "sekarang|kini", doubtful=True),
        Words(Kind.BEFORE, "sebelum"),
        Words(Kind.AFTER, "selepas|sesudah"),
        Words(Kind.EVERY, "setiap|tiap"),
        Words(Kind.LEADS, "kecuali"),
        Words(Kind.IN, "pada|dalam|sepanjang|selama|untuk"),
        Words(
            Kind.FILLER,
            "apa|apakah|yang|yg|kita|kami|saya|aku|awak|buat|dibuat|lakukan|dilakukan|kerja|rekod|nota|catatan|ada|tak"
            "|tidak|di|mana|bila|siapa|kenapa|macam|bagaimana|tolong|sila|tunjuk|tunjukkan|cari|semak|senaraikan|dah"
            "|telah|siap|berlaku|jadi|tentang|pasal|dengan|itu|tu|lah|kah|nak|perlu|boleh|semua|kemajuan|ringkaskan",
        ),
    ),
    headings={
        Mark.OPEN: r"\b(?:belum (?:siap|selesai)|tertunggak|tergendala)\b",
        Mark.NEXT: r"\b(?:(?:langkah|tindakan) (?:seterusnya|susulan)|seterusnya$|rancangan(?: esok)?|esok)\b",
        Mark.DONE: r"\b(?:(?:sudah|telah|dah) )?(?:siap|selesai)\b",
        Mark.DECIDED: r"\b(?:keputusan|kesimpulan)\b",
    },
    afternoon=r"petang\b",
    morning=r"pagi\b",
    records=r"(?<![a-z])(?:catatan|nota|laporan|harian|rekod)(?![a-z])",
    templates="templat",
    running_text=r"(?:ialah|adalah|akan)\b",
)
