"""`python -m lossbook`, for when the `lossbook` script is not on the PATH."""

import sys

from lossbook.cli import main

if __name__ == "__main__":
    sys.exit(main())
