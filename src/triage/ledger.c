#include "triage/ledger.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"

#define IP_RECEIVED "IpInReceives Ip6InReceives"
#define IP_DELIVERED "IpInDelivers Ip6InDelivers"
#define IP_FORWARDED "IpForwDatagrams Ip6OutForwDatagrams"

/* The kernel's statistics that count losses, by the finding that tells of each. */
static const struct {
	const char *cause, *patterns;
	enum stage stage;
	const char *passed; /* those that got through; NULL for all that came in */
} statistics[] = {
	{ "bad-header", "Ip*InHdrErrors Ip*InTruncatedPkts", IN_STACK, NULL },
	{ "not-forwarded", "Ip*InAddrErrors", IN_STACK, NULL },
	{ "no-route", "Ip*NoRoutes", IN_STACK, NULL },
	{ "rp-filter", "TcpExtIPReversePathFilter", IN_STACK, NULL },
	{ "mtu", "Ip*FragFails", IN_STACK, NULL },
	{ "reassembly", "Ip*ReasmFails", IN_STACK, "Ip*ReasmOKs" },
	{ "ipsec-errors", "Xfrm*", IN_STACK, NULL },
	{ "no-listener", "Ip*InUnknownProtos", IN_STACK, NULL },
	{ "discards", "Ip*InDiscards", IN_STACK, NULL },
	{ "no-listener", "Udp*NoPorts", AT_SOCKET, NULL },
	{ "bad-checksum", "Udp*InCsumErrors TcpInErrs Icmp*InErrors", AT_SOCKET, NULL },
	{ "listen-queue", "TcpExtListenDrops", AT_SOCKET, "TcpPassiveOpens" },
	{ "socket-memory",
	  "Udp*MemErrors TcpExtTCPBacklogDrop TcpExtTCPRcvQDrop TcpExtTCPOFODrop "
	  "TcpExtPFMemallocDrop TcpExtTCPZeroWindowDrop",
	  AT_SOCKET, NULL },
};

void ledger_deinit(struct ledger *ledger)
{
	for (size_t i = 0; i < ledger->loss_count; i++)
		free(ledger->losses[i].where);
	free(ledger->losses);
	*ledger = (struct ledger){ 0 };
}

/* `where` is copied. */
static void add_loss(struct ledger *ledger, struct loss loss, const char *where)
{
	if (loss.count == 0)
		return;
	loss.where = copy_string(where);
	loss.of = max_u64(loss.of, loss.count);
	ledger->losses = grow(ledger->losses, ledger->loss_count, sizeof loss);
	ledger->losses[ledger->loss_count++] = loss;
}

static uint64_t lost_at(const struct ledger *ledger, enum stage stage)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < ledger->loss_count; i++)
		sum += ledger->losses[i].stage == stage ? ledger->losses[i].count : 0;
	return sum;
}

static void count_interfaces(struct ledger *ledger, const struct traffic *traffic)
{
	const struct grid *interfaces = traffic->interfaces;
	size_t loopback = tally_find_string(&interfaces->labels, "lo");

	for (size_t row = 0; row < interfaces->labels.count; row++) {
		if (!traffic->network.links[row].is_stacked) {
			ledger->in += grid_value(interfaces, row, RX_PACKETS);
			ledger->out += grid_value(interfaces, row, TX_PACKETS);
		}
	}
	ledger->knows_delivered = counter_was_seen(traffic->counters, COUNTER_SNMP);
	ledger->delivered =
		less(statistic(traffic, IP_DELIVERED),
		     loopback == NOT_FOUND ? 0 : grid_value(interfaces, loopback, RX_PACKETS));
}

static void add_device_losses(struct ledger *ledger, const struct traffic *traffic)
{
	const struct grid *interfaces = traffic->interfaces;
	uint64_t backlog = traffic->backlog_drops;

	add_loss(ledger,
		 (struct loss){ "backlog", .stage = IN_DEVICE, .count = backlog,
				.of = backlog +
				      max_u64(ledger->in, grid_column_sum(traffic->softnet,
									  SOFTNET_PROCESSED)) },
		 "softnet");
	for (size_t row = 0; row < interfaces->labels.count; row++) {
		const struct link *link = &traffic->network.links[row];
		const char *name = link->name;
		uint64_t passed = link_packets(link),
			 overruns = link_count(link, RX_FIFO) + link_count(link, TX_FIFO);
		/* An interface counts what the backlog dropped too, and most count an overrun as an
		 * error. */
		uint64_t lost = less(link_drops(link) - overruns, backlog) +
				max_u64(link_errors(link), overruns);

		/* Some drivers start a dead interface's counters at nonsense, which only a window
		 * hides. */
		if (passed > 0 || traffic->is_window)
			add_loss(ledger,
				 (struct loss){ "interface-loss", .owner = owner_of(traffic, name),
						link, .stage = IN_DEVICE, .count = lost,
						.of = lost + passed },
				 name);
	}
}

/* A parent counts its children's drops too. */
static void add_qdisc_losses(struct ledger *ledger, const struct traffic *traffic)
{
	for (size_t i = 0; i < traffic->network.names.count; i++) {
		const struct link *link = &traffic->network.links[i];

		if (link->root)
			add_loss(ledger,
				 (struct loss){ "qdisc", .link = link, IN_QUEUE, link->root->drops,
						link->root->drops + link->root->packets },
				 link->name);
		if (link->ingress)
			add_loss(ledger,
				 (struct loss){ "tc-filter", .link = link, IN_DEVICE,
						link->ingress->drops, link->ingress->packets },
				 link->name);
	}
}

/* The name of the largest of those that match. */
static const char *largest_statistic(const struct traffic *traffic, const char *patterns)
{
	const char *name = "";
	uint64_t most = 0;

	for (enum counter_id id = COUNTER_SNMP; id <= COUNTER_XFRM; id++) {
		const struct grid *grid = &traffic->counters->grids[id];

		for (size_t row = 0; row < grid->labels.count; row++) {
			if (grid_value(grid, row, 0) > most &&
			    matches_any(patterns, tally_string(&grid->labels, row))) {
				most = grid_value(grid, row, 0);
				name = tally_string(&grid->labels, row);
			}
		}
	}
	return name;
}

/* The files are not read at one instant, hence the margin. */
static uint64_t dropped_on_way_out(const struct ledger *ledger, const struct traffic *traffic)
{
	uint64_t drops = grid_column_sum(traffic->interfaces, TX_DROPS) + lost_at(ledger, IN_QUEUE);

	return drops + drops / 10;
}

static void add_statistics(struct ledger *ledger, const struct traffic *traffic, uint64_t came_in)
{
	for (size_t i = 0; i < COUNT_OF(statistics); i++) {
		struct loss loss = { statistics[i].cause, .stage = statistics[i].stage,
				     .count = statistic(traffic, statistics[i].patterns) };

		/* A packet also fails to be fragmented when the way out drops one of its fragments.
		 */
		if (equal(loss.cause, "mtu") && statistic(traffic, "Ip*FragCreates") > 0)
			loss.count = less(loss.count, dropped_on_way_out(ledger, traffic));
		loss.of = statistics[i].passed
				  ? loss.count + statistic(traffic, statistics[i].passed)
				  : came_in;
		/* A hop limit that runs out counts as a bad header. Only the replies tell, and they
		 * are few. */
		if (equal(loss.cause, "bad-header") && statistic(traffic, "Icmp*OutTimeExcds") > 0)
			loss.cause = "ttl";
		add_loss(ledger, loss, largest_statistic(traffic, statistics[i].patterns));
	}
}

static void add_table_losses(struct ledger *ledger, const struct traffic *traffic, uint64_t came_in)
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

	for (size_t i = 0; i < COUNT_OF(rows); i++)
		add_loss(ledger,
			 (struct loss){ rows[i].cause, .stage = IN_STACK,
					.count = counters_row(traffic->counters, rows[i].counter,
							      rows[i].row),
					.of = came_in },
			 rows[i].where);
	for (size_t row = 0; row < queues->labels.count; row++)
		add_loss(ledger,
			 (struct loss){ "nfqueue", .stage = IN_STACK,
					.count = grid_value(queues, row, 0), .of = came_in },
			 tally_string(&queues->labels, row));
}

/* What the sockets that are still open do not account for is added without an owner. */
static void add_socket_losses(struct ledger *ledger, const struct traffic *traffic,
			      uint64_t came_in)
{
	uint64_t overflows = less(statistic(traffic, "Udp*InErrors"),
				  statistic(traffic, "Udp*InCsumErrors Udp*MemErrors"));
	uint64_t datagrams = ledger->knows_delivered
				     ? overflows + statistic(traffic, "Udp*InDatagrams")
				     : came_in;

	for (enum counter_id id = COUNTER_UDP; id <= COUNTER_RAW; id++) {
		const struct grid *sockets = &traffic->counters->grids[id];

		for (size_t row = 0; row < sockets->labels.count; row++) {
			const char *port = strchr(grid_description(sockets, row), ':');
			struct loss loss = {
				"socket-buffer",
				.owner = owner_of(traffic, tally_string(&sockets->labels, row)),
				.stage = AT_SOCKET, .count = grid_value(sockets, row, 0),
				.of = id == COUNTER_RAW ? came_in : datagrams
			};
			uint64_t number = 0;
			char *where;

			parse_hex(port ? port + 1 : NULL, &number);
			where = format_string("%s %" PRIu64,
					      id == COUNTER_RAW ? "raw protocol" : "UDP port",
					      number);
			add_loss(ledger, loss, where);
			overflows = less(overflows, id == COUNTER_RAW ? 0 : loss.count);
			free(where);
		}
	}
	/* The files are not read at one instant, so a small rest is no loss. */
	if (overflows > lost_at(ledger, AT_SOCKET) / 10)
		add_loss(ledger,
			 (struct loss){ "socket-buffer", .stage = AT_SOCKET, .count = overflows,
					.of = datagrams },
			 "UDP");
}

/* They may all have come in during the window. */
static uint64_t still_queued(const struct traffic *traffic)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < traffic->network.names.count; i++)
		sum += traffic->network.links[i].root ? traffic->network.links[i].root->queued : 0;
	return sum;
}

bool is_filter_site(const char *label)
{
	return matches_any("nf_hook* *NETFILTER* nft_* nf_queue* *TC_INGRESS *TC_EGRESS *XDP",
			   label);
}

static uint64_t seen_in_filters(const struct traffic *traffic)
{
	const struct grid *sites = &traffic->counters->grids[COUNTER_DROP_SITES];
	uint64_t sum = 0;

	for (size_t row = 0; row < sites->labels.count; row++)
		sum += is_filter_site(tally_string(&sites->labels, row)) ? grid_value(sites, row, 0)
									 : 0;
	return sum;
}

/*
 * The interfaces alone would mislead: receive offload joins packets, and not all are IP. So what
 * they lack counts only as far as IP lacks it too, or filters were seen to drop it.
 */
static uint64_t unexplained(const struct ledger *ledger, const struct traffic *traffic)
{
	uint64_t by_interfaces = less(ledger->in, ledger->delivered + ledger->out + ledger->lost +
							  still_queued(traffic));
	uint64_t joined =
		less(statistic(traffic, "Ip*ReasmReqds"), statistic(traffic, "Ip*ReasmOKs"));
	uint64_t forwarded = statistic(traffic, IP_FORWARDED);
	/* Recent kernels count a packet as forwarded before the firewall has seen it. */
	uint64_t by_ip =
		less(statistic(traffic, IP_RECEIVED),
		     statistic(traffic, IP_DELIVERED) + joined + lost_at(ledger, IN_STACK) +
			     min_u64(forwarded, ledger->out + lost_at(ledger, IN_QUEUE) +
							lost_at(ledger, IN_DEVICE)));

	return min_u64(by_interfaces,
		       max_u64(ledger->knows_delivered ? by_ip : 0, seen_in_filters(traffic)));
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
	uint64_t came_in, on_way_out = statistic(traffic, "Ip*OutDiscards");

	*ledger = (struct ledger){ 0 };
	count_interfaces(ledger, traffic);
	came_in = max_u64(ledger->in, statistic(traffic, IP_RECEIVED));
	add_device_losses(ledger, traffic);
	add_qdisc_losses(ledger, traffic);
	add_table_losses(ledger, traffic, came_in);
	/* IpOutDiscards repeats much of what devices, queues and tables dropped. */
	on_way_out = less(on_way_out, lost_at(ledger, IN_DEVICE) + lost_at(ledger, IN_QUEUE) +
					      lost_at(ledger, IN_STACK));
	add_loss(ledger,
		 (struct loss){ "discards", .stage = IN_QUEUE, .count = on_way_out,
				.of = on_way_out + ledger->out },
		 "IpOutDiscards");
	add_socket_losses(ledger, traffic, came_in);
	add_statistics(ledger, traffic, came_in);
	for (size_t i = 0; i < ledger->loss_count; i++)
		ledger->lost += ledger->losses[i].count;
	ledger->delivered = less(ledger->delivered, lost_at(ledger, AT_SOCKET));
	ledger->unexplained = unexplained(ledger, traffic);
	sort(ledger->losses, ledger->loss_count, sizeof *ledger->losses, compare_losses);
}

/* The tracepoint sees every namespace and every cause, so the largest site need not be ours. */
const char *likeliest_drop_site(const struct ledger *ledger, const struct traffic *traffic)
{
	const struct grid *sites = &traffic->counters->grids[COUNTER_DROP_SITES];
	uint64_t nearest = UINT64_MAX;
	const char *best = NULL;

	for (size_t row = 0; row < sites->labels.count; row++) {
		uint64_t count = grid_value(sites, row, 0);
		uint64_t distance = is_filter_site(tally_string(&sites->labels, row))
					    ? 0
					    : 1 + less(count, ledger->unexplained) +
						      less(ledger->unexplained, count);

		if (count > ledger->unexplained / 2 && distance < nearest) {
			nearest = distance;
			best = tally_string(&sites->labels, row);
		}
	}
	return best;
}
