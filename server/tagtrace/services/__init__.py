"""What Tagtrace does, one module for each noun.

A service takes the acting user as an argument and runs in its caller's transaction.
"""
