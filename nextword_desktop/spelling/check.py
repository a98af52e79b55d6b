"""Goes through one passage, and gives each of its words the other readings that it may have."""

from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import pairwise

from nextword_desktop.model.dictionary import FOREIGN_TO
from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.predict.encoder import ids_of
from nextword_desktop.predict.request import Options
from nextword_desktop.predict.sources.document import DocumentSource
from nextword_desktop.spelling.candidates import Candidate, Candidates
from nextword_desktop.spelling.compact import AFTER, CompactScorer
from nextword_desktop.spelling.request import Passage
from nextword_desktop.spelling.review import Kind, Place, Reading, Review
from nextword_desktop.spelling.words import blanked, tokens_of
from nextword_desktop.text import case, folding
from nextword_desktop.text.tokenizer import CASE_HIDING

# Costs, which are minus the logarithms of probabilities.
_CAPITAL_LEFT_OUT, _CAPITAL_ADDED = 2.5, 2.0
_RARITIES = {Kind.WORD: 7.0, Kind.RARE: 9.0}
_NEW_NAME, _NEW_LETTER = 4.0, 1.3
_NOUN_OR_NAME = 4.0
_REPEATED = -4.0
_HOPELESS = 5.0

_PLACES_AT_ONCE = 24
_LONGEST_ACRONYM = 4
# Until a passage shows otherwise, its writer is taken to be like this.
_USUAL_WORDS, _USUAL_ERROR_RATE = 30, 0.01


class Check:
    """It changes no weight, lexicon or document."""

    def __init__(
        self, passage: Passage, candidates: Candidates, document: DocumentSource, options: Options
    ) -> None:
        self._passage, self._candidates, self._options = passage, candidates, options
        self._language = language = candidates.language
        self._lexicon, self._uses, self._left_out = (
            language.lexicon,
            document.uses(),
            document.left_out,
        )
        self._variety = language.variety_of(document, options.variety)
        self._tokens = list(tokens_of(passage, language.model.tokenizer))
        ids = ids_of([token.text for token in self._tokens], self._lexicon.find)
        self._scorer = CompactScorer(language.model, list(map(self._lexicon.model_id, ids)))

    def run(self, is_accepted: Callable[[str], bool]) -> Generator[bool, None, Review]:
        """In short steps."""
        words = []
        for at, token in enumerate(self._tokens):
            if token.is_prose and not is_accepted(token.text) and (place := self._place_at(at)):
                words.append(place)
                yield True
        wrong = sum(place.kind is Kind.WRONG for place in words)
        rate = (wrong + _USUAL_WORDS * _USUAL_ERROR_RATE) / (len(words) + _USUAL_WORDS)
        review = Review(self._language.code, blanked(self._passage), words.copy(), rate)

        # Plain mistakes are put right first, so that they do not mislead about their neighbours.
        doubtful = [place for place in words if place.kind is not Kind.WORD]
        for place in doubtful:
            self._correct(place, review)
            yield True
        pairs = pairwise(doubtful)
        unscored = [one for one, next_ in pairs if next_.tokens.start - one.tokens.start <= AFTER]
        # Any other model knows too few words, and too many misspellings, to doubt a real word.
        if self._language.model.is_clean:
            for some in _batches(list(filter(self._may_be_confused, words))):
                yield from self._offer_neighbours(some)
                unscored += [place for place in some if place.others]
            for one, other in pairwise(words):
                for place in self._joined(one, other):
                    review.places.append(place)
                    unscored.append(place)
                yield True
        for some in _batches(unscored):
            self._scorer.score(some)
            yield True
        return review

    def _place_at(self, at: int) -> Place | None:
        word, start, end, _ = self._tokens[at]
        if not self._language.has_letters_of(word):
            return None
        kind, ids = self._candidates.kind(word, self._options.variety), self._scorer.ids
        profile = self._language.profile
        may_be_name = case.is_shouted(word) or not (word.islower() or self._is_case_hidden(at))
        stem = word.removesuffix(profile.possessive)
        is_repeated = sum(map(self._uses_of, {word, stem})) > 1
        written = Reading(word, (ids[at],), is_in_document=is_repeated)
        if kind in (Kind.NAME, Kind.RARE) and not word.islower():
            is_acronym = word.isupper() and len(word) <= _LONGEST_ACRONYM and word.isalpha()
            if is_acronym or (is_repeated and may_be_name):
                return None
            written.cost = _REPEATED * is_repeated
        if self._lexicon.form(ids[at]).lower() != word.lower():
            ids[at], written.ids = UNKNOWN_ID, (UNKNOWN_ID,)
            written.rarity = _RARITIES.get(kind, _NEW_NAME + _NEW_LETTER * len(word))
            written.rarity += _NOUN_OR_NAME * (kind is Kind.NAME and profile.capital_nouns)
        return Place(start, end, range(at, at + 1), kind, written, may_be_name)

    def _correct(self, place: Place, review: Review) -> None:
        scores = self._scorer.expected(place.tokens.start)
        self._offer(place, self._candidates.corrections(place.written.text, scores))
        word = place.written.text
        name = word[0].upper() + word[1:]
        if word.islower() and self._language.is_listed(name) and self._may_be_offered(name):
            # The model may never have met the name.
            rarity = _RARITIES.get(self._candidates.kind(name, ""), _NEW_NAME)
            place.others.append(Reading(name, (UNKNOWN_ID,), _CAPITAL_LEFT_OUT, rarity))
        self._scorer.score([place])
        for best in place.ranked()[:1]:
            if place.is_no_word or review.gain(place, best) > 0:
                self._scorer.ids[place.tokens.start] = best.ids[-1]

    def _may_be_confused(self, place: Place) -> bool:
        """A real word, and neither a part of one with a hyphen nor an initial."""
        around = self._passage.text[max(place.start - 1, 0) : place.end + 1]
        word = place.written.text.lower()
        is_initial = len(word) == 1 and word not in self._language.profile.stop_words
        return place.kind is Kind.WORD and not ("-" in around or is_initial)

    def _offer_neighbours(self, places: Sequence[Place]) -> Iterator[bool]:
        """Only those that the words before leave some hope for."""
        found = []
        for place in places:
            if neighbours := self._candidates.neighbours(place.written.text.lower()):
                found.append((place, neighbours))
            yield True
        words = [[*place.written.ids, *(each.ids[0] for each in some)] for place, some in found]
        scored = self._scorer.first_scores([place for place, _ in found], words)
        for (place, neighbours), (own, *scores) in zip(found, scored, strict=True):
            least = own - place.written.rarity - _HOPELESS
            pairs = zip(neighbours, scores, strict=True)
            self._offer(place, [each for each, score in pairs if score - each.cost > least])

    def _joined(self, one: Place, other: Place) -> Iterator[Place]:
        if self._passage.text[one.end : other.start] != " " or other.may_be_name:
            return
        first, second = (
            each.ranked()[0] if each.is_no_word and each.others else each.written
            for each in (one, other)
        )
        found = self._candidates.joined(one.written.text, other.written.text)
        if is_misspelt := one.is_no_word or other.is_no_word:
            corrected = self._candidates.joined(first.text, second.text)
            found += [Candidate(ids, cost + first.cost + second.cost) for ids, cost in corrected]
        if found:
            apart = Reading(
                f"{first.text} {second.text}",
                first.ids + second.ids,
                first.cost + second.cost,
                first.rarity + second.rarity,
            )
            tokens = range(one.tokens.start, other.tokens.stop)
            place = Place(
                one.start, other.end, tokens, Kind.WRONG if is_misspelt else Kind.WORD, apart
            )
            self._offer(place, found)
            yield place

    def _offer(self, place: Place, found: Sequence[Candidate]) -> None:
        written = self._passage.text[place.start : place.end]
        is_hidden = written.isupper() or self._is_case_hidden(place.tokens.start)
        shows_case = written[0].islower() or not is_hidden
        for ids, cost in found:
            forms = list(map(self._lexicon.form, ids))
            text = case.like(written, " ".join(forms))
            if text != written and all(map(self._may_be_offered, forms)):
                if shows_case and forms[0][0].isupper() != written[0].isupper():
                    cost += _CAPITAL_LEFT_OUT if written[0].islower() else _CAPITAL_ADDED
                is_used = all(map(self._uses.item, ids))
                place.others.append(Reading(text, ids, cost, is_in_document=is_used))

    def _may_be_offered(self, form: str) -> bool:
        if self._variety and self._language.entry(form) & FOREIGN_TO[self._variety]:
            return False
        is_word = self._candidates.kind(form, "") in (Kind.WORD, Kind.RARE)
        return is_word and not self._options.blocks(folding.spelling(form), self._language.code)

    def _is_case_hidden(self, at: int) -> bool:
        return self._tokens[at - 1].text in CASE_HIDING

    def _uses_of(self, word: str) -> float:
        found = self._lexicon.find(word, False)
        counted = self._uses.item(found) if UNKNOWN_ID < found < len(self._uses) else 0
        return counted + (word == self._left_out)


def _batches(places: list[Place]) -> Iterator[list[Place]]:
    return (places[at : at + _PLACES_AT_ONCE] for at in range(0, len(places), _PLACES_AT_ONCE))
