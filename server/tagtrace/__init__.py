"""Tagtrace: a self-hosted social reading tutor."""
