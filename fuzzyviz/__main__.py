"""`python -m fuzzyviz` is the same as `fuzzyviz`."""

import sys

from fuzzyviz.cli import main

if __name__ == "__main__":
    sys.exit(main())
