"""What the corpus tests share: the unpacked corpus, and ways to run kticks on it."""
import atexit
import bisect
import functools
import lzma
import os
import pathlib
import re
import shutil
import struct
import subprocess
import tarfile
import tempfile
import unittest

SHARED = pathlib.Path(os.environ.get("KTICKS_SHARED", pathlib.Path(__file__).resolve().parents[3] / "shared"))
KTICKS = os.environ.get("KTICKS_EMULATOR", "").split() + [os.path.abspath(os.environ.get("KTICKS", "kticks"))]
WORK = pathlib.Path(tempfile.mkdtemp())
atexit.register(shutil.rmtree, WORK)

SYMBOL = re.compile(r"([0-9a-f]+) (\S) (\S+)(?:\s+\[(\S+)\])?\s*$")


def require(condition, reason):
    if not condition and os.environ.get("KTICKS_NO_SKIP"):
        raise AssertionError(reason)
    if not condition:
        raise unittest.SkipTest(reason)


class CorpusTest(unittest.TestCase):
    maxDiff = 2000

    def setUp(self):
        require((SHARED / "corpus").is_dir(), f"there is no corpus in {SHARED}")


def capture_names():
    return sorted(path.name[: -len(".tar.xz")] for path in (SHARED / "corpus/captures").iterdir())


@functools.cache
def capture(name):
    with tarfile.open(SHARED / f"corpus/captures/{name}.tar.xz") as archive:
        archive.extractall(WORK)
    return WORK / name


def map_of(name):
    path = capture(name) / "System.map"
    return path if path.exists() else capture(name) / "after/proc/kallsyms"


def symbol_file(name):
    return SHARED / "corpus/symbols" / name


def text_of(path):
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", errors="replace") as file:
        return file.read()


def symbols_in(path):
    """(address, type, name, module or None) for each symbol, in the file's order."""
    matches = filter(None, map(SYMBOL.match, text_of(path).splitlines()))
    return [(int(m[1], 16), m[2], m[3], m[4]) for m in matches]


def bounds_of(symbols):
    addresses = {name: address for address, _, name, module in symbols if not module}
    return addresses["_stext"], addresses["_etext"]


def starts_in_text(symbols):
    stext, etext = bounds_of(symbols)
    return sorted({a for a, kind, name, module in symbols if not module and stext <= a < etext
                   and kind not in "aAuUnN" and not re.match(r"\$[adtx]|\.L|L0", name)} | {stext, etext})


def last_at_or_below(starts, address):
    return starts[bisect.bisect_right(starts, address) - 1]


def write_buffer(path, buckets, counts, step=4, order="<"):
    data = bytearray(4 * (buckets + 1))
    struct.pack_into(order + "I", data, 0, step)
    for bucket, count in counts.items():
        struct.pack_into(order + "I", data, 4 * (bucket + 1), count)
    path.write_bytes(data)
    return path


def run(*arguments):
    return subprocess.run(KTICKS + list(map(str, arguments)), capture_output=True, text=True)


def output(*arguments):
    result = run(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def table(*arguments):
    header, *lines = (line.split("\t") for line in output(*arguments, "-f", "tsv").splitlines())
    return [dict(zip(header, line, strict=True)) for line in lines]


def oracle(*paths):
    """(total, last bucket, [(least, most, address, names)])"""
    lines = subprocess.check_output([SHARED / "oracle", *paths], text=True).splitlines()
    total, last = map(int, re.findall(r"\d+", lines[0]))
    rows = [line.split("\t") for line in lines[2:]]
    return total, last, [(int(r[0]), int(r[1]), int(r[2], 16), r[3].split(",")) for r in rows]
