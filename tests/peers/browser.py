"""A reader at the pages that browser.sh has made, in the current folder."""
import os
import pathlib
import unittest

from chromium import SHIFT, Browser
from firefox import Firefox

LONG_NAME = "nf_hook_slow_with_a_name_that_goes_on_and_on"
FILTER, SEARCH = "[placeholder='Filter the rows']", "[placeholder='Search the graph']"
BOX = ".flame > button"
# The night's axis has 480 minutes. The flood is in its 30th and 31st.
MINUTE = 1 / 480
IS_FIREFOX = os.environ.get("KTICKS_BROWSER") == "firefox"
emulates = unittest.skipIf(IS_FIREFOX, "only Chromium can pass for a phone or a printer")


def setUpModule():
    global browser
    browser = (Firefox if IS_FIREFOX else Browser)("America/Los_Angeles")


def tearDownModule():
    browser.close()


def rows(table="ranking", columns=3):
    return browser.each(f"#{table} :is(tbody, tfoot) tr", f"[...e.cells].slice(0, {columns}).map(c => c.innerText).join(' ')")


def text():
    return browser.value("document.body.innerText")


def box_widths():
    """In percent of the graph."""
    return dict(browser.each(BOX, "[e.textContent, Math.round(100 * e.offsetWidth / e.parentNode.offsetWidth)]"))


def group_by(name):
    browser.value(f"(s => {{ s.value = '{name}'; s.dispatchEvent(new Event('change')) }})(document.querySelector('select'))")


class Reader(unittest.TestCase):
    def tearDown(self):
        browser.resize(1280, 900)
        browser.emulate()
        errors, browser.errors = browser.errors, []
        self.assertEqual(errors, [])
        self.assertEqual([url for url in browser.requests if not url.startswith(("file:", "data:"))], [])

    def sees(self, *phrases):
        for phrase in phrases:
            self.assertIn(phrase, text())


class Table(Reader):
    def setUp(self):
        browser.open("flat.html")

    def test_sorting(self):
        browser.click("th", "Function")
        self.assertEqual(rows(columns=1), ["default_idle", "ip_forward", "ip_rcv", "memset", LONG_NAME])
        browser.click("th", "Ticks")
        browser.click("th", "Ticks")
        self.assertEqual(browser.each("#ranking td:nth-child(2)"), ["50", "100", "150", "300", "400"])
        self.assertEqual(browser.each("th", "e.ariaSort"), ["none", "ascending", "none", "none"])

    def test_filter_has_totals_and_forgives_spaces(self):
        browser.type(FILTER, " IP_ ")
        self.assertEqual(rows(), ["ip_rcv 300 30.0%", "ip_forward 150 15.0%"])
        self.sees("2 of 5 rows, 450 ticks, 45.0%")

    def test_filter_looks_at_names_alone(self):
        browser.open("callers.html")
        browser.type(FILTER, "ip_rcv")
        self.sees("1 of 7 rows, 300 ticks, 30.0%")

    def test_back_keeps_the_filter_applied(self):
        browser.type(FILTER, "ip_")
        browser.visit(pathlib.Path("modules.html").resolve().as_uri())
        browser.back()
        self.assertEqual((browser.each(FILTER, "e.value"), len(rows())), (["ip_"], 2))
        browser.reload()
        browser.wait_for("document.body.innerText.includes('2 of 5 rows')")

    def test_grouping_and_idle(self):
        group_by("subsystem")
        self.assertEqual(rows(), ["routing 450 45.0%", "idle 400 40.0%", "copy 100 10.0%", "netfilter 50 5.0%"])
        browser.click("[type=checkbox]")
        self.assertEqual(rows(), ["routing 450 75.0%", "copy 100 16.7%", "netfilter 50 8.3%"])
        self.sees("Share of busy ticks")
        self.assertEqual(box_widths()["routing"], 75)
        group_by("process")
        browser.click("td button", "confd")
        self.assertEqual(rows(), ["memset 100 16.7%"])
        browser.back()
        self.assertEqual(rows(), ["[softirq] 500 83.3%", "confd 100 16.7%"])

    def test_the_script_ranks_as_kticks_does(self):
        for page in "callers.html", "short.html", "filtered.html":
            browser.open(page)
            written = browser.each("#ranking tr")
            browser.value("document.querySelector('#ranking tbody').id = 'written'")
            # Every sample is in this module, so opening it changes only who does the ranking.
            browser.visit(pathlib.Path(page).resolve().as_uri() + "#within=module%3Avmlinux")
            self.assertEqual((browser.each("#written"), browser.each("#ranking tr")), ([], written))

    def test_the_rest_has_a_row(self):
        browser.open("short.html")
        browser.click("th", "Ticks")
        self.assertEqual(rows(), ["default_idle 400 40.0%", "ip_rcv 300 30.0%", "[3 more] 300 30.0%"])

    def test_a_filtered_page_says_so_and_has_one_base(self):
        browser.open("filtered.html")
        self.sees("This page shows only a part. filter: --subsystem routing keeps 450 of 1000 ticks")
        self.assertIn("ip_rcv: 300 ticks, 30.0% of all ticks", browser.each(BOX, "e.title"))
        self.assertEqual(rows()[0], "ip_rcv 300 30.0%")

    def test_callers(self):
        browser.open("callers.html")
        browser.click("td button", "ip_rcv")
        self.assertEqual(browser.each("aside p"), ["40.0% < [not known]", "40.0% < __do_softirq (softirq)", f"20.0% < {LONG_NAME}",
                                                   "60.0% itself", "30.0% > ip_forward", f"10.0% > {LONG_NAME}"])
        browser.press("Escape")
        self.assertEqual(browser.each("aside"), [])

    def test_a_hostile_name_stays_text(self):
        browser.open("hostile.html")
        browser.click("[type=checkbox]")
        browser.click("td button")
        self.sees("Callers of </script></title><img/src=x")
        self.assertEqual(browser.value("document.images.length"), 0)


class Flame(Reader):
    def setUp(self):
        browser.open("flat.html")

    def assert_zoomed_to_routing(self):
        self.assertEqual(box_widths(), {"all that is shown": 100, "routing": 100, "vmlinux": 100, "ip_rcv": 67, "ip_forward": 33})

    def test_mouse_and_the_ways_back(self):
        for go_back in browser.back, lambda: browser.click("button", "Reset zoom"), lambda: browser.click(BOX, "all that is shown"):
            browser.click(BOX, "routing")
            self.assert_zoomed_to_routing()
            go_back()
            self.assertEqual(box_widths()["ip_rcv"], 30)

    @emulates
    def test_touch(self):
        browser.resize(390, 800)
        browser.tap(BOX, "routing")
        browser.wait_for("location.hash.includes('zoom')")
        self.assert_zoomed_to_routing()
        self.sees("routing: 450 ticks, 45.0% of all ticks")

    def test_keyboard(self):
        browser.click(SEARCH)
        browser.press("Tab", "ArrowDown", "ArrowRight")
        self.sees("idle: 400 ticks, 40.0% of all ticks")
        browser.press("ArrowLeft", "Enter")
        self.assert_zoomed_to_routing()
        browser.press("Escape")
        self.assertEqual(box_widths()["ip_rcv"], 30)

    def test_search_counts_no_tick_twice(self):
        browser.open("callers.html")
        browser.type(SEARCH, "ip_ ")
        self.sees("Matches: 500 ticks, 50.0% of all ticks")
        self.assertEqual(set(browser.each(".match")), {"ip_rcv", "ip_forward"})

    def test_a_subsystem_keeps_its_colour(self):
        colours = set()
        for page in "flat.html", "filtered.html", "night.html", "triage.html":
            browser.open(page)
            colours.add(dict(browser.each(BOX, "[e.textContent, getComputedStyle(e).backgroundColor]"))["routing"])
        self.assertEqual(len(colours), 1)


class Timeline(Reader):
    def setUp(self):
        browser.open("night.html")

    def test_one_zone_and_true_times(self):
        self.sees("2023-11-15 03:44:20 to 11:44:20", "Times are in IST (UTC+05:30).")
        self.assertEqual([label[11:] for label in browser.each(".axis span")], ["03:44:20", "05:44:20", "07:44:20", "09:44:20", "11:44:20"])
        has_bar = "e.isPointInFill(new DOMPoint({} * e.viewportElement.viewBox.baseVal.width, 199))"
        for minute, expected in (59, True), (61, False), (419, False), (421, True):
            self.assertEqual(any(browser.each(".lanes path[fill^='#']", has_bar.format(minute * MINUTE))), expected, minute)
        self.sees("The busiest CPU, 0 to 100%", "Packets per second, 0 to 1000", "Drops per second")
        browser.open("timeline.html")
        self.assertEqual(rows("rows", 1)[0], "2023-11-15 03:44:20")

    def test_a_click_chooses_one_interval(self):
        browser.click(".lanes", part=29.5 * MINUTE)
        self.sees("Span: 2023-11-15 04:13:20 to 04:14:20", "packets/s 1000 in")
        self.assertEqual(rows(columns=2)[:2], ["ipt_do_table 5500", "default_idle 5000"])
        self.assertEqual(box_widths()["netfilter"], 50)
        browser.back()
        self.assertEqual(rows(columns=2)[0], f"default_idle {120 * 5000}")

    def test_a_drag_chooses_a_span(self):
        browser.drag(browser.point(".lanes", part=100 * MINUTE), browser.point(".lanes", part=50.5 * MINUTE))
        self.sees("Span: 2023-11-15 04:34:20 to 04:44:20")
        self.assertIn("ipt_do_table 2000", rows(columns=2))
        browser.click("button", "Magnify it")
        browser.click(".lanes", part=0.25)
        self.sees("Span: 2023-11-15 04:36:20 to 04:37:20")
        browser.click("button", "Show the whole log")
        self.assertNotIn("Span:", text())

    @emulates
    def test_touch_and_keyboard(self):
        browser.tap(".lanes", part=0.999)
        browser.wait_for("location.hash.includes('span')")
        browser.value("document.querySelector('.lanes').focus()")
        browser.press("End", "ArrowLeft")
        browser.press("ArrowLeft", modifiers=SHIFT)
        self.sees("Span: 2023-11-15 11:41:20 to 11:43:20")

    def test_incidents_are_marked_and_can_be_chosen(self):
        for page, target in ("night.html", ".mark"), ("incidents.html", ".finding button"):
            browser.open(page)
            marks = browser.each(".mark", "[e.x, e.width].map(n => Math.round(480 * n.baseVal.value / e.viewportElement.viewBox.baseVal.width))")
            self.assertEqual(marks, [[29, 2], [60, 360]])
            browser.click(target)
            self.sees("Span: 2023-11-15 04:13:20 to 04:15:20")
            self.assertEqual(rows(columns=2)[0], "ipt_do_table 11000")


class Pages(Reader):
    def test_triage_has_its_facts_in_words(self):
        browser.open("triage.html")
        self.sees("Kernel time per packet, in ns", "Connections in conntrack\t1000", "Clock source\ttsc", "Packets in per second")
        self.assertEqual([row[0] for row in rows("softnet")], ["0", "1"])

    def test_compare_explains_itself(self):
        browser.open("compare.html")
        # 200 of 5651 ticks, and 5500 of 10952.
        self.assertEqual(rows("rows", 5)[0], "ipt_do_table 3.5% 50.2% +46.7 *")
        self.sees("red if the share rose", "A: host not recorded, 2023-11-14 22:14:20 to 22:15:20")

    def test_offsets_are_hex(self):
        browser.open("annotate.html")
        self.assertEqual(rows("rows"), ["+0x4 200 66.7%", "+0x10 100 33.3%"])
        browser.click("th", "Offset")
        self.assertEqual(rows("rows", 1), ["+0x4", "+0x10"])

    @emulates
    def test_every_page_on_a_phone_and_without_scripts(self):
        browser.resize(390, 800)
        for page in sorted(pathlib.Path().glob("*.html")):
            for scripts in True, False:
                browser.open(page, scripts)
                self.assertLessEqual(browser.value("document.documentElement.scrollWidth"), 390, page)
                self.assertEqual([words for words in browser.each("th") if "_" in words or not words], [], page)
                self.assertTrue(browser.each("td"), page)
        browser.open("callers.html", scripts=False)
        self.sees("ip_rcv\t40.0%\t< __do_softirq (softirq)")
        self.assertIn("ip_rcv", browser.each("svg.flame text", "e.textContent"))

    @emulates
    def test_names_and_headings_stay_in_view(self):
        browser.resize(390, 800)
        browser.open("compare.html")
        browser.value("document.querySelector('.scroll').scrollTo(999, 400)")
        inset = "Math.round(e.getBoundingClientRect().{0} - e.closest('.scroll').getBoundingClientRect().{0})"
        self.assertEqual(browser.each(".scroll", "e.scrollLeft > 0 && e.scrollTop > 0"), [True])
        self.assertEqual(set(browser.each("td:first-child", inset.format("left"))), {0})
        self.assertEqual(set(browser.each("th", inset.format("top"))), {0})

    def test_callers_show_on_a_desktop(self):
        browser.open("callers.html")
        self.assertIn("Main caller", browser.each("#ranking th"))
        self.assertEqual(set(browser.each(".scroll", "e.scrollWidth <= e.clientWidth")), {True})

    @emulates
    def test_print(self):
        browser.resize(720, 1000)
        browser.emulate("print", "dark")
        for page in "compare.html", "triage.html", "callers.html":
            browser.open(page)
            self.assertLessEqual(browser.value("document.documentElement.scrollWidth"), 720, page)
            self.assertEqual(set(browser.each(".scroll", "e.scrollHeight <= e.clientHeight + 1")), {True})
        # Whether the long name fits depends on the fonts.
        self.assertLessEqual(set(browser.each("#ranking td:first-child", "e.firstChild.offsetHeight < 20 ? '' : e.textContent")), {"", LONG_NAME})
        self.assertEqual(set(browser.each(".legend i", "getComputedStyle(e).printColorAdjust")), {"exact"})
        self.assertEqual(browser.each("body", "getComputedStyle(e).backgroundColor"), ["rgb(255, 255, 255)"])


unittest.main()
