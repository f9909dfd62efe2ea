"""A learnt scorer that picks one of several candidates, each a bag of named features.

Each feature has a vector. A candidate's score is the dot product of the sum of its own features'
vectors and the sum of the situation's.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

WIDTH = 32
MAX_FEATURES = 1 << 15
LEARNING_RATE = 0.02
DROPOUT = 0.1

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Question:
    """The features of a situation, and those of each candidate in it. No feature is of both sorts."""

    situation: list[str]
    candidates: list[list[str]]


@dataclass(frozen=True)
class Lesson:
    """A question as rows of the weights, with its right answer."""

    situation: Rows
    own: Rows
    has: NDArray[np.bool_]
    """For each candidate, which of `own` it has."""
    answer: int


class Scorer:
    def __init__(self, rng: Generator) -> None:
        self.rng = rng
        self.rows: dict[str, int] = {}
        self.weights = rng.normal(0, 0.03, (MAX_FEATURES, WIDTH)).astype(np.float32)
        self.squares = np.full(MAX_FEATURES, 1e-3, np.float32)

    def pick(self, question: Question) -> int:
        """Return the best candidate. Features that no lesson had are ignored."""
        situation, own, has = self._encode(question)
        return int((has @ (self.weights[own] @ self._context(situation))).argmax())

    def lesson(self, question: Question, answer: int) -> Lesson:
        for features in (question.situation, *question.candidates):
            for feature in features:
                if feature not in self.rows and len(self.rows) < MAX_FEATURES:
                    self.rows[feature] = len(self.rows)
        return Lesson(*self._encode(question), answer)

    def fit(self, lessons: list[Lesson], epochs: int) -> None:
        """Lower the cross-entropy of a softmax over the candidates, by AdaGrad."""
        for _ in range(epochs):
            for i in self.rng.permutation(len(lessons)):
                self._learn(lessons[i])

    def save(self, path: Path) -> None:
        np.savez(path, features=list(self.rows), weights=self.weights[: len(self.rows)])

    def _context(self, situation: Rows) -> NDArray[np.float32]:
        # The constant lets a feature count for the same in every situation.
        return np.asarray(self.weights[situation].sum(axis=0) + 0.5, np.float32)

    def _learn(self, lesson: Lesson) -> None:
        # Hiding features at random keeps it from leaning on words that new tasks will not have.
        situation = lesson.situation[self.rng.random(len(lesson.situation)) >= DROPOUT]
        context, vectors = self._context(situation), self.weights[lesson.own]
        scores = lesson.has @ (vectors @ context)
        error = np.exp(scores - scores.max())
        error /= error.sum()
        error[lesson.answer] -= 1
        if error[lesson.answer] > -0.01:
            return  # Most lessons are soon known, and skipping them saves time.
        blame = error @ lesson.has
        self._descend(situation, (blame @ vectors)[None])
        self._descend(lesson.own, np.outer(blame, context))

    def _descend(self, rows: Rows, gradient: NDArray[np.floating]) -> None:
        self.squares[rows] += (gradient**2).mean(axis=1)
        self.weights[rows] -= LEARNING_RATE * gradient / np.sqrt(self.squares[rows])[:, None]

    def _encode(self, question: Question) -> tuple[Rows, Rows, NDArray[np.bool_]]:
        def known(features: list[str]) -> list[int]:
            return [self.rows[feature] for feature in features if feature in self.rows]

        each = [known(features) for features in question.candidates]
        own, columns = np.unique(np.array([r for rows in each for r in rows], np.intp), return_inverse=True)
        has = np.zeros((len(each), len(own)), np.bool_)
        has[np.repeat(np.arange(len(each)), [len(rows) for rows in each]), columns] = True
        return np.unique(np.array(known(question.situation), np.intp)), own, has
