#include "triage/checks.h"

#include "triage/cpu_tests.h"
#include "triage/dominance_tests.h"
#include "triage/link_tests.h"
#include "triage/loss_tests.h"
#include "triage/process_tests.h"
#include "triage/tick_tests.h"

#define SEE_DROPS                                                                       \
	{                                                                               \
		"see who drops them: kticks -d 5 --source drops", .since = { 2, 6, 32 } \
	}
#define SEE_CALLERS                                                                  \
	{                                                                            \
		"see what leads there: kticks -d 5 --callers", .since = { 2, 6, 32 } \
	}
#define READ_TABLE                                         \
	{                                                  \
		.text = "read the full table: kticks -d 5" \
	}
#define LOSS(name, test) name, ABOUT_PACKETS, WEIGHT_LOSS, test

const struct check checks[] = {
	{ "conntrack-full", ABOUT_PACKETS, WEIGHT_FAULT, test_conntrack_full,
	  .advice = { { "if memory allows: sysctl -w net.ipv4.netfilter.ip_conntrack_max=%1",
			.fits = has_old_conntrack },
		      { .text = "if memory allows: sysctl -w "
				"net.netfilter.nf_conntrack_max=%1" } } },
	{ LOSS("conntrack-drops", test_conntrack_drops), .title = "Conntrack drops packets",
	  .advice = { { .text = "look for clashing flows, or NAT that has run out of ports: "
				"conntrack -S" } } },
	{ LOSS("neighbour-table", test_neighbour_table), .title = "The neighbour table is full",
	  .advice = { { .text = "stop the scan; for a LAN this large: sysctl -w "
				"net.%1.neigh.default.gc_thresh3=%2" } } },
	{ LOSS("neighbour-silent", test_silent_neighbours), .title = "Neighbours do not answer",
	  .advice = { { .text = "see which are INCOMPLETE or FAILED: ip neigh" } } },
	{ LOSS("qdisc", test_qdisc), .may_repeat = true,
	  .advice = { { "if that is not meant, change it; see: tc -s qdisc show dev %1",
			.fits = is_shaped },
		      { .text = "the link is slower than its traffic; see: tc -s qdisc show dev "
				"%1" } } },
	{ "qdisc-delay", ABOUT_PACKETS, WEIGHT_ACTIVITY, test_qdisc_delay,
	  .advice = { { "shorten it, or put fq_codel under it; see: tc -s qdisc show dev %1",
			.since = { 3, 5, 0 } },
		      { .text = "shorten it; see: tc -s qdisc show dev %1" } } },
	{ LOSS("tc-filter", test_loss), .title = "A tc filter drops what comes in on %1",
	  .advice = { { .text = "see: tc -s filter show dev %1 parent ffff:" } } },
	{ LOSS("socket-buffer", test_socket_buffer), .may_repeat = true,
	  .advice = { { .text = "make its reader faster; a larger net.core.rmem_default helps only "
				"with bursts" } } },
	{ LOSS("socket-memory", test_loss), .title = "Sockets drop packets for want of memory",
	  .advice = { { .text = "hold /proc/net/sockstat against net.ipv4.tcp_mem and "
				"udp_mem" } } },
	{ LOSS("listen-queue", test_listen_queue), .title = "A TCP listen queue overflows",
	  .advice = { { .text = "find the server that does not accept, by its Recv-Q: ss "
				"-ltnp" } } },
	{ LOSS("mtu", test_mtu),
	  .title = "Packets are larger than the MTU, and may not be fragmented",
	  .advice = { { .text = "let ICMP 'too big' reach the senders, clamp the TCP MSS, or raise "
				"that MTU" } } },
	{ LOSS("reassembly", test_loss), .title = "Fragments cannot be put together",
	  .advice = { { .text = "look for loss or a filter on their way here, or have the sender "
				"keep within the MTU" } } },
	{ LOSS("ttl", test_loss), .title = "Packets run out of hops, as in a routing loop",
	  .advice = { { .text = "follow their path with traceroute, and check: ip route get "
				"ADDRESS" } } },
	{ LOSS("no-route", test_common_loss), .title = "There is no route for some packets",
	  .advice = { { .text = "check the default route and the rules: ip route; ip rule" } } },
	{ LOSS("not-forwarded", test_common_loss),
	  .title = "Packets for other hosts are not forwarded",
	  .advice = { { .text = "if this is meant to be a router, check: sysctl -a | grep "
				"'forwarding ='" } } },
	{ LOSS("rp-filter", test_common_loss), .title = "The reverse-path filter drops packets",
	  .advice = { { .text = "unless their sources are forged, add the route back to them" } } },
	{ LOSS("no-listener", test_common_loss),
	  .title = "Packets arrive for a port or protocol that nothing serves",
	  .advice = { { .text = "check that the service runs, or find the sender with "
				"tcpdump" } } },
	{ LOSS("bad-header", test_loss), .title = "Packets have bad IP headers",
	  .advice = { { .text = "find the sender with tcpdump -v" } } },
	{ LOSS("bad-checksum", test_loss), .title = "Packets for this machine are damaged",
	  .advice = { { .text = "find the sender with tcpdump -vv; a faulty checksum offload can "
				"do this" } } },
	{ LOSS("ipsec-errors", test_loss), .title = "IPsec drops packets",
	  .advice = { { .text = "hold the states and policies against the peer's: ip -s xfrm "
				"state" } } },
	{ LOSS("nfqueue", test_loss),
	  .title = "The reader of netfilter's queue %1 does not keep up",
	  .advice = { { .text = "make that program faster, or send it fewer packets" } } },
	{ LOSS("discards", test_discards),
	  .title = "IP discards packets for want of memory or room",
	  .advice = { SEE_DROPS, { .text = "check the free memory" } } },
	{ LOSS("unexplained-loss", test_unexplained),
	  .advice = { { "find the rule by its counter: nft list ruleset, or iptables -vnL",
			.fits = is_dropped_by_firewall },
		      { "check the firewall's counters and blackhole routes; kticks -d 5 --source "
			"drops shows more",
			.since = { 2, 6, 32 } },
		      { .text = "check the firewall's counters, and blackhole routes" } } },
	{ LOSS("interface-loss", test_interface_loss), .may_repeat = true,
	  .advice = { { "give the program behind %1 more CPU time, or less to do",
			.fits = is_tun_device },
		      { "what is behind %1 does not keep up; kticks -d 5 --source drops shows "
			"where",
			.fits = is_virtual_device },
		      { "check the cable and the far port; see: ethtool -S %1",
			.fits = has_more_errors_than_drops },
		      { .text = "see the cause, and the size of the rings: ethtool -S %1; ethtool "
				"-g %1" } } },
	{ "link-down", ABOUT_PACKETS, WEIGHT_FAULT, test_carrier, .may_repeat = true,
	  .advice = { { .text = "check the cable and the far end; dmesg has the times" } } },
	{ "link-full", ABOUT_PACKETS, WEIGHT_ACTIVITY, test_link_full,
	  .advice = { { .text = "if the link should be faster, check the cable and the far port: "
				"ethtool %1" } } },
	{ "half-duplex", ABOUT_PACKETS, WEIGHT_LOSS, test_half_duplex,
	  .advice = { { .text = "let both ends negotiate, or set both alike; see: ethtool %1" } } },
	{ "backlog", ABOUT_PACKETS, WEIGHT_OVERFLOW, test_backlog, .title = "The backlog overflows",
	  .advice = { { "sysctl -w net.core.netdev_max_backlog=1000", .fits = backlog_is_small },
		      { .text = "cut the work on that CPU; for bursts, raise "
				"net.core.netdev_max_backlog" } } },
	{ "budget", ABOUT_PACKETS, WEIGHT_SYMPTOM, test_budget,
	  .title = "The softirq budget runs out",
	  .advice = { { "cut the work per packet, or raise net.core.netdev_budget and "
			"netdev_budget_usecs",
			.since = { 4, 12, 0 } },
		      { "cut the work per packet, or raise net.core.netdev_budget",
			.since = { 2, 6, 13 } },
		      { .text = "cut the work per packet" } } },
	{ "fragmentation", ABOUT_PACKETS, WEIGHT_ACTIVITY, test_fragmentation,
	  .title = "Packets are fragmented",
	  .advice = { { .text = "clamp the TCP MSS, have the senders keep within the MTU, or raise "
				"it" } } },

	{ "starved", ABOUT_CPU, WEIGHT_FAULT, test_starved,
	  .advice = { { .text = "move %1 off that CPU with taskset, or lower its priority with "
				"renice or chrt" } } },
	{ "irq-storm", ABOUT_CPU, WEIGHT_FAULT, test_storm,
	  .advice = { { "see whether it can coalesce its interrupts: ethtool -c %1",
			.fits = storm_is_from_interface },
		      { .text = "look for a stuck device on that line, or a driver that does not "
				"quiet it" } } },
	{ "short-lived", ABOUT_CPU, WEIGHT_ACTIVITY, test_short_lived,
	  .advice = { { .text = "look for a script in a loop, or a service that is restarted as it "
				"fails" } } },
	{ "process", ABOUT_CPU, WEIGHT_ACTIVITY, test_process_in_kernel,
	  .advice = { { "see what it asks of the kernel: kticks -d 5 --process %1",
			.since = { 2, 6, 32 } },
		      { .text = "see what %1 asks of the kernel with strace" } } },
	{ "not-kernel", ABOUT_CPU, WEIGHT_SHARE, test_not_kernel,
	  .advice = { { "ask the hypervisor for more CPU time", .fits = is_stolen },
		      { "find out why %1 is busy, or lower its priority with renice",
			.fits = names_process },
		      { .text = "run kticks triage on that machine, which names the process" } } },
	{ "softirq-no-traffic", ABOUT_CPU, WEIGHT_ACTIVITY, test_softirq_without_traffic,
	  .advice = { { "find the driver that spins: kticks -d 5 --cpu %1", .since = { 2, 6, 32 } },
		      READ_TABLE } },
	{ "one-cpu", ABOUT_CPU, WEIGHT_IMBALANCE, test_balance,
	  .advice = { { "spread them with RPS: echo %2 >/sys/class/net/%1/queues/rx-0/rps_cpus",
			.fits = rps_would_help, .since = { 2, 6, 35 } },
		      { "move some lines to other CPUs with /proc/irq/N/smp_affinity",
			.fits = has_traffic_to_spread },
		      READ_TABLE } },

	{ "console", ABOUT_ACTIVITY, WEIGHT_ACTIVITY, test_console,
	  .title = "Logging to the console",
	  .advice = { { .text = "see what it is with dmesg, and limit that rule; dmesg -n 1 keeps "
				"it off the console" } } },
	{ "br-netfilter", ABOUT_ACTIVITY, WEIGHT_ACTIVITY, test_bridge_filter,
	  .title = "br_netfilter sends bridged frames through the firewall",
	  .advice = { { .text = "only if no rule is meant for them (Docker's are): sysctl -w "
				"net.bridge.bridge-nf-call-iptables=0" } } },
	{ "new-flows", ABOUT_ACTIVITY, WEIGHT_ACTIVITY, test_new_flows,
	  .title = "A high rate of new flows",
	  .advice = { { .text = "find the host that opens them, with conntrack -L or in /proc/net, "
				"and limit it" } } },
	{ "packet-sockets", ABOUT_ACTIVITY, WEIGHT_ACTIVITY, test_packet_sockets,
	  .title = "Packet sockets look at every packet",
	  .advice = { { .text = "stop the captures that are not needed, or give them a "
				"filter" } } },
	{ "crypto", ABOUT_ACTIVITY, WEIGHT_ACTIVITY, test_crypto,
	  .title = "Ciphers run in software",
	  .advice = { { "set the tunnel up again, so that it can pick %1",
			.fits = has_faster_cipher },
		      { "load this hardware's crypto driver, if any; without one, ChaCha20 is "
			"faster than AES",
			.fits = uses_plain_aes, .since = { 4, 2, 0 } },
		      { .text = "load this hardware's crypto driver, if any, or use a faster "
				"CPU" } } },
	{ "offloads", ABOUT_ACTIVITY, WEIGHT_ACTIVITY, test_offloads,
	  .advice = { { "unless that avoids a fault: ethtool -K %1 %2 on", .fits = names_offload },
		      { .text = "see whether the interfaces can do it: ethtool -k INTERFACE" } } },
	{ "unaligned", ABOUT_ACTIVITY, WEIGHT_ACTIVITY, test_unaligned,
	  .title = "Traps mend unaligned accesses",
	  .advice = { { .text = "look for a driver or tunnel that leaves IP headers unaligned; a "
				"newer one may not" } } },
	{ "locks", ABOUT_ACTIVITY, WEIGHT_LOSS, test_locks, .title = "Lock contention",
	  .advice = { SEE_CALLERS, READ_TABLE } },
	{ "irqs-off", ABOUT_ACTIVITY, WEIGHT_UNSEEN, test_irqs_off,
	  .title = "Code runs with interrupts off, where no tick can see it",
	  .advice = { SEE_CALLERS, READ_TABLE } },
	{ "clocksource", ABOUT_ACTIVITY, WEIGHT_SHARE, test_clock,
	  .advice = { { "pick tsc or kvm-clock, if "
			"/sys/devices/system/clocksource/*/available_clocksource has it",
			.since = { 2, 6, 18 } },
		      { .text = "look for what asks for the time of every packet, such as a "
				"capture" } } },

	{ "netfilter", ABOUT_SHARE, WEIGHT_SHARE, test_netfilter, .title = "netfilter dominates",
	  .advice = { { "look for what walks the conntrack table, or makes it large",
			.fits = housekeeping_leads },
		      { "let established flows take a flowtable (flow offloading)",
			.fits = conntrack_leads, .since = { 4, 16, 0 } },
		      { "check that the conntrack hash has a bucket for each few entries",
			.fits = conntrack_leads },
		      { .text = "accept established flows first, and turn long rule lists into "
				"sets" } } },
	{ "module", ABOUT_SHARE, WEIGHT_SHARE, test_module,
	  .advice = { { "do without its feature, or tell its maker; --callers may show more",
			.since = { 2, 6, 32 } },
		      { .text = "do without its feature, or tell its maker" } } },
	{ "outside-text", ABOUT_SHARE, WEIGHT_SHARE, test_outside_text,
	  .title = "Code outside the kernel image dominates",
	  .advice = { { "name the module with --source sampler, or with kticks.ko",
			.since = { 2, 6, 32 } },
		      { .text = "build the modules into the kernel to see inside them, or see "
				"kticks-kmod(4)" } } },
	{ "subsystem", ABOUT_SHARE, WEIGHT_SHARE, test_subsystem,
	  .advice = { { "if you trust every device, boot with iommu=pt, which gives up that "
			"protection",
			.fits = iommu_leads, .since = { 2, 6, 32 } },
		      { "it costs by the byte, so it takes hardware offload or a faster CPU",
			.fits = dma_leads },
		      { .text = "see its functions: kticks -d 5 --subsystem %1" } } },
	{ "function", ABOUT_SHARE, WEIGHT_SHARE, test_function,
	  .advice = { SEE_CALLERS, READ_TABLE } },

	{ "saturated", FALLBACK, WEIGHT_FULL_CPU, test_saturated, .title = "The kernel fills a CPU",
	  .advice = { { "no one thing leads; it takes fewer packets, offload, or a faster CPU",
			.fits = has_named_ticks },
		      { .text = "get ticks with names, to see where; kticks check says how" } } },
	{ "no-time", FALLBACK, WEIGHT_FULL_CPU, test_no_time,
	  .title = "A CPU was too full to let kticks run",
	  .advice = { { .text = "start kticks before the load, or measure while a longer one "
				"lasts" } } },
	{ "not-cpu", FALLBACK, WEIGHT_NO_ALARM, test_not_cpu,
	  .title = "The CPU is not the bottleneck",
	  .advice = { { .text = "look at link speed, shaping, loss and the far end" } } },
	{ "unknown-load", FALLBACK, WEIGHT_NO_ALARM, test_unknown_load,
	  .title = "The load is not known",
	  .advice = { { .text = "run it live, or on two snapshots from one boot" } } },
	{ 0 },
};
