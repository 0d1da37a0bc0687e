"""What a run found and left out, in a few lines."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .wordlist import Wordlist

if TYPE_CHECKING:
    from .result import Result

_EXAMPLES = 3


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _EXAMPLES:,} more" if len(names) > _EXAMPLES else ""
    return ", ".join(names[:_EXAMPLES]) + more


def summarise(result: "Result") -> list[str]:
    wordlist, found = result.wordlist, result.judgements
    lines = [
        f"Found {count(len(set(found.cognateset)), 'cognate set')} among "
        f"{count(len(np.unique(found.form)), 'form')} of "
        f"{count(len(np.unique(wordlist.language[found.form])), 'language')} and "
        f"{count(len(np.unique(wordlist.concept[found.form])), 'concept')}.",
        f"Marked as doubtful: {count(int(found.doubt.sum()), 'judgement')}.",
    ]
    if result.comparison.given:
        kept = len(result.comparison.given.judgements)
        lines.append(f"Kept {count(kept, 'expert judgement')}, and added {len(found) - kept:,}.")
    forms_by_reason = defaultdict(list)
    for form, reason in result.unjudged.items():
        forms_by_reason[reason].append(form)
    for reason, forms in forms_by_reason.items():
        lines.append(f"Left {count(len(forms), 'form')} unjudged, {reason}: {some(forms)}")
    if isolated := isolated_languages(wordlist):
        lines.append(f"Sharing no concept with any other language: {some(isolated)}")
    return lines + (result.source.notes if result.source else [])


def isolated_languages(wordlist: Wordlist) -> list[str]:
    usable, compared = (
        wordlist.language[wordlist.usable],
        wordlist.language[wordlist.compared],
    )
    return [wordlist.languages.names[each] for each in np.setdiff1d(usable, compared)]
