#!/usr/bin/env python3
"""logger.py LOGGER READER MIRROR SEED...: drives a logger through random loads, limits, full disks,
kills, reboots and clock steps. The minutes are written here, so their totals are known.
It mounts a disk of its own, so run it under unshare -rm."""
import collections
import json
import os
import pathlib
import random
import re
import shutil
import subprocess
import sys
import time
import zlib

LOGGER, READER, MIRROR = sys.argv[1:4]
FAMILIES = [("vmlinux", "netfilter", "nf_conntrack_f"), ("vmlinux", "routing", "fib_f"), ("vmlinux", "skb", "skb_f"),
            ("e1000", "driver", "e1000_f"), ("sch_cake", "qdisc", "cake_f")]
FAULTS = "miner", "drops", "outage"
VLANS = 20


def read(*arguments):
    return subprocess.run([READER, *map(str, arguments)], capture_output=True, text=True, check=True).stdout


def table(*arguments):
    header, *rows = (line.split("\t") for line in read(*arguments, "-f", "tsv").splitlines())
    return [dict(zip(header, row)) for row in rows]


class Router:
    def __init__(self, chance):
        self.chance, self.number, self.boot, self.uptime, self.wall = chance, 0, 1, 60000, 1700000000000
        self.fault, self.fault_left, self.silent = None, 8, 0
        self.knows_subsystems = chance.random() < 0.5
        self.totals = {}

    def pass_time(self):
        self.number, self.uptime, self.wall, self.fault_left = self.number + 1, self.uptime + 60000, self.wall + 60000, self.fault_left - 1
        if self.fault_left == 0:
            self.fault = None if self.fault else self.chance.choice(FAULTS)
            self.fault_left = self.chance.randrange(2, 6) if self.fault else self.chance.randrange(15, 50)
            self.silent = self.chance.randrange(VLANS)
        elif not self.fault and self.chance.random() < 0.01:
            self.boot, self.uptime, self.wall = self.boot + 1, 60000, 60000
        elif not self.fault and self.chance.random() < 0.01:
            self.wall = 1700000000000 + 60000 * self.number

    def ticks(self, totals):
        for module, subsystem, stem in FAMILIES:
            yield f"in {module} {0xc0000000 + 0x100000 * len(stem) if module != 'vmlinux' else 0xc0000000:x}"
            for index in sorted(self.chance.sample(range(60), self.chance.randrange(10, 40))):
                count = self.chance.choice((1, 2, 3, 40))
                totals.update({"ticks": count, ("module", module): count, ("subsystem", subsystem): count})
                yield f"fn {0x1000 * len(stem) + 16 * index:x} 10 {subsystem if self.knows_subsystems else '-'} {stem}{index} 4:{count}"

    def counters(self, totals):
        user = 5900 if self.fault == "miner" else 0
        yield f"counter proc/stat\nrow 0 {user} 0 0 {5900 - user} 0 0 100 0\ncounter processes\nrow . 0\nrow 70 {user} 0 0 | 0 0 u miner"
        yield "counter proc/net/dev"
        for index in range(VLANS):
            packets = 0 if self.fault == "outage" and index == self.silent else self.chance.randrange(3000, 6000)
            totals["packets"] += packets
            yield f"row eth{index} {700 * packets} {packets} 0 0 0 0 0 0 {700 * packets} {packets}"
        yield "counter qdiscs\nrow . 0"
        for index in range(VLANS):
            drops = 3000 if self.fault == "drops" and index == self.silent else self.chance.randrange(3)
            totals["losses"] += drops
            yield f"row eth{index}/ffffffff 4000 {drops} 0 | pfifo 0"

    def next_snapshot(self):
        self.pass_time()
        totals = self.totals[self.number] = collections.Counter()
        records = [*self.ticks(totals), *self.counters(totals)]
        lines = "\n".join(["kticks-snapshot 2\nspan window\nmode timer\nstrays exact\nsource sampler\nrelease 6.1.0\nperiod-ns 10000000",
                           f"boot-id boot{self.boot}\nstart-ms {self.wall}\nend-ms {self.wall + 60000}\nstart-uptime-ms {self.uptime}",
                           f"end-uptime-ms {self.uptime + 60000}\nduration-ms 60000\ncounted-ms 60000\ntotal {totals['ticks']}", *records]).split("\n")
        checksum = zlib.crc32("".join(line + " \n" for line in lines).encode())
        return f"kticks-{self.number:010}.snap", "\n".join(lines) + f"\nend-of-snapshot {checksum:08x}\n"


def numbers_in(path):
    found = [int(number) for number in re.findall(r"\d{10}", path.name)]
    return found[0], found[-1]


def run_logger(log, router, limit, kill_after=None):
    """The logger's own interval is taken away again, since its totals are not known here."""
    with subprocess.Popen([LOGGER, "log", log, "--root", MIRROR, "-i", "0.001", "-c", "1", "--max-size", str(limit)], stderr=subprocess.PIPE) as logger:
        if kill_after is not None:
            time.sleep(kill_after)
            logger.kill()
        said = logger.communicate()[1]
    own = log / f"kticks-{router.number + 1:010}.snap"
    assert kill_after is not None or (logger.returncode == 0 and own.exists()), f"it stopped recording: {said}"
    own.unlink(missing_ok=True)


def check_step(log, router, first, last):
    span = log, "--since", f"no.{first}", "--until", f"no.{last}"
    wanted, got = sum((router.totals[number] for number in range(first, last + 1)), collections.Counter()), collections.Counter()
    for row in table(*span):
        count = int(row["ticks"])
        got.update({"ticks": count, ("module", row["module"]): count, ("subsystem", row["subsystem"]): count})
    figures = json.loads(read("triage", *span, "-f", "json"))
    for name, key in ("packets", "packets_in"), ("losses", "packets_lost"):
        assert abs(figures[key] - wanted.pop(name) / 60 / (last - first + 1)) <= 0.51, f"the {name} of {first} to {last}"
    assert got == wanted, f"the ticks of {first} to {last}: {got - wanted} for {wanted - got}"


def incidents(log):
    return [(row["id"], row["subject"], row["start"], row["end"]) for row in table("triage", log) if row["start"] != "-"]


def check(log, whole, router):
    spans = sorted(numbers_in(path) for path in log.glob("kticks-*"))
    oldest = spans[0][0]
    assert {number for first, last in spans for number in range(first, last + 1)} == set(range(oldest, router.number + 1)), "not only the oldest are gone"
    steps = [(int(first), int(last)) for pack in log.glob("kticks-*e") for first, last in re.findall(r"(?m)^interval (\d+) (\d+)", pack.read_text())]
    for first, last in router.chance.sample(steps, min(len(steps), 12)) + [(oldest, router.number)]:
        check_step(log, router, first, last)
    for number in range(1, oldest):
        (whole / f"kticks-{number:010}.snap").unlink(missing_ok=True)
    assert incidents(log) == incidents(whole), f"the incidents: {incidents(log)} for {incidents(whole)}"
    return sum(last > first for first, last in steps)


def trial(seed):
    chance = random.Random(seed)
    router, disk, whole = Router(chance), pathlib.Path(f"disk{seed}"), pathlib.Path(f"whole{seed}")
    log, limit = disk / "log", 1024 * chance.choice((150, 250, 400))
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "none", disk], check=True)
    for folder in log, whole:
        folder.mkdir()
    for _ in range(12):
        for _ in range(chance.randrange(10, 40)):
            name, text = router.next_snapshot()
            for folder in log, whole:
                (folder / name).write_text(text)
        if chance.random() < 0.5:
            run_logger(log, router, limit, chance.uniform(0, 0.03))
        run_logger(log, router, limit + chance.choice((0, 0, 50000)))
        if chance.random() < 0.3:
            with open(disk / "filler", "wb", buffering=0) as filler:
                filler.write(bytes(2 << 20))
            run_logger(log, router, limit + 50000)
            (disk / "filler").unlink()
    assert check(log, whole, router) > 0, "nothing was coarsened"
    subprocess.run(["umount", disk], check=True)
    disk.rmdir()
    shutil.rmtree(whole)


os.environ.update(TZ="UTC0", LC_ALL="C")
for argument in sys.argv[4:]:
    print("seed", argument, flush=True)
    trial(int(argument))
