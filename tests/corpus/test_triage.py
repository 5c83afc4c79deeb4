"""Subsystems against the kernel's source files, and real counter files of several ages."""
import json

from corpus import *


def agreement(rows):
    """The share of the labelled ticks whose subsystem is that of their source file."""
    lines = text_of(capture("x86_64-6.1") / "subsystems.tsv").splitlines()[1:]
    labels = {name: label for name, _, label in (line.split("\t") for line in lines) if label != "-"}
    labelled = [row for row in rows if row["function"] in labels]
    right = [row for row in labelled if row["subsystem"] in (labels[row["function"]], "idle", "copy", "irqs-off")]
    return sum(int(row["ticks"]) for row in right) / sum(int(row["ticks"]) for row in labelled)


def triage_of(files):
    """Triage since boot, of a folder that holds only these corpus files."""
    folder = pathlib.Path(tempfile.mkdtemp(dir=WORK))
    (folder / "proc/net").mkdir(parents=True)
    (folder / "proc/uptime").write_text("1.00 0.00\n")
    for path, name in files.items():
        shutil.copyfile(SHARED / "corpus/proc" / name, folder / "proc" / path)
    return json.loads(output("triage", folder, "-f", "json"))


class Triage(CorpusTest):
    def test_subsystems_follow_the_source_files(self):
        for name in "x86_64-6.1", "i386-6.1", "mipsel-6.1", "s390x-6.1", "x86_64-6.12":
            share = agreement(table(capture(name) / "after"))
            print(f"{name}: {share:.1%} of the labelled ticks are in the right subsystem")
            self.assertGreaterEqual(share, 0.95)

    def test_subsystems_hold_for_functions_that_no_capture_ran(self):
        symbols = symbols_in(map_of("x86_64-6.1"))
        stext, etext = bounds_of(symbols)
        counts = {(address - stext + 3) // 4: 1 for address in starts_in_text(symbols)[:-2]}
        share = agreement(table("-m", map_of("x86_64-6.1"), write_buffer(WORK / "even", (etext - stext) // 4, counts)))
        print(f"{share:.1%} of all labelled functions are in the right subsystem")
        self.assertGreaterEqual(share, 0.85)

    def test_interrupts_add_up_to_the_files(self):
        for path in (SHARED / "corpus/proc").glob("*-interrupts"):
            header, *lines = text_of(path).splitlines()
            stated = sum(int(word) for line in lines for word in line.split()[1:][: len(header.split())] if word.isdigit())
            self.assertEqual(stated, sum(row["rate"] for row in triage_of({"interrupts": path.name})["interrupts"]), path.name)

    def test_devices_are_told_from_controllers(self):
        for name, line, devices, shared in [
            ("arm-2.6.16", "27", "sep4020 Timer Tick", False),
            ("arm-4.1.25", "27", "pcie, wlan0", True),
            ("i386-2.6.x", "29", "eth0", False),
            ("mips-3.3.8", "39", "0000:00:01.0", False),
            ("mips-unknown", "25", "eth1", False),
        ]:
            rows = triage_of({"interrupts": f"{name}-interrupts"})["interrupts"]
            self.assertEqual({(devices, shared)}, {(r["devices"], r["shared"]) for r in rows if r["line"] == line})

    def test_other_counter_files(self):
        result = triage_of({"stat": "arm-2.6.16-stat", "net/dev": "arm-2.6.16-net_dev",
                            "net/softnet_stat": "arm-2.6.16-softnet_stat", "softirqs": "arm-4.4.0-softirqs"})
        self.assertEqual(round(100 * 1007 / (96 + 2629 + 14389 + 102 + 1007), 1), result["cpus"][0]["softirq"])
        self.assertEqual((11882, 8 * 5329278), (result["interfaces"][1]["rx_packets"], result["interfaces"][1]["tx_bits"]))
        self.assertEqual(0x5CB6, result["softnet"][0]["processed"])
        self.assertIn({"softirq": "NET_RX", "cpu": 0, "rate": 409732}, result["softirqs"])

    def test_public_reports_get_their_cause(self):
        with tarfile.open(SHARED / "corpus/threads.tar.xz") as archive:
            archive.extractall(WORK)
        for line in text_of(WORK / "threads/cases.tsv").splitlines()[1:]:
            case, _, _, pattern = line.split("\t")
            result = json.loads(output("triage", WORK / "threads" / case / "before", WORK / "threads" / case / "after", "-f", "json"))
            alarms = ["{id}: {title}: {evidence}".format(**finding) for finding in result["findings"] if finding["alarm"]]
            self.assertRegex(alarms[0] if alarms else "no alarm", re.compile(pattern, re.I), case)
