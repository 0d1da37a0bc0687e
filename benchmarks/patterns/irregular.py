"""Change one consonant of one word: how often is that word then its set's least regular?

Each dataset is scored with a ranker that saw no language of its family.
"""

from dataclasses import replace

import numpy as np

from cldf_iwsa.cognates.study import Study
from cldf_iwsa.correspondences.api import Patterns
from cldf_iwsa.correspondences.sites import sound_name
from cldf_iwsa.methods.calibrated.network import Network
from cldf_iwsa.phonetics.sounds import head_sound

from ..common import parser_for, print_table, read_tsv
from ..held_out import family_of
from .rankers import ranker_without

LEAST_LANGUAGES, ROUNDS, SHARE = 4, 6, 0.15
# All of three families, and four families that are not in families/. None was tuned on.
FAMILIES = ("Sino-Tibetan", "Indo-European", "Austroasiatic")
OTHERS = ("more/kahdarawan", "more/kahdharakmbut", "more/robbeetsmongolic", "more/rutul")


def spoilt(
    study: Study, rng: np.random.Generator, share: float, kind: str = "consonant"
) -> tuple[Study, list[int]]:
    """A study with an error in this share of its large sets, and the rows that have one.

    The new sound is any other of its kind in the language. All sets are aligned anew.
    """
    wordlist, judgements = study.wordlist, study.judgements
    names = np.array(list(map(sound_name, wordlist.segment_types)))
    is_of_kind = np.array([head_sound(name).kind == kind for name in names.tolist()])
    language_of_segments = wordlist.language[wordlist.form_of_segments()]
    segments, changed = wordlist.segments.copy(), []
    for rows in judgements.rows_of_sets.values():
        rows = [row for row in rows if not study.is_loan[judgements.form[row]]]
        languages = wordlist.language[judgements.form[rows]]
        if len(set(languages)) < LEAST_LANGUAGES or rng.random() > share:
            continue
        row = rng.choice(rows)
        places = judgements.take(np.array([row])).alignable(wordlist)[0]
        if len(places := places[is_of_kind[segments[places]]]):
            place = rng.choice(places)
            own = np.unique(wordlist.segments[language_of_segments == language_of_segments[place]])
            others = own[is_of_kind[own] & (names[own] != names[segments[place]])]
            segments[place] = rng.choice(others)
            changed.append(int(row))
    source = replace(study.source, wordlist=replace(wordlist, segments=segments))
    unaligned = replace(judgements, alignment=[""] * len(judgements))
    return Study(source, study.workers, unwritten=unaligned), changed


def rates(study: Study, ranker: Network, kind: str) -> tuple[int, float, float, float]:
    """Trials; how often the word is least regular, and is listed; how often the others are."""
    is_least, is_listed, others = [], [], []
    for seed in range(ROUNDS):
        changed, rows = spoilt(study, np.random.default_rng(seed), SHARE, kind)
        found, judgements = Patterns(changed, ranker=ranker), changed.judgements
        listed, surprise = {each.row for each in found.irregular}, found.surprise
        for row in rows:
            rivals = [n for n in judgements.rows_of_sets[judgements.cognateset[row]] if n != row]
            is_least.append(surprise[row] > np.nanmax([-np.inf, *surprise[rivals]]))
            is_listed.append(row in listed)
            others += [rival in listed for rival in rivals]
    return len(is_least), *(float(np.mean(each)) for each in (is_least, is_listed, others))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--kind", choices=("consonant", "vowel"), default="consonant")
    parser.add_argument("--datasets", nargs="+")
    args = parser.parse_args()
    index, rows = read_tsv(args.data / "index.tsv"), []
    usual = [n for n in index if n.startswith("families/") and index[n]["family"] in FAMILIES]
    for name in args.datasets or [*usual, *OTHERS]:
        ranker = ranker_without(args.data, family_of(args.data, name))
        rows.append([name, *rates(Study.open(args.data / name, "expert"), ranker, args.kind)])
    mean = ["Mean", sum(row[1] for row in rows), *np.mean([row[2:] for row in rows], axis=0)]
    header = ("Dataset", "Trials", "Least regular", "Listed", "Others of the set listed")
    print_table(header, [*rows, mean])


if __name__ == "__main__":
    main()
