"""Working the explore page in a browser."""

from pathlib import Path

import pytest


class Explorer:
    """A user at the page. Each action waits until the page has its answer."""

    def __init__(self, page):
        self.page = page

    def settle(self):
        self.page.wait_for_selector("body[data-busy=false]:not(:has([aria-busy=true]))")

    def click(self, selector):
        self.page.click(selector)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def tab_to(self, selector):
        for _ in range(80):
            if self.page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
            self.page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {selector}.")

    def select(self, branch):
        self.click(f'[role=treeitem][aria-label^="{branch}"] .title')

    def split(self, attribute):
        self.click(f'[aria-label="Split on {attribute}"]')

    def open(self, attribute):
        self.click(f'[data-key="open {attribute}"]')

    def save(self, kind):
        """Into the current folder, under the name that the page gives."""
        self.click("#tab-save")
        with self.page.expect_download() as download:
            self.click(f"#save-{kind}")
        download.value.save_as(path := Path(download.value.suggested_filename))
        return path

    def nodes(self):
        return self.page.get_by_role("treeitem").evaluate_all("all => all.map(node => node.ariaLabel)")

    def figure(self, name):
        return float(self.page.get_attribute(f'#measures [data-figure="{name}"]', "data-value"))
