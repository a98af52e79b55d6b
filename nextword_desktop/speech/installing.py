"""Installing the voice. Its one graph is cut in two, so that sound can be made a piece at a time.

The voice is a VITS network. The encoder gives each phonetic symbol a duration and a distribution of
latent vectors. The decoder, which is VITS's flow and vocoder, turns a latent vector for each frame
into sound.
"""

import json
from collections.abc import Callable
from pathlib import Path

import onnx
import onnxruntime
from onnx.utils import Extractor

from nextword_desktop.downloads.installer import Installer
from nextword_desktop.downloads.release import Release
from nextword_desktop.speech.installed import DECODER, ENCODER, MANIFEST

# The tensors that each part reads and writes, by their names in the published graph.
_PARTS = {
    ENCODER: (
        ["input", "input_lengths", "scales"],
        ["/Ceil_output_0", "/enc_p/Split_output_0", "/enc_p/Split_output_1"],
    ),
    DECODER: (["/Add_output_0", "/Cast_2_output_0"], ["output"]),
}


def _convert(
    release: Release, source: Path, target: Path, advance: Callable[[float], object]
) -> None:
    model = onnx.load(source / f"{release.name}.onnx")
    ends = {each.name for each in (*model.graph.input, *model.graph.output)}
    cuts = {name for inputs, outputs in _PARTS.values() for name in inputs + outputs} - ends
    model.graph.value_info.extend(
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, None, None])
        for name in sorted(cuts)
    )
    extractor = Extractor(model)
    for done, (file, tensors) in enumerate(_PARTS.items(), 1):
        _save_optimised(extractor.extract_model(*tensors), target / file)
        advance(done / len(_PARTS))
    config = json.loads((source / f"{release.name}.onnx.json").read_bytes())
    MANIFEST.write(
        target,
        _PARTS,
        name=release.name,
        sample_rate=config["audio"]["sample_rate"],
        symbols={symbol: number for symbol, (number,) in config["phoneme_id_map"].items()},
    )


def _save_optimised(model: onnx.ModelProto, path: Path) -> None:
    """Once, and not at each start. The basic level suits every processor."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(path)
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])


INSTALLER = Installer(MANIFEST.noun, _convert)
