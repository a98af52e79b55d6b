import random

import pytest

from nextword_desktop.storage.readers import html, replies

MINE = "Thanks, that suits me."
THEIRS = "Shall we meet on Friday?"
BOB = "Bob Ek <bob@example.org>"
# What stands between an answer and the unmarked message below it.
INTRODUCTIONS = [
    f"From: {BOB}\nSent: Monday, March 1, 2021 10:15 AM\nTo: Ann\nSubject: Lunch",
    "From: Bob Ek\nSubject: Lunch",
    "From: Bob Ek\n\nSent: Monday\n\nTo: Ann",
    "From: Bob Ek\n[mailto:bob@example.org]\nSent: Monday",
    f"*From:* {BOB}\n*Sent:* Monday\n*Subject:* Lunch",
    f"**From**: {BOB}\n**Date**: Monday",
    f"________________________________\nFrom: {BOB}\nSent: Monday",
    f"Von: {BOB}\nDatum: Montag, 1. März 2021\nAn: Ann\nBetreff: Essen",
    "Von: Bob Ek\nBetreff: Essen",
    f"От: {BOB}\nДата: 1 марта 2021\nТема: Обед",
    "От кого: Bob Ek\nКому: Ann",
    f"Lähettäjä: {BOB}\nPäivämäärä: 1. maaliskuuta 2021\nAihe: Lounas",
    f"De : {BOB}\nEnvoyé : lundi 1 mars 2021\nObjet : Repas",
    f"Feladó: {BOB}\nElküldve: 2021. március 1.\nTárgy: Ebéd",
    "To: Ann\ncc:\nSubject: Lunch",
    "-----Original Message-----",
    "-------- Ursprüngliche Nachricht --------",
    "---------- Forwarded message ---------",
    "-------- Пересылаемое сообщение --------",
    "Begin forwarded message:",
    f"On Monday, March 1, 2021, 10:15:00 AM GMT, {BOB} wrote:",
    "On 3/1/21 10:15, Bob Ek wrote:",
    "On Mon, Mar 1, 2021 at 10:15 AM Bob Ek <\nbob@example.org> wrote:",
    f"Am 01.03.2021 um 10:15 schrieb {BOB}:",
    "ma 1. maalisk. 2021 klo 10.15 Bob Ek (bob@example.org) kirjoitti:",
    f"пн, 1 мар. 2021 г. в 10:15, {BOB}:",
    "-- \nAnn Ek, Director",
    "Sent from my iPhone",
    "From: Bob Ek Sent: Monday To: Ann Subject: Lunch",
    f"发件人: {BOB}\n发送时间: 2021年3月1日 10:15\n收件人: Ann",
]
ATTRIBUTIONS = ["Bob wrote:", "Bob Ek schrieb:", "Bob kirjoitti:", "01.03.2021 10:15, Bob пишет:"]
PAGES = [
    f'<div id="divRplyFwdMsg"><b>From:</b> Bob<br><b>Sent:</b> Monday</div><div>{THEIRS}</div>',
    '<div style="border-top:solid #E1E1E1 1.0pt"><p class=MsoNormal><b><span>Von:</span></b>\n'
    f"Bob<br><b>Gesendet:</b> Montag<o:p></o:p></p></div><p class=MsoNormal>{THEIRS}</p>",
    f'<div class="ydp1yahoo_quoted"><div><div>Bob said:</div></div><div>{THEIRS}</div></div>',
    f'<div class="gmail_quote"><div>Bob wrote:</div><blockquote>{THEIRS}</blockquote></div>',
    f'<div>On Monday, Bob wrote:</div><blockquote type="cite"><p>{THEIRS}</blockquote>',
    f"<table><tr><th>From:<td>Bob<tr><th>Subject:<td>Lunch</table>{THEIRS}",
    '<div id="Signature"><p>Ann Ek, Director</div>',
]
OWN_TEXTS = [
    "In 1946 Orwell wrote:\nGood prose is like a pane.",
    "The plan is this:\nWhen: Friday at 10:15\nWhere: the park\nBring: a hat",
    "From here on it is easy.\nNote: take a coat.",
    "Write to ann@example.org as follows:\nDear Ann.",
    "--- Agenda ---\nLunch first.\n____________\nThen work.",
]


def lines(text):
    return list(filter(None, replies.own_text(text).splitlines()))


@pytest.mark.parametrize("introduction", INTRODUCTIONS)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_an_earlier_message_below_the_answer_is_left_out(introduction, gap):
    assert lines(gap.join([MINE, introduction, THEIRS])) == [MINE]


@pytest.mark.parametrize("attribution", ATTRIBUTIONS + INTRODUCTIONS[20:26])
def test_answers_between_and_below_marked_quotations_are_kept(attribution):
    text = f"{attribution}\n> {THEIRS}\n>> From: Ann\n>> To: Bob\n\n{MINE}\n> {THEIRS}\nBye."
    assert lines(text) == [MINE, "Bye."]


@pytest.mark.parametrize("page", PAGES)
def test_quotations_in_html_mail_are_left_out(page):
    assert lines(html.prose(f"<div>{MINE}</div>{page}", as_mail=True)) == [MINE]


@pytest.mark.parametrize("text", OWN_TEXTS)
def test_own_text_that_looks_like_a_quotation_stays(text):
    assert lines(text) == text.splitlines()


def test_no_thread_lets_anything_through_however_it_is_stacked():
    rng = random.Random(3)
    for _ in range(300):
        text = THEIRS
        for answer in [THEIRS] * rng.randrange(3) + [MINE]:
            if rng.random() < 0.5:
                text = f"{answer}\n\n{rng.choice(INTRODUCTIONS)}\n\n{text}"
            else:
                quoted = f"{rng.choice(ATTRIBUTIONS)}\n> " + text.replace("\n", "\n> ")
                text = "\n\n".join(rng.sample([answer, quoted], 2))
        assert lines(text) == [MINE]
