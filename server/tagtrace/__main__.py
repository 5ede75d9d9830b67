"""``python -m tagtrace``."""

from tagtrace.cli import main

if __name__ == "__main__":
    main()
