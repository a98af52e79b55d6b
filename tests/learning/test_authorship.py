import random

from nextword_desktop.learning.authorship import Authorship
from nextword_desktop.text.buffer import Buffer, Place


def test_only_wholly_typed_words_are_handed_over_whatever_the_edits():
    """Typed letters are all "a" and the others all "o", so the text itself says who wrote it."""
    rng = random.Random(16)
    for _ in range(300):
        buffer, authorship = Buffer(["oo oo", "ooo"], ["\n"]), Authorship()
        for _ in range(12):
            places = (Place(rng.randrange(4), rng.randrange(8)) for _ in range(rng.randint(1, 2)))
            ends = sorted(map(buffer.clamp, places))
            typed = rng.random() < 0.7
            text = "".join(rng.choices("aaa \n" if typed else "ooo \n", k=rng.randrange(5)))
            change = buffer.change(ends[0], ends[-1], text)
            buffer.apply(change)
            authorship.note(change, typed=typed)
        taken = " ".join(authorship.take(buffer.lines)).split()
        expected = [word for word in " ".join(buffer.lines).split() if "o" not in word]
        assert [word for word in taken if not word.startswith("\0")] == expected
        assert authorship.take(buffer.lines) == []
