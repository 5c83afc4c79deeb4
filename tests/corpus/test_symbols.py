"""Every real map, with ticks planted in it."""
import random

from corpus import *
import test_captures


def kernel_maps():
    return [path for path in sorted(symbol_file("").glob("*.xz")) if "m68k" not in path.name]


class Symbols(CorpusTest):
    def test_planted_ticks_agree_with_the_oracle(self):
        for path in kernel_maps():
            plain = WORK / "plain.map"
            plain.write_text(text_of(path))
            stext, etext = bounds_of(symbols_in(path))
            for shift, order in (2, "<"), (5, ">"):
                with self.subTest(path.name, shift=shift):
                    buckets, chance = (etext - stext) >> shift, random.Random(shift)
                    counts = {chance.randrange(buckets): chance.randrange(1, 999) for _ in range(300)}
                    buffer = write_buffer(WORK / "planted", buckets, counts, 1 << shift, order)
                    test_captures.Captures.assert_agrees(self, table("-m", path, buffer), plain, buffer)

    def test_the_order_of_a_map_changes_nothing(self):
        for name in "x86_64-6.12", "i386-2.6.17":
            lines, buffer = text_of(map_of(name)).splitlines(True), capture(name) / "after/proc/profile"
            expected = table("-m", map_of(name), buffer)
            for key in lambda line: line.split()[2], lambda line: random.Random(line).random():
                (WORK / "reordered").write_text("".join(sorted(lines, key=key)))
                self.assertEqual(expected, table("-m", WORK / "reordered", buffer))

    def test_code_outside_the_bounds_gets_a_message(self):
        path = symbol_file("m68k-2.0.39-System.map.xz")
        stext, etext = bounds_of(symbols_in(path))
        result = run("-m", path, write_buffer(WORK / "planted", (etext - stext) >> 2, {5: 1}))
        self.assertEqual((1, ""), (result.returncode, result.stdout))
        self.assertIn("code lies outside", result.stderr)

    def ranges(self, name):
        return {row["module"]: (row["start"], row["end"]) for row in table("modules", "-m", symbol_file(name))}

    def test_load_maps_and_ksyms_give_the_stated_ranges(self):
        def text(start, size):
            return f"{start:x}", f"{start + size:x}"

        self.assertEqual({"dump_rle": text(0xD30B8, 0x2F8 + 0x38 + 0x28)}, self.ranges("parisc-2.4.19-insmod-m"))
        self.assertEqual({"hello": text(0x12340060, 0x80)}, self.ranges("ppc32-2.4.10-insmod-m"))
        self.assertEqual({"buzzer": text(0xCF007060, 0x5A4)}, self.ranges("ppc32-2.4.4-insmod-m"))
        self.assertEqual({"tun": text(0xC88BE060, 3591), "8139too": text(0xC88B8060, 10506)},
                         self.ranges("i386-2.4.26-ksyms"))
        self.assertEqual({}, self.ranges("ppc32-unknown-ksyms"))

    def test_kallsyms_alone_places_its_modules(self):
        for name in "arm-2.6.16-kallsyms.xz", "i386-2.6.x-kallsyms.xz", "mips-unknown-kallsyms.xz":
            with self.subTest(name):
                symbols, ranges = symbols_in(symbol_file(name)), self.ranges(name)
                self.assertEqual({module or "vmlinux" for *_, module in symbols}, set(ranges))
                # Exit code stays loaded, so it is always within the range.
                for address, kind, symbol, module in symbols:
                    if module and symbol == "cleanup_module" and kind in "tT":
                        self.assertIn(address, range(*(int(end, 16) for end in ranges[module])), module)

    def test_stale_init_symbols_do_not_move_a_module(self):
        ranges = self.ranges("arm-2.6.16-kallsyms.xz")
        for line in text_of(SHARED / "corpus/proc/arm-2.6.16-modules").splitlines():
            self.assertEqual(line.split()[-1], "0x" + ranges[line.split()[0]][0])
