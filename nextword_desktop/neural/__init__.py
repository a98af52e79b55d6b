"""The optional neural language model: getting it, converting it and running it.

Importing this package loads none of its libraries. They read these settings when they load.
"""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["TOKENIZERS_PARALLELISM"] = "false"
