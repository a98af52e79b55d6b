"""A whole build, from a recipe to a model file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nextword_desktop.errors import NextwordError
from nextword_desktop.model import container, ngrams
from nextword_desktop.storage import paths
from nextword_desktop.text.tokenizer import Tokenizer
from nextword_desktop.training import smoothing
from nextword_desktop.training.corpus import read_corpus
from nextword_desktop.training.counts import count_ngrams
from nextword_desktop.training.embeddings import train_embeddings
from nextword_desktop.training.fitting import fit_weights
from nextword_desktop.training.progress import Progress
from nextword_desktop.training.pruning import prune
from nextword_desktop.training.recipe import Recipe, Source
from nextword_desktop.training.word_forms import blend_unigram, listed_frequencies
from nextword_desktop.training.words import choose_vocabulary, to_ids

# Room for the header's list of tables, and for the padding between them.
_HEADER_ALLOWANCE = 1200


def build(
    recipe: Recipe, output: Path, fit_to: Sequence[Path] = (), progress: Progress | None = None
) -> dict[str, Any]:
    """Write the model and return its metadata. If it fails, an existing `output` is kept."""
    progress = progress or Progress()
    _check_paths([*(source.path for source in recipe.sources), *fit_to], output)
    tokenizer = Tokenizer(paths.word_list(recipe.language, "abbreviations"))
    sample = read_corpus([Source(path) for path in fit_to], tokenizer, progress) if fit_to else None
    corpus = read_corpus(recipe.sources, tokenizer, progress)
    listed = listed_frequencies(recipe.language) if recipe.listed_words else {}
    vocabulary = choose_vocabulary(corpus, recipe, listed, progress)
    streams = to_ids(corpus, vocabulary)
    del corpus
    words = [int(np.count_nonzero(stream >= vocabulary.first_word)) for stream in streams]
    tables = count_ngrams(streams, len(vocabulary), recipe.order, progress)

    method = smoothing.KneserNey(tables, recipe.discount_scale)
    weights = [source.weight for source in recipe.sources]
    if sample:
        sample_ids = np.concatenate(to_ids(sample, vocabulary))
        weights = fit_weights(
            method, sample_ids, vocabulary.first_word, recipe.context_doubt, progress
        )
    shares = list(progress(method.shares(weights, recipe.context_doubt), "Smoothing", "order"))
    del method

    network: container.Arrays = {}
    if recipe.embedding_examples:
        network = train_embeddings(streams, weights, vocabulary, recipe, listed, progress)

    metadata = {
        "smoothing": ngrams.KNESER_NEY,
        "order": recipe.order,
        "language": recipe.language,
        "abbreviations": sorted(tokenizer.abbreviations),
        "about": recipe.about,
        "sources": [
            {"name": source.path.name, "weight": weight, "words": count}
            for source, weight, count in zip(recipe.sources, weights, words, strict=True)
        ],
    }
    unigram = smoothing.unigram(shares[0])
    if listed:
        unigram = blend_unigram(unigram, vocabulary, listed, recipe.listed_share)
    budget = _room_for_ngrams(
        recipe, metadata, {**ngrams.to_arrays(vocabulary, unigram, []), **network}
    )
    levels = prune(tables, [unigram, *shares[1:]], weights, budget, progress)
    metadata["ngrams"] = [len(vocabulary), *(len(level.followers) for level in levels)]
    container.write(output, metadata, {**ngrams.to_arrays(vocabulary, unigram, levels), **network})
    return metadata


def _check_paths(inputs: Sequence[Path], output: Path) -> None:
    """Fail before the minutes of work, and not after them."""
    for path in inputs:
        if not path.exists():
            raise NextwordError(f"Cannot read {path}: there is no such file.")
        if output.exists() and output.samefile(path):
            raise NextwordError(f"{output} is one of the inputs. Write the model somewhere else.")
    if output.is_dir():
        raise NextwordError(f"Cannot write the model {output}: it is a folder.")
    if not output.parent.is_dir():
        raise NextwordError(f"Cannot write the model {output}: there is no folder {output.parent}.")


def _room_for_ngrams(recipe: Recipe, metadata: dict[str, Any], others: container.Arrays) -> int:
    needed = sum(map(len, container.encode(metadata, others))) + _HEADER_ALLOWANCE
    if needed > recipe.max_mb * 1e6:
        raise NextwordError(
            f"The {len(others['unigram']):,} words alone take {needed / 1e6:.3g} MB, more than"
            f" {recipe.max_mb:g} MB. Allow a larger size, or raise the least count of a word."
        )
    return int(recipe.max_mb * 1e6) - needed
