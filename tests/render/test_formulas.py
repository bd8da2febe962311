"""How a calculation writes its figures."""


def test_a_large_variance_is_written_in_full(dtree, tmp_path):
    (tmp_path / "houses.csv").write_text("size,price\n" + "small,1000\nlarge,11000\n" * 10, "utf-8")

    printed = dtree("explain", "houses.csv", "--algorithm", "cart", "--type", "price=numeric").stdout

    assert "25000000" in printed and "e+" not in printed
