"""What a keyboard and an editor need to know beside the words."""

from collections import defaultdict

from nextword_desktop.predict.ensemble import Distribution
from nextword_desktop.predict.language import Language
from nextword_desktop.predict.request import Answer, Suggestion
from nextword_desktop.text import folding
from nextword_desktop.text.cursor import Cursor, chunk_before, last_chunks
from nextword_desktop.text.pairs import QUOTES
from nextword_desktop.text.tokenizer import starts_sentence

_LIKELY_LETTERS = 3
_LEAST_LETTER_CHANCE = 0.02
_RARE = 2e-5


def added_to(answer: Answer, ranked: list[Suggestion], distribution: Distribution) -> Answer:
    cursor = answer.request.cursor
    return answer._replace(
        letters=likely_letters(ranked, cursor.prefix),
        wants_capital=wants_capital(distribution.leading.language, cursor),
        one_word=is_one_word([each.language for each in distribution.components], cursor),
    )


def likely_letters(ranked: list[Suggestion], prefix: str) -> str:
    chances: defaultdict[str, float] = defaultdict(float)
    typed = folding.spelling(prefix)
    for word, probability in ranked:
        spelling = folding.spelling(word)
        if spelling.startswith(typed) and spelling != typed:
            chances[spelling[len(typed)]] += probability
    likeliest = sorted(chances, key=chances.__getitem__, reverse=True)[:_LIKELY_LETTERS]
    return "".join(letter for letter in likeliest if chances[letter] >= _LEAST_LETTER_CHANCE)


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
