#include "triage/checks.h"

#include "triage/measures.h"

#define SINCE_PERF .since = { 2, 6, 32 }
#define ON_OPENWRT .is_for_openwrt = true

#define BETTER_AIR "shorten the distance, or move %0 to another channel or band"
#define FREE_MEMORY "stop or shrink the largest programs, and empty /tmp, which is RAM on a router"
#define SKIP_THE_PATH "let established flows skip it, and so the firewall's rules and counters"
#define FLOWTABLE_ON(devices)                                                                      \
	SKIP_THE_PATH "; nft delete table inet fastpath undoes it\n"                               \
		      "nft \"table inet fastpath { flowtable f { hook ingress priority 0; "        \
		      "devices = { " devices " }; }; "                                             \
		      "chain c { type filter hook forward priority 99; meta l4proto { tcp, udp } " \
		      "flow add @f; }; }\""
#define TEST_THE_MODEM                                                                        \
	"if this is as fast as it gets, ping a far host with and without the load. A longer " \
	"delay is a queue in the modem, and giving up a tenth of the speed cures it"
#define DELETE_NETEM \
	"netem is for tests; unless this is one\ntc qdisc del dev %0 root", .variant = "netem"
#define READ_TABLE "read the full table\nkticks -d 5"
#define SEE_CALLERS "see what leads there\nkticks -d 5 --callers", "unasked", SINCE_PERF
#define ADVICES(...)                      \
	.advice = (const struct advice[]) \
	{                                 \
		__VA_ARGS__               \
	}
#define ADVICE(words) ADVICES({ .text = (words) })

#define LOSS(function, words) EACH_LOSS, CLASS_LOSS, function, words
/* What keeps a CPU busy says why it is full, and why its queues overflow. */
#define LOAD_REPLACES (NO_FULL_CPU | KERNEL_FILLS)
#define LOAD_EXPLAINS (IMBALANCE | OVERFLOW)
#define BROAD_SHARES (A_SUBSYSTEM | A_FUNCTION)
#define ALL_SHARES (WAITING | FIREWALL | A_MODULE | BROAD_SHARES)
#define LOADS(replaced, explained) \
	.replaces = LOAD_REPLACES | (replaced), .explains = LOAD_EXPLAINS | (explained)
#define PROGRAM_LOADS(explained) \
	.replaces = NO_FULL_CPU | SYSTEM_FILLS | USER_FILLS, .explains = OVERFLOW | (explained)
#define COST(function, words) EACH_WORK, CLASS_COST, function, words

const struct check checks[] = {
	{ "conntrack-full", EACH_MACHINE, CLASS_LIMIT, measure_conntrack_full,
	  .subject = "conntrack",
	  ADVICES({ "if memory allows\nsysctl -w net.ipv4.netfilter.ip_conntrack_max=%1",
		    .variant = "old" },
		  { .text = "if memory allows\nsysctl -w net.netfilter.nf_conntrack_max=%1" }) },
	{ "conntrack-drops", LOSS(measure_conntrack_drops, "Conntrack drops packets"),
	  ADVICE("look for clashing flows, or NAT that has run out of ports") },
	{ "neighbour-table", EACH_LOSS, CLASS_LIMIT, measure_neighbour_table,
	  "The neighbour table is full",
	  ADVICES({ "stop the scan; for a LAN this large\nsysctl -w "
		    "net.ipv4.neigh.default.gc_thresh3=%1",
		    .variant = "ipv4" },
		  { .text = "stop the scan; for a LAN this "
			    "large\nlimit=net.%0.neigh.default.gc_thresh3; "
			    "sysctl -w $limit=$((4 * $(sysctl -n $limit)))" }) },
	{ "neighbour-silent", LOSS(measure_silent_neighbours, "Neighbours do not answer"),
	  ADVICE("see which are INCOMPLETE or FAILED\nip neigh") },
	{ "shaper", EACH_PIPE, CLASS_LIMIT, measure_shaper,
	  ADVICES({ "if the line is faster, set %1 in /etc/config/sqm to 90% of its kbit/s; above "
		    "that, delay grows. Then run\nservice sqm restart",
		    .variant = "sqm" },
		  { "if the line is faster, set 90% of its rate; above that, delay grows\ntc qdisc "
		    "change dev %0 root cake bandwidth RATE",
		    .variant = "cake" },
		  { .text = "if the line is faster, raise that to 90% of its rate; above that, "
			    "delay grows" }) },
	{ "qdisc", LOSS(measure_qdisc, NULL), .group = QUEUE,
	  ADVICES({ DELETE_NETEM },
		  { "if that is not meant, change it; see\ntc qdisc show dev %0",
		    .variant = "shaped" },
		  { .text = "the link is slower than its traffic, so it takes a faster one or less "
			    "traffic" }) },
	{ "qdisc-delay", EACH_LINK, CLASS_STALL, measure_qdisc_delay,
	  "The %1 qdisc on %0 delays packets",
	  ADVICES({ DELETE_NETEM },
		  { "drop early instead of queueing\ntc qdisc replace dev %0 parent %2 fq_codel",
		    "under", .since = { 3, 5, 0 } },
		  { "drop early instead of queueing\ntc qdisc replace dev %0 root fq_codel",
		    "instead", .since = { 3, 5, 0 } },
		  { .text = "shorten it; see\ntc qdisc show dev %0" }) },
	{ "tc-filter", LOSS(measure_filter, "A tc filter drops packets on %0"),
	  ADVICES({ "unless that is meant, delete it; find it with\ntc filter show dev %0 ingress; "
		    "tc filter show dev %0 egress",
		    .variant = "clsact" },
		  { .text = "unless that is meant, delete it; find it with\ntc filter show dev %0 "
			    "parent ffff:" }) },
	{ "socket-buffer", LOSS(measure_socket_buffer, NULL),
	  ADVICE("make its reader faster; a larger net.core.rmem_default helps only with bursts") },
	{ "socket-memory", LOSS(measure_loss, "Sockets drop packets for want of memory"),
	  ADVICE("hold /proc/net/sockstat against net.ipv4.tcp_mem and udp_mem") },
	{ "listen-queue", LOSS(measure_listen_queue, "A TCP listen queue overflows"),
	  ADVICES({ "find the server that does not accept, by its Recv-Q\nnetstat -ltnp",
		    ON_OPENWRT },
		  { .text = "find the server that does not accept, by its Recv-Q\nss -ltnp" }) },
	{ "mtu", LOSS(measure_mtu, "Packets are larger than the MTU, and may not be fragmented"),
	  ADVICES({ "let ICMP 'too big' reach the senders, or set mtu_fix to 1 for the zone of %1 "
		    "in /etc/config/firewall, which helps TCP alone",
		    "narrow", ON_OPENWRT },
		  { "let ICMP 'too big' reach the senders; for TCP alone, put this first in the "
		    "forward chain\ntcp flags syn tcp option maxseg size set rt mtu",
		    "narrow", .since = { 4, 14, 0 } },
		  { .text = "let ICMP 'too big' reach the senders, clamp the TCP MSS, or raise "
			    "that MTU" }) },
	{ "reassembly", LOSS(measure_loss, "Fragments cannot be put together"),
	  ADVICE("look for loss or a filter on their way here, or have the sender keep within the "
		 "MTU") },
	{ "ttl", LOSS(measure_loss, "Packets run out of hops, as in a routing loop"),
	  ADVICE("follow their path with traceroute, and check\nip route get ADDRESS") },
	{ "no-route", LOSS(measure_common_loss, "There is no route for some packets"),
	  ADVICE("check the default route and the rules\nip route; ip rule") },
	{ "not-forwarded", LOSS(measure_common_loss, "Packets for other hosts are not forwarded"),
	  ADVICE("if this is meant to be a router, check\nsysctl -a | grep 'forwarding ='") },
	{ "rp-filter", LOSS(measure_common_loss, "The reverse-path filter drops packets"),
	  ADVICE("unless their sources are forged, add the route back to them") },
	{ "no-listener",
	  LOSS(measure_no_listener, "Packets arrive for a port or protocol that nothing serves"),
	  ADVICE("check that the service runs, or find the sender with tcpdump") },
	{ "bad-header", LOSS(measure_loss, "Packets have bad IP headers"),
	  ADVICE("find the sender with tcpdump -v") },
	{ "bad-checksum", LOSS(measure_loss, "Packets for this machine are damaged"),
	  ADVICE("find the sender with tcpdump -vv; a faulty checksum offload can do this") },
	{ "ipsec-errors", LOSS(measure_loss, "IPsec drops packets"),
	  ADVICE("hold the states and policies against the peer's\nip -s xfrm state") },
	{ "nfqueue", LOSS(measure_loss, "The reader of netfilter's queue %0 does not keep up"),
	  ADVICE("make that program faster, or send it fewer packets") },
	{ "discards", EACH_LOSS, CLASS_SYMPTOM, measure_loss,
	  "IP discards packets for want of memory or room", .group = OVERFLOW,
	  ADVICES({ "see who drops them\nkticks -d 5 --source drops", SINCE_PERF },
		  { .text = "check the free memory" }) },
	{ "unexplained-loss", EACH_MACHINE, CLASS_LOSS, measure_unexplained, .subject = "network",
	  .group = VANISHING,
	  ADVICES({ "find the rule by its counter, with iptables -vnL or\nnft list ruleset",
		    .variant = "firewall" },
		  { "check the firewall's counters and blackhole routes, or see who drops them\n"
		    "kticks -d 5 --source drops",
		    SINCE_PERF },
		  { .text = "check the firewall's counters, and blackhole routes" }) },
	{ "interface-loss", LOSS(measure_interface_loss, "%0 loses packets"),
	  ADVICES({ "give the program behind %0 more CPU time, or less to do", .variant = "tun" },
		  { "what is behind %0 does not keep up; see where\nkticks -d 5 --source drops",
		    .variant = "virtual" },
		  { "try another cable, and another port at the far end", .variant = "errors" },
		  { "a larger ring takes bursts, for some memory and delay\nethtool -G %0 rx %1",
		    .variant = "ring" },
		  { .text = "the card is not emptied in time; cut the work on the CPU that has its "
			    "interrupts" }) },
	{ "pause-frames", EACH_LINK, CLASS_STALL, measure_pauses, "Pause frames hold up %0",
	  ADVICE("look for a slow port behind it; to lose those packets instead of stopping all\n"
		 "ethtool -A %0 autoneg off rx off tx off") },
	{ "link-down", EACH_LINK, CLASS_LOSS, measure_carrier, .explains = VANISHING,
	  ADVICE("check the cable and the far end; dmesg has the times") },
	{ "link-full", EACH_PIPE, CLASS_LIMIT, measure_link_full, .explains = QUEUE,
	  ADVICE("if the link should be faster, try another cable, and another port at the far "
		 "end") },
	{ "half-duplex", EACH_LINK, CLASS_LIMIT, measure_half_duplex, "%0 is at half duplex",
	  ADVICE("let both ends negotiate, or set both alike\nethtool -s %0 autoneg on") },
	{ "wifi-airtime", EACH_LINK, CLASS_LIMIT, measure_airtime, .explains = QUEUE,
	  ADVICES({ "move that station nearer, onto a cable, or to another band; everyone on %0 "
		    "waits for it",
		    .variant = "slow" },
		  { .text = "the radio is full; it takes a wider channel, another band or a "
			    "cable" }) },
	{ "wifi-retries", EACH_PIPE, CLASS_LOSS, measure_station_retries, ADVICE(BETTER_AIR) },
	{ "wifi-retries", EACH_LINK, CLASS_LOSS, measure_radio_retries,
	  "Wi-Fi frames hardly get through on %0", ADVICE(BETTER_AIR) },
	{ "wifi-busy", EACH_LINK, CLASS_LIMIT, measure_channel,
	  "Others fill the Wi-Fi channel of %0", ADVICE("move %0 to another channel or band") },
	{ "out-of-memory", EACH_MACHINE, CLASS_LIMIT, measure_oom, "The memory runs out", "memory",
	  ADVICE(FREE_MEMORY) },
	{ "thrashing", EACH_MACHINE, CLASS_LIMIT, measure_thrashing,
	  "The memory is so short that the machine thrashes", "memory",
	  PROGRAM_LOADS(IMBALANCE | HOG | ALL_SHARES), ADVICE(FREE_MEMORY) },
	{ "failed-allocations", EACH_MACHINE, CLASS_LOSS, measure_failed_allocations,
	  "Allocations of memory fail", "memory",
	  ADVICE("dmesg tells who asked; keep more in reserve for drivers by raising "
		 "vm.min_free_kbytes, which programs then lack") },
	{ "storage-wait", EACH_CPU, CLASS_LIMIT, measure_storage_wait,
	  "%0 waits for flash or a disk",
	  ADVICE("find the process in state D with ps, and have it read or write less") },
	{ "cpu-clock", EACH_MACHINE, CLASS_LIMIT, measure_cpu_clock,
	  ADVICES({ "for more heat and power\necho performance >" CPUFREQ "%1/scaling_governor",
		    .variant = "governor" },
		  { "unless the cap keeps it cool or stable\ncd " CPUFREQ
		    "%1; cat cpuinfo_max_freq >scaling_max_freq",
		    .variant = "capped" },
		  { .text = "check its cooling and its power supply" }) },
	{ "flow-offload", EACH_MACHINE, CLASS_SYMPTOM, measure_forwarding,
	  "Every packet takes the whole forwarding path", "forwarding", .group = FORWARDING,
	  ADVICES({ SKIP_THE_PATH ", until it is set back to 0\n"
				  "uci set firewall.@defaults[0].flow_offloading=1; uci commit; "
				  "service firewall restart",
		    ON_OPENWRT },
		  { FLOWTABLE_ON("%1"), .variant = "one-card" },
		  { .text = FLOWTABLE_ON("%1, %2") }) },
	{ "backlog", LOSS(measure_backlog, "The backlog overflows"), .group = OVERFLOW,
	  ADVICES({ "restore its usual length\nsysctl -w net.core.netdev_max_backlog=1000",
		    .variant = "small" },
		  { .text = "cut the work on that CPU; for bursts, raise "
			    "net.core.netdev_max_backlog" }) },
	{ "budget", EACH_CPU, CLASS_SYMPTOM, measure_budget, "The softirq budget runs out on %0",
	  .group = OVERFLOW,
	  ADVICES({ "cut the work per packet, or raise net.core.netdev_budget and "
		    "netdev_budget_usecs",
		    "room", .since = { 4, 12, 0 } },
		  { "cut the work per packet, or raise net.core.netdev_budget", "room",
		    .since = { 2, 6, 13 } },
		  { .text = "cut the work per packet" }) },
	{ "fragmentation", EACH_MACHINE, CLASS_COST, measure_fragmentation,
	  "Packets are fragmented", "fragments",
	  .explains = KERNEL_FILLS | LOAD_EXPLAINS | BROAD_SHARES,
	  ADVICE("clamp the TCP MSS, have the senders keep within the MTU, or raise it") },

	{ "stall", EACH_STALL, CLASS_STALL, measure_stall, .explains = OVERFLOW,
	  ADVICES({ "measure again without %0, if the machine can do without it, and tell its "
		    "maker",
		    .variant = "module" },
		  { "find what asks for %0 at that pace, and have it ask less often",
		    .variant = "kernel" },
		  { "only its end was seen; --source sampler names the code, where the kernel has "
		    "perf events. Else unload each driver in turn, and compare",
		    .variant = "end" },
		  { "run %0 without its real-time priority, or on another CPU; it may then run "
		    "late itself",
		    .variant = "process" },
		  { .text = "get ticks, to see the culprit; kticks check says how" }) },
	{ "starved", EACH_PROCESS, CLASS_STALL, measure_starved, "%0 starves the softirqs on %1",
	  LOADS(USER_FILLS, HOG | ALL_SHARES),
	  ADVICE("move %0 off that CPU with taskset, or lower its priority with renice or chrt") },
	{ "irq-storm", EACH_LINE, CLASS_COST, measure_storm, "Interrupt storm on line %1",
	  LOADS(0, ALL_SHARES),
	  ADVICES({ "see whether it can coalesce its interrupts\nethtool -c %0",
		    .variant = "interface" },
		  { .text = "look for a stuck device on that line, or a driver that does not quiet "
			    "it" }) },
	{ "short-lived", EACH_MACHINE, CLASS_COST, measure_short_lived,
	  "A stream of short-lived processes", "processes", PROGRAM_LOADS(IMBALANCE | ALL_SHARES),
	  ADVICE("look for a script in a loop, or a service that is restarted as it fails") },
	{ "process", EACH_PROCESS, CLASS_COST, measure_process_in_kernel,
	  "%0 keeps the kernel busy", .group = HOG, PROGRAM_LOADS(IMBALANCE | ALL_SHARES),
	  ADVICES({ "see what it asks of the kernel\nkticks -d 5 --process %0", SINCE_PERF },
		  { .text = "see what %0 asks of the kernel with strace" }) },
	{ "not-kernel", EACH_PROCESS, CLASS_COST, measure_hog, "%0 fills a CPU in user space",
	  .group = HOG, PROGRAM_LOADS(0),
	  ADVICE("find out why %0 is busy, or lower its priority with renice") },
	{ "not-kernel", EACH_CPU, CLASS_LIMIT, measure_user_space, "User space fills a CPU",
	  .group = USER_FILLS, LOADS(0, 0),
	  ADVICES({ "ask the hypervisor for more CPU time", .variant = "stolen" },
		  { "find out why %1 is busy, or lower its priority with renice",
		    .variant = "named" },
		  { .text = "run kticks triage on that machine, which names the process" }) },
	{ "not-kernel", COST(measure_listed_user_space, "User space dominates"), LOADS(0, 0),
	  ADVICE("find out why %0 is busy, or lower its priority with renice") },
	{ "softirq-no-traffic", EACH_CPU, CLASS_COST, measure_softirq_without_traffic,
	  "%0 spins in softirqs with almost no traffic", LOADS(0, ALL_SHARES),
	  ADVICES({ "find the driver that spins\nkticks -d 5 --cpu %1", SINCE_PERF },
		  { .text = READ_TABLE }) },
	{ "packet-thread", EACH_CPU, CLASS_LIMIT, measure_poller, .group = IMBALANCE,
	  .replaces = LOAD_REPLACES, .explains = OVERFLOW,
	  ADVICES({ "move it to an idle CPU\ntaskset -p %2 %1", .variant = "move" },
		  { "hand part of its work to other CPUs with RPS\necho %2 "
		    ">/sys/class/net/%1/queues/rx-0/rps_cpus",
		    .variant = "rps" },
		  { .text = "it takes less work for each packet, offload, or a faster CPU" }) },
	{ "one-cpu", EACH_CPU, CLASS_LIMIT, measure_balance, .group = IMBALANCE,
	  .replaces = LOAD_REPLACES, .explains = OVERFLOW,
	  ADVICES({ "spread them with RPS\necho %2 >/sys/class/net/%1/queues/rx-0/rps_cpus",
		    .variant = "rps" },
		  { "move some lines to other CPUs with /proc/irq/N/smp_affinity",
		    .variant = "traffic" },
		  { .text = READ_TABLE }) },

	{ "debug-kernel", COST(measure_debugging, "The kernel is a debug build"), "debug",
	  LOADS(0, ALL_SHARES),
	  ADVICE("measure again on a kernel without lockdep, KASAN and the other debugging "
		 "options") },
	{ "paging", COST(measure_paging, "Page faults and reclaim take the CPU"), "memory",
	  LOADS(USER_FILLS, HOG | ALL_SHARES), ADVICE(FREE_MEMORY) },
	{ "tc-classifier", COST(measure_classifiers, "tc filters are tried one by one"), "tc",
	  LOADS(0, ALL_SHARES),
	  ADVICE("put the commonest filters first, or hash them: u32's divisor and link, or "
		 "flower") },
	{ "console", COST(measure_console, "Logging to the console"), "console",
	  LOADS(0, ALL_SHARES),
	  ADVICE("see what it is with dmesg, and limit that rule; dmesg -n 1 keeps it off the "
		 "console") },
	{ "br-netfilter",
	  COST(measure_bridge_filter, "br_netfilter sends bridged frames through the firewall"),
	  "br_netfilter", LOADS(0, ALL_SHARES),
	  ADVICE("only if no rule is meant for them (Docker's are)\nsysctl -w "
		 "net.bridge.bridge-nf-call-iptables=0") },
	{ "new-flows", COST(measure_new_flows, "A high rate of new flows"), "conntrack",
	  LOADS(FORWARDING, ALL_SHARES),
	  ADVICE("find the host that opens them, in /proc/net/nf_conntrack or with conntrack -L, "
		 "and limit it") },
	{ "packet-sockets", COST(measure_packet_sockets, "Packet sockets look at every packet"),
	  "packet", LOADS(0, WAITING | BROAD_SHARES),
	  ADVICE("stop the captures that are not needed, or give them a filter") },
	{ "crypto", COST(measure_crypto, "Ciphers run in software"), "crypto",
	  LOADS(0, A_MODULE | BROAD_SHARES),
	  ADVICES({ "it pays for the FPU at each small block; let the hardware encrypt, or use a "
		    "newer kernel",
		    .variant = "fpu" },
		  { "set the tunnel up again, so that it can pick %1", .variant = "faster" },
		  { "load this hardware's crypto driver, if any; without one, ChaCha20 is faster "
		    "than AES",
		    "plain-aes", .since = { 4, 2, 0 } },
		  { .text = "load this hardware's crypto driver, if any, or use a faster CPU" }) },
	{ "offloads", COST(measure_offloads, "The %1 offload is switched off on %0"), "offloads",
	  LOADS(0, BROAD_SHARES),
	  ADVICES({ "unless that avoids a fault\nethtool -K %0 %1 on", .variant = "named" },
		  { .text = "see whether the interfaces can do it\nethtool -k INTERFACE" }) },
	{ "unaligned", COST(measure_unaligned, "Traps mend unaligned accesses"), "unaligned",
	  LOADS(0, BROAD_SHARES),
	  ADVICE("look for a driver or tunnel that leaves IP headers unaligned; a newer one may "
		 "not") },
	{ "locks", COST(measure_locks, "Lock contention"), "locks", WAITING, LOADS(0, BROAD_SHARES),
	  ADVICES({ SEE_CALLERS },
		  { "the CPUs share one transmit queue; give the device more, with mq as its root "
		    "qdisc",
		    .variant = "queue" },
		  { READ_TABLE, .variant = "unasked" },
		  { .text = "keep the work that reaches %1 on fewer CPUs, or do less of it" }) },
	{ "irqs-off",
	  COST(measure_irqs_off, "Code runs with interrupts off, where no tick can see it"),
	  "irqs-off", WAITING, LOADS(0, A_MODULE | BROAD_SHARES),
	  ADVICES({ SEE_CALLERS }, { READ_TABLE, .variant = "unasked" },
		  { .text = "look at what that code does while it holds its lock" }) },
	{ "clocksource", COST(measure_clock, NULL), "clock", WAITING, LOADS(0, 0),
	  ADVICES({ "pick tsc or kvm-clock, if "
		    "/sys/devices/system/clocksource/*/available_clocksource has it",
		    .since = { 2, 6, 18 } },
		  { .text = "look for what asks for the time of every packet, such as a "
			    "capture" }) },
	{ "netfilter", COST(measure_netfilter, "netfilter dominates"), "netfilter", FIREWALL,
	  LOADS(BROAD_SHARES, 0),
	  ADVICES({ "look for what walks the conntrack table, or makes it large",
		    .variant = "housekeeping" },
		  { "let established flows take a flowtable (flow offloading)", "conntrack",
		    .since = { 4, 16, 0 } },
		  { "check that the conntrack hash has a bucket for each few entries",
		    .variant = "conntrack" },
		  { "the time is in a set, so look it up less often: accept established flows "
		    "first",
		    .variant = "set" },
		  { .text = "accept established flows first, and turn long rule lists into "
			    "sets" }) },
	{ "module", EACH_RANK, CLASS_COST, measure_module, "Module %0 dominates", .group = A_MODULE,
	  LOADS(BROAD_SHARES, 0),
	  ADVICES({ "unless it drives a network card, measure again without it, and tell its "
		    "maker\nrmmod %0",
		    .variant = "unknown" },
		  { "shape at a lower rate or with a simpler qdisc, or use a faster CPU",
		    .variant = "qdisc" },
		  { "look at what its programs do for each packet\nkticks -d 5 --module %0",
		    .variant = "bpf" },
		  { .text = "it takes less traffic through it, offload, or a faster CPU; see\n"
			    "kticks -d 5 --module %0" }) },
	{ "outside-text", COST(measure_outside_text, "Code outside the kernel image dominates"),
	  OUTSIDE_TEXT, A_MODULE, LOADS(BROAD_SHARES, 0),
	  ADVICES({ "name the module with --source sampler, or with kticks.ko", SINCE_PERF },
		  { .text = "build the modules into the kernel to see inside them, or see "
			    "kticks-kmod(4)" }) },
	{ "subsystem", COST(measure_subsystem, "The %0 subsystem dominates"), .group = A_SUBSYSTEM,
	  LOADS(A_FUNCTION, 0),
	  ADVICES({ "if you trust every device, boot with iommu=pt, which gives up that protection",
		    "iommu", SINCE_PERF },
		  { "it costs by the byte, so it takes hardware offload or a faster CPU",
		    .variant = "dma" },
		  { "unload each module that looks at packets in turn, and compare",
		    .variant = "unasked" },
		  { .text = "see its functions\nkticks -d 5 --subsystem %0" }) },
	{ "function", COST(measure_function, NULL), .group = A_FUNCTION, LOADS(0, 0),
	  ADVICES({ SEE_CALLERS },
		  { .text = "see its callers and its neighbours in the full table" }) },

	{ "saturated", EACH_CPU, CLASS_LIMIT, measure_saturated, "The kernel fills a CPU",
	  .group = SYSTEM_FILLS, .explains = OVERFLOW,
	  ADVICES({ "no one thing leads; it takes fewer packets, offload, or a faster CPU",
		    .variant = "named" },
		  { .text = "get ticks with names, to see where; kticks check says how" }) },
	{ "no-time", EACH_MACHINE, CLASS_LIMIT, measure_no_time,
	  "A CPU was too full to let kticks run", .group = NO_FULL_CPU,
	  ADVICE("start kticks before the load, or measure while a longer one lasts") },
	{ "not-cpu", EACH_MACHINE, CLASS_FACT, measure_not_cpu, "The CPU is not the bottleneck",
	  .group = NO_FULL_CPU,
	  ADVICES({ TEST_THE_MODEM ": set luci-app-sqm to %2 kbit/s in that direction",
		    "line unshaped", ON_OPENWRT },
		  { TEST_THE_MODEM " (tc qdisc del dev %1 root goes back to the default)\n"
				   "tc qdisc replace dev %1 root cake bandwidth %2kbit",
		    "unshaped", .since = { 4, 19, 0 } },
		  { TEST_THE_MODEM ": shape that direction to %2 kbit/s",
		    .variant = "line unshaped" },
		  { .text = "look at link speed, shaping, loss and the far end" }) },
	{ "unknown-load", EACH_MACHINE, CLASS_FACT, measure_unknown_load, "The load is not known",
	  .group = NO_FULL_CPU, ADVICE("run it live, or on two snapshots from one boot") },
	{ 0 },
};
