"""From a label for each row to stays in clusters, without the flicker.

Everything works on runs of equal labels, which are far fewer than the rows.
"""

import math
from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints

# Flicker comes in bursts, and a transient takes a few samples, so a stay needs this many rows.
_SHORTEST = 8
_FALSE_EPISODES = 0.05  # expected in a whole log, from rows that fall across a border by chance
_THROUGHOUT = 0.95
_ROUNDING = 1 - 1e-9  # so that a stay of exactly the shortest duration counts

# The run at which a labelling's last stay began, and the labelling before that.
type _Path = tuple[int, _Path] | None


class Runs(NamedTuple):
    firsts: Ints  # where each begins; it ends where the next begins
    labels: Ints
    durations: Floats

    @classmethod
    def of(cls, labels: Ints, lengths: Floats) -> Runs:
        """From each row's label and duration."""
        firsts = np.flatnonzero(np.append(True, labels[1:] != labels[:-1]))
        return cls(firsts, labels[firsts], np.add.reduceat(lengths, firsts))

    def only(self, kept: Ints) -> Runs:
        """Each of the others joins the run before it, or the first that is kept."""
        labels = self.labels[kept]
        kept = kept[np.append(True, labels[1:] != labels[:-1])]
        borders = np.append(0, kept[1:])
        durations = np.add.reduceat(self.durations, borders)
        return Runs(self.firsts[borders], self.labels[kept], durations)

    @property
    def usual(self) -> Floats:
        """By label + 1: the duration of the run that a random moment of it is in, or 0."""
        totals = np.bincount(self.labels + 1, self.durations)
        shares = self.durations / totals[self.labels + 1]
        return np.bincount(self.labels + 1, self.durations * shares).astype(np.float64)


def persists(labels: Ints, *, is_log: bool) -> bool:
    """Whether a row's cluster says anything of the next one's, as it does not in shuffled rows.

    What is known to be a log may also stay in one regime throughout, with a few stray rows.
    """
    labels = labels[labels >= 0] if is_log else labels + 1
    count, sizes = len(labels), np.bincount(labels)
    if count < 3 or sizes.max() >= (_THROUGHOUT if is_log else 1) * count:
        return True
    chance = (sizes / count) @ ((sizes - 1) / (count - 1))
    repeated = np.count_nonzero(labels[1:] == labels[:-1]) / (count - 1)
    # Cohen's κ, whose standard error is at most 1 / √N. At 0.1, a third of the labels are wrong.
    return bool(repeated - chance >= (1 - chance) * np.clip(3 / math.sqrt(count), 0.1, 0.4))


def shortest_stay(runs: Runs, count: int) -> float:
    """Longer where labels are noisy, and shorter if some cluster is only ever held briefly."""
    sizes, usual = np.diff(runs.firsts, append=count), runs.usual[1:]
    brief = (usual[usual > 0] / 2).min(initial=_SHORTEST * runs.durations.sum() / count)
    # If rows are mislabelled with probability ε, then ε (1 − ε) of them stand alone, and the
    # wrong label gets ahead by k rows with odds of (ε / (1 − ε))ᵏ.
    alone = min(np.count_nonzero(sizes == 1) / count, 0.24)
    wrong = (1 - math.sqrt(1 - 4 * alone)) / 2
    by_chance = math.log(_FALSE_EPISODES / count) / math.log(wrong / (1 - wrong)) if wrong else 1
    # Some loggers sample one regime faster than the others.
    time, rows = (np.bincount(runs.labels + 1, weights) for weights in (runs.durations, sizes))
    step = (time[rows > 0] / rows[rows > 0]).min()
    return float(f"{max(math.ceil(by_chance) * step, brief):.3g}")


def stays(runs: Runs, shortest: float) -> Runs:
    """The labelling that is right for the longest, less half of `shortest` for each change.

    A visit takes two changes, so it counts if its label gets ahead by `shortest`. What is still
    shorter than that, being at an end of the log or on the way to a third cluster, is dropped.
    """
    shortest *= _ROUNDING
    if runs.durations.min() >= shortest:
        return runs
    runs = runs.only(_best_changes(runs, shortest / 2))
    return runs.only(np.flatnonzero(runs.durations >= min(shortest, runs.durations.max())))


def _best_changes(runs: Runs, penalty: float) -> Ints:
    """Viterbi's algorithm. A run adds to one label's score alone, so each takes one step."""
    scores = [-math.inf] * (int(runs.labels.max()) + 2)  # −1 takes the last place
    paths: list[_Path] = [None] * len(scores)
    best_path: _Path = None
    best = floor = 0.0  # a change from the best path scores `floor`
    # Memory views give Python's own numbers, one at a time.
    for run, (label, duration) in enumerate(
        zip(runs.labels.data, runs.durations.data, strict=True)
    ):
        score = scores[label]
        if score < floor:
            score, paths[label] = floor, (run, best_path if floor > 0 else None)
        scores[label] = score = score + duration
        if score > best:
            best, best_path = score, paths[label]
            floor = best - penalty if best > penalty else 0.0
    changes = []
    while best_path:
        run, best_path = best_path
        changes.append(run)
    return np.array(changes[::-1])
