"""Whole words: each answer is ranked in the light of those before it.

The target's own sequences of sounds are counted in one table, by hashes.
"""

import numpy as np

from .._compute.arrays import Array
from .._compute.jit import inner_loop, kernel, slots
from ..alignment.features import VOWEL
from ..methods.calibrated.network import Network, predict, scratch_for
from .candidates import CHOICES, Candidates, first_sound
from .inputs import INPUT
from .precedents import TRAIT, Answers
from .sites import Blocks

BEAM = 12
_LEAST_SHARE = 0.003  # of the best word's probability, for another to be followed
_PAST = slots("last", "second", "vowel", "onset", "gap", "loss", "gain", "surprise")
_GIVEN = slots("nothing", "kinds", "one", "two", "vowel", "onset")
_ANY = -1
_ROOM_FOR_SOUND = 128


@inner_loop
def _entry(table: Array, traits: Array, past: Array, given: int, sound: int) -> int:
    """Where a sound, or `_ANY`, is counted after this past."""
    last, second = past[_PAST.last], past[_PAST.second]
    kind = min(traits[last, TRAIT.kind], VOWEL + 1)
    context = 0
    if given == _GIVEN.kinds:
        context = kind * 16 + min(traits[second, TRAIT.kind], VOWEL + 1)
    elif given == _GIVEN.one:
        context = last
    elif given == _GIVEN.two:
        context = last * 65536 + second
    elif given != _GIVEN.nothing:
        context = past[_PAST.vowel if given == _GIVEN.vowel else _PAST.onset] * 16 + kind
    key = np.uint64((context * 8 + given) * 65536 + sound + 1) * np.uint64(0x9E3779B97F4A7C15)
    key = (key ^ (key >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    return int(np.int64(key >> np.uint64(32))) & (len(table) - 1)


@inner_loop
def _hear(traits: Array, past: Array, sound: int) -> None:
    if traits[sound, TRAIT.kind] == VOWEL:
        if traits[past[_PAST.last], TRAIT.kind] != VOWEL:
            past[_PAST.onset] = past[_PAST.last]
        past[_PAST.vowel] = sound
    past[_PAST.second], past[_PAST.last] = past[_PAST.last], sound


@inner_loop
def _count_row(
    blocks: Blocks, row: int, change: int, traits: Array, past: Array, table: Array
) -> None:
    for each in range(len(past)):
        past[each] = 0
    for cell in range(blocks.cells[row], blocks.cells[row + 1]):
        sound = blocks.sound[cell]
        if sound or cell == blocks.cells[row + 1] - 1:  # At the end, 0 is counted as a sound.
            for given in range(len(_GIVEN)):
                table[_entry(table, traits, past, given, sound)] += change
                table[_entry(table, traits, past, given, _ANY)] += change
            _hear(traits, past, sound)


@kernel
def _count_rows(blocks: Blocks, rows: Array, traits: Array, table: Array) -> None:
    past = np.zeros(len(_PAST), np.int32)
    for row in rows:
        _count_row(blocks, row, 1, traits, past, table)


def count_sequences(blocks: Blocks, language: int, traits: Array) -> Array:
    rows = np.flatnonzero((blocks.language == language) & blocks.is_voice)
    table = np.zeros(1 << (len(rows) * 6 * _ROOM_FOR_SOUND).bit_length(), np.int32)
    _count_rows(blocks, rows, traits, table)
    return table


@inner_loop
def _chances(table: Array, traits: Array, past: Array, sound: int, upto: int, out: Array) -> None:
    """The sound's probability given each of the first contexts, smoothed by a broader one."""
    for given in range(upto):
        broader = out[min(given - 1, _GIVEN.one)] if given else np.float32(0.01)
        weight = np.float32(4 if given <= _GIVEN.two else 10)
        seen = np.float32(table[_entry(table, traits, past, given, sound)])
        out[given] = (seen + weight * broader) / (
            np.float32(table[_entry(table, traits, past, given, _ANY)]) + weight
        )


@inner_loop
def _advance(
    answers: Answers, traits: Array, found: Candidates, at: int, answer: int, past: Array,
    trust: Array,
) -> None:  # fmt: skip
    """Take an answer as given. Witnesses that foretold it are trusted more for the rest."""
    choice, gaps = 0 if found.choices[at] else 1, found.inputs[at, 0, INPUT.gaps]
    for each in range(1, found.choices[at]):
        choice = each if found.answer[at, each] == answer else choice
    for number in range(_length(answers, answer)):
        _hear(traits, past, _sound(answers, answer, number))
    is_empty = answer == answers.longer
    if not (is_empty and found.inputs[at, 0, INPUT.is_start]):
        past[_PAST.gap], past[_PAST.surprise] = is_empty, choice != 1
        past[_PAST.loss], past[_PAST.gain] = is_empty and gaps < 0.5, not is_empty and gaps >= 0.5
    total = np.float32(0)
    for witness in range(len(trust)):
        trust[witness] *= found.chances[at, choice, witness] + np.float32(0.15)
        total += trust[witness]
    for witness in range(len(trust)):
        trust[witness] /= total


@inner_loop
def _length(answers: Answers, answer: int) -> int:
    if answer >= answers.longer:
        return 1 if answer > answers.longer else 0
    return answers.starts[answer + 1] - answers.starts[answer]


@inner_loop
def _sound(answers: Answers, answer: int, number: int) -> int:
    if answer >= answers.longer:
        return answer - answers.longer
    return answers.sounds[answers.starts[answer] + number]


@inner_loop
def _follow(
    answers: Answers, traits: Array, table: Array, found: Candidates, at: int, stop: int,
    past: Array, trust: Array, later: Array, chances: Array,
) -> None:  # fmt: skip
    """Fill in the inputs of a place's choices that depend on the past."""
    ahead = 0
    for other in range(stop - 1, at, -1):
        ahead = first_sound(answers, found.answer[other, 1]) or ahead
    for choice in range(found.choices[at]):
        out, answer = found.inputs[at, choice], found.answer[at, choice]
        for feature in range(INPUT.followed, len(INPUT)):
            out[feature] = 0
        for each in range(4):
            out[INPUT.after_gap + each] = past[_PAST.gap + each]
        out[INPUT.at_start] = past[_PAST.last] == 0
        if not choice:
            continue
        for witness in range(len(trust)):
            out[INPUT.followed] += trust[witness] * found.chances[at, choice, witness]
        out[INPUT.followed_gain] = out[INPUT.followed] - out[INPUT.mixed]
        for each in range(len(past)):
            later[each] = past[each]
        length = _length(answers, answer)
        for number in range(length):
            sound = _sound(answers, answer, number)
            out[INPUT.repeats] += sound == later[_PAST.last]
            _chances(table, traits, later, sound, len(_GIVEN), chances)
            out[INPUT.alone] += np.log(chances[0]) / length
            for given in range(1, len(_GIVEN)):
                out[INPUT.alone + given] += np.log(chances[given] / chances[0]) / length
            _hear(traits, later, sound)
        _chances(table, traits, later, ahead, _GIVEN.two + 1, chances)
        for given in range(1, _GIVEN.two + 1):
            out[INPUT.next_by_kinds + given - 1] = np.log(chances[given] / chances[0])


@inner_loop
def _rank(
    network: Network, inputs: Array, count: int, scratch: tuple[Array, Array], out: Array
) -> None:
    predict(network, inputs, count, scratch, out)
    top, total = out[0], np.float32(0)
    for choice in range(count):
        top = max(top, out[choice])
    for choice in range(count):
        out[choice] = np.exp(out[choice] - top)
        total += out[choice]
    for choice in range(count):
        out[choice] /= total


@kernel
def judge(
    network: Network, answers: Answers, traits: Array, table: Array, found: Candidates,
    starts: Array, given: Array, blocks: Blocks, rows: Array, out: Array,
) -> None:  # fmt: skip
    """Each choice's probability after the `given` answers. A row is left out of the counts."""
    past, later = np.zeros(len(_PAST), np.int32), np.zeros(len(_PAST), np.int32)
    chances, scratch = np.zeros(len(_GIVEN), np.float32), scratch_for(network, CHOICES)
    for question, row in enumerate(rows):
        while not blocks.is_voice[row]:
            row -= 1
        _count_row(blocks, row, -1, traits, later, table)
        for each in range(len(past)):
            past[each] = 0
        stop, trust = starts[question + 1], found.weights[question]
        for at in range(starts[question], stop):
            if found.choices[at]:
                _follow(answers, traits, table, found, at, stop, past, trust, later, chances)
                _rank(network, found.inputs[at], found.choices[at], scratch, out[at])
            _advance(answers, traits, found, at, given[at], past, trust)
        _count_row(blocks, row, 1, traits, later, table)


@kernel
def search(
    network: Network, answers: Answers, traits: Array, table: Array, found: Candidates,
    starts: Array, chosen: Array, probabilities: Array,
) -> None:  # fmt: skip
    """The likeliest words of each question, as their answers at each place: a beam search."""
    later, chances = np.zeros(len(_PAST), np.int32), np.zeros(len(_GIVEN), np.float32)
    scratch, ranked = scratch_for(network, CHOICES), np.zeros(CHOICES, np.float32)
    pasts = np.zeros((2, BEAM, len(_PAST)), np.int32)
    trusts = np.zeros((2, BEAM, found.weights.shape[1]), np.float32)
    scores, came = np.zeros((BEAM, CHOICES)), np.zeros((len(chosen), BEAM, 2), np.int32)
    for question in range(len(probabilities)):
        first, stop, now = starts[question], starts[question + 1], probabilities[question]
        for each in range(len(_PAST)):
            pasts[first % 2, 0, each] = 0
        for witness in range(trusts.shape[2]):
            trusts[first % 2, 0, witness] = found.weights[question, witness]
        now[0], alive = 1, 1
        for at in range(first, stop):
            past, trust, count = pasts[at % 2], trusts[at % 2], found.choices[at]
            for word in range(alive):
                _follow(
                    answers, traits, table, found, at, stop, past[word], trust[word], later, chances
                )
                _rank(network, found.inputs[at], count, scratch, ranked)
                is_last_chance = at == stop - 2 and past[word, _PAST.last] == 0
                for choice in range(1, count):
                    is_word = not is_last_chance or found.answer[at, choice] != answers.longer
                    scores[word, choice] = now[word] * ranked[choice] * is_word
            alive = _keep_best(scores, alive, count, now, came[at])
            new_past, new_trust = pasts[1 - at % 2], trusts[1 - at % 2]
            for word in range(alive):
                parent, answer = came[at, word, 0], found.answer[at, came[at, word, 1]]
                for each in range(len(_PAST)):
                    new_past[word, each] = past[parent, each]
                for witness in range(trusts.shape[2]):
                    new_trust[word, witness] = trust[parent, witness]
                _advance(answers, traits, found, at, answer, new_past[word], new_trust[word])
        for word in range(alive):
            parent = word
            for at in range(stop - 1, first - 1, -1):
                chosen[at, word] = found.answer[at, came[at, parent, 1]]
                parent = came[at, parent, 0]


@inner_loop
def _keep_best(scores: Array, alive: int, count: int, kept: Array, came: Array) -> int:
    found = 0
    for rank in range(BEAM):
        best = kept[0] * _LEAST_SHARE if rank else -1.0
        kept[rank] = 0
        for word in range(alive):
            for choice in range(1, count):
                if scores[word, choice] > best:
                    kept[rank] = best = scores[word, choice]
                    came[rank, 0], came[rank, 1], found = word, choice, rank + 1
        if found > rank:
            scores[came[rank, 0], came[rank, 1]] = -1
    return found
