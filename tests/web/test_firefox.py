def test_a_gate_leads_to_its_positions_a_reply_and_a_diff_and_back(driver, nine):
    from selenium.webdriver import Keys
    from selenium.webdriver.support.ui import Select, WebDriverWait

    def find(selector):
        return driver.find_element("css selector", selector)

    def texts(selector):
        return [node.text for node in driver.find_elements("css selector", selector)]

    def until(holds):
        WebDriverWait(driver, 30).until(lambda _: holds())

    driver.get(nine)
    assert find("#conclusion").text.startswith("Do not merge: 2 of 9 gates fail")
    assert texts("#rate-panels .figure b") == ["12.5%", "43.8%", "75.0%", "71.9%"]

    find(".gates .name a").click()
    assert texts("#grids .change")[:3] == ["+87.5", "+75.0", "+62.5"]
    assert 0 < driver.execute_script("return arguments[0].getBoundingClientRect().top", find(".cell")) < 600

    find("[aria-label='t1, candidate: 87.5%']").click()
    assert texts("#replies .action") == ["fold"] * 7 + ["call"]
    Select(find("#diff")).select_by_value("released")
    assert (texts(".diff del"), texts(".diff ins")) == (["released "], ["candidate "])
    find("#search input").send_keys("pot  odds")
    until(lambda: "1 found" in find("#found").text and "pot+odds" in driver.current_url.replace("++", "+"))
    assert texts("mark") == ["pot odds"]

    find("#close").send_keys(Keys.ESCAPE)
    until(lambda: "position=" not in driver.current_url)
    assert driver.switch_to.active_element.get_attribute("aria-label") == "t1, candidate: 87.5%"
    driver.back()
    until(find("#drawer").is_displayed)
