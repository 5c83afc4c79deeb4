#include "triage/checks.h"

#include "triage/measures.h"

#define SINCE_PERF .since = { 2, 6, 32 }
#define READ_TABLE "read the full table: kticks -d 5"
#define SEE_CALLERS                                                       \
	{                                                                 \
		"see what leads there: kticks -d 5 --callers", "unasked", \
		{                                                         \
			2, 6, 32                                          \
		}                                                         \
	}
#define ADVICE(words) .advice = { { .text = (words) } }

#define LOSS(function, words) EACH_LOSS, CLASS_LOSS, function, words
/* What keeps a CPU busy says why it is full, and why its queues overflow. */
#define LOAD_REPLACES (NO_FULL_CPU | KERNEL_FILLS)
#define LOAD_EXPLAINS (IMBALANCE | OVERFLOW)
#define BROAD_SHARES (A_SUBSYSTEM | A_FUNCTION)
#define ALL_SHARES (WAITING | FIREWALL | A_MODULE | BROAD_SHARES)
#define LOADS(replaced, explained) \
	.replaces = LOAD_REPLACES | (replaced), .explains = LOAD_EXPLAINS | (explained)
#define COST(function, words) EACH_WORK, CLASS_COST, function, words

const struct check checks[] = {
	{ "conntrack-full", EACH_MACHINE, CLASS_LIMIT, measure_conntrack_full,
	  .subject = "conntrack",
	  .advice = { { "if memory allows: sysctl -w net.ipv4.netfilter.ip_conntrack_max=%1",
			.variant = "old" },
		      { .text = "if memory allows: sysctl -w "
				"net.netfilter.nf_conntrack_max=%1" } } },
	{ "conntrack-drops", LOSS(measure_conntrack_drops, "Conntrack drops packets"),
	  ADVICE("look for clashing flows, or NAT that has run out of ports: conntrack -S") },
	{ "neighbour-table", EACH_LOSS, CLASS_LIMIT, measure_neighbour_table,
	  "The neighbour table is full",
	  ADVICE("stop the scan; for a LAN this large: sysctl -w "
		 "net.%0.neigh.default.gc_thresh3=%1") },
	{ "neighbour-silent", LOSS(measure_silent_neighbours, "Neighbours do not answer"),
	  ADVICE("see which are INCOMPLETE or FAILED: ip neigh") },
	{ "qdisc", LOSS(measure_qdisc, NULL), .group = QUEUE,
	  .advice = { { "if that is not meant, change it; see: tc -s qdisc show dev %0",
			.variant = "shaped" },
		      { .text = "the link is slower than its traffic; see: tc -s qdisc show dev "
				"%0" } } },
	{ "qdisc-delay", EACH_LINK, CLASS_STALL, measure_qdisc_delay,
	  "The %1 qdisc on %0 delays packets",
	  .advice = { { "shorten it, or put fq_codel under it; see: tc -s qdisc show dev %0",
			.since = { 3, 5, 0 } },
		      { .text = "shorten it; see: tc -s qdisc show dev %0" } } },
	{ "tc-filter", LOSS(measure_filter, "A tc filter drops packets on %0"),
	  .advice = { { "see both ways: tc -s filter show dev %0 ingress; tc -s filter show dev %0 "
			"egress",
			.variant = "clsact" },
		      { .text = "see: tc -s filter show dev %0 parent ffff:" } } },
	{ "socket-buffer", LOSS(measure_socket_buffer, NULL),
	  ADVICE("make its reader faster; a larger net.core.rmem_default helps only with bursts") },
	{ "socket-memory", LOSS(measure_loss, "Sockets drop packets for want of memory"),
	  ADVICE("hold /proc/net/sockstat against net.ipv4.tcp_mem and udp_mem") },
	{ "listen-queue", LOSS(measure_listen_queue, "A TCP listen queue overflows"),
	  ADVICE("find the server that does not accept, by its Recv-Q: ss -ltnp") },
	{ "mtu", LOSS(measure_mtu, "Packets are larger than the MTU, and may not be fragmented"),
	  ADVICE("let ICMP 'too big' reach the senders, clamp the TCP MSS, or raise that MTU") },
	{ "reassembly", LOSS(measure_loss, "Fragments cannot be put together"),
	  ADVICE("look for loss or a filter on their way here, or have the sender keep within the "
		 "MTU") },
	{ "ttl", LOSS(measure_loss, "Packets run out of hops, as in a routing loop"),
	  ADVICE("follow their path with traceroute, and check: ip route get ADDRESS") },
	{ "no-route", LOSS(measure_common_loss, "There is no route for some packets"),
	  ADVICE("check the default route and the rules: ip route; ip rule") },
	{ "not-forwarded", LOSS(measure_common_loss, "Packets for other hosts are not forwarded"),
	  ADVICE("if this is meant to be a router, check: sysctl -a | grep 'forwarding ='") },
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
	  ADVICE("hold the states and policies against the peer's: ip -s xfrm state") },
	{ "nfqueue", LOSS(measure_loss, "The reader of netfilter's queue %0 does not keep up"),
	  ADVICE("make that program faster, or send it fewer packets") },
	{ "discards", EACH_LOSS, CLASS_SYMPTOM, measure_loss,
	  "IP discards packets for want of memory or room", .group = OVERFLOW,
	  .advice = { { "see who drops them: kticks -d 5 --source drops", SINCE_PERF },
		      { .text = "check the free memory" } } },
	{ "unexplained-loss", EACH_MACHINE, CLASS_LOSS, measure_unexplained, .subject = "network",
	  .group = VANISHING,
	  .advice = { { "find the rule by its counter: nft list ruleset, or iptables -vnL",
			.variant = "firewall" },
		      { "check the firewall's counters and blackhole routes; kticks -d 5 --source "
			"drops shows more",
			SINCE_PERF },
		      { .text = "check the firewall's counters, and blackhole routes" } } },
	{ "interface-loss", LOSS(measure_interface_loss, "%0 loses packets"),
	  .advice = { { "give the program behind %0 more CPU time, or less to do",
			.variant = "tun" },
		      { "what is behind %0 does not keep up; kticks -d 5 --source drops shows "
			"where",
			.variant = "virtual" },
		      { "check the cable and the far port; see: ethtool -S %0",
			.variant = "errors" },
		      { .text = "see the cause, and the size of the rings: ethtool -S %0; ethtool "
				"-g %0" } } },
	{ "link-down", EACH_LINK, CLASS_LOSS, measure_carrier, .explains = VANISHING,
	  ADVICE("check the cable and the far end; dmesg has the times") },
	{ "link-full", EACH_LINK, CLASS_LIMIT, measure_link_full, "The link of %0 is full",
	  .explains = QUEUE,
	  ADVICE("if the link should be faster, check the cable and the far port: ethtool %0") },
	{ "half-duplex", EACH_LINK, CLASS_LIMIT, measure_half_duplex, "%0 is at half duplex",
	  ADVICE("let both ends negotiate, or set both alike; see: ethtool %0") },
	{ "backlog", LOSS(measure_backlog, "The backlog overflows"), .group = OVERFLOW,
	  .advice = { { "sysctl -w net.core.netdev_max_backlog=1000", .variant = "small" },
		      { .text = "cut the work on that CPU; for bursts, raise "
				"net.core.netdev_max_backlog" } } },
	{ "budget", EACH_CPU, CLASS_SYMPTOM, measure_budget, "The softirq budget runs out on %0",
	  .group = OVERFLOW,
	  .advice = { { "cut the work per packet, or raise net.core.netdev_budget and "
			"netdev_budget_usecs",
			.since = { 4, 12, 0 } },
		      { "cut the work per packet, or raise net.core.netdev_budget",
			.since = { 2, 6, 13 } },
		      { .text = "cut the work per packet" } } },
	{ "fragmentation", EACH_MACHINE, CLASS_COST, measure_fragmentation,
	  "Packets are fragmented", "fragments",
	  .explains = KERNEL_FILLS | LOAD_EXPLAINS | BROAD_SHARES,
	  ADVICE("clamp the TCP MSS, have the senders keep within the MTU, or raise it") },

	{ "starved", EACH_PROCESS, CLASS_STALL, measure_starved, "%0 starves the softirqs on %1",
	  LOADS(USER_FILLS, HOG | ALL_SHARES),
	  ADVICE("move %0 off that CPU with taskset, or lower its priority with renice or chrt") },
	{ "irq-storm", EACH_LINE, CLASS_COST, measure_storm, "Interrupt storm on line %1",
	  LOADS(0, ALL_SHARES),
	  .advice = { { "see whether it can coalesce its interrupts: ethtool -c %0",
			.variant = "interface" },
		      { .text = "look for a stuck device on that line, or a driver that does not "
				"quiet it" } } },
	{ "short-lived", EACH_MACHINE, CLASS_COST, measure_short_lived,
	  "A stream of short-lived processes", "processes", LOADS(USER_FILLS, ALL_SHARES),
	  ADVICE("look for a script in a loop, or a service that is restarted as it fails") },
	{ "process", EACH_PROCESS, CLASS_COST, measure_process_in_kernel,
	  "%0 keeps the kernel busy", .group = HOG, LOADS(USER_FILLS, ALL_SHARES),
	  .advice = { { "see what it asks of the kernel: kticks -d 5 --process %0", SINCE_PERF },
		      { .text = "see what %0 asks of the kernel with strace" } } },
	{ "not-kernel", EACH_PROCESS, CLASS_COST, measure_hog, "%0 fills a CPU in user space",
	  .group = HOG, LOADS(USER_FILLS, 0),
	  ADVICE("find out why %0 is busy, or lower its priority with renice") },
	{ "not-kernel", EACH_CPU, CLASS_LIMIT, measure_user_space, "User space fills a CPU",
	  .group = USER_FILLS, LOADS(0, 0),
	  .advice = { { "ask the hypervisor for more CPU time", .variant = "stolen" },
		      { "find out why %1 is busy, or lower its priority with renice",
			.variant = "named" },
		      { .text = "run kticks triage on that machine, which names the process" } } },
	{ "not-kernel", COST(measure_listed_user_space, "User space dominates"), LOADS(0, 0),
	  ADVICE("find out why %0 is busy, or lower its priority with renice") },
	{ "softirq-no-traffic", EACH_CPU, CLASS_COST, measure_softirq_without_traffic,
	  "%0 spins in softirqs with almost no traffic", LOADS(0, ALL_SHARES),
	  .advice = { { "find the driver that spins: kticks -d 5 --cpu %1", SINCE_PERF },
		      { .text = READ_TABLE } } },
	{ "packet-thread", EACH_CPU, CLASS_LIMIT, measure_poller, .group = IMBALANCE,
	  .replaces = LOAD_REPLACES, .explains = OVERFLOW,
	  .advice = { { "move it to an idle CPU: taskset -p %2 %1", .variant = "move" },
		      { "hand part of its work to other CPUs with RPS: echo %2 "
			">/sys/class/net/%1/queues/rx-0/rps_cpus",
			.variant = "rps" },
		      { .text = "it takes less work for each packet, offload, or a faster "
				"CPU" } } },
	{ "one-cpu", EACH_CPU, CLASS_LIMIT, measure_balance, .group = IMBALANCE,
	  .replaces = LOAD_REPLACES, .explains = OVERFLOW,
	  .advice = { { "spread them with RPS: echo %2 >/sys/class/net/%1/queues/rx-0/rps_cpus",
			.variant = "rps" },
		      { "move some lines to other CPUs with /proc/irq/N/smp_affinity",
			.variant = "traffic" },
		      { .text = READ_TABLE } } },

	{ "debug-kernel", COST(measure_debugging, "The kernel is a debug build"), "debug",
	  LOADS(0, ALL_SHARES),
	  ADVICE("measure again on a kernel without lockdep, KASAN and the other debugging "
		 "options") },
	{ "paging", COST(measure_paging, "Page faults and reclaim take the CPU"), "memory",
	  LOADS(USER_FILLS, HOG | ALL_SHARES),
	  ADVICE("stop or shrink the largest programs, and empty /tmp, which is RAM on a router") },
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
	  ADVICE("only if no rule is meant for them (Docker's are): sysctl -w "
		 "net.bridge.bridge-nf-call-iptables=0") },
	{ "new-flows", COST(measure_new_flows, "A high rate of new flows"), "conntrack",
	  LOADS(0, ALL_SHARES),
	  ADVICE("find the host that opens them, with conntrack -L or in /proc/net, and limit "
		 "it") },
	{ "packet-sockets", COST(measure_packet_sockets, "Packet sockets look at every packet"),
	  "packet", LOADS(0, WAITING | BROAD_SHARES),
	  ADVICE("stop the captures that are not needed, or give them a filter") },
	{ "crypto", COST(measure_crypto, "Ciphers run in software"), "crypto",
	  LOADS(0, A_MODULE | BROAD_SHARES),
	  .advice = { { "it pays for the FPU at each small block; let the hardware encrypt, or use "
			"a newer kernel",
			.variant = "fpu" },
		      { "set the tunnel up again, so that it can pick %1", .variant = "faster" },
		      { "load this hardware's crypto driver, if any; without one, ChaCha20 is "
			"faster than AES",
			"plain-aes",
			{ 4, 2, 0 } },
		      { .text = "load this hardware's crypto driver, if any, or use a faster "
				"CPU" } } },
	{ "offloads", COST(measure_offloads, "The %1 offload is switched off on %0"), "offloads",
	  LOADS(0, BROAD_SHARES),
	  .advice = { { "unless that avoids a fault: ethtool -K %0 %1 on", .variant = "named" },
		      { .text = "see whether the interfaces can do it: ethtool -k INTERFACE" } } },
	{ "unaligned", COST(measure_unaligned, "Traps mend unaligned accesses"), "unaligned",
	  LOADS(0, BROAD_SHARES),
	  ADVICE("look for a driver or tunnel that leaves IP headers unaligned; a newer one may "
		 "not") },
	{ "locks", COST(measure_locks, "Lock contention"), "locks", WAITING, LOADS(0, BROAD_SHARES),
	  .advice = { SEE_CALLERS,
		      { "the CPUs share one transmit queue; give the device more, with mq as its "
			"root qdisc",
			.variant = "queue" },
		      { READ_TABLE, .variant = "unasked" },
		      { .text = "keep the work that reaches %1 on fewer CPUs, or do less of "
				"it" } } },
	{ "irqs-off",
	  COST(measure_irqs_off, "Code runs with interrupts off, where no tick can see it"),
	  "irqs-off", WAITING, LOADS(0, A_MODULE | BROAD_SHARES),
	  .advice = { SEE_CALLERS,
		      { READ_TABLE, .variant = "unasked" },
		      { .text = "look at what that code does while it holds its lock" } } },
	{ "clocksource", COST(measure_clock, NULL), "clock", WAITING, LOADS(0, 0),
	  .advice = { { "pick tsc or kvm-clock, if "
			"/sys/devices/system/clocksource/*/available_clocksource has it",
			.since = { 2, 6, 18 } },
		      { .text = "look for what asks for the time of every packet, such as a "
				"capture" } } },
	{ "netfilter", COST(measure_netfilter, "netfilter dominates"), "netfilter", FIREWALL,
	  LOADS(BROAD_SHARES, 0),
	  .advice = { { "look for what walks the conntrack table, or makes it large",
			.variant = "housekeeping" },
		      { "let established flows take a flowtable (flow offloading)",
			"conntrack",
			{ 4, 16, 0 } },
		      { "check that the conntrack hash has a bucket for each few entries",
			.variant = "conntrack" },
		      { "the time is in a set, so look it up less often: accept established flows "
			"first",
			.variant = "set" },
		      { .text = "accept established flows first, and turn long rule lists into "
				"sets" } } },
	{ "module", EACH_RANK, CLASS_COST, measure_module, "Module %0 dominates", .group = A_MODULE,
	  LOADS(BROAD_SHARES, 0),
	  .advice = { { "unless it drives a network card, measure again without it: rmmod %0; then "
			"tell "
			"its maker",
			.variant = "unknown" },
		      { "shape at a lower rate or with a simpler qdisc, or use a faster CPU",
			.variant = "qdisc" },
		      { "look at what its programs do for each packet: kticks -d 5 --module %0",
			.variant = "bpf" },
		      { .text = "it takes less traffic through it, offload, or a faster CPU; see "
				"kticks -d 5 --module %0" } } },
	{ "outside-text", COST(measure_outside_text, "Code outside the kernel image dominates"),
	  OUTSIDE_TEXT, A_MODULE, LOADS(BROAD_SHARES, 0),
	  .advice = { { "name the module with --source sampler, or with kticks.ko", SINCE_PERF },
		      { .text = "build the modules into the kernel to see inside them, or see "
				"kticks-kmod(4)" } } },
	{ "subsystem", COST(measure_subsystem, "The %0 subsystem dominates"), .group = A_SUBSYSTEM,
	  LOADS(A_FUNCTION, 0),
	  .advice = { { "if you trust every device, boot with iommu=pt, which gives up that "
			"protection",
			"iommu", SINCE_PERF },
		      { "it costs by the byte, so it takes hardware offload or a faster CPU",
			.variant = "dma" },
		      { "unload each module that looks at packets in turn, and compare",
			.variant = "unasked" },
		      { .text = "see its functions: kticks -d 5 --subsystem %0" } } },
	{ "function", COST(measure_function, NULL), .group = A_FUNCTION, LOADS(0, 0),
	  .advice = { SEE_CALLERS,
		      { .text = "see its callers and its neighbours in the full table" } } },

	{ "saturated", EACH_CPU, CLASS_LIMIT, measure_saturated, "The kernel fills a CPU",
	  .group = KERNEL_FILLS, .explains = OVERFLOW,
	  .advice = { { "no one thing leads; it takes fewer packets, offload, or a faster CPU",
			.variant = "named" },
		      { .text = "get ticks with names, to see where; kticks check says how" } } },
	{ "no-time", EACH_MACHINE, CLASS_LIMIT, measure_no_time,
	  "A CPU was too full to let kticks run", .group = NO_FULL_CPU,
	  ADVICE("start kticks before the load, or measure while a longer one lasts") },
	{ "not-cpu", EACH_MACHINE, CLASS_FACT, measure_not_cpu, "The CPU is not the bottleneck",
	  .group = NO_FULL_CPU, ADVICE("look at link speed, shaping, loss and the far end") },
	{ "unknown-load", EACH_MACHINE, CLASS_FACT, measure_unknown_load, "The load is not known",
	  .group = NO_FULL_CPU, ADVICE("run it live, or on two snapshots from one boot") },
	{ 0 },
};
