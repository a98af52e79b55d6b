"""The predictor: one request in, one answer out."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from nextword_desktop.errors import NextwordError
from nextword_desktop.neural import installed
from nextword_desktop.predict import hints, phrases, ranking
from nextword_desktop.predict.counting import NgramCounter, NgramCounts
from nextword_desktop.predict.ensemble import Distribution, Ensemble
from nextword_desktop.predict.language import Language
from nextword_desktop.predict.request import SLOTS, Answer, Options, Phrase, Request, Suggestion
from nextword_desktop.predict.sources.document import Document, DocumentSource, check_length
from nextword_desktop.predict.sources.learned import LearnedSource
from nextword_desktop.predict.sources.neural import NeuralSource
from nextword_desktop.predict.sources.text_after import TOKENS
from nextword_desktop.storage import paths
from nextword_desktop.text.cursor import Cursor, first_chunks

if TYPE_CHECKING:
    from nextword_desktop.neural.scoring import Scorer

_VARIETIES = {"en-us": "US", "en-gb": "GB"}


class Predictor:
    """Suggests the next word, or the rest of the one being typed. Use it from one thread."""

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        language: str | Sequence[str] = "en",
        filter_profanity: bool = True,
        allowed_words: Iterable[str] = (),
        repair: bool = True,
        neural: bool = False,
        mixed_with: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        """Open the file `model`, or else the shipped models of one or more languages.

        `mixed_with` names more model files, and `neural` adds the installed neural model.
        """
        names = language.replace(",", " ").split() if isinstance(language, str) else language
        variety = next(
            filter(None, (_VARIETIES.get(name.lower().replace("_", "-")) for name in names)), ""
        )
        files = _shipped_models(names) if model is None else [Path(model)]
        self.languages = [Language(file) for file in (*files, *map(Path, mixed_with))]
        self.english = next((each for each in self.languages if each.code == "en"), None)
        """The one that the neural model can join."""
        self.options = Options(
            filter_profanity, tuple(allowed_words), repair=repair, variety=variety
        )
        self._ensemble = Ensemble(self.languages)
        self._cached: tuple[object, Distribution] | None = None
        self._document = self.new_document()
        self._counter = NgramCounter(
            [each.code for each in self.languages],
            [each.model.vocabulary for each in self.languages],
        )
        self.scorer: Scorer | None = None
        """The neural model's, for checking spelling."""
        self.neural_size = self._load_neural() if neural else 0

    def predict(self, before: str, after: str = "", *, count: int = SLOTS) -> list[str]:
        """The best words to put at the cursor, given the text on either side of it."""
        return [suggestion.word for suggestion in self.rank(before, after, count=count)]

    def rank(self, before: str, after: str = "", *, count: int = SLOTS) -> list[Suggestion]:
        """As `predict`, with probabilities."""
        return self._ask(Request(Cursor.at(before, after), self.options, count)).suggestions

    def phrase(self, before: str, after: str = "", *, confidence: float | None = None) -> Phrase:
        """The next two to six words, if the chance that all are right is `confidence` or more."""
        options = replace(self.options, confidence=confidence) if confidence else self.options
        return self._ask(Request(Cursor.at(before, after), options, 0, wants_phrase=True)).phrase

    def learn(self, text: str) -> None:
        """Learn the words and phrases of `text`, in memory, as if the user had just typed it."""
        check_length(len(text))
        for _ in self.add_learned(self._counter.count(text, typed=True)):
            pass

    def suggest(self, request: Request, document: Document) -> Answer:
        """This changes no weight, no lexicon and no document."""
        distribution = self._distribution(request, document)
        following = partial(self._ensemble.distribution, request, document)
        ranked, phrase = [], Phrase()
        if request.slots:
            ranked = ranking.rank(request, distribution, following)
        if request.wants_phrase:
            phrase = phrases.grow(request, distribution, following)
        language, words = distribution.leading.language, ranked[: request.slots]
        quality = distribution.is_neural, not distribution.is_complete()
        answer = Answer(request, words, phrase, language.code, language.profile, *quality)
        return hints.added_to(answer, distribution) if request.wants_hints else answer

    def commit(self, request: Request, document: Document, word: str) -> None:
        """`word` was written where `request` asked. The sources that foresaw it gain weight."""
        if len(self.languages) > 1 or self.languages[0].learned:
            self._ensemble.commit(self._distribution(request, document), word)
            self._cached = None

    def new_document(self) -> Document:
        return Document(DocumentSource(each.lexicon, each.encoder) for each in self.languages)

    def add_learned(self, counts: NgramCounts) -> Iterator[bool]:
        """In steps, between which requests can be answered."""
        for language in self.languages:
            language.learned = language.learned or LearnedSource(language.lexicon, language.code)
            for step in language.learned.add(counts):
                self._cached = None
                yield step

    def forget_learned(self) -> None:
        self._cached = None
        for language in self.languages:
            language.learned = None

    def use_neural(self, source: NeuralSource | None) -> None:
        if self.english and self.english.neural is not source:
            self.english.neural, self._cached = source, None

    def _ask(self, request: Request) -> Answer:
        self._document.focus_on(request.cursor)
        return self.suggest(request, self._document)

    def _load_neural(self) -> int:
        if not self.english:
            raise NextwordError("The neural model is for English, and no English model is on.")
        folder = installed.find(paths.user_folder())
        if folder is None:
            raise NextwordError(
                "The neural model is not installed. Run: nextword-cli neural install"
            )
        from nextword_desktop.neural.model import NeuralModel  # Its libraries are large.

        model = NeuralModel(folder)
        self.use_neural(NeuralSource(model.tokens, model.forecast, self.english.lexicon))
        self.scorer = model.scorer
        return model.installed.size()

    def _distribution(self, request: Request, document: Document) -> Distribution:
        """It stays the same while one word is typed, unless a source goes by the letters."""
        cursor, after = request.cursor, ""
        if request.may_fill_gap:
            touches = cursor.tail and not hints.is_one_word(self.languages, cursor)
            after = first_chunks(cursor.tail + cursor.rest if touches else cursor.rest, TOKENS)
        typed = cursor.prefix if after or (self.english and self.english.neural) else ""
        text = request.above, cursor.head, typed, after
        key = document, document.version, text, request.options.variety
        if not (self._cached and self._cached[0] == key and self._cached[1].is_complete()):
            self._cached = key, self._ensemble.distribution(request, document, after=after)
        return self._cached[1]


def _shipped_models(names: Sequence[str]) -> list[Path]:
    codes = [
        "en" if (code := name.lower().replace("_", "-")) in _VARIETIES else code for name in names
    ]
    shipped = paths.shipped_languages()
    for code in codes or [""]:
        if code not in shipped:
            raise NextwordError(
                f"There is no model for {code!r}. The languages are: {', '.join(shipped)}."
                " English can also be en-US or en-GB."
            )
    return [paths.shipped_model(code) for code in dict.fromkeys(codes)]
