"""What an expert gains by correcting the first concepts of the queue, and then `--extend`."""

from collections.abc import Iterator, Sequence

import numpy as np

from cldf_iwsa import detect
from cldf_iwsa.cognates.measures import bcubed
from cldf_iwsa.data.judgements import UNJUDGED
from cldf_iwsa.data.wordlist import Wordlist
from cldf_iwsa.model import Model

from .common import parser_for, print_table, read_tsv
from .extension import sets_given
from .held_out import judged_wordlist, model_without

SHARES = (0.05, 0.1, 0.2, 0.3, 0.5)
_SHARE_IN_DETAIL = 0.2
_RANDOM_ORDERS = 3


def curve(wordlist: Wordlist, truth: np.ndarray, model: Model) -> tuple[float, np.ndarray]:
    """The plain run's F; and by order, the queue or a random one, and share: F without and with
    `--extend`. The simulated expert gives each word of a concept its published set."""
    result = detect(wordlist, model=model, across_families=True)
    plain = result.judgements.labels(wordlist)
    queue = [wordlist.concepts.index(id_, "concept") for id_ in result.concepts_to_review]

    def reviewed(order: Sequence[int]) -> Iterator[list[float]]:
        for share in SHARES:
            is_shown = np.isin(wordlist.concept, order[: round(share * len(order))])
            corrected = np.where(is_shown, truth + plain.max() + 2, plain)
            extended = sets_given(wordlist, model, np.where(is_shown, truth, UNJUDGED))
            yield [bcubed(truth, found)["f"] for found in (corrected, extended)]

    random = np.random.default_rng(0)
    by_chance = [[*reviewed(random.permutation(queue).tolist())] for _ in range(_RANDOM_ORDERS)]
    return bcubed(truth, plain)["f"], np.array([[*reviewed(queue)], np.mean(by_chance, axis=0)])


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--folder", default="standard", help="of DATA; families is for tuning")
    args = parser.parse_args()
    found = {
        name: curve(*judged_wordlist(args.data / name), model_without(args.data, row["family"]))
        for name, row in read_tsv(args.data / "index.tsv").items()
        if name.startswith(f"{args.folder}/")
    }
    plain, curves = (np.mean(each, axis=0) for each in zip(*found.values(), strict=True))

    def gone(before: float, after: float) -> str:
        return f"{(after - before) / (1 - before):.1%}"

    place = SHARES.index(_SHARE_IN_DETAIL)
    print_table(
        ("Dataset", "F, plain", "A fifth corrected", "Then extended", "Error gone"),
        (
            [name, before, *own[0, place], gone(before, own[0, place, 1])]
            for name, (before, own) in {**found, "mean": (plain, curves)}.items()
        ),
    )
    print_table(
        ("Reviewed", "Queue", "Then extended", "Error gone", "Random", "Then extended", "Gone"),
        (
            [f"{share:.0%}", *queue, gone(plain, queue[1]), *random, gone(plain, random[1])]
            for share, queue, random in zip(SHARES, *curves, strict=True)
        ),
    )


if __name__ == "__main__":
    main()
