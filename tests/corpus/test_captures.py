"""Real profiles against the oracle."""
import collections

from corpus import *


class Captures(CorpusTest):
    def assert_agrees(self, rows, *paths):
        total, last, expected = oracle(*paths)
        starts = starts_in_text(symbols_in(paths[0]))
        bounds = collections.defaultdict(lambda: [0, 0, set()])
        padding = {a for a, _, name, _ in symbols_in(paths[0]) if name.startswith(("__pfx_", "__cfi_"))}
        for least, most, address, names in expected:
            # The oracle gives padding a row of its own, under its function's name.
            entry = bounds[starts[starts.index(address) + 1] if address in padding else address]
            entry[0] += least
            entry[1] += most
            entry[2].update(names)
        self.assertEqual(total, sum(int(row["ticks"]) for row in rows))
        self.assertEqual(last, sum(int(row["ticks"]) for row in rows if row["address"] == "-"))
        found = {int(row["address"], 16): row for row in rows if row["address"] != "-"}
        self.assertLessEqual(set(found), set(bounds))
        for address, (least, most, names) in bounds.items():
            row = found.get(address, {"ticks": 0, "shared": 0, "function": min(names)})
            self.assertLessEqual(int(row["ticks"]), most)
            self.assertEqual(least, int(row["ticks"]) - int(row["shared"]))
            self.assertIn(row["function"], names)

    def test_all_ten_agree_with_the_oracle(self):
        self.assertEqual(10, len(capture_names()))
        for name in capture_names():
            with self.subTest(name):
                before, after, symbols = capture(name) / "before", capture(name) / "after", map_of(name)
                old, new = before / "proc/profile", after / "proc/profile"
                self.assert_agrees(table("-m", symbols, new), symbols, new)
                self.assert_agrees(table("-m", symbols, before, after), symbols, new, old)
                own = after / "proc/kallsyms"
                self.assert_agrees(table(after), own if own.exists() else symbols, new)

    def test_snapshots_report_as_the_originals_do(self):
        for name in capture_names():
            with self.subTest(name):
                before, after = capture(name) / "before", capture(name) / "after"
                old, new, window = WORK / "old", WORK / "new", WORK / "window"
                output("save", "-o", new, after)
                output("save", "-o", old, before, "-m", map_of(name))
                output("save", "-o", window, before, after)
                for format in "table", "tsv", "json", "html", "folded":
                    self.assertEqual(output(after, "-f", format), output(new, "-f", format))
                    self.assertEqual(output(before, after, "-f", format), output(window, "-f", format))
                for pair in (old, new), (before, new), (old, after):
                    self.assertEqual(table(before, after), table(*pair))
                self.assertEqual(output("triage", before, after), output("triage", old, new))

    def test_a_snapshot_is_small(self):
        self.assertLessEqual(len(output("save", "-o", "-", capture("x86_64-6.1") / "after")), 32768)

    def test_a_reset_and_swapped_arguments_are_refused(self):
        folder = capture("arm-3.2")
        self.assertIn("reset", run(folder / "after", folder / "after-reset").stderr)
        self.assertIn("swapped", run(folder / "after", folder / "before").stderr)

    def test_another_kernels_map_is_refused(self):
        result = run("-m", map_of("i386-6.1"), capture("x86_64-6.1") / "after")
        self.assertEqual((1, ""), (result.returncode, result.stdout))

    def test_a_wrong_map_of_the_right_size_is_refused(self):
        symbols = symbols_in(map_of("x86_64-6.12"))
        stext, etext = bounds_of(symbols)
        moved = WORK / "moved.map"
        moved.write_text("".join(f"{a + 16 * ((stext + etext) // 2 < a < etext):016x} {kind} {name}\n"
                                 for a, kind, name, module in symbols if not module))
        self.assertIn("another kernel's", run("-m", moved, capture("x86_64-6.12") / "after").stderr)

    def test_sampled_addresses_resolve_as_a_plain_search_says(self):
        tool = pathlib.Path(os.environ.get("KTICKS_TOOLS", "tests/bin")) / "resolve"
        for name in "i386-6.1", "x86_64-6.1", "x86_64-6.12":
            with self.subTest(name):
                after = capture(name) / "after"
                names = collections.defaultdict(set)
                for address, _, symbol, module in symbols_in(after / "proc/kallsyms"):
                    names[address].add((re.sub("^__pfx_", "", symbol), module or "vmlinux"))
                starts = sorted(names)
                addresses = [line.split()[0] for line in text_of(capture(name) / "sampled.tsv").splitlines()]
                found = subprocess.check_output([tool, after, *addresses], text=True).splitlines()
                for address, line in zip(addresses, found, strict=True):
                    self.assertIn(tuple(line.split()), names[last_at_or_below(starts, int(address, 16))])

    def test_2_4_modules_have_the_ranges_of_their_load_maps(self):
        folder = capture("i386-2.4.27")
        for maps in [], ["-m", folder / "loop.map", "-m", folder / "unix.map"]:
            rows = {row["module"]: row for row in table("modules", folder / "after", *maps)}
            for module in "loop", "unix":
                stated = re.search(r"^\.text +(\w+) +(\w+)", text_of(folder / f"{module}.map"), re.M)
                size, start = int(stated[1], 16), int(stated[2], 16)
                self.assertEqual((start, start + size), (int(rows[module]["start"], 16), int(rows[module]["end"], 16)))
