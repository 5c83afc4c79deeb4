"""A simulated two-CPU router, and a week of it through the logger of simulation.c."""
import array
import collections
import math
import os
import random
import re
import shutil
import subprocess

from corpus import *

RATE_HZ = 197  # the default of log
PROCESSES = "dnsmasq netifd hostapd odhcpd uhttpd logd ubusd pppd ntpd dropbear collectd transcoder".split()
HOG_MINUTES = range(190, 195)  # of each day: 03:10 to 03:15


def sample_lines(chance):
    """Busy samples as kticks.ko gives them, at the addresses of a real forwarding kernel."""
    before, after = (array.array("I", (capture("x86_64-6.1") / end / "proc/profile").read_bytes()) for end in ("before", "after"))
    symbols = symbols_in(capture("x86_64-6.1") / "after/proc/kallsyms")
    names = {address: name for address, _, name, _ in symbols}
    stext, starts = bounds_of(symbols)[0], starts_in_text(symbols)
    ticks = {stext + 4 * i: new - old for i, (old, new) in enumerate(zip(before[1:-1], after[1:-1])) if new != old}
    ticks = {address: count for address, count in ticks.items() if "halt" not in names[last_at_or_below(starts, address)]}
    idle = next(address for address, name in names.items() if name == "native_safe_halt")
    lines = []
    for address in chance.choices(list(ticks), list(ticks.values()), k=200000):
        # Most functions run in one context only.
        function = last_at_or_below(starts, address)
        own = random.Random(function) if chance.random() < 0.9 else chance
        context = own.choices(["softirq", "irq", "task"], [85, 5, 10])[0]
        is_running = context == "task" or chance.random() < 0.05
        process = chance.choices(PROCESSES[:-1], range(11, 0, -1))[0] if is_running else "swapper/0"
        lines.append(f"{int(chance.random() < 0.3)} {context} {address + chance.randrange(4):x} 0 {process}\n")
    return lines, [f"{cpu} idle {idle + 11:x} 0 swapper/{cpu}\n" for cpu in (0, 1)]


class Router:
    """A mirror of /proc whose load follows the time of day, with noise."""

    def __init__(self, root, missing):
        self.root, self.chance, self.totals = root, random.Random(1), collections.Counter()
        self.busy_lines, self.idle_lines = sample_lines(self.chance)
        self.minute = self.written = 0
        shutil.copytree(capture("x86_64-6.1") / "after", root, ignore=shutil.ignore_patterns("profile", *missing), dirs_exist_ok=True)
        # The logger writes its rate before it reads, which in a plain file takes up room.
        self.write_samples(f"{RATE_HZ}kticks-samples 1\nperiod-ns {10**9 // RATE_HZ}\nreturn-address none\n")
        self.write_counters(0, [0, 0], 0)

    def put(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def grow(self, name, gain, noise=0.1):
        self.totals[name] += round(gain * self.chance.uniform(1 - noise, 1 + noise))
        return self.totals[name]

    def write_samples(self, text):
        """What the logger has read becomes a hole, so the file stays small."""
        with open(self.root / "proc/kticks", "wb") as device:
            device.seek(self.written)
            self.written += device.write(text.encode())

    def write_cpu_times(self, busy, hog):
        stat = "cpu  0 0 0 0 0 0 0 0 0 0\n"
        for cpu, ticks in enumerate(busy):
            kernel = ticks * 100 // RATE_HZ
            user = 5990 - kernel if hog and cpu else self.chance.randrange(20, 90)
            times = [user, 0, kernel // 10, 6000 - user - kernel, 0, kernel // 20, kernel - kernel // 10 - kernel // 20, 0]
            stat += f"cpu{cpu} " + " ".join(str(self.grow((cpu, i), time, 0)) for i, time in enumerate(times)) + "\n"
        self.put("proc/stat", stat + f"btime 1767225000\nprocesses {self.grow('forks', 9, 1)}\n")
        for pid, name in enumerate(PROCESSES, 100):
            user = self.grow((name, "user"), hog * 5500 if name == "transcoder" else 10, 0.05 if hog else 1)
            self.put(f"proc/{pid}/stat", f"{pid} ({name}) S 1 1 1 0 -1 0 0 0 0 0 {user} {self.grow(name, 10, 1)} 0 0 20 0 1 0 1 99999" + " 0" * 15 + " 1 0 0\n")

    def write_counters(self, packets, busy, hog):
        self.put("proc/uptime", f"{600 + 60 * self.minute}.00 0.00\n")
        self.write_cpu_times(busy, hog)
        shares = {"lo": 0.001, "wan": 0.6, "lan1": 0.2, "lan2": 0.1, "wlan0": 0.07, "wlan1": 0.03, "br-lan": 0.4}
        self.put("proc/net/dev", "Inter-| Receive | Transmit\n face |bytes packets errs drop fifo frame compressed multicast|bytes packets errs drop fifo colls carrier compressed\n" + "".join(
            f"{name}:" + "".join(f" {self.grow((name, way, 'bytes'), 700 * packets * share)} {self.grow((name, way), packets * share, 0.01)} 0 0 0 0 0 0" for way in "rt") + "\n"
            for name, share in shares.items()))
        for path, rows in ("interrupts", ["24: eth0", "25: eth1", "26: wlan0", "27: wlan1", "LOC: timer", "RES: resched", "CAL: calls"]), \
                          ("softirqs", ["TIMER:", "NET_TX:", "NET_RX:", "TASKLET:", "SCHED:", "HRTIMER:", "RCU:"]):
            self.put(f"proc/{path}", "  CPU0 CPU1\n" + "".join(
                row.replace(":", f": {self.grow((row, 0), packets / 20)} {self.grow((row, 1), packets / 50)}") + "\n" for row in rows))
        self.put("proc/net/softnet_stat", "".join(f"{self.grow(('softnet', cpu), packets / 2) % 2**32:08x}" + " 00000000" * 8 + "\n" for cpu in (0, 1)))
        forwarded, local = self.grow("forwarded", packets, 0), self.grow("local", packets / 500)
        self.put("proc/net/snmp", f"Ip: InReceives ForwDatagrams InDelivers OutRequests\nIp: {forwarded + local} {forwarded} {local} {local}\n"
                                  f"Udp: InDatagrams OutDatagrams\nUdp: {local} {local}\n")
        self.put("proc/sys/net/netfilter/nf_conntrack_count", f"{self.chance.randrange(500, 3000)}\n")
        self.put("proc/sys/net/netfilter/nf_conntrack_max", "65536\n")

    def pass_minute(self):
        load = (0.3 - 0.15 * math.cos(self.minute % 1440 / 1440 * math.tau)) * self.chance.uniform(0.9, 1.1)
        count, hog = int(load * 60 * RATE_HZ), self.minute % 1440 in HOG_MINUTES
        start = self.chance.randrange(len(self.busy_lines) - count)
        text = "".join(self.busy_lines[start:start + count])
        second = text.count("\n1 ")
        busy = [count - second, second]
        self.write_samples(text + "".join(line * (60 * RATE_HZ - ticks) for line, ticks in list(zip(self.idle_lines, busy))[:2 - hog]))
        self.minute += 1
        self.write_counters(load * 60 * 100000, busy, hog)


def costs(process):
    """Bytes written, CPU seconds, peak KiB"""
    folder = pathlib.Path(f"/proc/{process.pid}")
    times = folder.joinpath("stat").read_text().split()[13:15]
    return (int(re.search(r"wchar: (\d+)", folder.joinpath("io").read_text())[1]), sum(map(int, times)) / os.sysconf("SC_CLK_TCK"),
            int(re.search(r"VmHWM:\s*(\d+)", folder.joinpath("status").read_text())[1]))


def show_contents(folder):
    for kind in "snap", "fine", "coarse":
        files = list(folder.glob(f"*.{kind}"))
        numbers = [[int(number) for number in re.findall(r"\d+", file.name)] for file in files]
        minutes, size = sum(span[-1] - span[0] + 1 for span in numbers), sum(file.stat().st_size for file in files)
        print(f"  .{kind:7}{len(files):4} files{minutes:7} minutes{size:9} bytes, {size // max(minutes, 1)} a minute")


def log_week(program, folder, days, missing=()):
    """`missing` are the files of /proc that the router lacks."""
    router = Router(WORK / f"{folder.name}-router", missing)
    command = [program, "log", folder, "-i", "60", "--max-size", "4M", "--source", "kmod", "--rate", str(RATE_HZ), "--root", router.root]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as logger:
        before = 0, 0, 0
        while logger.stdout.read(1):
            if router.minute and router.minute % 1440 == 0:
                now = costs(logger)
                print(f"  day {router.minute // 1440}: {(now[0] - before[0]) / 1e6:.1f} MB written, {now[1] - before[1]:.1f} s CPU, "
                      f"peak {now[2]} KiB, {sum(file.stat().st_size for file in folder.iterdir())} bytes kept", flush=True)
                before = now
            if router.minute == days * 1440:
                break
            router.pass_minute()
            logger.stdin.write(b".")
    assert router.minute == days * 1440
    assert re.search(r"^total [1-9]\d{3}", max(folder.glob("*.snap")).read_text(), re.M), "the logger read no samples"
    show_contents(folder)
