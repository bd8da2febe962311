"""Moved to reasons.py."""

from dtcli.render.terminal.reasons import reasons_of as reasons_of
