"""Seeded random choices."""

import random
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def some(self, items: list[T], most: int) -> list[T]:
        """Up to `most` of the items, or none."""
        return self.sample(items, min(len(items), self.randint(0, most)))
