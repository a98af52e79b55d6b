"""Text to sound and word times, and playing them.

Importing this package loads none of its libraries. ONNX Runtime reads this setting when it loads.
"""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
