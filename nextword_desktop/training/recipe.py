"""Everything that decides what a build produces, and the TOML file that records it."""

import math
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nextword_desktop.errors import NextwordError
from nextword_desktop.model.ngrams import HIGHEST_ORDER, KNESER_NEY, SMOOTHINGS


@dataclass(frozen=True)
class Source:
    """A file, a folder or an archive. Every text in it gets the weight."""

    path: Path
    weight: float = 1.0

    def __post_init__(self) -> None:
        check_weight(self.weight, self.path)


def check_weight(weight: float, owner: object) -> None:
    if not 1e-6 <= weight <= 1e6:
        raise NextwordError(
            f"The weight of {owner} must be above 0, from a millionth to a million, not {weight}."
        )


@dataclass(frozen=True)
class Recipe:
    sources: tuple[Source, ...]
    language: str = "en"
    senders: Sequence[str] = ()
    """Whose messages are read, where the sources hold mail from several people."""
    order: int = 4
    smoothing: str = KNESER_NEY
    backoff_factor: float = 0.4
    max_mb: float = 40.0
    min_word_count: int | None = None
    """If None, a word that is used once is kept only if a shipped model knows it."""
    vocabulary_size: int | None = None
    vocabulary_coverage: float = 1.0
    prune: Sequence[int] = ()
    """From the words up: what is used this often or less is dropped. The last number repeats."""
    ngram_coverage: float = 1.0
    top_k: int | None = None
    drop_misspellings: bool = False
    discount_scale: float = 1.0
    context_doubt: float = 0.0
    """These two make Kneser-Ney smooth harder, for sources unlike the text to be typed."""
    listed_words: int = 0
    """How many word forms that the corpus lacks to add from wordfreq."""
    listed_share: float = 0.9
    """How much of the words' own probability then comes from wordfreq."""
    embedding_examples: int = 0
    """How long to train word vectors for; 0 leaves them out. A million take about 15 s."""
    embedding_words: int = 16_000
    """How many tokens have a vector of their own."""
    about: dict[str, str] = field(default_factory=dict)
    """Copied into the model's metadata: its name, licence and credits."""

    def __post_init__(self) -> None:
        if not self.sources:
            raise NextwordError("There is no text to build from. Name a file or a recipe.")
        if not isinstance(self.order, int) or not 1 <= self.order <= HIGHEST_ORDER:
            raise NextwordError(f"The order must be from 1 to {HIGHEST_ORDER}, not {self.order}.")
        if isinstance(self.senders, str) or not all(isinstance(s, str) for s in self.senders):
            raise NextwordError("senders must be a list of addresses.")
        if self.smoothing not in SMOOTHINGS:
            raise NextwordError(f"The smoothing must be one of {', '.join(SMOOTHINGS)}.")
        for share, name in (
            (self.backoff_factor, "back-off factor"),
            (self.vocabulary_coverage, "vocabulary's coverage"),
            (self.ngram_coverage, "n-grams' coverage"),
        ):
            if not 0 < share <= 1:
                raise NextwordError(f"The {name} must be above 0 and at most 1, not {share:g}.")
        for most, name in ((self.vocabulary_size, "vocabulary's size"), (self.top_k, "top k")):
            if most is not None and (not isinstance(most, int) or most < 1):
                raise NextwordError(f"The {name} must be a whole number, 1 or more, not {most}.")
        if not all(isinstance(count, int) and count >= 0 for count in self.prune):
            raise NextwordError("The counts to prune must be whole numbers, 0 or more.")
        if len(self.prune) > self.order:
            raise NextwordError(f"Order {self.order} takes at most {self.order} counts to prune.")
        if not 0 < self.max_mb <= 4000:
            raise NextwordError(f"The size must be above 0 and at most 4000 MB, not {self.max_mb}.")
        if self.min_word_count is not None and self.min_word_count < 1:
            raise NextwordError("The least count of a word must be 1 or more.")
        for name in ("embedding_examples", "listed_words"):
            if not isinstance(count := getattr(self, name), int) or count < 0:
                raise NextwordError(f"{name} must be a whole number, 0 or more.")
        if self.embedding_words not in range(1, 60_001):
            raise NextwordError("embedding_words must be from 1 to 60000.")
        if not 0 <= self.listed_share < 1:
            raise NextwordError("listed_share must be at least 0, and below 1.")
        if not (0 < self.discount_scale < math.inf and 0 <= self.context_doubt < math.inf):
            raise NextwordError("discount_scale must be above 0, and context_doubt at least 0.")

    def least_count(self, order: int) -> int:
        """The uses that an n-gram needs to be kept."""
        least = self.prune[min(order, len(self.prune)) - 1] + 1 if self.prune else 1
        return max(least, self.min_word_count or 1) if order == 1 else least


def read_recipe(path: Path, corpus: Path) -> Recipe:
    """A recipe names its sources relative to the folder `corpus`."""
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        sources = settings.pop("sources", {}).items()
        return Recipe(tuple(Source(corpus / name, weight) for name, weight in sources), **settings)
    except OSError as error:
        raise NextwordError(f"Cannot read the recipe {path}: {error.strerror}.") from error
    except (ValueError, TypeError, AttributeError) as error:
        raise NextwordError(f"The recipe {path} is not valid: {error}.") from error
