"""A phrase that the writer repeats, such as a greeting or an address, offered whole.

Most runs of words that were written once never come again. One is recalled if the writer has
already repeated much of it, now or earlier. Much is measured in information, so that two rare
names count for as much as five common words.
"""

from math import log10, prod, sqrt

from nextword_desktop.model.vocabulary import START_ID
from nextword_desktop.predict.encoder import ids_of
from nextword_desktop.predict.ensemble import Distribution
from nextword_desktop.predict.request import Phrase, Request
from nextword_desktop.predict.sources.cache_model import REPEATED
from nextword_desktop.predict.sources.learned import LearnedSource
from nextword_desktop.predict.sources.ngram_table import LONGEST_CONTEXT
from nextword_desktop.text import case, folding
from nextword_desktop.text.tokenizer import is_word

_MOST_TOKENS = 20
_LEAST_SHARE = 0.6
# In decimal digits. A common word has two or three, and a name five or six.
_LEAST_INFORMATION = 20.0
_START_OR_END = 4.0
_LEAST_LETTERS_ALONE = 3


def recall(request: Request, distribution: Distribution) -> Phrase:
    language, typed = distribution.leading.language, request.cursor.prefix
    if not (learned := language.learned):
        return Phrase()
    lexicon, context = language.lexicon, ids_of(distribution.tokens, language.lexicon.find)
    if len(context) < 2 and len(typed) < _LEAST_LETTERS_ALONE:
        return Phrase()
    ids, tokens, fewest, ends = [*context], [*distribution.tokens], float("inf"), False
    shares: list[float] = []
    while len(shares) < _MOST_TOKENS:
        followers = learned.followers(ids, min(len(ids), 2 + len(shares)))
        if typed and not shares:
            followers = {
                word: uses
                for word, uses in followers.items()
                if folding.continues(lexicon.form(word), typed)
            }
        word = max(followers, key=followers.__getitem__, default=START_ID)
        token, share = lexicon.form(word), followers.get(word, 1) / (sum(followers.values()) or 1)
        ends = word == START_ID or token in ".!?"
        is_joint = token in ",-" and shares and is_word(tokens[-1])
        if share < _LEAST_SHARE or not (
            is_joint or _may_offer(request, distribution, tokens, word)
        ):
            break
        ids, tokens, fewest = [*ids, word], [*tokens, token], min(fewest, followers[word])
        shares.append(share)
    words = _words(tokens[len(context) :])
    if not words:
        return Phrase()

    def information(ids: list[int]) -> float:
        rarities = (-log10(lexicon.unigram.item(each)) for each in ids if each != START_ID)
        return sum(rarities) + _START_OR_END * (START_ID in ids)

    start = _start_of_match(learned, ids, len(context))
    repeated = information(ids[start : len(context)]) * (len(context) - start > LONGEST_CONTEXT)
    if fewest > REPEATED:
        repeated = (information(ids[start:]) + _START_OR_END * ends) * sqrt(max(fewest - 1, 1))
    if repeated < _LEAST_INFORMATION:
        return Phrase()
    starts, shouting = distribution.sentence_start, distribution.shouting
    first = case.written(words[0], typed, sentence_start=starts, shouting=shouting)
    rest = (case.written(word, "", sentence_start=False, shouting=shouting) for word in words[1:])
    return Phrase((first, *rest), prod(shares)) if first.startswith(typed) else Phrase()


def _may_offer(request: Request, distribution: Distribution, tokens: list[str], word: int) -> bool:
    language, document, _, _ = distribution.leading
    described, options = language.lexicon.describe(word), request.options
    if not is_word(described.form) or options.blocks(described.spelling, ""):
        return False
    if options.filter_profanity and language.is_grim(tokens, described.spelling):
        return False
    return word < language.lexicon.known or language.meant(described, document) is None


def _start_of_match(learned: LearnedSource, ids: list[int], at: int) -> int:
    """Where the learned run of tokens that goes through `ids[at]` begins."""

    def is_learned(start: int) -> bool:
        *context, word = ids[start : min(start + LONGEST_CONTEXT, at) + 1]
        return word in learned.followers(context, len(context))

    return next((start for start in range(at, 0, -1) if not is_learned(start - 1)), 0)


def _words(tokens: list[str]) -> list[str]:
    text = " ".join(tokens).replace(" ,", ",").replace(" - ", "-")
    return text.rstrip(" ,-").split()
