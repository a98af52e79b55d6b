"""What a keyboard and an editor need to know beside the words."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from nextword_desktop.model.vocabulary import START_ID, UNKNOWN_ID
from nextword_desktop.predict.encoder import ids_of
from nextword_desktop.predict.ensemble import Component, Distribution
from nextword_desktop.predict.language import Language
from nextword_desktop.predict.lexicon import Ids
from nextword_desktop.predict.request import Answer
from nextword_desktop.predict.sources.cache_model import total
from nextword_desktop.text import folding
from nextword_desktop.text.cursor import Cursor, chunk_before, last_chunks
from nextword_desktop.text.pairs import QUOTES
from nextword_desktop.text.tokenizer import is_word, starts_sentence

_MARKS = ".,?!"
_LEAST_CHANCE = 0.002
# A word that is this much less likely than the best one changes no letter's place.
_NEGLIGIBLE = 2e-5
_MOST_SPELT_OUT = 24
_RARE = 2e-5

type Chances = Iterator[tuple[str, float]]


def added_to(answer: Answer, distribution: Distribution) -> Answer:
    cursor = answer.request.cursor
    return answer._replace(
        letters=likely_characters(answer, distribution),
        wants_capital=wants_capital(distribution.leading.language, cursor),
        one_word=is_one_word([each.language for each in distribution.components], cursor),
    )


def likely_characters(answer: Answer, distribution: Distribution) -> str:
    """What may be typed next, the likeliest first: letters, a space, or punctuation.

    A writer who reads every suggestion types on only for a word that has not been offered.
    """
    request, prefix = answer.request, answer.request.cursor.prefix
    offered = {*request.passed_over, *map(folding.spelling, answer.words)}
    left_out = offered if request.options.skip_passed_over else set()
    chances: defaultdict[str, float] = defaultdict(float)
    for component in distribution.components:
        for character, score in _next_letters(component, prefix, left_out):
            chances[character] += component.weight * score
    if not prefix and is_word(distribution.tokens[-1]):
        for mark, score in _marks(distribution):
            chances[mark] += distribution.leading.weight * score
    least = _LEAST_CHANCE * sum(chances.values())
    likely = (character for character in chances if chances[character] > least)
    return "".join(sorted(likely, key=chances.__getitem__, reverse=True))


def _next_letters(component: Component, prefix: str, left_out: set[str]) -> Chances:
    """The scores of all the words that `prefix` begins, by the letter that comes next in them."""
    lexicon, scores = component.language.lexicon, component.mix.scores
    key, typed = folding.key(prefix), folding.spelling(prefix)
    words = _completions(component, key, left_out)
    # The lexicon's table has its own words' letters, without accents and apostrophes.
    marks = lexicon.marks.take(words) & np.uint32((2 << min(len(key), 31)) - 1)
    is_plain = (words < lexicon.known) & (marks == 0) & (key == typed)
    plain, others = words[is_plain], words[~is_plain]
    codes = lexicon.spellings.letters(plain, len(key) + 1)[0][-1]
    sums, examples = np.bincount(codes, scores.take(plain)), np.zeros(256, np.int64)
    examples[codes] = plain
    for code in sums.nonzero()[0].tolist():
        yield (lexicon.vocabulary.key(examples.item(code)) + " ")[len(key)], sums.item(code)

    best = others.take(np.argsort(-scores.take(others))[:_MOST_SPELT_OUT]).tolist()
    forms = [(lexicon.form(word), scores.item(word)) for word in best]
    forms += [(form, part * scores.item(START_ID)) for form, part in component.mix.unlisted.items()]
    for form, score in forms:
        if (spelling := folding.spelling(form)).startswith(typed) and spelling not in left_out:
            yield (spelling + " ")[len(typed)], score


def _completions(component: Component, key: str, left_out: set[str]) -> Ids:
    lexicon, scores = component.language.lexicon, component.mix.scores
    vocabulary = lexicon.vocabulary
    first, last = vocabulary.prefix_range(key) if key else (vocabulary.first_word, lexicon.known)
    listed, extras = scores[first:last].copy(), lexicon.extras_with_prefix(key)
    for spelling in left_out:
        for form, word in vocabulary.forms_with_key(folding.key(spelling)).items():
            if first <= word < last and form.lower() == spelling:
                listed[word - first] = 0
    likely = np.flatnonzero(listed > _NEGLIGIBLE * listed.max(initial=0)) + first
    return np.concatenate((likely, extras[extras < len(scores)]))


def _marks(distribution: Distribution) -> Chances:
    language, _, mix, _ = distribution.leading
    lexicon, vocabulary, scores = language.lexicon, language.lexicon.vocabulary, mix.scores
    marks = {mark: found for mark in _MARKS if (found := vocabulary.find(mark)) != UNKNOWN_ID}
    scale = 1.0
    if mix.is_neural:
        # The network gives one score to all that is no word, and the n-grams share it out.
        context = map(lexicon.model_id, ids_of(distribution.tokens, lexicon.find))
        no_word = scores.item(START_ID) * (1 - sum(mix.unlisted.values()))
        scores = language.model.distribution(list(context))
        scale = no_word / (total(scores[: vocabulary.first_word]) - scores.item(UNKNOWN_ID))
    return ((mark, scale * scores.item(found)) for mark, found in marks.items())


def wants_capital(language: Language, cursor: Cursor) -> bool:
    begins_word = not chunk_before(cursor.before).strip(QUOTES + "([")
    return begins_word and starts_sentence(language.context(last_chunks(cursor.before)))


def is_one_word(languages: list[Language], cursor: Cursor) -> bool:
    def frequency(word: str) -> float:
        return max(language.frequency(folding.normalise(word)) for language in languages)

    tail = cursor.tail
    return bool(tail) and (
        len(tail) < 2 or frequency(cursor.prefix + tail) > 0 or frequency(tail) < _RARE
    )
