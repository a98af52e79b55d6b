"""Ranking, case, typo repair and filtering: all that happens once, after the sources are mixed."""

from collections.abc import Callable

from nextword_desktop.model.vocabulary import START_ID, UNKNOWN_ID
from nextword_desktop.predict.ensemble import Component, Distribution
from nextword_desktop.predict.matching import Matches, initial_of
from nextword_desktop.predict.request import SLOTS, Request, Suggestion
from nextword_desktop.predict.typos import repair
from nextword_desktop.text import case, folding

# Letters that begin words at least this likely here are taken to be meant.
_PLAUSIBLE = 3e-5
_PLAUSIBLE_IF_SHORT = 4e-6
_LONG = 5
_LEAST = 1e-30
_WELL_KNOWN = 1e-6
_DOUBT_OF_CONTEXT = 0.15
# Accepting a word that is typed in full saves nothing, so it only comes before the far-fetched.
_WORTH_OF_A_FINISHED_WORD = 1e-4
# Whoever has typed all of its letters without them may well have no key for them.
_WORTH_OF_ITS_ACCENTS = 5
_NEVER = 1e-12
_SHARE_OF_A_NEW_WORD = 0.1

Following = Callable[[str, float | None], Distribution]
"""The distribution after some more text, with a weight for the learned words."""


def rank(request: Request, distribution: Distribution, following: Following) -> list[Suggestion]:
    """Enough words to fill the slots if there are so many, best first."""
    typed, options = request.cursor.prefix, request.options
    ranking = Ranking(distribution, typed, request.slots, request)
    ranking.add_completions(typed)
    if not typed.isalpha():
        ranking.add_possessive()
    if options.repair:
        ranking.add_repairs()
    found = ranking.suggestions()
    expansion = options.snippets and options.expansions.get(folding.spelling(typed))
    if len(found) < request.slots and typed.endswith(tuple(folding.APOSTROPHES)):
        # "the dogs'" is finished.
        distribution, typed = following(typed + " ", None), " "
    # Empty slots get the words that share most of what was typed.
    for length in reversed(range(len(typed))):
        if len(found) >= request.slots:
            break
        ranking = Ranking(distribution, typed.strip(), request.slots, request)
        ranking.add_completions(typed[:length])
        for spelling, suggestion in ranking.suggestions().items():
            found.setdefault(spelling, Suggestion(suggestion.word, 0.0))
    if typed.islower() and request.cursor.head.endswith("."):
        # Inside a name such as report.txt, a word has no capitals of its own.
        found = {key: each._replace(word=each.word.lower()) for key, each in found.items()}
    if expansion:
        return [Suggestion(expansion, 1.0), *(s for s in found.values() if s.word != expansion)]
    return list(found.values())


class Ranking:
    """Gathers the words for one state of the word being typed."""

    def __init__(
        self, distribution: Distribution, typed: str, count: int, request: Request
    ) -> None:
        self._distribution, self._typed, self._options = distribution, typed, request.options
        self._passed_over = request.passed_over if typed else frozenset()
        self._types_past = _NEVER if request.options.skip_passed_over else request.types_past
        self._count = max(count, SLOTS)
        self._scores: dict[str, float] = {}
        self._forms: dict[str, str] = {}
        self._finished = folding.spelling(typed)
        self.total = 0.0
        """The probability of all the words that fit."""
        self._initial = initial_of(typed, distribution.case_hidden or distribution.shouting)

    def add_completions(self, prefix: str) -> None:
        for component in self._distribution.components:
            language, _, mix, weight = component
            matches = language.matcher.completions(mix.scores, prefix, self._initial)
            self._add(component, matches, prefix)
            for form, share in mix.unlisted.items():
                spelling, score = folding.spelling(form), weight * share * mix.scores.item(START_ID)
                is_wanted = folding.continues(form, prefix) and not self._is_blocked(
                    spelling, "", prefix
                )
                # The network can make a name up from any letters, so it has to be fairly sure.
                is_likely = score > _SHARE_OF_A_NEW_WORD * self.total or language.is_listed(form)
                if is_wanted and is_likely and language.is_real(form):
                    self.total += score
                    self._put(spelling, form, score)

    def add_possessive(self) -> None:
        """Any name or noun can take one, whether or not it has been seen with it."""
        language, _, mix, weight = self._distribution.leading
        stem, apostrophe, ending = folding.normalise(self._typed).rpartition("'")
        possessive = language.profile.possessive
        if self._scores or not (stem and possessive.startswith(apostrophe + ending.lower())):
            return
        word = language.lexicon.find(stem, self._distribution.case_hidden)
        form = language.lexicon.form(word)
        is_noun = word != UNKNOWN_ID and form.lower() not in language.profile.stop_words
        if is_noun and form[-1] != "s" and not self._is_blocked(form.lower(), "", stem):
            self.total += weight * mix.scores.item(word) + _PLAUSIBLE
            self._put(form.lower() + possessive, form + possessive, self.total)

    def add_repairs(self) -> None:
        typed, components = self._typed, self._distribution.components
        if len(typed) < repair.SHORTEST or typed[-1] in folding.APOSTROPHES:
            return
        if self.total > (_PLAUSIBLE if len(typed) >= _LONG else _PLAUSIBLE_IF_SHORT):
            return
        best = sorted(
            (score for key, score in self._scores.items() if key != self._finished), reverse=True
        )
        to_beat = best[SLOTS - 1] if len(best) >= SLOTS else 0.0
        # A word of one language is no typo in another.
        if len(components) > 1:
            native = max(components, key=lambda each: each.language.frequency(typed))
            components = [native] if native.language.frequency(typed) > _WELL_KNOWN else components
        for component in components:
            language, _, mix, weight = component
            lexicon, scores = language.lexicon, mix.scores
            words, chances = language.repairer.repairs(scores, typed, to_beat / weight)
            # Where the letters are in doubt, so is the context: it may hold slips as well.
            priors = scores.take(words)
            priors += (
                _DOUBT_OF_CONTEXT
                * lexicon.level(scores)
                * lexicon.unigram.take(words)
                * (priors > 0)
            )
            self._add(
                component, language.matcher.listed(words, priors * chances, self._initial), typed
            )

    def suggestions(self) -> dict[str, Suggestion]:
        """By spelling, best first."""
        scores, key = self._scores.copy(), folding.key(self._typed)
        passed_over = self._passed_over.intersection(scores)
        others = max(self.total - sum(map(scores.__getitem__, passed_over)), 0)
        # A word that was offered and typed past is the word only if this writer does that.
        for spelling in passed_over:
            scores[spelling] *= self._types_past
        total = max(others + sum(map(scores.__getitem__, passed_over)), sum(scores.values()))
        worths = scores.copy()
        for spelling in scores if key else ():
            if spelling == self._finished and self._written(spelling) == self._typed:
                worths[spelling] *= _WORTH_OF_A_FINISHED_WORD
            elif not spelling.isascii() and folding.key(spelling) == key != spelling:
                worths[spelling] *= _WORTH_OF_ITS_ACCENTS
        return {
            spelling: Suggestion(self._written(spelling), scores[spelling] / total)
            for spelling in sorted(worths, key=worths.__getitem__, reverse=True)
        }

    def _add(self, component: Component, matches: Matches, prefix: str) -> None:
        language, document, mix, weight = component
        known = language.lexicon.known
        self.total += weight * matches.total
        wanted = self._count
        for described, score in matches.best_first():
            meant = language.meant(described, document) if described.word >= known else None
            if meant == UNKNOWN_ID or (meant and not mix.scores.item(meant)):
                # Or the letters would seem to begin a likely word, and get no repairs.
                self.total = max(self.total - weight * score, sum(self._scores.values()), _LEAST)
                continue
            # Where this writer's own mistake is due, so is the word that it stands for.
            word, form, spelling, _ = language.lexicon.describe(meant) if meant else described
            # A word that the model lacks may be of any language.
            if self._is_blocked(spelling, language.code if word < known else "", prefix):
                continue
            # Not one that is typed in full, was passed over, or is there already.
            is_spent = spelling == self._finished or spelling in self._passed_over
            wanted -= not (is_spent or (meant and spelling in self._scores))
            self._put(spelling, form, score * weight)
            if not wanted:
                return

    def _is_blocked(self, spelling: str, code: str, prefix: str) -> bool:
        options, leading = self._options, self._distribution.leading.language
        if options.blocks(spelling, leading.code):
            return True
        if code != leading.code and options.blocks(spelling, code):
            return True
        is_unasked = not prefix and options.filter_profanity
        return is_unasked and leading.is_grim(self._distribution.tokens, spelling)

    def _put(self, spelling: str, form: str, score: float) -> None:
        before = self._scores.get(spelling, 0.0)
        self._scores[spelling] = before + score
        if score > before:
            self._forms[spelling] = form

    def _written(self, spelling: str) -> str:
        form, starts = self._forms[spelling], self._distribution.sentence_start
        shouting = self._distribution.shouting
        return case.written(form, self._typed, sentence_start=starts, shouting=shouting)
