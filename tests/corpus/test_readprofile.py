"""Byte for byte against util-linux, with ticks away from the edges where it is wrong."""
import random

from corpus import *
from test_symbols import kernel_maps

PEER = shutil.which("readprofile", path=os.environ["PATH"] + ":/usr/sbin")
FLAGS = [[], ["-i"], ["-v"], ["-a"], ["-b"], ["-s"], ["-n"], ["-av"], ["-bv"], ["-ab"], ["-as"], ["--verb", "--counters"]]


def readable_by_peer(symbols):
    """The map without what stops util-linux early: data in the text, labels and long lines."""
    stext, etext = bounds_of(symbols)
    return [(a, "T" if name in ("_stext", "_etext") else kind, name) for a, kind, name, module in symbols
            if not module and stext <= a <= etext and len(name) < 100 and not re.match(r"\$[adtx]|\.L|L0", name)
            and (kind in "TtWw" or name in ("_stext", "_etext"))]


class Readprofile(CorpusTest):
    def compare(self, path):
        symbols, clean = readable_by_peer(symbols_in(path)), WORK / "clean.map"
        clean.write_text("".join(f"{a:08x} {kind} {name}\n" for a, kind, name in symbols))
        starts = sorted({a for a, *_ in symbols})
        buckets, chance = (starts[-1] - starts[0]) // 4, random.Random(1)
        roomy = [(low, high) for low, high in zip(starts, starts[1:]) if high - low >= 32]
        counts = {(chance.randrange(low + 8, high - 16) - starts[0]) // 4: chance.randrange(1, 5000)
                  for low, high in chance.sample(roomy, 200)}
        buffer = write_buffer(WORK / "planted", buckets, {**counts, buckets - 1: 17}, order="=")
        for flags in FLAGS:
            with self.subTest(path.name, flags=flags):
                arguments = ["-m", clean, "-p", buffer, *flags]
                theirs = subprocess.check_output([PEER, *arguments], text=True)
                ours = output("readprofile", *arguments)
                if theirs != ours:
                    self.fail(next(pair for pair in zip(theirs.split("\n"), ours.split("\n")) if pair[0] != pair[1]))

    def test_tables_are_identical(self):
        require(PEER, "util-linux's readprofile is not installed")
        for path in kernel_maps() + [map_of(name) for name in ("i386-2.6.17", "x86_64-6.12")]:
            self.compare(path)

    def test_totals_are_right_where_the_peer_is_wrong(self):
        for name in capture_names():
            with self.subTest(name):
                buffer = capture(name) / "after/proc/profile"
                total, last, _ = oracle(map_of(name), buffer)
                *rows, unknown, summary = (line.split() for line in output("readprofile", "-m", map_of(name), "-p", buffer).splitlines())
                self.assertEqual((last, total - last), (int(unknown[0]), int(summary[0])))
                self.assertEqual(total - last, sum(int(row[0]) for row in rows))
