"""Change one consonant of one word: how often is that word then its set's least regular?"""

from dataclasses import replace

import numpy as np

from cldf_iwsa.cognates.study import Study
from cldf_iwsa.correspondences.sites import sound_name
from cldf_iwsa.phonetics.sounds import head_sound

LEAST_LANGUAGES = 4


def spoilt(study: Study, rng: np.random.Generator, share: float) -> tuple[Study, list[int]]:
    """A study with an error in this share of its large sets, and the rows that have one.

    The new consonant is any other of the same language, each as likely. All is aligned anew.
    """
    wordlist, judgements = study.wordlist, study.judgements
    names = np.array(list(map(sound_name, wordlist.segment_types)))
    is_consonant = np.array([head_sound(name).kind == "consonant" for name in names.tolist()])
    language_of_segments = wordlist.language[wordlist.form_of_segments()]
    segments, changed = wordlist.segments.copy(), []
    for rows in judgements.rows_of_sets.values():
        rows = [row for row in rows if not study.is_loan[judgements.form[row]]]
        languages = wordlist.language[judgements.form[rows]]
        if len(set(languages)) < LEAST_LANGUAGES or rng.random() > share:
            continue
        row = rng.choice(rows)
        places = judgements.take(np.array([row])).alignable(wordlist)[0]
        if len(places := places[is_consonant[segments[places]]]):
            place = rng.choice(places)
            own = np.unique(wordlist.segments[language_of_segments == language_of_segments[place]])
            others = own[is_consonant[own] & (names[own] != names[segments[place]])]
            segments[place] = rng.choice(others)
            changed.append(int(row))
    source = replace(study.source, wordlist=replace(wordlist, segments=segments))
    unaligned = replace(judgements, alignment=[""] * len(judgements))
    return Study(source, study.workers, unwritten=unaligned), changed
