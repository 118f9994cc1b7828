"""Prints scipy_reference.txt. It needs SciPy 1.15 or later."""

import random

import scipy
from scipy.stats import mannwhitneyu, wilcoxon

generator = random.Random(1)
print(f"SciPy {scipy.__version__}: pairs, Wilcoxon's p, Cliff's delta, values before, values after")
for pairs in (1, 5, 6, 10, 13, 14, 30, 50, 51):
    # Few distinct values give ties and zeros.
    for spread, shift in ((9000, 0), (9000, 2500), (4, 0), (6, 2)):
        before = [generator.randrange(spread) for _ in range(pairs)]
        after = [generator.randrange(spread) + shift for _ in range(pairs)]
        if before != after:
            delta = 2 * mannwhitneyu(after, before).statistic / pairs**2 - 1
            print(pairs, wilcoxon(after, before).pvalue, delta, *before, *after)
