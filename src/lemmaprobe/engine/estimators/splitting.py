"""Splitting: keep the rows that score highest, share each one's weight among copies, move them, and repeat.

A move leaves the normal law above the level unchanged, so the rows that are left behind at each level are a
weighted sample of the whole law, whatever the score.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from lemmaprobe.engine.estimators.moves import MOVES, Move, Tuner, jumped, leapt, pushed
from lemmaprobe.engine.estimators.weighted import Rows, Score, Steered
from lemmaprobe.engine.language.intervals import Array

KEPT = 0.25  # the share kept at each level: the least error for the work
_RETRIES = 2  # further rounds of moves, before scores that are all equal are taken for the highest
_FEW_SCORES = 8  # with fewer different ones, a score is taken for a count
_LEAPS = 16  # from the top, for each normal
_MOST_GROWTH = 30  # of a population, whose plan was then too rough to follow


class Population:
    def __init__(self, steered: Steered, score: Score, n: int, rng: np.random.Generator) -> None:
        self._steered, self._score, self._rng, self._n = steered, score, rng, n
        self.z = rng.standard_normal((n, steered.width))
        self.rows = Rows(np.arange(n), np.ones(n), *steered(self.z, score))
        self.behind: list[Rows] = []

    def cut(self, level: float) -> float:
        """Leave the rows under the level behind. Returns the probability of being at or above it."""
        above = self.rows.scores >= level
        below = np.flatnonzero(~above)
        self.behind.append(Rows(*(column[below] for column in self.rows)))
        self._take(np.flatnonzero(above))
        return float(self.rows.weights.sum() / self._n)

    def _take(self, places: np.ndarray) -> None:
        self.z, self.rows = self.z[places], Rows(*(column[places] for column in self.rows))

    def split(self, weight: float) -> None:
        """Into copies of about this weight."""
        copies = np.maximum(self._copies(weight), 1)
        self._multiply(copies, self.rows.weights / copies)

    def resample(self, weight: float) -> None:
        """Into copies of exactly this weight. A lighter row may get none."""
        self._multiply(self._copies(weight), np.full(len(self.z), weight))

    def _multiply(self, copies: np.ndarray, weights: Array) -> None:
        self.rows = self.rows._replace(weights=weights)
        self._take(np.repeat(np.arange(len(copies)), copies))

    def _copies(self, weight: float) -> np.ndarray:
        copies = self.rows.weights / weight + self._rng.random(len(self.z))
        if copies.sum() > _MOST_GROWTH * self._n:
            raise OverflowError
        return copies.astype(int)

    def move(self, level: float, move: Move) -> float:
        """Returns the share of the moves that stayed at or above the level."""
        z = move(self.z, self._rng)
        values, scores = self._steered(z, self._score)
        kept = np.flatnonzero(scores >= level)
        self.z[kept], self.rows.values[kept], self.rows.scores[kept] = z[kept], values[kept], scores[kept]
        return len(kept) / len(z)

    def is_at_top(self) -> bool:
        """Whether no far value of any one normal raises a score, and no push of them all."""
        moves = [pushed] + [leapt] * math.ceil(_LEAPS * self._steered.width / len(self.z))
        leaps = (self._steered(move(self.z, self._rng), self._score)[1] for move in moves)
        return not any(scores.max() > self.rows.scores.max() for scores in leaps)

    def next_level(self) -> float | None:
        """None if the scores are all equal. Where many tie, it is the level nearer to the share wanted."""
        scores = self.rows.scores
        place = int((1 - KEPT) * len(scores))
        level = np.partition(scores, place)[place]
        higher, at_least = scores[scores > level], np.count_nonzero(scores >= level)
        if at_least < len(scores) and (
            not len(higher) or at_least * len(higher) < (KEPT * len(scores)) ** 2 + at_least
        ):
            return float(level)
        return float(higher.min()) if len(higher) else None


class Splitting(NamedTuple):
    levels: list[float]
    masses: list[float]  # the probability at or above each level
    moves: list[list[Move]]
    stalled: bool  # no row could be moved above the last level
    is_at_top: bool = False  # and none seems to be there

    @classmethod
    def explore(
        cls,
        steered: Steered,
        score: Score,
        n: int,
        rng: np.random.Generator,
        is_far_enough: Callable[[list[Rows], Rows], bool],
        patience: float,
    ) -> tuple["Splitting", Rows, Array]:
        """Choose the levels and moves on the way. Its rows are then only nearly unbiased and independent.

        The normals of its last rows come with them. `patience` is how many rows may try to get past a tie.
        """
        population, plan, tuner = (
            Population(steered, score, n, rng),
            cls([], [], [], False),
            Tuner(steered.width),
        )

        def moves(level: float, copies: float) -> list[Move]:
            is_count = len(np.unique(population.rows.scores)) < _FEW_SCORES
            return tuner.moves(partial(population.move, level), copies, is_count)

        while not is_far_enough(population.behind, population.rows):
            level, more = population.next_level(), list[Move]()
            while level is None and plan.levels and len(more) < _RETRIES * MOVES + patience / n:
                more += moves(plan.levels[-1], math.inf if more else 1)
                level = population.next_level()
            if level is None:
                plan = plan._replace(stalled=True, is_at_top=population.is_at_top())
                break
            if more:
                plan.moves[-1].extend(more)
            before = plan.masses[-1] if plan.levels else 1.0
            plan.levels.append(level)
            plan.masses.append(population.cut(level))
            population.split(plan.masses[-1])
            plan.moves.append(moves(level, before / plan.masses[-1]))
        return plan, Rows.joined([*population.behind, population.rows]), population.z

    def rows(self, steered: Steered, score: Score, n: int, rng: np.random.Generator) -> Rows:
        population = Population(steered, score, n, rng)
        for level, mass, moves in zip(self.levels, self.masses, self.moves, strict=True):
            if not population.cut(level):
                break
            population.split(mass)
            for move in moves:
                population.move(level, move)
        return Rows.joined([*population.behind, population.rows])

    @property
    def has_jumps(self) -> bool:
        return any(jumped in moves for moves in self.moves)

    def rows_per_root(self) -> float:
        return 1 + sum(map(len, self.moves))
