"""What the sets say about one language, the target: its answer at each slot where it has a word.

An answer is the target's sound in a column, or none, with any that follow in columns of its own.
What comes before or after all the other languages' columns answers the two empty slots.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from .._compute.arrays import Array, mix, offsets_of, ranges
from .._compute.jit import inner_loop, kernel, slots
from ..alignment.features import TONE, VOWEL, describe, letter_groups
from ..phonetics.sounds import head_sound, parse
from .sites import NOTHING, Blocks, Sites

TRAIT = slots("kind", "letter", "sound_class", "marks")
# `far` is the sound beyond its neighbours that is most apt to condition a sound.
CELL = slots("key", "sound", "before", "after", "far", "place", "slot", "set")
INNER, START, END = 0, 1, 2
CLASSES = int(letter_groups()[0].max()) + 1
KEYS = 3 * CLASSES  # a sound's class, in each of the three kinds of slot
WITNESSES, _FEW_WITNESSES = 16, 8
NO_ANSWER = -1
_DOUBT, _USUAL_RATING = 8.0, 0.35  # what a language that shares few words is rated as


@lru_cache(maxsize=1 << 14)
def _traits(sound: str) -> tuple[int, int, int, int]:
    kind, letter, *_ = describe("-" if sound == NOTHING else sound)
    head = head_sound(sound)
    marks = crc32(f"{head.marks} {head.long} {len(parse(sound))}".encode()) >> 1
    return kind, letter, letter_groups()[0][letter], marks


def traits_of(sounds: Sequence[str]) -> Array:
    return np.array(list(map(_traits, sounds)), np.int32)


@inner_loop
def describe_row(sound: Array, start: int, width: int, traits: Array, cells: Array) -> None:
    """Fill the first rows of `cells` with the contexts of a row's cells."""
    before = second = onset = vowel = 0
    for place in range(width):
        own = sound[start + place]
        kind = traits[own, TRAIT.kind]
        cells[place, CELL.key], cells[place, CELL.sound] = traits[own, TRAIT.sound_class], own
        cells[place, CELL.before] = before
        cells[place, CELL.far] = onset if kind == TONE else vowel
        if own:
            if kind == VOWEL and traits[before, TRAIT.kind] != VOWEL:
                onset = before
            vowel = own if kind == VOWEL else vowel
            second, before = before, own
    _describe_edge(cells, width - 1, END, before, second, traits)
    after = second = vowel = tone = 0
    for place in range(width - 2, 0, -1):
        own = sound[start + place]
        kind = traits[own, TRAIT.kind]
        cells[place, CELL.after] = after
        if kind != TONE and (tone or kind == VOWEL):
            cells[place, CELL.far] = tone if tone else vowel
        left = min(traits[cells[place, CELL.before], TRAIT.kind], VOWEL + 1)
        right = min(traits[after, TRAIT.kind], VOWEL + 1)
        cells[place, CELL.place] = max(left, TONE) * 8 + max(right, TONE)
        if own:
            vowel = own if kind == VOWEL else vowel
            tone = own if kind == TONE else tone
            second, after = after, own
    _describe_edge(cells, 0, START, after, second, traits)


@inner_loop
def _describe_edge(
    cells: Array, place: int, side: int, outer: int, inner: int, traits: Array
) -> None:
    """An empty slot is known by the sounds next to it, and by whether others reach further."""
    step = 1 if side == START else -1
    cells[place, CELL.key] = side * CLASSES + traits[outer, TRAIT.sound_class]
    cells[place, CELL.sound], cells[place, CELL.before] = outer, inner
    cells[place, CELL.after] = cells[place + step, CELL.sound]
    cells[place, CELL.place] = traits[inner, TRAIT.kind]


@kernel
def _describe_rows(blocks: Blocks, rows: Array, starts: Array, traits: Array, cells: Array) -> None:
    for number, row in enumerate(rows):
        width = starts[number + 1] - starts[number]
        describe_row(blocks.sound, blocks.cells[row], width, traits, cells[starts[number] :])


class Index(NamedTuple):
    """The cells of all shared sets, by language, key and sound."""

    cells: Array
    slot: Array  # a column of `cells`, to be read quickly
    starts: Array  # of each language's keys
    traits: Array


def index_of(sites: Sites) -> Index:
    blocks, traits = sites.blocks, traits_of(sites.sounds)
    rows = np.flatnonzero(blocks.is_voice & sites.is_shared)
    widths, sets = np.diff(blocks.cells)[rows], sites.set_of_row[rows]
    cells = np.zeros((widths.sum(), len(CELL)), np.int32)
    _describe_rows(blocks, rows, offsets_of(widths), traits, cells)
    cells[:, CELL.slot], cells[:, CELL.set] = (
        ranges(blocks.slots[sets], widths),
        sets.repeat(widths),
    )
    key = blocks.language[rows].repeat(widths) * np.int64(KEYS) + cells[:, CELL.key]
    cells = cells[np.argsort(key * len(traits) + cells[:, CELL.sound], kind="stable")]
    starts = offsets_of(np.bincount(key, minlength=len(sites.languages) * KEYS))
    return Index(cells, cells[:, CELL.slot].copy(), starts, traits)


class Questions(NamedTuple):
    """Sets for which the target's word is asked."""

    set: Array
    witnesses: Array  # for each, the rows of the best languages; -1 if there are no more
    starts: Array  # where each one's places begin
    places: Array  # the slots, counted within the set, that a witness fills, and the empty two


class Answers(NamedTuple):
    """Those of several sounds are numbered from 0. The sound `s` alone is number `longer + s`."""

    longer: int
    starts: Array
    sounds: Array


class Target(NamedTuple):
    rating: Array  # for each language, how well it foretells the target's sounds
    sameness: Array  # how often it has the very same sound
    coverage: Array  # its share of the target's sounds
    answer: Array  # for each slot
    counts: Array  # for each kind of slot, of each answer
    totals: Array
    cells: Array  # those of the index whose slot has an answer
    starts: Array  # of each language's keys among them


class Lessons(NamedTuple):
    """All that is learnt about a language, and its own words as questions with answers."""

    target: Target
    answers: Answers
    rows: Array
    questions: Questions
    given: Array  # the answer at each place of the questions


def learn(sites: Sites, index: Index, language: int, quickly: bool) -> Lessons:
    """What is learnt `quickly` has fewer witnesses, and serves only the language's own words."""
    blocks = sites.blocks
    rows = np.flatnonzero((blocks.language == language) & sites.is_shared)
    sets = sites.set_of_row[rows]
    widths = blocks.cells[rows + 1] - blocks.cells[rows]
    sound = blocks.sound[ranges(blocks.cells[rows], widths)]
    slot, is_voice = ranges(blocks.slots[sets], widths), blocks.is_voice[rows].repeat(widths)
    answer = np.full(blocks.slots[-1], NO_ANSWER, np.int32)
    answer[slot[is_voice]] = sound[is_voice]
    tallies = np.zeros((3, len(sites.languages)))
    _tally(index, answer, tallies)
    seen = tallies[0]
    rating, sameness = ((each + _DOUBT * _USUAL_RATING) / (seen + _DOUBT) for each in tallies[1:])
    coverage = seen / max(seen[language], 1)
    rating[language] = 0

    questions = ask(blocks, sets, rating, _FEW_WITNESSES if quickly else WITNESSES)
    cell = questions.places + offsets_of(widths)[:-1].repeat(np.diff(questions.starts))
    firsts, lasts = questions.starts[:-1], questions.starts[1:] - 1
    begins = cell.copy()
    begins[lasts] = cell[lasts - 1] + 1
    answers, given = _answers(sound, begins)
    side = np.full(len(given), INNER)
    side[firsts], side[lasts] = START, END
    speaks = is_voice[cell]
    answer[slot] = NO_ANSWER
    answer[slot[cell[speaks]]] = given[speaks]
    counts = np.zeros((3, answers.longer + len(sites.sounds)), np.int32)
    np.add.at(counts, (side[speaks], given[speaks]), 1)
    cells, starts = np.empty(len(index.slot) + 1, np.int32), np.zeros_like(index.starts)
    is_needed = np.full(len(rating), not quickly)
    is_needed[blocks.language[questions.witnesses]] = True
    _keep_answered(index, answer, is_needed, cells, starts)
    kept = cells[: starts[-1]].copy()
    target = Target(rating, sameness, coverage, answer, counts, counts.sum(axis=1), kept, starts)
    return Lessons(target, answers, rows, questions, given)


def _answers(sound: Array, begins: Array) -> tuple[Answers, Array]:
    """The answers that begin at these cells, and the number of each."""
    heard = np.append(sound[sound > 0], np.int32(0))
    bounds = offsets_of(sound > 0)[np.append(begins, len(sound))]
    lengths = np.diff(bounds)
    long = np.flatnonzero(lengths > 1)
    within = ranges(lengths * 0, lengths)
    sums = np.append(np.uint64(0), np.cumsum(mix(within << 32 | heard[:-1])))
    _, firsts, which = np.unique(np.diff(sums[bounds])[long], True, True)
    # Numbered as they are met, since hashes change with the sounds of words that are no evidence.
    rank, firsts = np.argsort(np.argsort(firsts)), long[np.sort(firsts)]
    given = len(firsts) + np.where(lengths > 0, heard[bounds[:-1]], 0).astype(np.int32)
    given[long] = rank[which]
    sounds = heard[ranges(bounds[firsts], lengths[firsts])]
    return Answers(len(firsts), offsets_of(lengths[firsts]), sounds), given


def ask(blocks: Blocks, sets: Array, rating: Array, witnesses: int = WITNESSES) -> Questions:
    """Languages that are rated 0 are no witnesses."""
    sets = sets.astype(np.int32)
    room = (blocks.slots[sets + 1] - blocks.slots[sets]).sum()
    chosen, starts = np.full((len(sets), witnesses), -1), np.zeros(len(sets) + 1, np.int64)
    questions = Questions(sets, chosen, starts, np.empty(room, np.int64))
    _choose(blocks, rating, questions)
    return questions._replace(places=questions.places[: starts[-1]])


@kernel
def _choose(blocks: Blocks, rating: Array, questions: Questions) -> None:
    most, filled = questions.witnesses.shape[1], 0
    for number, set_ in enumerate(questions.set):
        best, count = questions.witnesses[number], 0
        for row in range(blocks.rows[set_], blocks.rows[set_ + 1]):
            own = rating[blocks.language[row]]
            if blocks.is_voice[row] and own > 0:
                rank = count
                while rank and rating[blocks.language[best[rank - 1]]] < own:
                    if rank < most:
                        best[rank] = best[rank - 1]
                    rank -= 1
                if rank < most:
                    best[rank] = row
                count = min(count + 1, most)
        width = blocks.slots[set_ + 1] - blocks.slots[set_]
        for place in range(width):
            is_used = place == 0 or place == width - 1
            for rank in range(count):
                is_used |= blocks.sound[blocks.cells[best[rank]] + place] > 0
            questions.places[filled] = place
            filled += is_used
        questions.starts[number + 1] = filled


@kernel
def _tally(index: Index, sound_at: Array, tallies: Array) -> None:
    """How many of each language's sounds meet the target's, foretell them, and equal them."""
    counts, met = np.zeros(len(index.traits), np.int32), np.empty(len(index.traits) + 1, np.int32)
    for language in range(tallies.shape[1]):
        cell, stop = index.starts[language * KEYS + 1], index.starts[language * KEYS + CLASSES]
        while cell < stop:
            sound, total, kinds = index.cells[cell, CELL.sound], 0, 0
            while cell < stop and index.cells[cell, CELL.sound] == sound:
                own = sound_at[np.uint64(index.slot[np.uint64(cell)])]
                if own != NO_ANSWER:
                    met[kinds] = own
                    kinds += counts[own] == 0
                    counts[own] += 1
                    total += 1
                cell += 1
            tallies[0, language] += total
            tallies[2, language] += counts[sound]
            for number in range(kinds):
                own = met[number]  # Each cell is left out of its own count.
                tallies[1, language] += counts[own] * (counts[own] - (own != sound)) / total
                counts[own] = 0


@kernel
def _keep_answered(
    index: Index, answer: Array, is_needed: Array, cells: Array, starts: Array
) -> None:
    kept = 0
    for key in range(len(starts) - 1):
        if is_needed[key // KEYS]:
            for cell in range(index.starts[key], index.starts[key + 1]):
                cells[np.uint64(kept)] = cell
                kept += answer[np.uint64(index.slot[np.uint64(cell)])] != NO_ANSWER
        starts[key + 1] = kept
