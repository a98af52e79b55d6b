"""The methods with dictionaries, straight from their definitions."""

from collections import Counter, defaultdict

from nextword_desktop.training.smoothing import good_turing


class Reference:
    """Modified Kneser-Ney."""

    def __init__(self, sources, order, weights):
        """Each source is a list of sentences, and each sentence a list of words."""
        self.order = order
        uses, weighted = Counter(), Counter()
        for sentences, weight in zip(sources, weights, strict=True):
            for sentence in sentences:
                tokens = ("<s>", *sentence)
                for end in range(2, len(tokens) + 1):
                    for start in range(max(0, end - order), end):
                        uses[tokens[start:end]] += 1
                        weighted[tokens[start:end]] += weight
        self.tokens = {gram[-1] for gram in uses} | {"<unknown>"}

        self.counts, self.masses = Counter(), Counter()
        for gram in uses:
            if len(gram) == order or gram[0] == "<s>":
                self.counts[gram], self.masses[gram] = uses[gram], weighted[gram]
            if len(gram) > 1:
                self.counts[gram[1:]] += 1
                self.masses[gram[1:]] += weighted[gram] / uses[gram]
        self.followers = defaultdict(list)
        for gram in self.counts:
            self.followers[gram[:-1]].append(gram)
        self.discounts = {length: self.estimate(length) for length in range(1, order + 1)}

    def estimate(self, length):
        n = Counter(count for gram, count in self.counts.items() if len(gram) == length)
        if all(n[k] for k in (1, 2, 3, 4)):
            y = n[1] / (n[1] + 2 * n[2])
            found = [1 - 2 * y * n[2] / n[1], 2 - 3 * y * n[3] / n[2], 3 - 4 * y * n[4] / n[3]]
            if min(found) > 0:
                return found
        return [0.5, 1.0, 1.5]

    def kept(self, gram):
        count = self.counts.get(gram, 0)
        discount = self.discounts[len(gram)][min(count, 3) - 1]
        return self.masses[gram] * (count - discount) / count if count else 0

    def probability(self, context, word):
        context = tuple(context)[1 - self.order :] if self.order > 1 else ()
        lower = self.probability(context[1:], word) if context else 1 / len(self.tokens)
        grams = self.followers[context]
        if not grams:
            return lower
        total = sum(self.masses[gram] for gram in grams)
        spare = total - sum(map(self.kept, grams))
        return (self.kept((*context, word)) + spare * lower) / total


class PlainCounts:
    """The other methods. Each gives a score for every token."""

    def __init__(self, sentences, order):
        self.after = defaultdict(Counter)
        for sentence in sentences:
            tokens = ("<s>", *sentence)
            for end in range(1, len(tokens)):
                for start in range(max(0, end - order + 1), end + 1):
                    self.after[tokens[start:end]][tokens[end]] += 1
        self.tokens = {*self.after[()], "<unknown>"}

    def stupid_backoff(self, context):
        lower = self.stupid_backoff(context[1:]) if context else dict.fromkeys(self.tokens, 0)
        seen = self.after[context]
        return {w: seen[w] / seen.total() if w in seen else 0.4 * lower[w] for w in self.tokens}

    def add_one(self, context):
        if not (seen := self.after[context]):
            return self.add_one(context[1:])
        return {w: (seen[w] + 1) / (seen.total() + len(self.tokens)) for w in self.tokens}

    def katz(self, context):
        lower = self.katz(context[1:]) if context else dict.fromkeys(self.tokens, 1)
        if not (seen := self.after[context]):
            return lower
        rivals = (each for other, each in self.after.items() if len(other) == len(context))
        having = Counter(count for each in rivals for count in each.values())
        ratios = dict(enumerate(good_turing([having[count] for count in range(8)]), 1))
        kept = {word: count * ratios.get(count, 1) for word, count in seen.items()}
        total = seen.total() + (kept == seen)
        unseen = sum(lower[word] for word in self.tokens if word not in seen)
        alpha = (1 - sum(kept.values()) / total) / unseen
        return {w: kept[w] / total if w in seen else alpha * lower[w] for w in self.tokens}
