"""Readers of users' files and pasted text: bytes or text in, plain records out."""
