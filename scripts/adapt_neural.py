"""Trains the small change to SmolLM2 that fits it to everyday writing: a low-rank adapter.

    python scripts/adapt_neural.py MODEL_FOLDER CORPUS_FOLDER RECIPE OUTPUT

It needs torch, safetensors and tokenizers. The program itself never does.
"""

import json
import lzma
import random
import sys
import tomllib
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch.nn import functional

ROW = 256


class Adapted:
    """The frozen model, with `up @ down` added to each of its projections."""

    def __init__(self, folder: Path, rank: int) -> None:
        self.config = json.loads((folder / "config.json").read_bytes())
        weights = load_file(folder / "model.safetensors")
        self.weights = {name: matrix.float() for name, matrix in weights.items()}
        self.adapter = {}
        for name, matrix in self.weights.items():
            if name.endswith("_proj.weight"):
                rows, columns = matrix.shape
                down = torch.randn(rank, columns) / columns**0.5
                self.adapter[f"{name}.down"] = down.requires_grad_()
                self.adapter[f"{name}.up"] = torch.zeros(rows, rank, requires_grad=True)

    def loss(self, tokens: torch.Tensor) -> torch.Tensor:
        """Each row holds several texts, which must not see each other."""
        inputs, targets = tokens[:, :-1], tokens[:, 1:]
        first = self.config["bos_token_id"]
        texts = (inputs == first).cumsum(1)
        seen = (texts[:, :, None] == texts[:, None, :]).tril()[:, None]
        embeddings = self.weights["model.embed_tokens.weight"]
        state = embeddings[inputs]
        for layer in range(self.config["num_hidden_layers"]):
            state = self._layer(f"model.layers.{layer}", state, seen)
        logits = functional.linear(self._norm("model.norm", state), embeddings)
        return functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=first)

    def _layer(self, name: str, state: torch.Tensor, seen: torch.Tensor) -> torch.Tensor:
        size = self.config["hidden_size"] // self.config["num_attention_heads"]
        normal = self._norm(f"{name}.input_layernorm", state)
        queries, keys, values = (
            self._project(f"{name}.self_attn.{part}", normal)
            .unflatten(2, (-1, size))
            .swapaxes(1, 2)
            for part in "qkv"
        )
        attended = functional.scaled_dot_product_attention(
            self._rotate(queries), self._rotate(keys), values, seen, enable_gqa=True
        )
        state = state + self._project(f"{name}.self_attn.o", attended.swapaxes(1, 2).flatten(2))
        normal = self._norm(f"{name}.post_attention_layernorm", state)
        gate, up = (self._project(f"{name}.mlp.{part}", normal) for part in ("gate", "up"))
        return state + self._project(f"{name}.mlp.down", functional.silu(gate) * up)

    def _project(self, name: str, state: torch.Tensor) -> torch.Tensor:
        name += "_proj.weight"
        change = state @ self.adapter[f"{name}.down"].T @ self.adapter[f"{name}.up"].T
        return functional.linear(state, self.weights[name]) + change

    def _norm(self, name: str, state: torch.Tensor) -> torch.Tensor:
        gain = self.weights[f"{name}.weight"]
        return functional.rms_norm(state, gain.shape, gain, self.config["rms_norm_eps"])

    def _rotate(self, heads: torch.Tensor) -> torch.Tensor:
        length, size = heads.shape[2:]
        speeds = self.config["rope_theta"] ** -(torch.arange(0, size, 2) / size)
        angles = torch.arange(length)[:, None] * speeds
        (low, high), cos, sin = heads.chunk(2, 3), angles.cos(), angles.sin()
        return torch.cat([low * cos - high * sin, high * cos + low * sin], 3)


def draw_tokens(recipe: dict, corpus: Path, model: Path, first_token: int) -> torch.Tensor:
    """Passages of one to a few lines, each source having its share of the tokens."""
    tokenizer = Tokenizer.from_file(str(model / "tokenizer.json")).compile()
    passages = []
    for name, share in recipe["sources"].items():
        lines = lzma.decompress((corpus / name).read_bytes()).decode().splitlines()
        wanted = recipe["tokens"] * share / sum(recipe["sources"].values())
        while wanted > 0:
            start = random.randrange(len(lines))
            passage = "\n".join(lines[start : start + random.choice([1, 1, 1, 3])]) + "\n"
            passages.append([first_token, *tokenizer.encode(passage).ids][:ROW])
            wanted -= len(passages[-1])
    random.shuffle(passages)
    rows: list[list[int]] = []
    for passage in passages:
        row = next((row for row in rows[-20:] if len(row) + len(passage) <= ROW), None)
        rows.append(passage) if row is None else row.extend(passage)
    return torch.tensor([row + [first_token] * (ROW + 1 - len(row)) for row in rows])


def main(model_folder: Path, corpus: Path, recipe_file: Path, output: Path) -> None:
    random.seed(1)
    torch.manual_seed(1)
    recipe = tomllib.loads(recipe_file.read_text(encoding="utf-8"))
    model = Adapted(model_folder, recipe["rank"])
    rows = draw_tokens(recipe, corpus, model_folder, model.config["bos_token_id"])
    batches = rows.split(recipe["rows_a_step"])
    optimiser = torch.optim.Adam(model.adapter.values(), recipe["rate"], (0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / recipe["warm_up_steps"], 1 - step / len(batches))
    )
    for step, batch in enumerate(batches, 1):
        loss = model.loss(batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.adapter.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        print(f"step {step} of {len(batches)}: loss {loss.item():.3f}", flush=True)
    save_file({name: each.detach().half() for name, each in model.adapter.items()}, output)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
