"""Stable codes for what can go wrong, and the exceptions that say whose fault it is."""

from enum import StrEnum
from typing import Self

from attrs import frozen

from qingtian_core import limits


class Code(StrEnum):
    """Each member's `meaning` is its line in the published list of codes."""

    meaning: str

    def __new__(cls, value: str, meaning: str = "") -> Self:
        member = str.__new__(cls, value)
        member._value_ = value
        member.meaning = meaning
        return member

    # The caller's fault: the call is refused.
    INVALID_ARGUMENT = "invalid_argument", "An argument is missing, unknown or of the wrong type."
    LIMIT_EXCEEDED = "limit_exceeded", "The request is past a cap, which the message names."
    NOTHING_ASKED = "nothing_asked", "The question names no time and no topic, or a claim has no words."
    DATE_REQUIRED = "date_required", "`when`, or a side of a comparison, names no day."
    DATE_INVALID = "date_invalid", "A date does not exist, or a time expression cannot be read."
    DATE_AMBIGUOUS = "date_ambiguous", "A date reads in two ways, and `date_order` is not set."
    UNKNOWN_ZONE = "unknown_zone", "The time zone is not in the IANA database."
    NO_STORE = "no_store", "The caller sees no store."
    UNKNOWN_STORE = "unknown_store", "The caller sees no store of that name."
    UNKNOWN_ID = "unknown_id", "The text is not an id, or `fetch` finds nothing under it."
    UNAUTHENTICATED = "unauthenticated", "The credential is unknown or revoked."
    FORBIDDEN = "forbidden", "The credential may not perform this operation."
    FOREIGN_HOST = "foreign_host", "An HTTP request names a host or comes from an origin that is not this server."
    TOO_MANY_CALLS = "too_many_calls", "A credential is past its rate, or the server has too many calls at once."
    CREDENTIAL_CHANGED = "credential_changed", "The credential changed between admission and the read."
    SOURCE_CHANGED = "source_changed", "A file is not the version that was listed for an analysis."

    # A store's fault: a gap.
    STORE_MISSING = "store_missing", "The store's folder does not exist."
    STORE_EMPTY = "store_empty", "The store holds no record at all, which is how a dropped mount looks."
    STORE_TOO_LARGE = "store_too_large", "The store holds more files than the cap."
    MOUNT_CHANGED = "mount_changed", "A folder is not on the mount that it was on when its store was added."
    NAME_NOT_RESOLVED = "name_not_resolved", "The server's name has no address."
    PORT_CLOSED = "port_closed", "The server refused the connection."
    HOST_UNREACHABLE = "host_unreachable", "There is no route to the server."
    PROTOCOL_ERROR = "protocol_error", "The server does not speak SMB 2 or 3 with signing, or sent a faulty reply."
    PASSWORD_REQUIRED = "password_required", "There is no password for the share, or its file cannot be used."
    LOGIN_FAILED = "login_failed", "The server rejected the user name or the password, or the account is locked."
    SHARE_UNKNOWN = "share_unknown", "The server has no share of that name."
    REFERRAL = "referral", "The server refers to another host (DFS), which is never followed."
    CONNECTION_LOST = "connection_lost", "The connection ended while the store was being read."
    FILE_LOCKED = "file_locked", "Another program holds a file, or a part of it, exclusively."
    DENIED = "denied", "Permission to read a store, folder or file was denied."
    READ_ERROR = "read_error", "The system reported an error while listing or reading."
    FILE_VANISHED = "file_vanished", "A file was listed but was gone when it was opened."
    FILE_CHANGING = "file_changing", "A file changed during every attempt to read it."
    FILE_TOO_LARGE = "file_too_large", "A file is larger than the cap for one record, or unpacks to more."
    FOLDER_TOO_DEEP = "folder_too_deep", "A folder lies deeper than the cap."
    NOT_TEXT = "not_text", "A Markdown or text file is not text in a supported encoding."
    UNSUPPORTED_FORMAT = "unsupported_format", "A document is in a format that is not read."
    DOCUMENT_ENCRYPTED = "document_encrypted", "A Word or PDF file needs a password."
    DOCUMENT_BROKEN = "document_broken", "A Word or PDF file is damaged, or is not what its extension says."
    DATE_UNCERTAIN = "date_uncertain", "A record may be the asked day's, but its date is incomplete."
    INDEXING = "indexing", "The server has not finished its first reading of the store."
    TIMED_OUT = "timed_out", "The store did not answer within the call's deadline."

    # Seen and left unread: skipped.
    LINK = "link", "A link, which is never followed. It is a gap if it is named for a day that matters."
    NO_TEXT = "no_text", "A scan, or a document without text. It is a gap if it is named for a day that matters."
    TEMPLATE = "template", "A template for records."
    NOT_A_RECORD = "not_a_record", "A picture or another file that is not taken for a record."

    # The fault of an agent that analyses, or of its set-up.
    AGENT_NOT_CONFIGURED = "agent_not_configured", "The configuration has no such agent for analysis."
    AGENT_NOT_STARTED = "agent_not_started", "The agent's command cannot be run."
    AGENT_LOGIN_NEEDED = "agent_login_needed", "The agent wants its user to log in."
    AGENT_MODE_UNKNOWN = "agent_mode_unknown", "The agent is not known to be in a mode that holds it back."
    AGENT_CRASHED = "agent_crashed", "The agent's process ended, or stopped speaking ACP."
    AGENT_TIMED_OUT = "agent_timed_out", "The agent was silent for too long."
    AGENT_ERROR = "agent_error", "The agent reported an error, or its reply is past the cap."

    # Our side's fault: the call fails.
    API_UNREACHABLE = "api_unreachable", "The adapter could not connect to the Memory API, or lost the connection."
    API_TIMED_OUT = "api_timed_out", "The Memory API did not answer the adapter within the deadline."
    API_REFUSED = "api_refused", "The Memory API turned the adapter away, or redirected it."
    API_GARBLED = "api_garbled", "What the adapter got back is not an answer of the Memory API."
    CANNOT_LISTEN = "cannot_listen", "A server could not open its port."
    COMPARE_UNAVAILABLE = "compare_unavailable", "A side of a comparison could not be read. `gaps` says why."
    AUDIT_UNAVAILABLE = "audit_unavailable", "The audit log cannot be written or read."
    CREDENTIALS_UNAVAILABLE = "credentials_unavailable", "The credentials file cannot be read or written."
    CONFIG_INVALID = "config_invalid", "The configuration file cannot be read, understood or written."
    INDEX_UNAVAILABLE = "index_unavailable", "`qt index` could not save the index. Answers are unaffected."
    MISSING_EXTRA = "missing_extra", "A command or a file needs an optional part that is not installed."
    INTERNAL_ERROR = "internal_error", "A fault in Qingtian itself."


@frozen
class Problem:
    """A cause and a next step, with no secret and no absolute path."""

    code: Code
    message: str


TOO_LARGE = Problem(
    Code.FILE_TOO_LARGE, f"It is past the cap of {limits.RECORD_BYTES >> 20} MiB for one record. Split it."
)
VANISHED = Problem(Code.FILE_VANISHED, "It was moved or replaced while it was read. Ask again.")
CHANGING = Problem(Code.FILE_CHANGING, "It changed each time that it was read. Ask again once it is saved.")
TOO_DEEP = Problem(Code.FOLDER_TOO_DEEP, f"It is past the cap of {limits.FOLDER_DEPTH} folders deep. Move it up.")


class QingtianError(Exception):
    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.problem = Problem(code, message)

    @classmethod
    def of(cls, problem: Problem) -> Self:
        return cls(problem.code, problem.message)

    def __str__(self) -> str:
        return self.problem.message


class Refusal(QingtianError):
    """The caller's fault: asking differently can succeed."""


class Fault(QingtianError):
    """Not the caller's fault: something could not be read or written."""
