#!/usr/bin/env python3
"""host.py [SECTION...]: the benchmarks that need no guest. kticks(8) has the figures."""
import os
import pathlib
import random
import signal
import statistics
import subprocess
import sys
import time
import zlib

sys.dont_write_bytecode = True
sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "corpus"))
from corpus import *
from week import log_week

TOOLS = pathlib.Path(os.environ.get("KTICKS_TOOLS", "tests/bin"))
DAYS = int(os.environ.get("WEEK_DAYS", 7))
READPROFILE = shutil.which("readprofile", path=os.environ["PATH"] + ":/usr/sbin")


def measure(commands, rounds):
    """Runs the commands in turn. Gives each one's median CPU milliseconds and peak KiB."""
    samples, order = [[] for _ in commands], random.Random(1)
    for _ in range(rounds):
        # What ran just before changes the state of the caches, so the order varies.
        for command, taken in order.sample(list(zip(commands, samples)), len(commands)):
            microseconds, peak, status = map(int, subprocess.check_output([TOOLS / "measure", *map(str, command)]).split())
            assert status == 0, command
            taken.append((microseconds / 1000, peak))
    return [tuple(map(statistics.median, zip(*taken))) for taken in samples]


def show(named_commands, rounds):
    results = measure(list(named_commands.values()), rounds)
    for name, (milliseconds, peak) in zip(named_commands, results):
        print(f"  {name:34}{milliseconds:9.2f} ms CPU{peak:9.0f} KiB")
    return results


def main_files():
    """The buffer is alone in its folder, so that kticks reads the same two files as readprofile."""
    return map_of("x86_64-6.1"), pathlib.Path(shutil.copy(capture("x86_64-6.1") / "after/proc/profile", WORK))


def main():
    """The x86_64-6.1 capture; medians of 101 rounds"""
    symbols, buffer = main_files()
    ours, tsv, checked, peer, floor = show({
        "kticks": [*KTICKS, "-m", symbols, buffer],
        "kticks -f tsv": [*KTICKS, "-m", symbols, buffer, "-f", "tsv"],
        "with a kallsyms beside": [*KTICKS, "-m", symbols, capture("x86_64-6.1") / "after/proc/profile"],
        "readprofile": [READPROFILE, "-m", symbols, "-p", buffer],
        "plain read": [TOOLS / "plain-read", symbols, buffer],
    }, 101)
    for name, (milliseconds, peak) in ("table", ours), ("tsv", tsv), ("checked", checked):
        print(f"  {name}: 1/{peer[0] / milliseconds:.1f} of readprofile's time (target 1/8), "
              f"1/{peer[1] / peak:.1f} of its memory (1/4), {milliseconds / floor[0]:.2f} times a plain read (1.3)")


def instructions():
    """The same, in instructions outside the kernel, which no other load on the host changes"""
    symbols, buffer = main_files()
    for name, command in (("kticks", [*KTICKS, "-m", symbols, buffer]), ("kticks -f tsv", [*KTICKS, "-m", symbols, buffer, "-f", "tsv"]),
                          ("readprofile", [READPROFILE, "-m", symbols, "-p", buffer])):
        report = subprocess.run(["valgrind", "--tool=callgrind", f"--callgrind-out-file={WORK}/calls", *command],
                                capture_output=True, text=True, check=True).stderr
        count = int(re.search(r"Collected : (\d+)", report)[1])
        print(f"  {name:34}{count / 1e6:9.1f} million")


def scale():
    """Larger inputs"""
    symbols, buffer = main_files()
    entries, data = symbols_in(symbols), buffer.read_bytes()
    stext, etext = bounds_of(entries)
    size = (etext - stext) // 4 * 4
    with open(WORK / "ten.map", "w") as ten:
        for copy in range(10):
            ten.writelines(f"{a + copy * size:016x} {kind} {name}_{copy}\n" if copy else f"{a:016x} {kind} {name}\n"
                           for a, kind, name, _ in entries if stext <= a < stext + size)
        ten.write(f"{stext + 10 * size:016x} T _etext\n")
        ten.writelines(10 * [f"{a + 10 * size:016x} {kind} {name}_\n" for a, kind, name, _ in entries if a > etext])
    (WORK / "ten").write_bytes(data[:4] + data[4:] * 10)
    (WORK / "full").write_bytes(data[:4] + b"\1\0\0\0" * (size // 4))
    show({
        "the capture": [*KTICKS, "-m", symbols, buffer],
        "ten times the capture": [*KTICKS, "-m", WORK / "ten.map", WORK / "ten"],
        "every bucket non-zero": [*KTICKS, "-m", symbols, WORK / "full"],
    }, 5)


def small_root():
    """A mirror whose buffer is small, so that 10,000 intervals pass quickly."""
    root = WORK / "root"
    shutil.copytree(capture("i386-2.6.17") / "after", root, dirs_exist_ok=True)
    return root


def resources(process):
    status = pathlib.Path(f"/proc/{process.pid}/status").read_text()
    return re.search(r"VmRSS:\s*(\d+)", status)[1], min(len(os.listdir(f"/proc/{process.pid}/fd")) for _ in range(200))


def intervals():
    """Memory and open files over 10,000 intervals"""
    root, folder = small_root(), WORK / "flat"
    with subprocess.Popen([*KTICKS, "watch", "--root", root, "-i", "0.001", "-f", "json"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watch:
        for count, _ in zip(range(1, 10001), watch.stdout):
            if count in (100, 10000):
                print("  watch after {:5}: {} KiB, {} files".format(count, *resources(watch)))
        watch.stdout.close()
    with subprocess.Popen([*KTICKS, "log", folder, "--root", root, "-i", "0.001", "--keep", "50"]) as log:
        for count in 100, 10000:
            while max(folder.glob("kticks-*"), default=folder / "a").name < f"kticks-{count:010}":
                assert log.poll() is None
                time.sleep(0.02)
            print("  log   after {:5}: {} KiB, {} files".format(count, *resources(log)))
        log.send_signal(signal.SIGTERM)


def many():
    """Reports over many snapshots, each the x86_64-6.1 window"""
    output("save", "-o", WORK / "one", capture("x86_64-6.1") / "before", capture("x86_64-6.1") / "after")
    commands = {}
    for count in 1000, 10000:
        folder = WORK / f"log{count}"
        folder.mkdir()
        files = [folder / f"kticks-{number + 1:010}.snap" for number in range(count)]
        for file in files:
            os.link(WORK / "one", file)
        commands[f"report over {count} intervals"] = [*KTICKS, folder]
        commands[f"merge of {count} inputs"] = [*KTICKS, "merge", "-o", WORK / "merged", *files]
    show(dict(sorted(commands.items())), 3)


def week():
    """A week of a simulated router, through kticks log -i 60 --max-size 4M"""
    folder = pathlib.Path(os.environ.get("WEEK_FOLDER", WORK / "week"))
    log_week(TOOLS / "kticks-simulated", folder, DAYS)
    print(output("triage", folder, "-n", "0"))
    page = WORK / "week.html"
    show({"triage": [*KTICKS, "triage", folder], "the timeline": [*KTICKS, folder, "--timeline"], "the page": [*KTICKS, folder, "-o", page]}, 3)
    print(f"  the page has {page.stat().st_size} bytes")


def small_week():
    """The same through the small build, on a router without kallsyms and on one with"""
    top, logger = pathlib.Path(__file__).parents[2], WORK / "kticks-small"
    subprocess.run([top / "contrib/build-rescue", "--small", os.uname().machine, logger, top / "tests/bench/simulation.c", "-fno-lto",
                    "-Wl,--wrap=poll,--wrap=read,--wrap=clock_gettime,--wrap=is_live_root"], check=True)
    for name, missing in ("nameless", ["kallsyms"]), ("named", []):
        log_week(logger, WORK / name, DAYS, missing)


def spans():
    """Twenty minutes of a month's snapshots"""
    folder = WORK / "month"
    folder.mkdir()
    for number in range(1, 30 * 1440 + 1):
        start = 1767225600000 + (number - 1) * 60000
        lines = ["kticks-snapshot 2", "span window", "total 5", f"start-ms {start}", f"end-ms {start + 60000}", "duration-ms 60000",
                 "in vmlinux c0000000", *(f"fn {16 * i:x} 10 other f{i}" for i in range(600)), "fn 4000 10 other hot 0:5"]
        checksum = zlib.crc32("".join(line + " \n" for line in lines).encode())
        (folder / f"kticks-{number:010}.snap").write_text("\n".join(lines) + f"\nend-of-snapshot {checksum:08x}\n")
    show({"--since 20m": [*KTICKS, folder, "--since", "20m"],
          "by date": [*KTICKS, folder, "--since", "2026-01-12 03:00Z", "--until", "2026-01-12 03:20Z"]}, 9)


if __name__ == "__main__":
    if not (SHARED / "corpus").is_dir():
        sys.exit(f"the benchmarks need the corpus; set KTICKS_SHARED (now {SHARED})")
    for section in main, instructions, scale, intervals, many, week, small_week, spans:
        if section.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            print(section.__doc__, flush=True)
            section()
