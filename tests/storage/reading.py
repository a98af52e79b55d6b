"""What learning and building read of a file."""

from nextword_desktop.learning.importing import learn_from_files
from nextword_desktop.training.sources import find_sources


class Listener:
    """Stands where the learner does, and keeps the paragraphs that it is given."""

    def __init__(self):
        self.paragraphs = []

    def start_import(self):
        return self

    def learn(self, paragraphs):
        self.paragraphs += paragraphs
        return len(paragraphs)


def imported(path, senders=None):
    listener = Listener()
    report = learn_from_files(listener, [path], lambda *_: None, lambda: False, senders)
    return listener.paragraphs, report


def paragraphs(path):
    return imported(path)[0]


def built_from(path, senders=()):
    sources = find_sources([path], senders=senders)
    return "".join(block for source in sources for block in source.blocks()).splitlines()
