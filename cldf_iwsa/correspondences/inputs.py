"""What the ranker is told of each answer that a slot may have."""

from functools import cache
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array
from .._compute.jit import inner_loop, slots
from ..alignment.features import LETTERS, TONE, VOWEL, trait_matrix
from ..alignment.trained import shipped_weights
from .precedents import (
    CELL,
    END,
    INNER,
    START,
    TRAIT,
    Target,
)
from .recall import SHARES, VOTE, Recalled

_COMPARED = (
    "mixed", "log_mixed", "log_sound", "close_mixed", "converse", "broad", "narrow", "nearest",
    "resemblance",
)  # fmt: skip
_OF_SLOT = (
    "witnesses", "all_weight", "best_rating", "best_sameness", "words", "is_start", "is_end",
    "is_first", "is_last", "gaps", "long_gaps", "gap_changes", "vowels", "tones", "unanimity",
    "precedents", "close_precedents", "unseen", "votes", "agreeing_sites", "length",
    *(f"top_{name}" for name in _COMPARED),
)  # fmt: skip
INPUT = slots(
    *(f"by_{name}" for name in SHARES._fields), *(f"close_{name}" for name in SHARES._fields),
    *_COMPARED, *(f"less_{name}" for name in _COMPARED),
    "sure",
    "log_close",
    "log_narrow",
    "log_both",
    "log_most",
    "same_rating",
    "most_mixed", "most_both", "least_sound", "best_mixed", "support", "close_support", "attested",
    "agreeing", "agreeing_share", "same", "close_same", "best_same", "same_unseen", "same_letter",
    "same_class", "same_marks", "most_resemblance", "frequency", "is_new", "is_empty", "is_long",
    "is_vowel", "is_tone", "is_boundary", "is_other", *_OF_SLOT,
    # These depend on the answers before, and `sequence.py` fills them in.
    "followed", "followed_gain", "alone", "by_kinds", "by_one", "by_two", "by_vowel", "by_onset",
    "next_by_kinds", "next_by_one", "next_by_two", "repeats", "after_gap", "after_loss",
    "after_gain", "after_surprise", "at_start",
)  # fmt: skip
_COMPARISONS = len(_COMPARED)


class Witnesses(NamedTuple):
    size: int
    language: Array
    weight: Array  # These add up to 1.
    close: Array  # weights that favour the best language more
    cells: Array


@cache
def resemblance() -> Array:
    """For each two letters, how apt the aligner finds them to correspond."""
    weights = shipped_weights()
    scores = weights.sound_scores(trait_matrix(LETTERS, weights.names), np.arange(len(LETTERS)))
    table = scores[:, :, 0] - (scores[:, :, 0].diagonal() + scores[:, :, 0].diagonal()[:, None]) / 2
    table = np.exp(table.clip(None, 0) / 4)
    table[0] = table[:, 0] = 0
    table[0, 0] = 1
    return np.ascontiguousarray(table, np.float32)


@inner_loop
def by_counts(
    target: Target, witnesses: Witnesses, place: int, side: int, number: int, sound: int,
    seen: int, found: Recalled, out: Array, chances: Array,
) -> None:  # fmt: skip
    """How likely each witness makes an answer. Each count is smoothed towards a broader one."""
    one, half = np.float32(1), np.float32(0.5)
    frequency = np.float32((seen + 0.1) / (target.totals[side] + 5))
    out[INPUT.least_sound] = 1
    for witness in range(witnesses.size):
        own, every = found.counts[number, witness], found.counts[0, witness]
        weight, close = witnesses.weight[witness], witnesses.close[witness]
        language = witnesses.language[witness]
        same = np.float32(sound == (side == INNER) * witnesses.cells[witness, place, CELL.sound])
        sameness = np.float32(target.sameness[language])
        prior = sameness * same + (one - sameness) * frequency
        by_class = (own[SHARES.sound_class] + prior) / (every[SHARES.sound_class] + one)
        by_sound = (own[SHARES.sound] + half * (prior + by_class)) / (every[SHARES.sound] + one)
        mixed = by_both = np.float32(0)
        for share in range(len(SHARES)):
            chance = (own[share] + 2 * by_sound) / (every[share] + np.float32(2))
            if share <= SHARES.sound:
                chance = by_sound if share == SHARES.sound else by_class
            elif share == SHARES.both:
                chance = by_both = (own[share] + mixed / 3) / (every[share] + one)
            out[INPUT.by_sound_class + share] += weight * chance
            out[INPUT.close_sound_class + share] += close * chance
            mixed += chance if SHARES.before <= share <= SHARES.far else np.float32(0)
        chances[witness] = mixed = mixed / np.float32(5)
        out[INPUT.mixed] += weight * mixed
        out[INPUT.close_mixed] += close * mixed
        out[INPUT.log_mixed] += weight * np.log(mixed + np.float32(1e-3))
        out[INPUT.log_sound] += weight * np.log(by_sound + np.float32(1e-3))
        # How well the answer explains the witness's sound, as a proto-sound must.
        met = max(np.float32(seen * target.coverage[language]), own[SHARES.sound])
        converse = (own[SHARES.sound] + half * same + np.float32(0.03)) / (met + one)
        out[INPUT.converse] += weight * np.log(converse)
        out[INPUT.sure] += weight * mixed * mixed * mixed
        out[INPUT.log_close] += close * np.log(mixed + np.float32(1e-3))
        out[INPUT.same_rating] = max(out[INPUT.same_rating], same * sameness)
        out[INPUT.most_mixed] = max(out[INPUT.most_mixed], mixed)
        out[INPUT.most_both] = max(out[INPUT.most_both], by_both)
        out[INPUT.least_sound] = min(out[INPUT.least_sound], by_sound)
        out[INPUT.support] += weight * own[SHARES.sound]
        out[INPUT.close_support] += weight * own[SHARES.both]
        out[INPUT.attested] += weight * np.float32(own[SHARES.sound] > 0)
        out[INPUT.same] += weight * same
        out[INPUT.close_same] += close * same
        out[INPUT.same_unseen] += weight * same / (every[SHARES.sound] + one)
        if witness == 0:
            out[INPUT.best_mixed], out[INPUT.best_same] = mixed, same
    own, every = found.votes[number], found.votes[0]
    out[INPUT.support] = np.log(one + out[INPUT.support])
    out[INPUT.close_support] = np.log(one + out[INPUT.close_support])
    out[INPUT.broad] = own[VOTE.broad] / (every[VOTE.broad] + 0.05)
    out[INPUT.narrow] = own[VOTE.narrow] / (every[VOTE.narrow] + 0.001)
    out[INPUT.log_narrow] = np.log(out[INPUT.narrow] + 0.003)
    out[INPUT.log_both] = np.log(out[INPUT.by_both] + 0.001)
    out[INPUT.log_most] = np.log(out[INPUT.mixed] + 0.001)
    out[INPUT.nearest] = own[VOTE.nearest]
    out[INPUT.agreeing] = np.log(one + own[VOTE.agreeing])
    out[INPUT.agreeing_share] = own[VOTE.agreeing] / (every[VOTE.agreeing] + half)
    out[INPUT.frequency], out[INPUT.is_new] = np.log(frequency), seen == 0


@inner_loop
def by_sounds(
    traits: Array, resemblance: Array, witnesses: Witnesses, place: int, side: int, sound: int,
    out: Array,
) -> None:  # fmt: skip
    own = traits[sound]
    out[INPUT.is_empty], out[INPUT.is_boundary] = sound == 0, own[TRAIT.kind] == TONE - 1
    out[INPUT.is_vowel], out[INPUT.is_tone] = own[TRAIT.kind] == VOWEL, own[TRAIT.kind] == TONE
    for witness in range(witnesses.size if side == INNER else 0):
        other = traits[witnesses.cells[witness, place, CELL.sound]]
        weight, alike = (
            witnesses.weight[witness],
            resemblance[own[TRAIT.letter], other[TRAIT.letter]],
        )
        out[INPUT.same_letter] += weight * (own[TRAIT.letter] == other[TRAIT.letter])
        out[INPUT.same_class] += weight * (own[TRAIT.sound_class] == other[TRAIT.sound_class])
        out[INPUT.same_marks] += weight * (own[TRAIT.marks] == other[TRAIT.marks])
        out[INPUT.resemblance] += weight * alike
        out[INPUT.most_resemblance] = max(out[INPUT.most_resemblance], alike)


@inner_loop
def of_slot(
    traits: Array, target: Target, witnesses: Witnesses, place: int, earlier: int, side: int,
    found: Recalled, out: Array,
) -> None:  # fmt: skip
    cells, best = witnesses.cells, witnesses.language[0]
    out[INPUT.is_start], out[INPUT.is_end] = side == START, side == END
    out[INPUT.witnesses], out[INPUT.words] = np.log(witnesses.size), np.log(1 + target.totals[END])
    out[INPUT.best_rating], out[INPUT.best_sameness] = target.rating[best], target.sameness[best]
    for witness in range(witnesses.size):
        own, weight = cells[witness, place], witnesses.weight[witness]
        sound, every = own[CELL.sound], found.counts[0, witness]
        out[INPUT.gaps] += weight * (sound == 0)
        is_outside = own[CELL.before] == 0 or own[CELL.after] == 0
        out[INPUT.long_gaps] += weight * (sound == 0 and is_outside)
        out[INPUT.gap_changes] += weight * (
            (sound == 0) != (cells[witness, earlier, CELL.sound] == 0)
        )
        out[INPUT.vowels] += weight * (traits[sound, TRAIT.kind] == VOWEL)
        out[INPUT.tones] += weight * (traits[sound, TRAIT.kind] == TONE)
        out[INPUT.unanimity] += weight * (sound == cells[0, place, CELL.sound])
        out[INPUT.precedents] += weight * np.log(np.float32(1) + every[SHARES.sound])
        out[INPUT.close_precedents] += weight * every[SHARES.both] / (every[SHARES.both] + 2)
        out[INPUT.unseen] += weight * (every[SHARES.sound] == 0)
    out[INPUT.votes] = np.log(0.01 + found.votes[0, VOTE.narrow])
    out[INPUT.agreeing_sites] = np.log(1 + found.votes[0, VOTE.agreeing])


@inner_loop
def compare(inputs: Array, count: int) -> None:
    """Set each choice against the best, and give each what the first holds about the slot."""
    inputs[0, INPUT.is_other] = 1
    for number in range(_COMPARISONS):
        top = inputs[1, INPUT.mixed + number]
        for choice in range(2, count):
            top = max(top, inputs[choice, INPUT.mixed + number])
        inputs[0, INPUT.top_mixed + number] = top
        for choice in range(1, count):
            inputs[choice, INPUT.less_mixed + number] = top - inputs[choice, INPUT.mixed + number]
    for choice in range(1, count):
        for feature in range(INPUT.witnesses, INPUT.followed):
            inputs[choice, feature] = inputs[0, feature]
