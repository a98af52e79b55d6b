"""Turns the weights of a Llama-type model into an 8-bit ONNX graph, without PyTorch.

The graph reads several tokens at once, each with its own position and its own view of the
cache, so that one pass can follow several continuations of the same text.
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper
from safetensors import safe_open
from safetensors.numpy import load_file

from nextword_desktop.neural.installed import BLOCK, GRAPH, MOST_TOKENS, WEIGHTS, ZERO, Shape

_RUNTIME = "com.microsoft"

_ALIGNMENT = 4096
_ROWS_AT_ONCE = 1024


def convert(
    source: Path, target: Path, adapter: Path | None, advance: Callable[[float], object]
) -> Shape:
    """From config.json and model.safetensors in one folder to graph and weights in another.

    An adapter has two thin matrices for some of the weights, whose product is added to them.
    """

    def read(name: str) -> Iterator[NDArray[np.float32]]:
        """Some rows at a time. What is read of a mapped file stays in memory until it is closed."""
        with safe_open(source / "model.safetensors", "numpy") as tensors:
            count = tensors.get_slice(name).get_shape()[0]
        for first in range(0, count, _ROWS_AT_ONCE):
            rows = slice(first, min(first + _ROWS_AT_ONCE, count))
            with safe_open(source / "model.safetensors", "numpy") as tensors:
                weight = tensors.get_slice(name)[rows].astype(np.float32)
            if (up := changes.get(f"{name}.up")) is not None:
                weight += np.matmul(up[rows], changes[f"{name}.down"], dtype=np.float32)
            yield weight

    changes = load_file(adapter) if adapter else {}
    config = json.loads((source / "config.json").read_bytes())
    layers, width = config["num_hidden_layers"], config["hidden_size"]
    head_size = width // config["num_attention_heads"]
    with (target / WEIGHTS).open("wb") as weights:
        graph = _Graph(config, read, weights)
        # The input and the output share this matrix, so the runtime looks tokens up in the file.
        head = graph.quantised("embed_tokens")
        graph.add_rotations(head_size)
        state = "embeddings"
        for layer in range(layers):
            state = graph.layer(layer, state)
            advance((layer + 1) / layers)
        state = graph.node("Gather", state, "wanted", axis=1)
        logits = graph.multiply(graph.norm(state, "norm"), head)
    shape = Shape(
        layers=layers,
        width=width,
        cache_heads=config["num_key_value_heads"],
        head_size=head_size,
        tokens=config["vocab_size"],
        first_token=config["bos_token_id"],
        scales_at=int(head[1].external_data[1].value),
    )
    (target / GRAPH).write_bytes(graph.model(shape, logits).SerializeToString())
    return shape


def quantise(rows: NDArray[Any]) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Each block of a row becomes bytes around ZERO, and one scale."""
    blocks = rows.reshape(len(rows), -1, BLOCK)
    scales = np.maximum(np.abs(blocks).max(axis=2) / 127, np.float32(1e-12))
    return (np.rint(blocks / scales[..., None]) + ZERO).astype(np.uint8), scales


def product_of(codes: TensorProto) -> dict[str, Any]:
    """The attributes of a node that multiplies by a quantised matrix."""
    rows, blocks, _ = codes.dims
    sizes = {"K": blocks * BLOCK, "N": rows, "bits": 8, "block_size": BLOCK}
    return {"domain": _RUNTIME, "accuracy_level": 4, **sizes}


def model_of(graph: onnx.GraphProto) -> onnx.ModelProto:
    sets = [helper.make_opsetid("", 21), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(graph, opset_imports=sets, ir_version=10)


class _Graph:
    def __init__(
        self,
        config: dict[str, Any],
        read: Callable[[str], Iterator[NDArray[Any]]],
        weights: BinaryIO,
    ) -> None:
        self._config, self._read, self._weights = config, read, weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, kind: str, *inputs: str, also: tuple[str, ...] = (), **attributes: Any) -> str:
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output, *also], **attributes))
        return output

    def quantised(self, *names: str) -> tuple[TensorProto, TensorProto]:
        """Matrices that take the same input are stacked, and multiplied as one."""
        parts = [quantise(rows) for name in names for rows in self._read(f"model.{name}.weight")]
        codes, scales = map(np.concatenate, zip(*parts, strict=True))
        return self._store(f"{names[0]}.codes", codes), self._store(f"{names[0]}.scales", scales)

    def multiply(self, state: str, matrix: tuple[TensorProto, TensorProto]) -> str:
        codes, scales = matrix
        return self.node("MatMulNBits", state, codes.name, scales.name, **product_of(codes))

    def norm(self, state: str, name: str) -> str:
        gain = self._inline(name, np.concatenate([*self._read(f"model.{name}.weight")]))
        epsilon = self._config["rms_norm_eps"]
        return self.node("SimplifiedLayerNormalization", state, gain, epsilon=epsilon, axis=-1)

    def add_rotations(self, head_size: int) -> None:
        speeds = self._config["rope_theta"] ** -(np.arange(0, head_size, 2) / head_size)
        angles = np.outer(np.arange(MOST_TOKENS), speeds)
        self._inline("cosines", np.cos(angles))
        self._inline("sines", np.sin(angles))

    def layer(self, number: int, state: str) -> str:
        def project(value: str, *parts: str) -> str:
            return self.multiply(value, self.quantised(*(f"{name}.{part}_proj" for part in parts)))

        name = f"layers.{number}"
        normal = self.norm(state, f"{name}.input_layernorm")
        attended = self.node(
            "GroupQueryAttention",
            project(normal, "self_attn.q", "self_attn.k", "self_attn.v"),
            *("", "", f"keys{number}", f"values{number}", "last", "length"),
            *("cosines", "sines", "positions", "hidden"),
            also=(f"new_keys{number}", f"new_values{number}"),
            domain=_RUNTIME,
            num_heads=self._config["num_attention_heads"],
            kv_num_heads=self._config["num_key_value_heads"],
            do_rotary=1,
        )
        state = self.node("Add", state, project(attended, "self_attn.o"))
        normal = self.norm(state, f"{name}.post_attention_layernorm")
        gate = self.node("QuickGelu", project(normal, "mlp.gate"), domain=_RUNTIME, alpha=1.0)
        gated = self.node("Mul", gate, project(normal, "mlp.up"))
        return self.node("Add", state, project(gated, "mlp.down"))

    def model(self, shape: Shape, logits: str) -> onnx.ModelProto:
        value, real = helper.make_tensor_value_info, TensorProto.FLOAT
        caches = [f"{kind}{layer}" for layer in range(shape.layers) for kind in ("keys", "values")]
        cache_shape: list[int | str] = [1, shape.cache_heads, "room", shape.head_size]
        inputs = [
            value("embeddings", real, [1, "new", shape.width]),
            value("positions", TensorProto.INT64, [1, "new"]),
            value("hidden", real, [1, 1, "new", "all"]),
            value("wanted", TensorProto.INT64, ["rows"]),
            value("last", TensorProto.INT32, [1]),
            value("length", TensorProto.INT32, []),
            *(value(name, real, cache_shape) for name in caches),
        ]
        outputs = [
            value("logits", real, [1, "rows", shape.tokens]),
            *(value(f"new_{name}", real, cache_shape) for name in caches),
        ]
        nodes = [*self._nodes, helper.make_node("Identity", [logits], ["logits"])]
        return model_of(helper.make_graph(nodes, "nextword", inputs, outputs, self._constants))

    def _inline(self, name: str, array: NDArray[Any]) -> str:
        self._constants.append(onnx.numpy_helper.from_array(array.astype(np.float32), name))
        return name

    def _store(self, name: str, array: NDArray[Any]) -> TensorProto:
        """In the weights file, so that loading never holds the model twice."""
        self._weights.write(bytes(-self._weights.tell() % _ALIGNMENT))
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(
            name=name, data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL
        )
        place = {"location": WEIGHTS, "offset": self._weights.tell(), "length": array.nbytes}
        for key, text in place.items():
            tensor.external_data.add(key=key, value=str(text))
        self._weights.write(array.data)
        self._constants.append(tensor)
        return tensor
