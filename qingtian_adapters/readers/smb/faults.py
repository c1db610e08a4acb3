"""What each of the server's answers means, and what to do about it. No message names the host or the user."""

from qingtian_core.problems import VANISHED, Code, Problem

SUCCESS, NO_MORE_FILES, END_OF_FILE = 0, 0x80000006, 0xC0000011

NAME_NOT_RESOLVED = Problem(
    Code.NAME_NOT_RESOLVED, "The server's name has no address. Check its spelling and the VPN, or use its IP address."
)
PORT_CLOSED = Problem(Code.PORT_CLOSED, "The server's port is closed. Turn on its SMB service, or correct the port.")
UNREACHABLE = Problem(Code.HOST_UNREACHABLE, "There is no route to the server. Check that it is on, and the VPN.")
NOT_SMB = Problem(
    Code.PROTOCOL_ERROR, "The server did not answer as SMB 2 or 3 with signing. Check the port and its SMB settings."
)
LOST = Problem(Code.CONNECTION_LOST, "The connection to the server was lost. Check the server, and ask again.")
MISSING = Problem(Code.STORE_MISSING, "The share has no such folder. Check the path after the share's name.")
REFERRAL = Problem(Code.REFERRAL, "The server refers to another host, which is not followed. Add that share itself.")
GUEST = Problem(
    Code.LOGIN_FAILED, "The server does not accept this user, and guest access is never used. Check the name."
)
_WRONG_PASSWORD = Problem(
    Code.LOGIN_FAILED,
    "The server rejected the user name or the password. Check the user in the location, and correct "
    "QINGTIAN_SMB_PASSWORD or run `qt store add` again with --save-password.",
)
_ACCOUNT = Problem(Code.LOGIN_FAILED, "The account is disabled, locked or expired, or its password is. Renew it.")
_SHARE = Problem(Code.SHARE_UNKNOWN, "The server has no such share, or its folder is gone. Check the share's name.")
_DENIED = Problem(Code.DENIED, "The server denied access. Give the account permission to read it.")
_UNSEARCHABLE = Problem(Code.DENIED, "It can be opened but not searched. Give the account execute permission on it.")
_LOCKED = Problem(Code.FILE_LOCKED, "Another program has it locked. Close it there, and ask again.")

_BY_STATUS = {
    status: problem
    for problem, statuses in {
        _WRONG_PASSWORD: (0xC000006D, 0xC000006A, 0xC0000064),
        _ACCOUNT: (0xC000006E, 0xC000006F, 0xC0000070, 0xC0000071, 0xC0000072, 0xC0000193, 0xC0000224, 0xC0000234),
        _SHARE: (0xC00000CC,),
        _DENIED: (0xC0000022, 0xC00000CA),
        # A folder that is really empty still lists `.` and `..`.
        _UNSEARCHABLE: (0xC000000F,),
        _LOCKED: (0xC0000043, 0xC0000054, 0xC0000055),
        # No such name or path, being deleted, no longer a file or no longer a folder, and now a link.
        VANISHED: (0xC0000034, 0xC000003A, 0xC0000056, 0xC00000BA, 0xC0000103, 0x8000002D),
        REFERRAL: (0xC0000257,),
        # The share was disconnected, or the session was ended or has expired.
        LOST: (0xC00000C9, 0xC0000203, 0xC000035C),
    }.items()
    for status in statuses
}


def problem_of(status: int) -> Problem:
    unknown = Problem(Code.READ_ERROR, f"The server answered with status {status:#010x}. Check its log.")
    return _BY_STATUS.get(status, unknown)
