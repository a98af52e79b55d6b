"""Training the word vectors of `model.embeddings`, by sampled softmax on the CPU."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.container import Arrays
from nextword_desktop.model.embeddings import Matrix, Network
from nextword_desktop.model.vocabulary import START_ID, Vocabulary, blank_earlier_sentences
from nextword_desktop.storage import paths
from nextword_desktop.training.progress import Progress
from nextword_desktop.training.recipe import Recipe
from nextword_desktop.training.word_forms import blend_unigram
from nextword_desktop.training.words import Text

LEARNING = "Learning word vectors"
_MOST_ENDINGS = 150
_WIDTH = 96
_HIDDEN = 256
_REACH = 6
_BATCH = 512
_NEGATIVES = 768
_WARM_UP_STEPS = 200
_INPUT_RATE = 0.07
_OUTPUT_RATE = 0.04
_DENSE_RATE = 0.0008


def train_embeddings(
    corpus: Text,
    weights: Sequence[float],
    vocabulary: Vocabulary,
    recipe: Recipe,
    listed: Mapping[str, float],
    progress: Progress,
) -> Arrays:
    """Learn from places drawn from the sources by their weights. It is seeded."""
    uses: Any = np.zeros(len(vocabulary))
    lengths = np.zeros(len(weights), np.int64)
    for source, stream in corpus.streams():
        np.add.at(uses, stream, float(weights[source]))
        lengths[source] += len(stream)
    rows = _rows(vocabulary, uses, recipe)
    rng = np.random.default_rng(0)
    row_uses = np.bincount(rows, uses) + 1e-3
    trainer = _Trainer(row_uses, rng)

    text, end = np.empty(lengths.sum(), rows.dtype), 0
    for _, stream in corpus.streams():
        text[end : end + len(stream)] = rows[stream]
        end += len(stream)
    starts = lengths.cumsum() - lengths
    draws = lengths * np.array(weights)
    steps = max(1, recipe.embedding_examples // _BATCH)
    for step in progress(range(1, steps + 1), LEARNING):
        sources = rng.choice(len(weights), _BATCH, p=draws / draws.sum())
        places = starts[sources] + rng.integers(lengths[sources])
        places = places[text[places] != START_ID]
        contexts = text.take(places[:, None] - np.arange(_REACH, 0, -1), mode="clip")
        # As in typing, nothing before the sentence's START is seen.
        blank_earlier_sentences(contexts)
        rate_factor = min(1, step / _WARM_UP_STEPS, 1.5 * (1 - step / steps) + 0.01)
        trainer.step(contexts, text[places], rate_factor)
    if listed:
        # The corpus says what fits a context, and the list how common each word really is.
        wanted = blend_unigram(uses + 1e-3, vocabulary, listed, recipe.listed_share)
        trainer.network.outputs[:, -1] += np.log((np.bincount(rows, wanted) + 1) / (row_uses + 1))
    return {"network_rows": rows, **trainer.network.to_arrays()}


def _rows(vocabulary: Vocabulary, uses: NDArray[Any], recipe: Recipe) -> NDArray[np.uint16]:
    """Each token's row in the network. START keeps its number."""
    own = set(np.argsort(-uses, kind="stable")[: recipe.embedding_words].tolist()) | {START_ID}
    endings = list(paths.profile(recipe.language).endings)
    if not endings:
        last_letters = Counter(vocabulary.form(token)[-2:] for token in range(len(vocabulary)))
        endings = [ending for ending, _ in last_letters.most_common(_MOST_ENDINGS)]
    numbers: dict[object, int] = {}
    rows = np.empty(len(vocabulary), "<u2")
    for token in range(len(vocabulary)):
        form = vocabulary.form(token)
        ending = next((ending for ending in endings if form.endswith(ending)), "")
        shape = token if token in own else (form[0].isupper(), form.isupper(), ending)
        rows[token] = numbers.setdefault(shape, len(numbers))
    return rows


class _Trainer:
    def __init__(self, row_uses: NDArray[Any], rng: np.random.Generator) -> None:
        def random(height: int, width: int, spread: float) -> Matrix:
            return rng.normal(0, spread, (height, width)).astype(np.float32)

        rows = len(row_uses)
        self.network = Network(
            inputs=random(rows, _WIDTH, 0.1),
            to_hidden=random(_REACH * _WIDTH, 2 * _HIDDEN, (2 / (_REACH * _WIDTH)) ** 0.5),
            to_query=random(_HIDDEN, _WIDTH, (2 * _HIDDEN) ** -0.5),
            outputs=random(rows, _WIDTH + 1, 0.03),
        )
        self.network.outputs[:, -1] = np.log(row_uses / row_uses.sum())
        self._rng = rng
        flattened = row_uses**0.6
        self._chances = np.minimum(1, flattened * _NEGATIVES / flattened.sum()).astype(np.float32)
        self._inputs = _RowUpdater(self.network.inputs, _INPUT_RATE)
        self._outputs = _RowUpdater(self.network.outputs, _OUTPUT_RATE)
        self._to_hidden = _Adam(self.network.to_hidden)
        self._to_query = _Adam(self.network.to_query)

    def step(self, contexts: NDArray[Any], targets: NDArray[Any], rate_factor: float) -> None:
        network = self.network
        inputs, gates, values, hidden, query = network.forward(contexts)

        # A sample of the rows stands in for all of them, each weighted by how rarely it is drawn.
        drawn = np.flatnonzero(self._rng.random(len(self._chances)) < self._chances)
        negatives, wanted = network.outputs[drawn], network.outputs[targets]
        negatives[:, -1] -= np.log(self._chances[drawn])
        errors = query @ negatives.T
        errors[drawn == targets[:, None]] = -np.inf
        target_logits = np.einsum("ij,ij->i", query, wanted)[:, None]
        highest = np.maximum(errors.max(axis=1, keepdims=True, initial=-np.inf), target_logits)
        errors -= highest
        np.exp(errors, out=errors)
        target_errors = np.exp(target_logits - highest)
        totals = errors.sum(axis=1, keepdims=True) + target_errors
        errors /= totals
        target_errors = target_errors / totals - 1

        d_query = (errors @ negatives + target_errors * wanted)[:, :-1]
        d_hidden = d_query @ network.to_query.T
        d_both = np.hstack([d_hidden * values * (gates > 0), d_hidden * gates])
        d_inputs = (d_both @ network.to_hidden.T).reshape(-1, _WIDTH)
        d_outputs = np.vstack([errors.T @ query, target_errors * query])
        self._outputs.apply(np.concatenate([drawn, targets]), d_outputs, rate_factor)
        self._inputs.apply(contexts.ravel(), d_inputs, rate_factor)
        self._to_query.apply(hidden.T @ d_query, rate_factor)
        self._to_hidden.apply(inputs.T @ d_both, rate_factor)


class _RowUpdater:
    """AdaGrad with one slowly fading sum a row. It touches only the rows of the batch."""

    def __init__(self, table: Matrix, rate: float) -> None:
        self._table = table
        self._rate = rate
        self._squares = np.full(len(table), 1e-4, np.float32)

    def apply(self, rows: NDArray[Any], gradients: Matrix, rate_factor: float) -> None:
        distinct, places = np.unique(rows, return_inverse=True)
        width = gradients.shape[1]
        summed = np.zeros((len(distinct), width), np.float32)
        # add.at is fast in one dimension only.
        np.add.at(
            summed.ravel(), (places[:, None] * width + np.arange(width)).ravel(), gradients.ravel()
        )
        squares = 0.999 * self._squares[distinct] + np.einsum("ij,ij->i", summed, summed) / width
        self._squares[distinct] = squares
        summed *= (self._rate * rate_factor / np.sqrt(squares))[:, None]
        self._table[distinct] -= summed


class _Adam:
    """Without bias correction, for which the warm-up makes up."""

    def __init__(self, weights: Matrix) -> None:
        self._weights = weights
        self._mean = np.zeros_like(weights)
        self._square = np.zeros_like(weights)

    def apply(self, gradient: Matrix, rate_factor: float) -> None:
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.005 * (gradient * gradient - self._square)
        self._weights -= _DENSE_RATE * rate_factor * self._mean / (np.sqrt(self._square) + 1e-7)
