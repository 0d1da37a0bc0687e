"""The answers that a slot may have, each described for the ranker."""

from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array
from .._compute.jit import inner_loop, kernel
from .inputs import INPUT, Witnesses, by_counts, by_sounds, compare, of_slot, resemblance
from .precedents import (
    CELL,
    END,
    INNER,
    NO_ANSWER,
    START,
    Answers,
    Index,
    Questions,
    Target,
    describe_row,
)
from .recall import SHARES, VOTE, Recalled, note, recall, room_for, weigh_sets
from .sites import Blocks

CHOICES = 8  # The first stands for any answer that is not among the others.
ALL_PRECEDENTS = 1 << 30
_LEAST_GUESS = 0.004


class Candidates(NamedTuple):
    """For each place of some questions, and each of its choices."""

    choices: Array  # how many there are
    answer: Array
    inputs: Array
    chances: Array  # by each witness alone
    weights: Array  # of each question's witnesses


def find_candidates(
    index: Index, target: Target, answers: Answers, blocks: Blocks, questions: Questions,
    is_known: bool = False, most: int = ALL_PRECEDENTS, settled: Array | None = None,
) -> Candidates:  # fmt: skip
    """If the blocks are those that are known, a set is no precedent for itself.

    A place that has an answer in `settled` gets no choices.
    """
    shape, witnesses = (len(questions.places), CHOICES), questions.witnesses.shape
    found = Candidates(
        np.zeros(shape[0], np.int32),
        np.full(shape, NO_ANSWER, np.int32),
        np.zeros((*shape, len(INPUT)), np.float32),
        np.zeros((*shape, witnesses[1]), np.float32),
        np.zeros(witnesses, np.float32),
    )
    found.answer[:, 1] = NO_ANSWER if settled is None else settled
    _describe(index, target, answers, blocks, questions, is_known, most, resemblance(), found)
    return found


@inner_loop
def first_sound(answers: Answers, answer: int) -> int:
    if answer >= answers.longer:
        return answer - answers.longer
    return answers.sounds[answers.starts[answer]]


@kernel
def _describe(
    index: Index, target: Target, answers: Answers, blocks: Blocks, questions: Questions,
    is_known: bool, most: int, resemblance: Array, out: Candidates,
) -> None:  # fmt: skip
    size, widest = questions.witnesses.shape[1], 0
    for set_ in questions.set:
        widest = max(widest, blocks.slots[set_ + 1] - blocks.slots[set_])
    found = room_for(target, answers.longer + len(index.traits), size)
    cells = np.zeros((size, widest, len(CELL)), np.int32)
    language, close = np.zeros(size, np.int32), np.zeros(size, np.float32)
    for question, set_ in enumerate(questions.set):
        width, weight = blocks.slots[set_ + 1] - blocks.slots[set_], out.weights[question]
        count, all_weight, all_close = 0, 0.0, 0.0
        while count < size and questions.witnesses[question, count] >= 0:
            row = questions.witnesses[question, count]
            describe_row(blocks.sound, blocks.cells[row], width, index.traits, cells[count])
            language[count] = blocks.language[row]
            own_rating, best_rating = target.rating[language[count]], target.rating[language[0]]
            odds = own_rating * (1 - best_rating) / (best_rating * (1 - own_rating))
            weight[count] = odds**1.5
            close[count] = weight[count] ** 4
            all_weight, all_close = all_weight + weight[count], all_close + close[count]
            count += 1
        for witness in range(count):
            weight[witness] /= all_weight
            close[witness] /= all_close
        witnesses = Witnesses(count, language, weight, close, cells)
        is_weighed = False
        first, stop = questions.starts[question], questions.starts[question + 1]
        for at in range(first, stop):
            place = questions.places[at]
            side = START if at == first else END if at == stop - 1 else INNER
            if out.answer[at, 1] != NO_ANSWER:
                out.inputs[at, 0, INPUT.gaps] = out.answer[at, 1] == answers.longer
                out.inputs[at, 0, INPUT.is_start] = side == START
                continue
            if not is_weighed:
                weigh_sets(index, target, language, weight, count, 1, found)
                is_weighed = True
            own_set = set_ if is_known else -1
            met = recall(index, target, cells, place, language, weight, count, own_set, most, found)
            met = _shortlist(answers, witnesses, place, side, met, found, out, at)
            for choice in range(1, out.choices[at]):
                answer = out.answer[at, choice]
                seen = target.counts[side, answer] if answer < target.counts.shape[1] else 0
                if is_known:
                    for other in range(first, stop):
                        is_alike = other == at or side == INNER and first < other < stop - 1
                        slot = blocks.slots[set_] + questions.places[other]
                        seen -= is_alike and target.answer[slot] == answer
                row_out = out.inputs[at, choice]
                own = found.number[answer]
                by_counts(
                    target, witnesses, place, side, own, answer - answers.longer, seen, found,
                    row_out, out.chances[at, choice],
                )  # fmt: skip
                sound = first_sound(answers, answer)
                by_sounds(index.traits, resemblance, witnesses, place, side, sound, row_out)
                row_out[INPUT.is_long] = answer < answers.longer
            slot_out = out.inputs[at, 0]
            slot_out[INPUT.all_weight], slot_out[INPUT.length] = all_weight, stop - first
            slot_out[INPUT.is_first], slot_out[INPUT.is_last] = at == first + 1, at == stop - 2
            earlier = questions.places[max(at - 1, first)]
            of_slot(index.traits, target, witnesses, place, earlier, side, found, slot_out)
            compare(out.inputs[at], out.choices[at])
            for number in range(1, met + 1):
                found.number[found.answer[number]] = 0
        if is_weighed:
            weigh_sets(index, target, language, weight, count, 0, found)


@inner_loop
def _shortlist(
    answers: Answers, witnesses: Witnesses, place: int, side: int, met: int, found: Recalled,
    out: Candidates, at: int,
) -> int:  # fmt: skip
    """Choose by a rough guess, the best first. No sound and the same sound may always be chosen."""
    counts, votes = found.counts, found.votes
    met = note(found, answers.longer, met, witnesses.size)
    votes[found.number[answers.longer], VOTE.first_guess] += 0.01 if side == INNER else 0.5
    for witness in range(witnesses.size if side == INNER else 0):
        same = answers.longer + witnesses.cells[witness, place, CELL.sound]
        met = note(found, same, met, witnesses.size)
        novelty = 0.15 + 1 / (counts[0, witness, SHARES.sound] + 1)
        votes[found.number[same], VOTE.first_guess] += novelty * witnesses.weight[witness]
    for number in range(1, met + 1):
        guess = votes[number, VOTE.narrow] / (votes[0, VOTE.narrow] + np.float32(0.01))
        for witness in range(witnesses.size):
            own, every = counts[number, witness], counts[0, witness]
            guess += witnesses.weight[witness] * (
                own[SHARES.sound] / (every[SHARES.sound] + np.float32(1))
                + own[SHARES.both] / (every[SHARES.both] + np.float32(2))
                + own[SHARES.sound_class] / (every[SHARES.sound_class] + np.float32(1)) / 3
            )
        votes[number, VOTE.first_guess] += guess
    out.choices[at] = 1
    for choice in range(1, CHOICES):
        best, most = 0, _LEAST_GUESS
        for number in range(1, met + 1):
            if votes[number, VOTE.first_guess] > most:
                best, most = number, votes[number, VOTE.first_guess]
        if not best:
            break
        out.answer[at, choice], out.choices[at] = found.answer[best], choice + 1
        votes[best, VOTE.first_guess] = 0
    return met
