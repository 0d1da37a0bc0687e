"""The precedents of one slot: what the target answered where the witnesses had such sounds."""

from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array
from .._compute.jit import helper, inner_loop, kernel, slots
from .precedents import CELL, KEYS, NO_ANSWER, TRAIT, Index, Lessons, Questions, Target
from .sites import Blocks

# What a precedent shares with a witness's cell. All but the first include the sound itself.
SHARES = slots("sound_class", "sound", "before", "after", "place", "both", "far", "class_after")
# What the precedents that are alike in all the witnesses together say for an answer.
VOTE = slots("broad", "narrow", "nearest", "agreeing", "first_guess")
_FULL_MATCH = 1.0 + 0.25 + 0.25 + 0.1 + 0.1
_PLAIN_SHARE, _PLAIN_SAMPLE = 0.3, 64
_ABSENCE = 0.3  # how far a language that a precedent lacks counts as differing


class Recalled(NamedTuple):
    """Room for one slot's precedents. Answers are numbered anew, as they are met."""

    number: Array  # of each answer, or 0, which holds the sums of them all
    answer: Array  # of each number
    counts: Array  # by number, witness and `SHARES`
    votes: Array  # by number and `VOTE`
    met: Array  # the slots and sets of the precedents
    likeness: Array  # for each slot: its score, and the weight of the witnesses that agree
    shared: Array  # for each set, the weight of the witnesses that it has


@helper
def room_for(target: Target, answers: int, witnesses: int) -> Recalled:
    return Recalled(
        np.zeros(answers, np.int32),
        np.empty(answers + 1, np.int32),
        np.empty((answers + 1, witnesses, len(SHARES)), np.float32),
        np.empty((answers + 1, len(VOTE)), np.float32),
        np.empty((len(target.answer) + 1, 2), np.int32),
        np.zeros((len(target.answer), 2), np.float32),
        np.zeros(len(target.answer) // 3, np.float32),  # A set has three slots at least.
    )


@inner_loop
def _clear(found: Recalled, number: int, witnesses: int) -> None:
    for witness in range(witnesses):
        for share in range(len(SHARES)):
            found.counts[number, witness, share] = 0
    for vote in range(len(VOTE)):
        found.votes[number, vote] = 0


@inner_loop
def note(found: Recalled, answer: int, answers: int, witnesses: int) -> int:
    """Number an answer if it is new, and return how many there are."""
    if found.number[answer]:
        return answers
    found.number[answer], found.answer[answers + 1] = answers + 1, answer
    _clear(found, answers + 1, witnesses)
    return answers + 1


@inner_loop
def weigh_sets(
    index: Index, target: Target, languages: Array, weights: Array, witnesses: int, sign: int,
    found: Recalled,
) -> None:  # fmt: skip
    """Fill `shared`, or with a `sign` of 0 empty it. A word has one cell in its last slot."""
    for witness in range(witnesses):
        stop = (languages[witness] + 1) * KEYS
        for entry in range(target.starts[stop - KEYS // 3], target.starts[stop]):
            set_ = index.cells[target.cells[entry], CELL.set]
            found.shared[set_] = sign * (found.shared[set_] + weights[witness])


@inner_loop
def recall(
    index: Index, target: Target, cells: Array, place: int, languages: Array, weights: Array,
    witnesses: int, own_set: int, most: int, found: Recalled,
) -> int:  # fmt: skip
    """Count the precedents outside `own_set`, and return how many different answers they have.

    Of more than `most` for a witness, an even sample is taken.
    """
    _clear(found, 0, witnesses)
    known, counts = index.cells, found.counts
    answers, met, all_weight = 0, 0, np.float32(0)
    for witness in range(witnesses):
        own, weight = cells[witness, place], weights[witness]
        all_weight += weight
        key = languages[witness] * KEYS + own[CELL.key]
        start, stop = target.starts[key], target.starts[key + 1]
        for entry in range(start, stop, (stop - start) // most + 1):
            cell = np.uint64(target.cells[np.uint64(entry)])
            if known[cell, CELL.set] == own_set:
                continue
            slot = np.uint64(known[cell, CELL.slot])
            answer = np.uint64(target.answer[slot])
            if not found.number[answer]:
                answers = note(found, np.int64(answer), answers, witnesses)
            number = np.uint64(found.number[answer])
            same = np.float32(known[cell, CELL.sound] == own[CELL.sound])
            before = np.float32(known[cell, CELL.before] == own[CELL.before])
            after = np.float32(known[cell, CELL.after] == own[CELL.after])
            alike = np.float32(known[cell, CELL.place] == own[CELL.place])
            far = np.float32(known[cell, CELL.far] == own[CELL.far])
            counts[number, witness, SHARES.sound_class] += np.float32(1)
            counts[number, witness, SHARES.sound] += same
            counts[number, witness, SHARES.before] += same * before
            counts[number, witness, SHARES.after] += same * after
            counts[number, witness, SHARES.place] += same * alike
            counts[number, witness, SHARES.both] += same * before * after
            counts[number, witness, SHARES.far] += same * far
            counts[number, witness, SHARES.class_after] += after
            found.met[met, 0], found.met[met, 1] = slot, known[cell, CELL.set]
            met += found.likeness[slot, 0] == 0
            score = np.float32(0.35) + np.float32(0.65) * same + np.float32(0.25) * (before + after)
            found.likeness[slot, 0] += weight * (score + np.float32(0.1) * (alike + far))
            found.likeness[slot, 1] += weight * same

    for entry in range(met):
        slot, shared = np.uint64(found.met[entry, 0]), found.shared[found.met[entry, 1]]
        number = np.uint64(found.number[target.answer[slot]])
        most_score = np.float32(_FULL_MATCH) * (
            shared + np.float32(_ABSENCE) * (all_weight - shared)
        )
        likeness = found.likeness[slot, 0] / most_score
        broad = (likeness * likeness) * (likeness * likeness)
        found.votes[number, VOTE.broad] += broad
        found.votes[number, VOTE.narrow] += broad * broad * broad
        found.votes[number, VOTE.nearest] = max(found.votes[number, VOTE.nearest], likeness)
        agrees = found.likeness[slot, 1] > np.float32(0.999) * shared
        found.votes[number, VOTE.agreeing] += np.float32(agrees) * shared / all_weight
        found.likeness[slot, 0] = found.likeness[slot, 1] = 0
    for each in range(1, answers + 1):
        for witness in range(witnesses):
            for share in range(len(SHARES)):
                counts[0, witness, share] += counts[each, witness, share]
        for vote in range(len(VOTE)):
            found.votes[0, vote] += found.votes[each, vote]
    return answers


def plain_answers(index: Index, lessons: Lessons, blocks: Blocks) -> Array:
    """The lessons' answers that need no closer look, and `NO_ANSWER` for the others.

    They are those of the empty slots, and those that the best witness's sound often has elsewhere.
    """
    plain = lessons.given.copy()
    _doubt(index, lessons.target, blocks, lessons.questions, lessons.answers.longer, plain)
    return plain


@kernel
def _doubt(
    index: Index, target: Target, blocks: Blocks, questions: Questions, gap: int, given: Array
) -> None:
    for question, set_ in enumerate(questions.set):
        row = questions.witnesses[question, 0]
        for at in range(questions.starts[question] + 1, questions.starts[question + 1] - 1):
            sound = blocks.sound[blocks.cells[row] + questions.places[at]]
            if sound == 0 and given[at] == gap:
                continue
            key = blocks.language[row] * KEYS + index.traits[sound, TRAIT.sound_class]
            start, stop, met, alike = target.starts[key], target.starts[key + 1], 1, 0
            for entry in range(start, stop, (stop - start) // _PLAIN_SAMPLE + 1):
                cell = index.cells[target.cells[entry]]
                counts = (cell[CELL.sound] == sound) & (cell[CELL.set] != set_)
                met += counts
                alike += counts & (target.answer[cell[CELL.slot]] == given[at])
            if alike < _PLAIN_SHARE * met:
                given[at] = NO_ANSWER
