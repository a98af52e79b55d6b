"""The spelling checker for all of a predictor's languages."""

from collections.abc import Generator
from typing import TYPE_CHECKING

from nextword_desktop.predict.language import Language
from nextword_desktop.predict.request import Options
from nextword_desktop.predict.sources.document import Document
from nextword_desktop.spelling.candidates import Candidates
from nextword_desktop.spelling.check import Check
from nextword_desktop.spelling.request import Passage
from nextword_desktop.spelling.review import Kind, Review
from nextword_desktop.text import folding

if TYPE_CHECKING:
    from nextword_desktop import Predictor

_SAMPLED_WORDS = 30


class Checker:
    """Use it on the predictor's thread."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        # Of several models of one language, the first is the shipped one if that is on.
        firsts: dict[str, Language] = {}
        for language in predictor.languages:
            firsts.setdefault(language.code, language)
        self._languages = [Candidates(each) for each in firsts.values() if each.dictionary]

    def review(
        self, passage: Passage, document: Document, options: Options
    ) -> Generator[bool, None, Review]:
        """In short steps."""
        leading = self._leading(passage)
        marked = options.spelling_languages
        if not leading or not (marked is None or leading.language.code in marked):
            return Review("", passage.text, [], 1)
        yield from leading.language.repairer.prepare()
        others = [each for each in self._languages if each is not leading]

        def is_accepted(word: str) -> bool:
            stem = folding.stem(word)
            if stem in options.ignored_words or leading.language.is_added(stem):
                return True
            is_foreign = any(each.kind(word, "") is Kind.WORD for each in others)
            return is_foreign and leading.kind(word, "") is not Kind.WORD

        source = document.sources[self._predictor.languages.index(leading.language)]
        return (yield from Check(passage, leading, source, options).run(is_accepted))

    def _leading(self, passage: Passage) -> Candidates | None:
        """The language that knows the passage's first words best."""
        if len(self._languages) < 2:
            return next(iter(self._languages), None)
        words = passage.screened.split()[:_SAMPLED_WORDS]
        return max(
            self._languages,
            key=lambda each: sum(
                each.language.frequency(word) ** 0.1 for word in words if word.isalpha()
            ),
        )
