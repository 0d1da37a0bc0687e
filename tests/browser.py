"""Chromium and Firefox, for pages on disk, driven by real keys and a real mouse."""

import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox-esr", "geckodriver")}
WIDTH, HEIGHT = 1280, 800
CHROMIUM_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


def is_installed(name):
    return all(map(shutil.which, PROGRAMS[name]))


def start(name, downloads):
    program, driver = map(shutil.which, PROGRAMS[name])
    options = webdriver.ChromeOptions() if name == "chromium" else webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    if name == "chromium":
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in (*CHROMIUM_FLAGS, *["--no-sandbox"] * is_root):
            options.add_argument(flag)
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        browser = webdriver.Chrome(options, webdriver.ChromeService(driver))
    else:
        options.add_argument("--headless")
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
        options.set_preference("browser.download.alwaysOpenPanel", False)
        options.set_preference("dom.disable_beforeunload", False)
        browser = webdriver.Firefox(options, webdriver.FirefoxService(driver))
    across, down = browser.execute_script("return [innerWidth, innerHeight]")
    size = browser.get_window_size()
    browser.set_window_size(size["width"] + WIDTH - across, size["height"] + HEIGHT - down)
    return browser


class Page:
    """A report in a browser. `errors` are those of its scripts, and `prompts` its questions."""

    def __init__(self, browser, downloads):
        self.browser, self.downloads, self.errors, self.prompts = browser, Path(downloads), [], []
        browser.script.add_javascript_error_handler(lambda error: self.errors.append(error.text))
        browser.browsing_context.add_event_handler("user_prompt_opened", self.prompts.append)

    def open(self, path, place=""):
        self.browser.get("about:blank")
        self.browser.get(Path(path).resolve().as_uri() + place)
        return self._started()

    def reset(self):
        self.run("if (location.protocol === 'file:') localStorage.clear()")
        self.browser.get("about:blank")
        for each in (self.errors, self.prompts):
            each.clear()
        for download in self.downloads.iterdir():
            download.unlink()

    def _started(self):
        self.wait(lambda: self.errors or self.texts("footer > *"))
        return self

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def wait(self, condition):
        return WebDriverWait(self.browser, 20, 0.02).until(lambda _: condition())

    def settle(self):
        """Until the page has written its place into the history."""
        self.browser.execute_async_script(
            "requestAnimationFrame(() => setTimeout(arguments[0], 100))"
        )
        return self

    def reload(self):
        self.settle().browser.refresh()
        return self._started()

    def back(self):
        self.browser.back()
        return self.settle()

    @property
    def place(self):
        return self.settle().run("return location.hash")

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText ?? '')"
        return [text.strip() for text in self.run(script, selector)]

    def text(self, selector):
        (text,) = self.texts(selector)
        return text

    def rows(self, selector):
        script = """return [...document.querySelectorAll(arguments[0])]
            .map((row) => [...row.cells].map((cell) => cell.innerText.trim()))"""
        return self.run(script, selector)

    def find(self, selector, text=""):
        """The first element that holds this text."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .find((each) => each.textContent.includes(arguments[1]))"""
        found = self.run(script, selector, text)
        assert found, f"no {selector} with {text!r}"
        return found

    def click(self, selector, text=""):
        self.find(selector, text).click()
        return self

    def choose(self, label, option):
        return self.click(f"select[aria-label='{label}'] option", option)

    def press(self, *keys, holding=None):
        actions = ActionChains(self.browser)
        if holding:
            actions.key_down(holding).send_keys(*keys).key_up(holding).perform()
        else:
            actions.send_keys(*keys).perform()
        return self

    def is_in_view(self, element):
        """Whether both its ends are on the screen, with nothing over them."""
        script = """const [element] = arguments, box = element.getBoundingClientRect();
            return [[box.left + 3, box.top + 3], [box.right - 3, box.bottom - 3]]
                .every((point) => element.contains(document.elementFromPoint(...point)))"""
        return self.run(script, element)

    def save(self):
        """The downloaded corrections, and the commands that the page then shows."""
        self.click("footer button", "Save corrections").wait(lambda: self.texts("#saved pre"))
        path, commands = self.downloads / self.text("#saved b"), self.text("#saved pre")
        self.wait(lambda: path.exists() and path.stat().st_size)
        self.click("#saved button", "Close")
        return path, commands.splitlines()
