"""Two invented families, one of which has borrowed from the other."""

import csv
import random

CONSONANTS, VOWELS = "ptkbdgmnslrwj", "aeiou"
FAMILIES = {"Aka": "Coast", "Ebe": "Coast", "Iki": "Coast", "Omo": "Hill", "Ulu": "Hill"}
DONOR, TAKER = "Aka", "Omo"
HEADER = ["ID", "DOCULECT", "CONCEPT", "TOKENS", "FAMILY"]


def contact_rows(seed=0, concepts=120, loans=20):
    """`Omo` has the first `loans` words from `Aka`. `is_loan` says so."""
    draw = random.Random(seed)

    def word():
        return [draw.choice(each) for _ in range(3) for each in (CONSONANTS, VOWELS)]

    changes = {name: dict([draw.sample(CONSONANTS, 2)]) for name in FAMILIES}
    rows = []
    for concept in range(concepts):
        roots, words = {"Coast": word(), "Hill": word()}, {}
        for name, family in FAMILIES.items():
            root = roots[family] if draw.random() < 0.85 else word()
            is_loan = name == TAKER and concept < loans
            words[name] = words[DONOR] if is_loan else [changes[name].get(s, s) for s in root]
            cells = f"{name}-{concept}", name, f"c{concept}", " ".join(words[name]), family
            rows.append({**dict(zip(HEADER, cells, strict=True)), "is_loan": is_loan})
    return rows


def write_contact(path="words.tsv", rows=None, header=HEADER):
    with open(path, "w", encoding="utf-8", newline="") as file:  # noqa: PTH123
        writer = csv.DictWriter(file, header, delimiter="\t", extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows or contact_rows())
    return path
