"""`python -m mlevalkit`, the same as the `mlevalkit` command."""

import sys

from mlevalkit.cli import main

if __name__ == "__main__":
    sys.exit(main())
