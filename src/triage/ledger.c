#include "triage/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "profile/drop_sites.h"

#define IP_RECEIVED "IpInReceives Ip6InReceives"
#define IP_DELIVERED "IpInDelivers Ip6InDelivers"

/* Per second. Discovery protocols are never this busy, nor the scans that a house gets. */
enum { MOST_CHATTER = 200, MOST_SCANS = 2000 };
/* A probe with its headers, and what a tag or a session adds to a packet. */
enum { PROBE_BYTES = 88, TAG_BYTES = 8 };
/* Ethernet, IP and TCP with timestamps. */
enum { IPV4_HEADER_BYTES = 66, IPV6_HEADER_BYTES = 86 };
/* Among which the backlog's drops are shared out. Each takes a pass over all interfaces. */
enum { MOST_RECEIVERS = 64 };

/* The kernel's statistics that count losses, by the finding that tells of each. */
static const struct {
	const char *cause, *patterns;
	enum stage stage;
	bool is_harmless;
	const char *passed; /* those that got through; NULL for all that came in */
} statistics[] = {
	{ "bad-header", "Ip*InHdrErrors Ip*InTruncatedPkts", .stage = IN_STACK },
	{ "not-forwarded", "Ip*InAddrErrors", .stage = IN_STACK },
	/* OutNoRoutes counts a connect() that failed, with no packet at all. */
	{ "no-route", "Ip*InNoRoutes", .stage = IN_STACK },
	{ "rp-filter", "TcpExtIPReversePathFilter", .stage = IN_STACK },
	{ "mtu", "Ip*FragFails", .stage = IN_STACK },
	{ "reassembly", "Ip*ReasmFails", IN_STACK, .passed = "Ip*ReasmOKs" },
	{ "ipsec-errors", "Xfrm*", .stage = IN_STACK },
	{ "no-listener", "Ip*InUnknownProtos", .stage = IN_STACK },
	{ "discards", "IpInDiscards", .stage = IN_STACK },
	/* This has every IPv6 packet on an interface where IPv6 is switched off. */
	{ "discards", "Ip6InDiscards", IN_STACK, .is_harmless = true },
	{ "no-listener", "Udp*NoPorts", .stage = AT_SOCKET },
	/* IcmpInErrors counts errors that come for a closed socket too. */
	{ "bad-checksum", "Udp*InCsumErrors TcpInErrs Icmp*InCsumErrors", .stage = AT_SOCKET },
	{ "listen-queue", "TcpExtListenDrops", AT_SOCKET, .passed = "TcpPassiveOpens" },
	{ "socket-memory",
	  "Udp*MemErrors TcpExtTCPBacklogDrop TcpExtTCPRcvQDrop TcpExtTCPOFODrop "
	  "TcpExtPFMemallocDrop TcpExtTCPZeroWindowDrop",
	  .stage = AT_SOCKET },
};

void ledger_deinit(struct ledger *ledger)
{
	free(ledger->losses);
	tally_deinit(&ledger->places);
}

/* A loss on a link needs no `where`. */
static void add_loss(struct ledger *ledger, struct loss loss)
{
	if (loss.count == 0)
		return;
	loss.where = loss.link ? loss.link->name : tally_intern(&ledger->places, loss.where);
	loss.of = max_u64(loss.of, loss.count);
	ledger->losses = grow(ledger->losses, ledger->loss_count, sizeof loss);
	ledger->losses[ledger->loss_count++] = loss;
	ledger->lost_at[loss.stage] += loss.count;
	*(loss.is_harmless ? &ledger->ignored : &ledger->lost) += loss.count;
}

/* By how much a count may be off, against one from a file that was read at another moment. */
static uint64_t margin_of(const struct traffic *traffic, uint64_t count, unsigned percent)
{
	return scale(count, percent, 100) +
	       scale(count, 2 * traffic->counters->skew_ms, traffic->duration_ms);
}

static uint64_t beyond(const struct traffic *traffic, uint64_t count, uint64_t part)
{
	return less(count, part) > margin_of(traffic, count, 1) ? count - part : 0;
}

static void count_interfaces(struct ledger *ledger, const struct traffic *traffic)
{
	const struct link *loopback = network_link(&traffic->network, "lo");
	uint64_t bytes_in = 0, bytes_out = 0;

	for (size_t i = 0; i < traffic->network.names.count; i++) {
		const struct link *link = &traffic->network.links[i];

		if (matches_any("ppp vlan", link->kind))
			bytes_out += TAG_BYTES * link_count(link, RX_PACKETS);
		if (link->is_stacked)
			continue;
		ledger->in += link_count(link, RX_PACKETS);
		ledger->out += link_count(link, TX_PACKETS);
		bytes_in += link_count(link, RX_BYTES);
		bytes_out += link_count(link, TX_BYTES);
	}
	ledger->offered = max_u64(ledger->in, statistic(traffic, IP_RECEIVED));
	ledger->missing_bytes = bytes_in ? less(bytes_in, bytes_out) : UINT64_MAX;
	ledger->knows_delivered = counter_was_seen(traffic->counters, COUNTER_SNMP);
	ledger->delivered = less(statistic(traffic, IP_DELIVERED),
				 loopback ? link_count(loopback, RX_PACKETS) : 0);
}

static bool may_be_veth(const struct link *link)
{
	return link->kind[0] ? equal(link->kind, "veth")
			     : !link->is_hardware && !link->is_tun &&
				       !matches_any("tun* tap*", link->name);
}

/* The one that has the fewest drops among those with enough, or else the one with most. */
static size_t likeliest_receiver(const struct traffic *traffic, const struct link_losses *own,
				 uint64_t drops)
{
	size_t best = 0;

	for (size_t i = 1; i < traffic->network.names.count; i++)
		if (beyond(traffic, drops, own[best].received)
			    ? own[i].received > own[best].received
			    : own[i].received < own[best].received &&
				      !beyond(traffic, drops, own[i].received))
			best = i;
	return best;
}

/* From Linux 2.6.37 the device that received a packet counts its drop too, and so does a veth that
 * sent it. */
static void add_backlog_losses(struct ledger *ledger, const struct traffic *traffic,
			       struct link_losses *own)
{
	const struct network *network = &traffic->network;
	size_t count = release_before(traffic->release, 2, 6, 37) ? 0 : network->names.count;
	uint64_t left = traffic->backlog_drops, unsent = left;
	uint64_t of =
		max_u64(ledger->in, left + grid_column_sum(traffic->softnet, SOFTNET_PROCESSED));

	for (size_t turn = 0; turn < count && turn < MOST_RECEIVERS && left > 0; turn++) {
		size_t i = likeliest_receiver(traffic, own, left);
		uint64_t lost = beyond(traffic, left, own[i].received) ? own[i].received : left;

		own[i].received = beyond(traffic, own[i].received, left);
		left -= lost;
		add_loss(ledger, (struct loss){ "backlog", IN_DEVICE, lost, of,
						.link = &network->links[i] });
	}
	add_loss(ledger, (struct loss){ "backlog", IN_DEVICE, left, of, .where = "softnet" });
	for (size_t i = 0; i < traffic->network.names.count && unsent > 0; i++) {
		uint64_t sent = may_be_veth(&traffic->network.links[i]) ? own[i].sent : 0;

		own[i].sent -= sent - beyond(traffic, sent, unsent);
		unsent = less(unsent, sent);
	}
}

/*
 * rx_dropped also counts frames of a type that nothing handles, such as LLDP. Those are among the
 * packets that came in and went nowhere, whereas what a card misses never came in.
 */
static bool may_be_chatter(const struct traffic *traffic, const struct link *link, uint64_t drops,
			   uint64_t went_nowhere, bool is_exact)
{
	/* The backlog's drops look the same, where no file counts them apart. */
	if (!traffic->has_softnet && traffic->most_busy >= SATURATED)
		return false;
	/* Offloads join packets, which then seem to have gone nowhere too. */
	return (link->is_stacked && !link->is_hardware) ||
	       (went_nowhere >= drops - drops / 5 && ((is_exact && went_nowhere <= 2 * drops) ||
						      traffic_rate(traffic, drops) < MOST_CHATTER));
}

static void add_device_losses(struct ledger *ledger, const struct traffic *traffic)
{
	const struct network *network = &traffic->network;
	struct link_losses *own = allocate(network->names.count, sizeof *own);
	uint64_t went_on, went_nowhere;

	for (size_t i = 0; i < network->names.count; i++)
		own[i] = network->links[i].own;
	add_backlog_losses(ledger, traffic, own);
	went_on = ledger->knows_delivered
			  ? less(statistic(traffic, IP_RECEIVED), traffic->packets - ledger->in)
			  : ledger->out + ledger->lost_at[IN_QUEUE];
	went_nowhere = less(ledger->in, ledger->lost_at[IN_DEVICE] + went_on);
	for (size_t i = 0; i < network->names.count; i++) {
		const struct link *link = &network->links[i];
		uint64_t lost = own[i].sent + own[i].overruns + own[i].errors;

		/* Some drivers start a dead interface's counters at nonsense, which only a window
		 * hides. */
		if (link_packets(link) == 0 && !traffic->is_window)
			continue;
		if (may_be_chatter(traffic, link, own[i].received, went_nowhere,
				   ledger->knows_delivered))
			add_loss(ledger, (struct loss){ "unhandled", IN_DEVICE, own[i].received,
							link_count(link, RX_PACKETS), .link = link,
							.is_harmless = true });
		else
			lost += own[i].received;
		lost = max_u64(lost, link->card_losses);
		add_loss(ledger, (struct loss){ "interface-loss", IN_DEVICE, lost,
						lost + link_packets(link), .link = link,
						.owner = owner_of(traffic, link->name) });
	}
	free(own);
}

/* A parent counts its children's drops too, and before Linux 4.19 an ingress those of the ifb that
 * it feeds. */
static void add_qdisc_losses(struct ledger *ledger, const struct traffic *traffic)
{
	const struct network *network = &traffic->network;
	uint64_t in_ifbs = 0;

	for (size_t i = 0; i < network->names.count; i++) {
		const struct link *link = &network->links[i];

		if (!link->root)
			continue;
		ledger->queued += link->root->queued;
		add_loss(ledger,
			 (struct loss){ "qdisc", IN_QUEUE, link->root->drops,
					link->root->drops + link->root->packets, .link = link });
		if (release_before(traffic->release, 4, 19, 0) &&
		    (equal(link->kind, "ifb") || starts_with(link->name, "ifb")))
			in_ifbs += link->root->drops;
	}
	for (size_t i = 0; i < network->names.count; i++) {
		const struct link *link = &network->links[i];

		if (!link->ingress)
			continue;
		add_loss(ledger,
			 (struct loss){ "tc-filter", IN_DEVICE, less(link->ingress->drops, in_ifbs),
					link->ingress->packets, .link = link });
		in_ifbs = less(in_ifbs, link->ingress->drops);
	}
}

static void add_statistics(struct ledger *ledger, const struct traffic *traffic)
{
	uint64_t unsent =
		grid_column_sum(traffic->interfaces, TX_DROPS) + ledger->lost_at[IN_QUEUE];

	for (size_t i = 0; i < COUNT_OF(statistics); i++) {
		struct loss loss = { statistics[i].cause, statistics[i].stage,
				     .of = ledger->offered,
				     .is_harmless = statistics[i].is_harmless };

		loss.count = sum_statistics(traffic, statistics[i].patterns, &loss.where);
		/* Fragmenting also fails when the way out drops one of the fragments. */
		if (equal(loss.cause, "mtu") && statistic(traffic, "Ip*FragCreates") > 0)
			loss.count = less(loss.count, unsent + margin_of(traffic, unsent, 10));
		if (statistics[i].passed)
			loss.of = loss.count + statistic(traffic, statistics[i].passed);
		/* A hop limit that runs out counts as a bad header. Only the few replies tell. */
		if (equal(loss.cause, "bad-header") && statistic(traffic, "Icmp*OutTimeExcds") > 0)
			loss.cause = "ttl";
		add_loss(ledger, loss);
	}
}

static void add_table_losses(struct ledger *ledger, const struct traffic *traffic)
{
	static const struct {
		enum counter_id counter;
		const char *cause, *row, *where;
	} rows[] = {
		{ COUNTER_ARP_CACHE, "neighbour-table", "table_fulls", "ipv4" },
		{ COUNTER_NDISC_CACHE, "neighbour-table", "table_fulls", "ipv6" },
		{ COUNTER_ARP_CACHE, "neighbour-silent", "unresolved_discards", "ipv4" },
		{ COUNTER_NDISC_CACHE, "neighbour-silent", "unresolved_discards", "ipv6" },
		{ COUNTER_ARP_CACHE, "neighbour-silent", "res_failed", "ipv4 hosts" },
		{ COUNTER_NDISC_CACHE, "neighbour-silent", "res_failed", "ipv6 hosts" },
		{ COUNTER_CONNTRACK, "conntrack-drops", "drop", "nf_conntrack" },
		{ COUNTER_IP_CONNTRACK, "conntrack-drops", "drop", "ip_conntrack" },
	};
	const struct grid *queues = &traffic->counters->grids[COUNTER_NFQUEUE];

	for (size_t i = 0; i < COUNT_OF(rows); i++) {
		uint64_t count = counters_row(traffic->counters, rows[i].counter, rows[i].row);

		add_loss(ledger, (struct loss){ rows[i].cause, IN_STACK, count, ledger->offered,
						.where = rows[i].where });
	}
	for (size_t row = 0; row < queues->labels.count; row++)
		add_loss(ledger, (struct loss){ "nfqueue", IN_STACK, grid_value(queues, row, 0),
						ledger->offered,
						.where = tally_string(&queues->labels, row) });
}

/* What the sockets that are still open do not account for is added without an owner. */
static void add_socket_losses(struct ledger *ledger, const struct traffic *traffic)
{
	uint64_t overflows = less(statistic(traffic, "Udp*InErrors"),
				  statistic(traffic, "Udp*InCsumErrors Udp*MemErrors"));
	uint64_t datagrams = ledger->knows_delivered
				     ? overflows + statistic(traffic, "Udp*InDatagrams")
				     : ledger->offered;

	for (enum counter_id id = COUNTER_UDP; id <= COUNTER_RAW; id++) {
		const struct grid *sockets = &traffic->counters->grids[id];
		bool is_raw = id == COUNTER_RAW;

		for (size_t row = 0; row < sockets->labels.count; row++) {
			const char *port = strchr(grid_description(sockets, row), ':');
			const char *owner = owner_of(traffic, tally_string(&sockets->labels, row));
			uint64_t drops = grid_value(sockets, row, 0), number = 0;
			char *where;

			parse_hex(port ? port + 1 : NULL, &number);
			where = format_string(
				is_raw ? "raw protocol %" PRIu64 : "UDP port %" PRIu64, number);
			add_loss(ledger, (struct loss){ "socket-buffer", AT_SOCKET, drops,
							is_raw ? ledger->offered : datagrams, where,
							.owner = owner });
			overflows = less(overflows, is_raw ? 0 : drops);
			free(where);
		}
	}
	/* The files are not read at one instant, so a small rest is no loss. */
	if (overflows > margin_of(traffic, ledger->lost_at[AT_SOCKET], 10))
		add_loss(ledger, (struct loss){ "socket-buffer", AT_SOCKET, overflows, datagrams,
						.where = "UDP" });
}

bool is_filter_site(const char *label)
{
	return matches_any(FIREWALL_SITES " nft_* nf_queue* *TC_INGRESS* *TC_EGRESS* *XDP*", label);
}

static uint64_t seen_in_filters(const struct traffic *traffic, const char *ending)
{
	const struct grid *sites = &traffic->counters->grids[COUNTER_DROP_SITES];
	uint64_t sum = 0;

	for (size_t row = 0; row < sites->labels.count; row++)
		if (is_filter_site(tally_string(&sites->labels, row)) &&
		    ends_with(tally_string(&sites->labels, row), ending))
			sum += grid_value(sites, row, 0);
	return sum;
}

/* From Linux 6.6, IP counts a forwarded packet both before the firewall and after it. */
uint64_t stopped_while_forwarded(const struct traffic *traffic)
{
	uint64_t passed = statistic(traffic, "Ip*OutTransmits");
	uint64_t failed = statistic(traffic, "Ip*FragFails Ip*InHdrErrors Ip*OutDiscards");

	return max_u64(seen_in_filters(traffic, WHILE_FORWARDING),
		       passed ? less(statistic(traffic, IP_FORWARDED), passed + failed) : 0);
}

/* A slight loss is of fewer bytes than those headers, so they must not be put too high. */
uint64_t missing_beyond_headers(const struct ledger *ledger, const struct traffic *traffic)
{
	bool is_ipv4 = statistic(traffic, "Ip6InReceives") < statistic(traffic, IP_RECEIVED) / 100;
	uint64_t headers = is_ipv4 ? IPV4_HEADER_BYTES : IPV6_HEADER_BYTES, tag = 0;

	for (size_t i = 0; i < traffic->network.names.count; i++)
		if (matches_any("ppp vlan dsa", traffic->network.links[i].kind))
			tag = TAG_BYTES;
	return less(ledger->missing_bytes, (headers + tag) * less(ledger->in, ledger->out));
}

/*
 * The interfaces alone would mislead: receive offload joins packets, and not all are IP. So what
 * they lack counts only as far as IP lacks it too, or filters were seen to drop it.
 */
static uint64_t unexplained(const struct ledger *ledger, const struct traffic *traffic)
{
	const uint64_t *lost_at = ledger->lost_at;
	uint64_t explained =
		ledger->delivered + ledger->out + ledger->lost + ledger->ignored + ledger->queued;
	uint64_t joined =
		less(statistic(traffic, "Ip*ReasmReqds"), statistic(traffic, "Ip*ReasmOKs"));
	/* Recent kernels count a packet as forwarded before the firewall has seen it. */
	uint64_t forwarded = min_u64(statistic(traffic, IP_FORWARDED),
				     ledger->out + lost_at[IN_QUEUE] + lost_at[IN_DEVICE]);
	uint64_t by_ip =
		less(statistic(traffic, IP_RECEIVED),
		     statistic(traffic, IP_DELIVERED) + joined + lost_at[IN_STACK] + forwarded);

	return min_u64(beyond(traffic, ledger->in, explained),
		       max_u64(ledger->knows_delivered ? by_ip : 0, seen_in_filters(traffic, "")));
}

static int compare_losses(const void *left, const void *right)
{
	const struct loss *a = left, *b = right;
	int order = compare_u64(b->count, a->count);

	if (order == 0)
		order = strcmp(a->cause, b->cause);
	return order ? order : strcmp(a->where, b->where);
}

void ledger_draw_up(struct ledger *ledger, const struct traffic *traffic)
{
	uint64_t discards;

	*ledger = (struct ledger){ 0 };
	count_interfaces(ledger, traffic);
	add_qdisc_losses(ledger, traffic);
	add_device_losses(ledger, traffic);
	add_table_losses(ledger, traffic);
	/* IpOutDiscards repeats much of what devices, queues and tables dropped. */
	discards = beyond(traffic, statistic(traffic, "Ip*OutDiscards"),
			  ledger->lost + ledger->ignored);
	add_loss(ledger, (struct loss){ "discards", IN_QUEUE, discards, discards + ledger->out,
					.where = "IpOutDiscards" });
	add_socket_losses(ledger, traffic);
	add_statistics(ledger, traffic);
	ledger->delivered = less(ledger->delivered, ledger->lost_at[AT_SOCKET]);
	ledger->unexplained = unexplained(ledger, traffic);
	sort(ledger->losses, ledger->loss_count, sizeof *ledger->losses, compare_losses);
}

bool look_like_scans(const struct ledger *ledger, const struct traffic *traffic, uint64_t count)
{
	uint64_t stopped_on_way =
		less(statistic(traffic, IP_FORWARDED), ledger->out + ledger->lost_at[IN_QUEUE]);

	return stopped_on_way < count / 2 && traffic_rate(traffic, count) < MOST_SCANS &&
	       ledger->missing_bytes <= PROBE_BYTES * (count + ledger->delivered + ledger->ignored);
}

/* The tracepoint sees every namespace and every cause, so the largest site need not be ours. */
const char *likeliest_drop_site(const struct ledger *ledger, const struct traffic *traffic)
{
	const struct grid *sites = &traffic->counters->grids[COUNTER_DROP_SITES];
	uint64_t nearest = UINT64_MAX;
	const char *best = NULL;

	for (size_t row = 0; row < sites->labels.count; row++) {
		const char *site = tally_string(&sites->labels, row);
		uint64_t count = grid_value(sites, row, 0);
		uint64_t distance =
			is_filter_site(site) ? 0 : 1 + distance_between(count, ledger->unexplained);

		if (count > ledger->unexplained / 2 && distance < nearest) {
			nearest = distance;
			best = site;
		}
	}
	return best;
}
