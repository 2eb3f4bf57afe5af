"""A real Chromium and a real Firefox, those on PATH, kept from reaching out by themselves."""

import shutil
from contextlib import contextmanager

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def chromium_path():
    return shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=FLAGS)
        yield browser
        browser.close()


def firefox_paths():
    return shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")


@contextmanager
def firefox():
    """Through WebDriver. Given both paths, Selenium downloads nothing."""
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location, geckodriver = firefox_paths()
    for argument in ("--headless", "--width=1280", "--height=900"):
        options.add_argument(argument)
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        yield driver
