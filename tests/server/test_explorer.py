"""The front page, in Chromium."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

import studio


class Page:
    def __init__(self, browser, url):
        self.browser = browser
        browser.get(url)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def picture(self, figure):
        return self.browser.execute_script(
            "return document.querySelector(arguments[0]).toDataURL()", f"{figure} canvas"
        )

    def wait_until(self, condition):
        WebDriverWait(self.browser, 60, 0.02).until(lambda _: condition(), self.find("#problem").text)

    def wait_for_start(self):
        self.wait_until(lambda: "m of path" in self.find("#flight figcaption").text)

    def changes(self, figure, action):
        before = self.picture(figure)
        action()
        self.wait_until(lambda: self.picture(figure) != before)


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromedriver") or not shutil.which("chromium"):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    for flag in [
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--window-size=1400,1300",
        *offline,
    ]:
        options.add_argument(flag)
    with webdriver.Chrome(
        options, webdriver.ChromeService(shutil.which("chromedriver"), env=os.environ | {"LD_PRELOAD": ""})
    ) as chromium:
        yield chromium


def test_every_control_changes_the_pictures(browser, serve, tmp_path):
    page = Page(browser, serve().url)
    page.wait_for_start()
    assert len(browser.find_elements(By.CSS_SELECTOR, "#channels canvas")) == 9

    page.changes("#flight", lambda: page.find("[name=view]").send_keys("c"))
    for slider in browser.find_elements(By.CSS_SELECTOR, "#controls [type=range]"):
        page.changes("#channels", lambda slider=slider: slider.send_keys(Keys.PAGE_UP))
    page.changes("#flight", lambda: page.find("#moment").send_keys(Keys.PAGE_UP))
    page.find("#decoded canvas").click()
    page.wait_until(lambda: len(browser.find_elements(By.CSS_SELECTOR, "#response polyline")) == 3)
    browser.save_screenshot(tmp_path / "explorer.png")
    assert page.find("#problem").text == ""
    assert browser.get_log("browser") == []

    page.changes("#true", lambda: page.find("[name=camera]").send_keys("kinect2"))
    page.find("[name=camera]").send_keys(Keys.TAB)  # so that typing starts a new word
    page.find("[name=camera]").send_keys("tmf8820")
    page.wait_until(lambda: "SPAD" in page.find("#problem").text)


def test_the_page_asks_for_the_token_and_shows_names_as_text(browser, serve, transients, tmp_path):
    shutil.copy(transients / "a.h5", tmp_path / "<img src=x>.h5")
    page = Page(browser, serve(source=tmp_path, token="a-secret-of-the-tests").url)
    page.wait_until(lambda: page.find("#token").is_displayed())
    page.find("#token").send_keys("a-secret-of-the-tests", Keys.ENTER)
    page.wait_for_start()
    assert page.find("[name=view] option").text == "<img src=x>"


def test_a_light_field_camera_shows_views_and_disparity(browser, cli, serve, tmp_path):
    lens = {"size": [60, 48], "fov_x_deg": 70}
    camera = studio.save(tmp_path / "array.yaml", {"extends": "hci", "lens": lens, "views": {"grid": [3, 5]}})
    cli("render", studio.save(tmp_path / "room.yaml", studio.room()), "--camera", camera, "-o", tmp_path / "a.h5")
    page = Page(browser, serve(source=tmp_path / "a.h5", camera=camera).url)
    page.wait_until(lambda: not page.find("#flight").is_displayed())
    assert len(browser.find_elements(By.CSS_SELECTOR, "#channels canvas")) == 5
    page.changes("#channels", lambda: page.find("[name=texture]").send_keys(Keys.END))
    browser.save_screenshot(tmp_path / "explorer.png")
    assert page.find("#decoded figcaption").text == "Decoded disparity, px"
    assert page.find("#problem").text == ""
