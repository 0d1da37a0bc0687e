"""Slow, obvious versions of the kernels, written from the formulas in Dellert (2018)."""

import math
from collections import Counter
from functools import cache
from itertools import combinations


def information(word, language):
    """Section 4.1, for a word among all words of its language."""
    padded = [["#", "#", *each, "#", "#"] for each in language]
    trigrams = Counter(tuple(each[i : i + 3]) for each in padded for i in range(len(each) - 2))
    total, symbols = trigrams.total(), len({symbol for each in padded for symbol in each})

    def count(*pattern):
        seen = sum(
            number
            for trigram, number in trigrams.items()
            if all(wanted in (None, found) for wanted, found in zip(pattern, trigram, strict=True))
        )
        if None in pattern:
            return 1.2 * seen + 0.2 * total / symbols**2
        return seen + 0.2 * total / symbols**3

    word = ["#", "#", *word, "#", "#"]
    return [
        -math.log(
            (count(a, b, c) + count(b, c, d) + count(c, d, e))
            / (count(a, b, None) + count(b, None, d) + count(None, d, e))
        )
        for a, b, c, d, e in (word[i : i + 5] for i in range(len(word) - 4))
    ]


def column_weight(a, b):
    """Each side is a (symbol, information) pair, or None for a gap."""
    a, b = a or b, b or a
    return math.sqrt((a[1] ** 2 + b[1] ** 2) / 2)


def column_score(a, b, score):
    return score(a[0] if a else 0, b[0] if b else 0) * column_weight(a, b)


def best_score(first, second, score):
    """Equation 1, with `max` for its `min`."""

    @cache
    def best(i, j):
        options = []
        if i and j:
            options.append(best(i - 1, j - 1) + column_score(first[i - 1], second[j - 1], score))
        if i:
            options.append(best(i - 1, j) + column_score(first[i - 1], None, score))
        if j:
            options.append(best(i, j - 1) + column_score(None, second[j - 1], score))
        return max(options, default=0)

    return best(len(first), len(second))


def best_local_score(first, second, score, gap):
    """Smith and Waterman's recursion, with the mean of the two weights on each match."""

    @cache
    def ending_at(i, j):
        if not (i and j):
            return 0
        (a, weight_a), (b, weight_b) = first[i - 1], second[j - 1]
        match = ending_at(i - 1, j - 1) + score(a, b) * (weight_a + weight_b) / 2
        return max(0, match, ending_at(i - 1, j) + gap, ending_at(i, j - 1) + gap)

    return max(ending_at(i + 1, j + 1) for i in range(len(first)) for j in range(len(second)))


def edit_distance(first, second):
    unweighted = [[(symbol, 1) for symbol in word] for word in (first, second)]
    return -best_score(*unweighted, lambda a, b: -(a != b)) / max(len(first), len(second))


def distance(score, columns, first_self, second_self):
    """Section 5, dividing by the alignment's length as the author's program does."""
    return 1 - 2 * (score / columns) / (first_self + second_self)


def pmi(observed, expected):
    """Equation 3, with a fifth of each table's mass added evenly."""

    def smoothed(counts):
        total, cells = sum(map(sum, counts)), len(counts) * len(counts[0])
        return [[(count + 0.2 * total / cells) / (1.2 * total) for count in row] for row in counts]

    rows = zip(smoothed(observed), smoothed(expected), strict=True)
    return [[math.log(p / q) for p, q in zip(*pair, strict=True)] for pair in rows]


def upgma(matrix, threshold):
    def mean(pair):
        return sum(matrix[i][j] for i in pair[0] for j in pair[1]) / (len(pair[0]) * len(pair[1]))

    sets = {frozenset([item]) for item in range(len(matrix))}
    while len(sets) > 1 and mean(closest := min(combinations(sets, 2), key=mean)) <= threshold:
        sets = sets - set(closest) | {closest[0] | closest[1]}
    return sets
