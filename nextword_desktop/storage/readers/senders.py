"""Whose mail is the user's. A mailbox can as well be an inbox, full of other people's words."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.readers import mail
from nextword_desktop.storage.readers.source import MAIL, TextSource

_MOST_LISTED = 10


class SendersError(NextwordError):
    """The user has to say which of the senders they are."""

    def __init__(self, problem: str, senders: Counter[str]) -> None:
        self.senders = senders.most_common()
        """Each with its number of messages, the commonest first."""
        listed = [f"{sender} ({count:,})" for sender, count in self.senders[:_MOST_LISTED]]
        if len(senders) > _MOST_LISTED:
            listed.append(f"and {len(senders) - _MOST_LISTED:,} more")
        super().__init__(
            f"{problem} The senders and their messages: {', '.join(listed)}."
            " Name yours with --sender ADDRESS."
        )


def only_own_mail(
    sources: Sequence[TextSource],
    own: Collection[str] | None,
    cancelled: Callable[[], bool] = lambda: False,
) -> list[TextSource]:
    """The sources, with their mail narrowed to the senders in `own`.

    Without `own`, all the mail must have one sender.
    """
    counts = [_senders(source, cancelled) for source in sources]
    everyone: Counter[str] = Counter()
    for count in counts:
        everyone.update(count)
    del everyone[""]
    if cancelled():
        return []
    if own is None:
        if len(everyone) > 1:
            raise SendersError("The mail is from several senders.", everyone)
        return list(sources)
    chosen = frozenset(
        mail.sender(f"From: {each}".encode(errors="replace")) for each in own if each
    )
    if everyone and (absent := sorted(chosen.difference(everyone))):
        raise SendersError(f"No message is from {absent[0]}.", everyone)
    if others := sum(count for sender, count in everyone.items() if sender not in chosen):
        sources[0].skip(f"the messages of other senders: {others:,}")
    return [
        replace(source, senders=chosen)
        for source, count in zip(sources, counts, strict=True)
        if not count or "" in count or not chosen.isdisjoint(count)
    ]


def _senders(source: TextSource, cancelled: Callable[[], bool]) -> Counter[str]:
    senders: Counter[str] = Counter()
    with source.reading():
        if not cancelled() and source.kind in MAIL:
            with source.open() as file:
                for message in mail.messages(file):
                    if cancelled():
                        break
                    senders[mail.sender(message)] += 1
    return senders
