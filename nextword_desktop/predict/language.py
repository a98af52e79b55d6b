"""One model, with everything that goes by its ids."""

import re
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from nextword_desktop.model.dictionary import COMMON, Dictionary, Entry, entry_of, shipped
from nextword_desktop.model.ngrams import NgramModel
from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.predict.encoder import Encoder, ids_of
from nextword_desktop.predict.lexicon import Described, Lexicon
from nextword_desktop.predict.matching import Matcher, initial_of
from nextword_desktop.predict.sources.cache_model import REPEATED
from nextword_desktop.predict.sources.compact import CompactSource
from nextword_desktop.predict.sources.document import DocumentSource
from nextword_desktop.predict.sources.learned import LearnedSource
from nextword_desktop.predict.sources.neural import NeuralSource
from nextword_desktop.predict.sources.source import Context, Mix, Source
from nextword_desktop.predict.sources.text_after import TOKENS, TextAfterSource
from nextword_desktop.predict.sources.variety import VarietySource
from nextword_desktop.predict.typos.repair import COMMON_WORD, Repairer
from nextword_desktop.storage import paths
from nextword_desktop.text import case, folding
from nextword_desktop.text.tokenizer import CASE_HIDING, START, is_word


class Language:
    def __init__(self, path: Path) -> None:
        self.model = NgramModel(path)
        self.code = str(self.model.metadata.get("language", ""))
        self.profile = paths.profile(self.code)
        self.context = self.model.tokenizer.context
        self.lexicon = Lexicon(self.model)
        self.encoder = Encoder(self.model.tokenizer, self.lexicon.add)
        self.matcher = Matcher(self.lexicon)
        self.repairer = Repairer(self.lexicon, self.code)
        self.compact = CompactSource(self.model, self.lexicon)
        self.neural: NeuralSource | None = None
        self.learned: LearnedSource | None = None
        self.frequency = lru_cache(maxsize=2000)(self._frequency)
        self.entry = lru_cache(maxsize=5000)(self._entry)
        self._after = TextAfterSource(self.model, self.lexicon, self.matcher)
        self._variety = VarietySource(self.model.varieties) if len(self.model.varieties) else None

    @cached_property
    def dictionary(self) -> Dictionary:
        return shipped(self.code)

    def sources(self, document: DocumentSource) -> list[Source]:
        """Each one adds to what those before it expect."""
        sources = self.compact, document, self.neural, self.learned, self._after, self._variety
        return [each for each in sources if each]

    def mix(
        self,
        tokens: list[str],
        after: list[str],
        document: DocumentSource,
        typed: str,
        text: str | None,
        weight: float | None,
        variety: str,
    ) -> Mix:
        lexicon, sources = self.lexicon, self.sources(document)
        lexicon.update_columns()
        in_use = np.zeros(len(lexicon) - lexicon.known, np.float32)
        for source in sources:
            if (uses := source.uses()) is not None:
                in_use[uses[lexicon.known :] > 0] = 1
        case_hidden = tokens[-1] in CASE_HIDING
        context = Context(
            ids_of(tokens, lexicon.find),
            ids_of(after, lexicon.find, ""),
            case_hidden,
            typed,
            initial_of(typed, case_hidden or self.is_shouting(tokens)),
            text,
            in_use,
            weight,
            self.variety_of(document, variety),
        )
        mix = Mix(np.empty(len(lexicon), np.float32))
        for source in sources:
            mix = source.mix(mix, context)
        return mix

    def tokens_after(self, text: str) -> list[str]:
        """The first few, if they can go on from a word before `text`."""
        tokens = [START, *self.model.tokenizer.tokens(text)[1:], START]
        tokens = tokens[1 : tokens.index(START, 1)][:TOKENS]
        # A capital that is not the word's own begins a sentence.
        if tokens and tokens[0].istitle():
            usual = self.lexicon.form(self.lexicon.find(tokens[0], True))
            return [] if usual.islower() and is_word(usual) else tokens
        return tokens

    def variety_of(self, document: DocumentSource, chosen: str) -> str:
        return (chosen or self._variety.of_text(document.uses())) if self._variety else ""

    def is_added(self, stem: str) -> bool:
        return bool(self.learned and stem in self.learned.added)

    def has_letters_of(self, word: str) -> bool:
        return folding.key(word)[:1] in self.profile.alphabet

    def is_shouting(self, tokens: list[str]) -> bool:
        """Whether the last two words are in capitals, and not just as "I" and "NASA" are."""
        words = [token for token in tokens[-3:] if is_word(token)][-2:]
        if not all(map(case.is_in_capitals, words)):
            return False
        shouted = list(filter(case.is_shouted, words))
        usual = (self.lexicon.form(self.lexicon.find(word.title(), True)) for word in shouted)
        return len(shouted) == 2 or any(form[0].isalpha() and form.islower() for form in usual)

    def is_grim(self, tokens: list[str], spelling: str) -> bool:
        """Whether the word would speak of violence or self-harm after `tokens`."""
        return bool(self._grim.search("_".join([*tokens[-2:], spelling]).lower()))

    @cached_property
    def _grim(self) -> re.Pattern[str]:
        return re.compile(f"(?:^|_)(?:{'|'.join(self.profile.grim) or '(?!)'})$")

    def meant(self, extra: Described, document: DocumentSource) -> int | None:
        """As `Repairer.meant`. Writing a misspelling often does not make it a word."""
        if self.model.vocabulary.find(extra.form) != UNKNOWN_ID or self.is_listed(extra.form):
            return None
        if not self.dictionary:
            # The document's uses may be the very ones that were learned.
            sources = [document.uses(), *([self.learned.times_used()] if self.learned else [])]
            if max(sum(map(each.item, (extra.word, *extra.twins))) for each in sources) > 1:
                return None
        meant = self.repairer.meant(extra.form)
        if meant is not None and self._is_name(extra, document):
            # "Febuary" is a mistake for a well-known name, but "Entergy" is none for "energy".
            is_well_known = self.lexicon.unigram.item(meant) > COMMON_WORD
            return meant if is_well_known and self.lexicon.form(meant)[0].isupper() else None
        return meant

    def _is_name(self, extra: Described, document: DocumentSource) -> bool:
        forms = extra.word, *extra.twins
        uses = (
            sum(source.uses_as_name.get(word, 0) for word in forms)
            for source in (document, self.learned)
            if source
        )
        return max(uses) > REPEATED and not any(self.lexicon.form(word).islower() for word in forms)

    def is_real(self, word: str) -> bool:
        """For one that the neural model has spelt out, which has read many misspellings."""
        could_be = not word.islower() or self.entry(word) & Entry.RARE_SMALL
        return self.is_listed(word) or bool(could_be and self.repairer.meant(word) is None)

    def is_listed(self, word: str) -> bool:
        """In the dictionary as a common word or as a name, or else added by the user."""
        wanted = Entry.SMALL if word.islower() else COMMON | Entry.RARE_CAPITAL
        return bool(self.entry(word) & wanted) or self.is_added(folding.stem(word))

    def _entry(self, word: str) -> int:
        """A clean model adds its names and terms to the dictionary."""
        entry, spelling = self.dictionary.entry(word), folding.spelling(word)
        for form in (
            self.model.vocabulary.forms_with_key(folding.key(word)) if self.model.is_clean else ()
        ):
            if form.lower() == spelling and not entry & COMMON:
                entry |= entry_of(form, is_rare=True)
        stem = spelling.removesuffix(self.profile.possessive)
        return entry or (self._entry(stem) if stem and stem != spelling else entry)

    def _frequency(self, word: str) -> float:
        """Of all its forms, and only as it is spelt: "für" is no use of "fur"."""
        vocabulary = self.lexicon.vocabulary
        found = vocabulary.find(word)
        if found == UNKNOWN_ID:
            return 0.0
        spelt_so = vocabulary.form(found).lower() == word.lower()
        return sum(map(self.model.unigram.item, vocabulary.twins(found))) * (
            1 if spelt_so else 0.02
        )
