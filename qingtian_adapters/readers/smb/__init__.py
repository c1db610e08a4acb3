"""Reads an SMB share on smbprotocol's low level, whose high level hides errors and locks files."""
