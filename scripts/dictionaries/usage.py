"""What real text adds to a lexicon: small words, names, slang, and the first parts of compounds."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path

from dictionaries.lexicons import Lexicon
from nextword_desktop.model.compounds import JOINT
from nextword_desktop.model.dictionary import COMMON, Entry, entry_of
from nextword_desktop.text import folding
from nextword_desktop.text.changes import common_ends
from nextword_desktop.text.profile import Profile
from nextword_desktop.text.pronunciation import Pronunciation
from nextword_desktop.training.sources import find_sources

_WITHIN_A_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_]+\b")
_LEAST_USES, _LEAST_SHARE = 3, 0.1
# How many times commoner a word has to be, for one that is a letter from it to count as its slip.
_SLIP_RARITY, _MISHEARD_RARITY = 5, 3
_LONG = 8  # A shorter word is more often a letter from another by chance.
_ENDING, _ENDING_TRUST = 2, 8  # So are inflections.
_CORPUS_TRUST = 20  # The corpus is edited text.
_SHORTEST_STEM = 4
# How many different words have to follow it, for a part to begin compounds.
_FOLLOWERS, _FOLLOWERS_IF_SHORT = 2, 8
_COMPOUND_SHARE = 0.25


def corpus_uses(folder: Path, language: str) -> Counter[str]:
    """Only where case shows."""
    uses: Counter[str] = Counter()
    for source in find_sources([folder], language):
        for block in source.blocks():
            uses.update(_WITHIN_A_SENTENCE.findall(block))
    return uses


def entries_of(
    lexicon: Lexicon, uses: Counter[str], listed: Mapping[str, float], profile: Profile
) -> dict[str, int]:
    """`listed` has wordfreq's frequencies, the highest first."""
    written: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for form, count in uses.items():
        written[form.casefold()][form] = count
    entries: defaultdict[str, int] = defaultdict(int)
    for form in lexicon.forms:
        entries[form.lower()] |= entry_of(form, is_rare=False) | Entry.ACRONYM * form.isupper()
    spelt = {spelling.casefold() for spelling in entries}
    attested = {word for word, forms in written.items() if forms.total() >= _LEAST_USES}
    slips = set(_slips(listed, spelt | lexicon.folded, attested, profile))
    has_capital = _capital_test(entries, from_end=profile.capital_nouns)
    sharp, letters = _sharp_s_restorer(lexicon.forms), set(profile.alphabet)
    for word in {*listed, *lexicon.folded} - slips:
        forms = written.get(word, Counter())
        if word not in spelt and not forms and letters.issuperset(word):
            forms[sharp(word).capitalize() if has_capital(word) else sharp(word)] = 1
        for form, count in forms.items():
            # A noun of the lexicon can also be an adverb, or one of its words a name.
            is_new = word not in spelt or count >= _LEAST_USES
            if is_new and count >= _LEAST_SHARE * forms.total():
                is_rare = count < _LEAST_USES and word not in lexicon.folded
                entries[form.lower()] |= entry_of(form, is_rare=is_rare)
    for mistake in lexicon.mistakes:
        entries[mistake] = 0
    return entries | dict.fromkeys(
        _first_parts(entries, listed, profile.shortest_part), Entry.SMALL
    )


def _slips(
    listed: Mapping[str, float], words: Collection[str], attested: Collection[str], profile: Profile
) -> Iterator[str]:
    """Those that are not among `words`, and look or sound like a far commoner one."""
    least = _MISHEARD_RARITY * min(listed.values())
    keys = list(map(folding.key, listed))
    sounds = Pronunciation(profile.sounds).of_all(iter(keys))
    near: dict[str, float] = {}
    by_sound: dict[str, float] = {}
    for (word, frequency), key, sound in zip(listed.items(), keys, sounds, strict=True):
        variants = [key, *(key[:at] + key[at + 1 :] for at in range(len(key)))]
        if word not in words:
            chance = 3 ** max(_LONG - len(word), 0)
            commoner = max(
                max(near.get(each, 0) for each in variants[:-_ENDING] or [""]) / _SLIP_RARITY,
                max(near.get(each, 0) for each in variants) / _SLIP_RARITY / _ENDING_TRUST,
                by_sound.get(sound, 0) / _MISHEARD_RARITY * chance**0.7,
            )
            if commoner > frequency * chance * (_CORPUS_TRUST if word in attested else 1):
                yield word
                continue
        if frequency > least:
            by_sound.setdefault(sound, frequency)
            for each in variants:
                near.setdefault(each, frequency)


def _first_parts(entries: Mapping[str, int], used: Collection[str], shortest: int) -> Iterator[str]:
    """What is followed by a whole word in many of the words that begin with it."""
    words = sorted(word for word in entries if word.casefold() in used)
    followers: defaultdict[str, list[str]] = defaultdict(list)
    for word in words:
        for cut in range(shortest, len(word) - _SHORTEST_STEM + 1):
            if entries.get(word[cut:], 0) & COMMON:
                # Its beginning stands for all the inflections of the last part.
                followers[word[:cut]].append(word[cut : cut + _SHORTEST_STEM - 1])
    for part, following in followers.items():
        least = _FOLLOWERS if len(part) > _SHORTEST_STEM else _FOLLOWERS_IF_SHORT
        beginning_so = bisect_left(words, part + "\uffff") - bisect_left(words, part)
        if len(set(following)) >= least and len(following) >= _COMPOUND_SHARE * beginning_so:
            yield part + JOINT


def _capital_test(entries: Mapping[str, int], *, from_end: bool) -> Callable[[str], bool]:
    """A German compound is a noun if its last part is. Elsewhere a name shows in its stem."""
    step = -1 if from_end else 1
    known = sorted((word[::step], not entry & Entry.SMALL) for word, entry in entries.items())

    def has_capital(word: str) -> bool:
        word = word[::step]
        place = bisect_left(known, (word,))
        nearby = known[max(place - 3, 0) : place + 3]
        shared = [common_ends(word, other)[0] for other, _ in nearby]
        if not from_end and max(shared) < max(_SHORTEST_STEM, len(word) - 4):
            return False
        votes = [
            (1 if capital else -1) * 3**length
            for (_, capital), length in zip(nearby, shared, strict=True)
        ]
        return bool(sum(votes) > 0)

    return has_capital


def _sharp_s_restorer(forms: Iterable[str]) -> Callable[[str], str]:
    """Writes ß where `forms` mostly do after the same three letters."""
    votes: Counter[str] = Counter()
    for form in forms:
        for written, vote in (("ß", 1), ("ss", -1)):
            for before in form.lower().split(written)[:-1]:
                votes[before[-3:]] += vote

    def restore(word: str) -> str:
        written, *rest = word.split("ss")
        for part in rest:
            written += ("ß" if votes[written[-3:]] > 0 else "ss") + part
        return written

    return restore
