"""The spelling check in German, Finnish and Russian: its false marks and its corrections."""

import random
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from nextword_desktop import Predictor
from nextword_desktop.engine.whole_text import marks_in
from nextword_desktop.engine.worker import Worker
from nextword_desktop.spelling.request import Mark

Check = Callable[[list[str]], Iterator[tuple[int, Mark]]]
Case = tuple[str, int, str, str]
"""A line, where its mistake begins, the mistake, and the word that was meant."""

_WORD = re.compile(r"(?<![^\s(\"„«“”])[^\W\d_]{4,}(?![\w'’@:-])")
_SLIPS = 1000
# Typical misspellings. The lists are model-labelled.
_TYPICAL = {
    "de": """nähmlich>nämlich Standart>Standard Rythmus>Rhythmus vieleicht>vielleicht
        wiederspiegeln>widerspiegeln Maschiene>Maschine Addresse>Adresse agressiv>aggressiv
        Gallerie>Galerie Reperatur>Reparatur seperat>separat Entgeld>Entgelt Vorraus>Voraus
        warscheinlich>wahrscheinlich ziehmlich>ziemlich interresant>interessant Packet>Paket
        eigendlich>eigentlich hoffendlich>hoffentlich entgültig>endgültig tollerant>tolerant
        Terasse>Terrasse Karusell>Karussell orginal>original Ergebniss>Ergebnis
        Kentnis>Kenntnis bischen>bisschen spühlen>spülen paralell>parallel
        Sylvesterabend>Silvesterabend Gedult>Geduld Fahrad>Fahrrad Stehgreif>Stegreif
        sympatisch>sympathisch Symetrie>Symmetrie brilliant>brillant ausserdem>außerdem
        Emfehlung>Empfehlung Geburstag>Geburtstag Wiederstand>Widerstand""",
    "fi": """sydämmen>sydämen enään>enää ensinmäinen>ensimmäinen mielummin>mieluummin
        viellä>vielä aggresiivinen>aggressiivinen onkelma>ongelma kolleega>kollega
        vaihtoehtoinnen>vaihtoehtoinen haluasin>haluaisin mielenkiintoinnen>mielenkiintoinen
        tälläinen>tällainen kokonaisuudesaan>kokonaisuudessaan olempa>olenpa
        esimerkisi>esimerkiksi ymmärän>ymmärrän todenäköisesti>todennäköisesti
        sydämmellinen>sydämellinen ruuanlaito>ruuanlaitto vanhenpi>vanhempi
        parenpi>parempi kaupunkissa>kaupungissa henkillö>henkilö ajatelin>ajattelin
        anteksi>anteeksi huomena>huomenna presidenti>presidentti ylipäätänsa>ylipäätänsä
        kirjottaminen>kirjoittaminen miljöönä>miljoona appelsini>appelsiini""",
    "ru": """вобще>вообще извените>извините здраствуйте>здравствуйте пожалуста>пожалуйста
        сдесь>здесь зделать>сделать агенство>агентство будующее>будущее учавствовать>участвовать
        симпотичный>симпатичный черезчур>чересчур координально>кардинально расчитать>рассчитать
        прийдти>прийти девченка>девчонка жызнь>жизнь чуство>чувство лесница>лестница
        програма>программа колличество>количество коментарий>комментарий граммотный>грамотный
        искуство>искусство професор>профессор севодня>сегодня конешно>конечно хочеш>хочешь
        кажеться>кажется безплатно>бесплатно привелегия>привилегия инциндент>инцидент
        следущий>следующий мущина>мужчина обажаю>обожаю спосибо>спасибо интиресно>интересно
        приувеличить>преувеличить расказать>рассказать подскользнуться>поскользнуться
        росписание>расписание""",
}


def slips(lines: list[str], alphabet: str) -> Iterator[Case]:
    """A letter is swapped, doubled, left out, added or changed, in words of four or more."""
    rng = random.Random(1)
    words = [
        (line, match)
        for line in lines
        for match in _WORD.finditer(line)
        if set(match[0].lower()) <= set(alphabet)
    ]
    for line, match in rng.sample(words, min(_SLIPS, len(words))):
        word = slip = match[0]
        while slip.lower() == word.lower():
            at, other = rng.randrange(1, len(word)), rng.choice(alphabet)
            letter, tail = word[at], word[at + 1 :]
            ends = tail[:1] + letter + tail[1:], 2 * letter + tail, tail, other + letter + tail
            slip = word[:at] + rng.choice([*ends, other + tail])
        yield line[: match.start()] + slip + line[match.end() :], match.start(), slip, word


def _corrections(check: Check, cases: list[Case]) -> str:
    marked = first = 0
    for line, start, _, word in cases:
        marks = [mark for _, mark in check([line]) if mark.start <= start < mark.end]
        marked += bool(marks)
        first += any(mark.suggestions[:1] == (word,) for mark in marks)
    return f"{marked / len(cases):.1%} marked, {first / len(cases):.1%} first, of {len(cases):,}"


def _false_marks(check: Check, lines: list[str]) -> str:
    marked = [(lines[line][mark.start : mark.end].lower(), mark) for line, mark in check(lines)]
    words = sum(len(line.split()) for line in lines)
    on_words = sum(mark.is_word for _, mark in marked)
    of_case = sum(word == "".join(mark.suggestions[:1]).lower() for word, mark in marked)
    return (
        f"{1000 * len(marked) / words:.1f} in 1,000 words"
        f" ({len(marked)} marks: {on_words} on real words, {of_case} for case alone)"
    )


def spelling_languages(texts: Path) -> None:
    for code, typical in _TYPICAL.items():
        predictor = Predictor(language=code)
        check = partial(marks_in, Worker(predictor), predictor.options)
        language = predictor.languages[0]
        lines = (texts / "dev" / f"{code}.txt").read_text(encoding="utf-8").splitlines()
        slipped = list(slips(lines, language.profile.alphabet))
        pairs = (pair.split(">") for pair in typical.split())
        words = language.dictionary
        made_up = sum(
            bool(words.entry(slip)) and not words.listed(slip.lower()) for _, _, slip, _ in slipped
        )
        print(f"{code} false marks:    {_false_marks(check, lines)}")
        print(f"{code} seeded slips:   {_corrections(check, slipped)}")
        print(f"{code}   that pass for a compound or inflection: {made_up / len(slipped):.1%}")
        print(f"{code} typical errors: {_corrections(check, [(a, 0, a, b) for a, b in pairs])}")
