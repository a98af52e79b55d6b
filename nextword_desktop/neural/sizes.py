"""Which size of the neural model suits a computer and its user."""

from nextword_desktop.errors import NextwordError
from nextword_desktop.neural.releases import DEFAULT, RELEASES, Release

SHARE_OF_CORES = 0.5
"""What the window lets the model use."""
_SHORTEST_WAIT, _LONGEST_WAIT = 0.05, 0.7
_SHARE_OF_A_GAP = 1 / 3
_FOR_THE_SYSTEM_MB = 1000
# A recommended size leaves room for other programs.
_SHARE_OF_MEMORY = 0.5


def wait_for(seconds_a_key: float) -> float:
    """How long someone who writes at this pace can wait for suggestions."""
    return min(max(seconds_a_key * _SHARE_OF_A_GAP, _SHORTEST_WAIT), _LONGEST_WAIT)


def memory_mb() -> int:
    import psutil

    return int(psutil.virtual_memory().total) // 10**6


def check_fit(release: Release) -> None:
    if release.memory_mb + _FOR_THE_SYSTEM_MB > (total := memory_mb()):
        raise NextwordError(
            f"{release.name} does not fit: it needs {release.memory_mb:,} MB of memory beside"
            f" {_FOR_THE_SYSTEM_MB:,} MB for the system, and this computer has {total:,} MB."
        )


def recommended(seconds_a_megabyte: float, seconds_a_key: float) -> str:
    """The largest that has room, and that answers in time. The speed is from `speed.measure`."""
    room, wait = memory_mb() * _SHARE_OF_MEMORY, wait_for(seconds_a_key)
    suitable = [
        size
        for size, release in RELEASES.items()
        if release.memory_mb <= room and release.installed_mb * seconds_a_megabyte <= wait
    ]
    return suitable[-1] if suitable else DEFAULT
