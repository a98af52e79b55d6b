"""A quick test of how fast this computer would run a neural model that it does not have yet."""

import time

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from nextword_desktop.neural import graph
from nextword_desktop.neural.installed import BLOCK
from nextword_desktop.neural.model import threads_for
from nextword_desktop.neural.network import open_session
from nextword_desktop.neural.sizes import SHARE_OF_CORES

# Like a real model, the matrix is too large for the processor's caches.
_ROWS, _WIDTH = 32768, 2048
# A word's first answer reads one token, and then a few branches.
_PASSES = (1, 3)
_TRIES = 3


def measure() -> float:
    """The seconds that an answer in the window takes for each megabyte of the model."""
    codes = np.full((_ROWS, _WIDTH // BLOCK, BLOCK), 1, np.uint8)
    scales = np.ones(codes.shape[:2], np.float32)
    matrix = numpy_helper.from_array(codes, "codes"), numpy_helper.from_array(scales, "scales")
    node = helper.make_node(
        "MatMulNBits", ["state", "codes", "scales"], ["product"], **graph.product_of(matrix[0])
    )
    state, product = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
        for name in ("state", "product")
    )
    model = graph.model_of(helper.make_graph([node], "speed", [state], [product], matrix))
    session = open_session(model.SerializeToString(), threads_for(SHARE_OF_CORES))

    def answer() -> float:
        began = time.perf_counter()
        for tokens in _PASSES:
            session.run(None, {"state": np.ones((tokens, _WIDTH), np.float32)})
        return time.perf_counter() - began

    return min(answer() for _ in range(_TRIES)) / ((codes.nbytes + scales.nbytes) / 1e6)
