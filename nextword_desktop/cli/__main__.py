"""python -m nextword_desktop.cli"""

import sys

from nextword_desktop.cli.main import main

sys.exit(main())
