"""A tiny random model of SmolLM2's architecture, and a plain reference for what it computes."""

import json

import ml_dtypes
import numpy as np
from safetensors.numpy import save_file

from nextword_desktop.downloads.release import file_hash
from nextword_desktop.neural import installing
from nextword_desktop.neural.releases import Release

WIDTH, HEADS, CACHE_HEADS, INNER, LAYERS = 128, 4, 2, 192, 2
SIZE = WIDTH // HEADS
_MERGES = [["Ġ", "t"], ["h", "e"], ["Ġt", "he"], ["Ġ", "c"], ["a", "t"], ["Ġc", "at"], ["Ġ", "m"]]
# One printable character stands for each byte, and Ġ for the space.
_BYTES = map(chr, [*range(33, 127), *range(161, 173), *range(174, 324)])
TOKENS = ["<|endoftext|>", *_BYTES, *map("".join, _MERGES)]


def publish(folder, seed=1):
    """Write the files as a model hub has them, and return the weights and the release."""
    rng = np.random.default_rng(seed)
    shapes = {"embed_tokens": (len(TOKENS), WIDTH), "norm": (WIDTH,)}
    for layer in range(LAYERS):
        for name, shape in {
            "input_layernorm": (WIDTH,),
            "post_attention_layernorm": (WIDTH,),
            "self_attn.q_proj": (WIDTH, WIDTH),
            "self_attn.k_proj": (CACHE_HEADS * SIZE, WIDTH),
            "self_attn.v_proj": (CACHE_HEADS * SIZE, WIDTH),
            "self_attn.o_proj": (WIDTH, WIDTH),
            "mlp.gate_proj": (INNER, WIDTH),
            "mlp.up_proj": (INNER, WIDTH),
            "mlp.down_proj": (WIDTH, INNER),
        }.items():
            shapes[f"layers.{layer}.{name}"] = shape
    weights = {
        f"model.{name}.weight": rng.normal(len(shape) == 1, 0.1, shape).astype(ml_dtypes.bfloat16)
        for name, shape in shapes.items()
    }
    config = {
        "hidden_size": WIDTH,
        "num_attention_heads": HEADS,
        "num_key_value_heads": CACHE_HEADS,
        "num_hidden_layers": LAYERS,
        "vocab_size": len(TOKENS),
        "bos_token_id": 0,
        "rms_norm_eps": 1e-5,
        "rope_theta": 1000,
    }
    bytewise = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    vocabulary = {token: number for number, token in enumerate(TOKENS)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {**bytewise, "use_regex": True},
        "decoder": {**bytewise, "use_regex": True},
        "model": {"type": "BPE", "vocab": vocabulary, "merges": _MERGES},
    }
    folder.mkdir(parents=True)
    save_file(weights, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config, indent=1))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    hashes = {file.name: file_hash(file) for file in sorted(folder.iterdir())}
    return weights, Release("makers/Tiny", "0" * 40, 1, 1, hashes)


def install(folder, target):
    _, release = publish(folder)
    return installing.install_from(folder, [release], target, lambda *_: None)


def reference(weights, tokens):
    """The probability of each token after `tokens`, with no cache and no rounding."""

    def weight(name):
        return weights[f"model.{name}.weight"].astype(float)

    def norm(state, name):
        return state / np.sqrt((state**2).mean(-1, keepdims=True) + 1e-5) * weight(name)

    def softmax(scores):
        return np.exp(scores) / np.exp(scores).sum(-1, keepdims=True)

    def rotated(head):
        turns = np.exp(1j * np.outer(range(len(tokens)), 1000 ** -(np.arange(0, SIZE, 2) / SIZE)))
        pairs = (head[:, : SIZE // 2] + 1j * head[:, SIZE // 2 :]) * turns
        return np.hstack([pairs.real, pairs.imag])

    state = weight("embed_tokens")[tokens]
    future = np.triu(np.full((len(tokens), len(tokens)), -np.inf), 1)
    for layer in (f"layers.{number}" for number in range(LAYERS)):
        normal = norm(state, f"{layer}.input_layernorm")
        queries, keys, values = (
            np.hsplit(normal @ weight(f"{layer}.self_attn.{part}_proj").T, heads)
            for part, heads in (("q", HEADS), ("k", CACHE_HEADS), ("v", CACHE_HEADS))
        )
        attended = []
        for head, query in enumerate(queries):
            shared = head * CACHE_HEADS // HEADS
            scores = rotated(query) @ rotated(keys[shared]).T / SIZE**0.5
            attended.append(softmax(scores + future) @ values[shared])
        state = state + np.hstack(attended) @ weight(f"{layer}.self_attn.o_proj").T
        normal = norm(state, f"{layer}.post_attention_layernorm")
        gate, up = (normal @ weight(f"{layer}.mlp.{part}_proj").T for part in ("gate", "up"))
        state = state + (gate / (1 + np.exp(-gate)) * up) @ weight(f"{layer}.mlp.down_proj").T
    return softmax(norm(state[-1], "norm") @ weight("embed_tokens").T)
