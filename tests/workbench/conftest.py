import random

import pytest


@pytest.fixture
def loans(dtree, tmp_path):
    """Writes loans.csv: a noisy class and a number, with this share of the cells missing."""

    def write(missing=0.0, rows=300):
        chance, lines = random.Random(3), ["id,day,n,age,pay,town,size,price,repaid"]
        for row in range(rows):
            age, pay, size = chance.randint(18, 70), round(chance.uniform(0, 9), 2), chance.randrange(4)
            town = chance.choice(["北京", "a: b", "missing", "<0", "x -> y (1)"])
            price = round(age + 10 * size + 30 * (town == "北京") - 3 * pay + chance.gauss(0, 6), 1)
            cells = ["" if chance.random() < missing else it for it in (age, pay, town, "SMLX"[size])]
            label = "yes" if price + chance.gauss(0, 12) > 52 else "no"
            lines.append(
                ",".join(map(str, [row // 3, row // 10, chance.randint(1, 3), *cells, price, label]))
            )
        (tmp_path / "loans.csv").write_text("\n".join(lines), encoding="utf-8")
        return "loans.csv"

    return write
