"""A whole build, from a recipe to a model file."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nextword_desktop.errors import NextwordError
from nextword_desktop.model import container, dictionary, ngrams
from nextword_desktop.model.vocabulary import Vocabulary
from nextword_desktop.storage import paths
from nextword_desktop.storage.outputs import check_output
from nextword_desktop.text.tokenizer import Tokenizer
from nextword_desktop.training import corpus, counts, embeddings, fitting, parts, smoothing
from nextword_desktop.training.counts import Census, Counting
from nextword_desktop.training.progress import Progress
from nextword_desktop.training.pruning import Budget, Rules
from nextword_desktop.training.recipe import Recipe, check_weight
from nextword_desktop.training.resources import Resources, in_order
from nextword_desktop.training.selection import Selection
from nextword_desktop.training.sources import TextSource, find_sources
from nextword_desktop.training.spill import Spill
from nextword_desktop.training.tree import TreeMaker
from nextword_desktop.training.word_forms import blend_unigram, listed_frequencies
from nextword_desktop.training.words import Text, WordUses, choose_vocabulary

_MODEL_START = container.MARKER + bytes([container.VERSION, 0])
_CHOOSING = "Choosing words"
_SMOOTHING = "Smoothing and pruning"
_WRITING = "Writing"
# Room for the header's list of tables, and for the padding between them.
_HEADER_ALLOWANCE = 1200


def build(
    recipe: Recipe,
    output: Path,
    fit_to: Sequence[Path] = (),
    progress: Progress | None = None,
    *,
    selection: Selection | None = None,
    resources: Resources | None = None,
    weights: Sequence[float] = (),
) -> dict[str, Any]:
    """Write the model and return its metadata. If it fails, an existing `output` is kept.

    `weights` replace the recipe's: one for each of its paths, or for each text found in them.
    """
    check_output(output, [*(source.path for source in recipe.sources), *fit_to])
    found = find_sources(
        [source.path for source in recipe.sources], recipe.language, recipe.senders
    )
    # A tiny model from an earlier build, in a folder of texts, can pass for text.
    sources = [
        source
        for source in found
        if source.path.suffix != output.suffix or not source.head().startswith(_MODEL_START)
    ]
    if not sources:
        raise NextwordError(f"{found[0]} is a model, not text.")
    samples = find_sources(fit_to, recipe.language, recipe.senders)
    check_output(output, [source.path for source in (*sources, *samples)])
    weights = _weights(recipe, sources, weights)
    with ExitStack() as spills:
        job = _Job(recipe, output, spills, resources or Resources(), progress or Progress())
        return job.run(sources, weights, samples, selection or Selection())


@dataclass
class _Job:
    _recipe: Recipe
    _output: Path
    _spills: ExitStack
    _resources: Resources
    _progress: Progress

    def __post_init__(self) -> None:
        recipe, output, resources = self._recipe, self._output, self._resources
        self._tokenizer = Tokenizer(paths.profile(recipe.language).abbreviations)
        self._threads = resources.workers_for(parts.PART_ROWS * parts.ROW_BYTES)
        self._spill_folder = resources.spill_folder or output.parent
        if not self._spill_folder.is_dir():
            raise NextwordError(f"There is no folder {self._spill_folder} to spill to.")

    def run(
        self,
        sources: Sequence[TextSource],
        weights: Sequence[float],
        samples: Sequence[TextSource],
        selection: Selection,
    ) -> dict[str, Any]:
        recipe, progress = self._recipe, self._progress
        self._plan(sum(map(corpus.likely_characters, sources)), fits=bool(samples))
        listed = listed_frequencies(recipe.language) if recipe.listed_words else {}
        text_spill = self._new_spill()
        vocabulary, text, words = self._read(sources, weights, selection, listed, text_spill)

        fits = bool(samples) and len(sources) > 1
        # Sources of one weight need not be told apart, unless their weights are still to be found.
        by_label = [1.0] * len(sources) if fits else sorted(set(weights))
        labels = range(len(sources)) if fits else [by_label.index(each) for each in weights]
        branches = parts.make_branches(
            text, max(recipe.order, 2), labels, self._new_spill, self._resources, progress
        )
        largest = max(len(part.uses) for branch in branches for part in branch.parts)
        self._threads = self._resources.workers_for(max(largest, parts.PART_ROWS) * parts.ROW_BYTES)
        if fits:
            weights = by_label = self._fit(branches, vocabulary, samples, len(sources))
        network: container.Arrays = {}
        if recipe.embedding_examples:
            self._resources.require(2 * int(text.uses.sum()), "word vectors from so much text")
            network = embeddings.train_embeddings(
                text, weights, vocabulary, recipe, listed, progress
            )
        text_spill.close()

        counting = Counting(by_label, continuations=recipe.smoothing == ngrams.KNESER_NEY)
        census = self._census(branches, vocabulary, counting, progress)
        method = smoothing.METHODS[recipe.smoothing](census, recipe)
        unigram = method.unigram()
        if listed:
            unigram = blend_unigram(unigram, vocabulary, listed, recipe.listed_share)
        metadata = self._metadata(sources, weights, words)
        if selection.split:
            metadata["split"] = {"share": selection.split, "seed": selection.seed}
        others = {**vocabulary.arrays, "unigram": unigram.astype("<f4"), **network}
        if recipe.drop_misspellings:
            others["varieties"] = dictionary.shipped(recipe.language).varieties(vocabulary).ravel()
        budget = Budget(_room_for_ngrams(recipe, metadata, others))
        rules = Rules(recipe, census, vocabulary.first_word)
        maker = TreeMaker(census, method, unigram, rules, budget, self._new_spill())
        tree = self._tree(maker, branches) if recipe.order > 1 else {}
        followers = (tree[f"followers{length}"] for length in range(1, recipe.order))
        metadata["ngrams"] = [len(vocabulary), *map(len, followers)]
        container.write(self._output, metadata, {**others, **tree})
        progress.update(_WRITING, 1)
        return metadata

    def _plan(self, characters: int, *, fits: bool) -> None:
        """In rough seconds."""
        text = characters / 400e6
        self._progress.plan(
            {
                corpus.READING: 11 * text,
                _CHOOSING: 4 * text,
                parts.GATHERING: 2 * text,
                parts.SORTING: 3 * text,
                fitting.COMPARING: 30 * text * fits,
                fitting.FITTING: 5 * text * fits,
                embeddings.LEARNING: 15e-6 * self._recipe.embedding_examples,
                counts.COUNTING: 2 * text,
                _SMOOTHING: 6 * text,
                _WRITING: 1 * text,
            }
        )

    def _new_spill(self) -> Spill:
        # About three are full at a time.
        spill = Spill(self._spill_folder, self._resources.waiting_bytes // 3)
        return self._spills.enter_context(closing(spill))

    def _read(
        self,
        sources: Sequence[TextSource],
        weights: Sequence[float],
        selection: Selection,
        listed: Mapping[str, float],
        spill: Spill,
    ) -> tuple[Vocabulary, Text, list[int]]:
        read = corpus.read_corpus(
            sources, selection, self._tokenizer, spill, self._resources, self._progress
        )
        self._progress.update(_CHOOSING, 0)
        uses = WordUses(read, weights, self._threads)
        named = {source.path for source in self._recipe.sources}
        for source, words in zip(sources, uses.words_by_source, strict=True):
            if not words and selection.keeps_everything and source.path in named:
                raise NextwordError(f"{source} has no words in it.")
        if not any(uses.words_by_source):
            raise NextwordError(f"No words were chosen from {', '.join(map(str, sorted(named)))}.")
        self._progress.update(_CHOOSING, 0.3)
        vocabulary = choose_vocabulary(uses, self._recipe, listed)
        if vocabulary.first_word == len(vocabulary):
            raise NextwordError("No word is used often enough to be kept. Ask for a lower count.")
        self._progress.update(_CHOOSING, 0.7)
        return vocabulary, Text.of(read, uses, vocabulary), uses.words_by_source

    def _census(
        self,
        branches: Sequence[parts.Branch],
        vocabulary: Vocabulary,
        counting: Counting,
        progress: Progress,
    ) -> Census:
        order, spill = self._recipe.order, self._new_spill()
        return Census(branches, len(vocabulary), order, counting, spill, self._threads, progress)

    def _fit(
        self,
        branches: Sequence[parts.Branch],
        vocabulary: Vocabulary,
        samples: Sequence[TextSource],
        sources: int,
    ) -> list[float]:
        """With Kneser-Ney, whatever the model's own smoothing."""
        read = corpus.read_corpus(
            samples, Selection(), self._tokenizer, self._new_spill(), self._resources, Progress()
        )
        sample = Text.of(read, WordUses(read, [1.0] * len(samples), self._threads), vocabulary)
        self._resources.require(fitting.memory_needed(sample, sources), "fitting these weights")
        counting = Counting([1.0] * sources, continuations=True)
        census = self._census(branches, vocabulary, counting, Progress())
        method = smoothing.KneserNey(census, self._recipe)
        doubt = self._recipe.context_doubt
        return fitting.fit_weights(
            branches, census, method, sample, vocabulary.first_word, doubt, self._progress
        )

    def _tree(self, maker: TreeMaker, branches: Sequence[parts.Branch]) -> container.Arrays:
        pricing = in_order(maker.price, branches, self._threads, ahead=len(branches))
        priced = list(self._progress(pricing, _SMOOTHING, len(branches)))
        self._resources.require(2 * maker.budget.spent, "a model of this size")
        # The other half of the task is the file itself.
        laid_out = in_order(maker.lay_out, priced, self._threads)
        levels = self._progress(laid_out, _WRITING, 2 * len(priced))
        return ngrams.level_arrays(levels, len(maker.unigram), self._recipe.smoothing)

    def _metadata(
        self, sources: Sequence[TextSource], weights: Sequence[float], words: Sequence[int]
    ) -> dict[str, Any]:
        recipe = self._recipe
        metadata: dict[str, Any] = {
            "smoothing": recipe.smoothing,
            "order": recipe.order,
            "language": recipe.language,
            "abbreviations": sorted(self._tokenizer.abbreviations),
            "about": recipe.about,
            "sources": [
                {"name": source.file_name, "bytes": source.size, "weight": weight, "words": count}
                for source, weight, count in zip(sources, weights, words, strict=True)
            ],
        }
        if recipe.smoothing == ngrams.STUPID_BACKOFF:
            metadata["backoff_factor"] = recipe.backoff_factor
        if recipe.top_k:
            metadata["top_k"] = recipe.top_k
        return metadata


def _weights(recipe: Recipe, sources: Sequence[TextSource], given: Sequence[float]) -> list[float]:
    if given and len(given) not in (len(sources), len(recipe.sources)):
        raise NextwordError(f"--weights needs {len(sources)} numbers, one a source.")
    for weight in given:
        check_weight(weight, "a source")
    if len(given) == len(sources):
        return list(given)
    by_path = {
        source.path: given[number] if given else source.weight
        for number, source in enumerate(recipe.sources)
    }
    return [
        next(by_path[path] for path in (source.path, *source.path.parents) if path in by_path)
        for source in sources
    ]


def _room_for_ngrams(recipe: Recipe, metadata: dict[str, Any], others: container.Arrays) -> int:
    needed = sum(map(len, container.encode(metadata, others))) + _HEADER_ALLOWANCE
    if needed > recipe.max_mb * 1e6:
        raise NextwordError(
            f"Without any n-grams the model takes {needed / 1e6:.3g} MB, more than"
            f" {recipe.max_mb:g} MB. Allow a larger size."
        )
    return int(recipe.max_mb * 1e6) - needed
