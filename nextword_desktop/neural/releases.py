"""The published models that can be installed, each pinned to one revision and its hashes."""

from dataclasses import dataclass
from pathlib import Path

from nextword_desktop.downloads import release
from nextword_desktop.storage import paths

_TOKENIZER = "15869f0f89864b61e54afdef954c68d8ab69daecd4ae4db23d6c57171238f7af"


@dataclass(frozen=True)
class Release(release.Release):
    adapter: Path | None = None
    """A small change to the weights that fits them to everyday writing."""
    memory_mb: int = 0
    """About what the whole window takes, with its KV caches full."""


RELEASES = {
    "135M": Release(
        "HuggingFaceTB/SmolLM2-135M",
        "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
        271,
        146,
        {
            "config.json": "751e4f1215bfcf2b078afff2df942944ccac28aac1617b809497de99bdf72d45",
            "tokenizer.json": _TOKENIZER,
            "model.safetensors": "80521b40281d6ce74e35c9282c22539e75aa0ac8578892b2a59955ef78d55da1",
        },
        paths.MODELS / "adapters" / "SmolLM2-135M.safetensors",
        memory_mb=560,
    ),
    "360M": Release(
        "HuggingFaceTB/SmolLM2-360M",
        "f8027fd0eaeea54caa13c31d31b9fdc459c38b49",
        726,
        388,
        {
            "config.json": "26ba7c13e819a4fda940c82f07619bc5c85f968fba666d11dd7d54197cb95b31",
            "tokenizer.json": _TOKENIZER,
            "model.safetensors": "7aaff6661428bed033abba9522bec81938678642cca3181fe752b6ca9e1e540f",
        },
        paths.MODELS / "adapters" / "SmolLM2-360M.safetensors",
        memory_mb=900,
    ),
    "1.7B": Release(
        "HuggingFaceTB/SmolLM2-1.7B",
        "effd688a12921b4cc83e3312b6feb579f70f9c71",
        3425,
        1821,
        {
            "config.json": "3d3573e298404b94902ef957695123b44595cf26e4ce74134bb49494e078cefc",
            "tokenizer.json": _TOKENIZER,
            "model.safetensors": "1193528982f4ac0c0b707ce36fd7dc03a0ef6f3e1a432deb886dce2e90c300c0",
        },
        paths.MODELS / "adapters" / "SmolLM2-1.7B.safetensors",
        memory_mb=3100,
    ),
}
"""From the smallest to the largest."""
DEFAULT = "135M"
