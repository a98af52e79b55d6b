"""Row-column scanning. Rows light up in turn, a press enters one, and a second takes an item.

It has no clock: a timer, a second switch or a simulated user calls `step`.
"""

from collections.abc import Iterable, Sequence


class Scanner[Target]:
    def __init__(self, row_rounds: int = 1, rest_rounds: int = 0) -> None:
        self.row_rounds = row_rounds
        """A row that was entered is left again after so many rounds without a press."""
        self.rest_rounds = rest_rounds
        """After so many rounds through all the rows it rests, unless this is 0."""
        self.rows: Sequence[Sequence[Target]] = ()
        self.row = 0
        self.column: int | None = None
        """None until a row is entered."""
        self.rounds = 0
        """Through all the rows, since the last press."""
        self._rounds_left = 0

    def start(self, rows: Iterable[Sequence[Target]]) -> None:
        self.rows, self.row, self.column = [row for row in rows if row], 0, None
        if len(self.rows) == 1:  # There is nothing to choose among rows.
            self.rows = [[target] for target in self.rows[0]]

    @property
    def is_resting(self) -> bool:
        return 0 < self.rest_rounds <= self.rounds

    @property
    def lit(self) -> Sequence[Target]:
        row = self.rows[self.row] if self.rows else ()
        return row if self.column is None else row[self.column : self.column + 1]

    @property
    def is_at_first(self) -> bool:
        """Whether the first row, or the first item of a row, is lit."""
        return (self.row if self.column is None else self.column) == 0

    def step(self) -> None:
        if self.is_resting:
            return
        if self.column is None:
            self.row = (self.row + 1) % max(len(self.rows), 1)
            self.rounds += self.row == 0
        else:
            self.column = (self.column + 1) % len(self.rows[self.row])
            self._rounds_left -= self.column == 0
            if not self._rounds_left:
                self.row, self.column = 0, None

    def press(self) -> Target | None:
        """The target that this chooses, if it does not just enter a row or end a rest."""
        lit, self.rounds = () if self.is_resting else self.lit, 0
        if len(lit) > 1:
            self.column, self._rounds_left = 0, self.row_rounds
            return None
        self.row, self.column = 0, None
        return lit[0] if lit else None


def cheapest_first(lengths: Sequence[int]) -> list[tuple[int, int]]:
    """The places in rows of these lengths, by how many steps it takes to reach them."""
    places = ((row, column) for row, length in enumerate(lengths) for column in range(length))
    return sorted(places, key=sum)
