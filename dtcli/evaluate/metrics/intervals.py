"""95% confidence intervals for rates and means."""

import numpy as np

from dtcli.data.table import Floats
from dtcli.model.tolerance import EPSILON
from dtcli.ranking.histogram import ratio

Z = 1.959963984540054  # 95% of a normal distribution is within so many deviations
STUDENT = 12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004, 2.262157


def wilson_interval(rates: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    spread = ratio(Z * Z, sizes)
    middle = (rates + spread / 2) / (1 + spread)
    reach = np.sqrt(np.maximum(rates * (1 - rates), 0) * spread + spread**2 / 4) / (1 + spread)
    return np.where(rates > 0, middle - reach, 0 * middle), np.minimum(middle + reach, 1)


def mean_interval(means: Floats, variances: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """Student's, from variances that divide by the size. It takes at least two rows."""
    degrees = np.where(sizes >= 2 - EPSILON, np.maximum(sizes - 1, 1), np.nan)
    reach = _student(np.floor(degrees + EPSILON)) * np.sqrt(np.maximum(variances, 0) / degrees)
    return means - reach, means + reach


def _student(degrees: Floats) -> Floats:
    """Z's counterpart. Past the table, Fisher's series in 1 / degrees is good to five digits."""
    terms = [
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (Z**3 + Z) / 4,
        Z,
    ]
    listed = np.interp(degrees, np.arange(1, len(STUDENT) + 1), STUDENT)
    return np.where(degrees <= len(STUDENT), listed, np.polyval(terms, 1 / degrees))
