"""The file that an open text belongs to, and whether the two still agree."""

from pathlib import Path

from nextword_desktop.storage.disk import Fingerprint, fingerprint
from nextword_desktop.storage.encoding import Encoding
from nextword_desktop.storage.recovery import Origin


class FileState:
    """A `version` is any object that stands for one state of the text, such as an undo step."""

    def __init__(self, origin: Origin, version: object = None, chosen_codec: str = "") -> None:
        """The file holds `version` of the text. `chosen_codec` overrides detection."""
        self.origin, self._saved_version, self._chosen_codec = origin, version, chosen_codec
        self.seen_on_disk = origin.fingerprint
        self.diverged = False
        """The text differs from the file in a way that undo cannot reverse."""

    @property
    def codec_to_open(self) -> str:
        """Empty for detection. An encoding that has not been saved yet is not the file's."""
        return "" if self.diverged else self._chosen_codec

    def is_modified(self, version: object, *, is_empty: bool) -> bool:
        differs = self.diverged or version is not self._saved_version
        return differs and bool(self.origin.path or not is_empty)

    def after_saving(self, origin: Origin, version: object) -> FileState:
        return FileState(origin, version, self._chosen_codec and origin.encoding.codec)

    def choose_encoding(self, encoding: Encoding) -> None:
        self.origin = self.origin._replace(encoding=encoding, round_trips=True)
        self._chosen_codec, self.diverged = encoding.codec, True

    def allow_overwriting(self) -> None:
        self.origin = self.origin._replace(fingerprint=self.seen_on_disk)

    @property
    def has_conflict(self) -> bool:
        return not _same(self.seen_on_disk, self.origin.fingerprint)

    def is_gone_from_disk(self) -> bool:
        """Whether the saved text was deleted or replaced. It reads the disk."""
        path, _, saved, _ = self.origin
        return bool(path and saved and not _same(fingerprint(path, self.seen_on_disk), saved))

    def is_new_format(self, path: Path) -> bool:
        """False if a file with this extension is known to hold text, since ours did."""
        own = self.origin.path
        return not (own and self.origin.fingerprint and own.suffix.lower() == path.suffix.lower())

    def see(self, found: Fingerprint | None) -> bool:
        """Note what is on the disk now. True if that is news."""
        is_news = not _same(found, self.seen_on_disk)
        self.seen_on_disk = found
        self.diverged |= is_news and self.has_conflict  # The text now exists nowhere else.
        return is_news


def _same(one: Fingerprint | None, other: Fingerprint | None) -> bool:
    return (one and one.digest) == (other and other.digest)
