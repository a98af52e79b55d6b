import random

from nextword_desktop.model.vocabulary import Vocabulary

TOKENS = """us US Us uS über Über uber UBER don't dont Don't Dont we'll well Well I i iPhone
    IPhone Straße STRASSE strasse straße İz iz ǅa e.g. , <url> <s> café cafe Cafè"""


def test_finding_all_tokens_is_finding_each():
    rng, tokens = random.Random(12), TOKENS.split()
    for _ in range(200):
        vocabulary = Vocabulary.of(rng.sample(tokens, rng.randrange(len(tokens))))
        each = [[vocabulary.find(t), vocabulary.find(t, case_hidden=True)] for t in tokens]
        assert vocabulary.find_all(tokens).tolist() == each
