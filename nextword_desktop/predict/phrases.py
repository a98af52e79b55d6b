"""Whole phrases: the likeliest word, again and again, for as long as all are likely together."""

from nextword_desktop.predict.ensemble import Distribution
from nextword_desktop.predict.ranking import Following, Ranking
from nextword_desktop.predict.recall import recall
from nextword_desktop.predict.request import Phrase, Request
from nextword_desktop.text.accept import needs_space_before

FEWEST_WORDS, MOST_WORDS = 2, 6
# By whether the neural model has a part. Both make about two phrases in three wholly right.
_CONFIDENCE = {True: 0.46, False: 0.7}
# A word that makes a phrase longer saves one key, and spoils the phrase if it is wrong.
_NEARLY_SURE = 0.9


def grow(request: Request, distribution: Distribution, following: Following) -> Phrase:
    typed, phrase = request.cursor.prefix, Phrase()
    if not typed and needs_space_before(request.cursor.before):
        return phrase  # Whether a space comes next, or more of a number, is not known.
    # A stated confidence is a promise, and a recalled phrase has no estimate that could keep it.
    recalled = Phrase() if request.options.confidence else recall(request, distribution)
    if sum(word != typed for word in recalled.words) >= FEWEST_WORDS:
        return recalled
    confidence = request.options.confidence or _CONFIDENCE[distribution.is_neural]
    words: tuple[str, ...] = ()
    probability, finished = 1.0, 0
    while distribution.is_complete():
        prefix = "" if words else typed
        ranking = Ranking(distribution, prefix, 1, request)
        ranking.add_completions(prefix)
        best = max(ranking.suggestions().values(), key=lambda each: each.probability, default=None)
        if best is None or not best.word.startswith(prefix) or best.word in words[-1:]:
            break
        # After a word, the sentence may end instead.
        chance = best.probability * (ranking.total if words else 1)
        probability *= chance
        if probability < confidence or (phrase.words and chance < _NEARLY_SURE):
            break
        finished += best.word == prefix
        words = (*words, best.word)
        if len(words) - finished >= FEWEST_WORDS:
            phrase = Phrase(words, probability)
        if len(words) - finished == MOST_WORDS:
            break
        # A phrase that began as a learned one is likely to go on as one.
        language, _, mix, _ = distribution.leading
        found = language.lexicon.find(best.word, distribution.case_hidden)
        weight = mix.interpolation.posterior(found) if mix.interpolation else None
        distribution = following("".join(f"{word} " for word in words), weight)
    return phrase
