/* Routers of random shapes lose known packets, and count them as the kernel's source says. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"
#include "system/gains.h"
#include "system/qdiscs.h"
#include "triage/findings.h"

enum { ROUNDS = 3000, SECONDS = 10, MOST_LAYERS = 4, NET_DEV_COLUMNS = 16, PACKET_BYTES = 700 };

struct layer {
	char name[16];
	const char *kind; /* NULL for a card */
	uint64_t counts[NET_DEV_COLUMNS], qdisc_drops;
};

/* From the card upwards. */
struct side {
	struct layer layers[MOST_LAYERS];
	size_t count;
};

struct truth {
	uint64_t in, out, lost, backlog, by_ip;
};

static uint32_t seed;

static uint32_t below(uint32_t limit)
{
	seed = seed * 1664525 + 1013904223;
	return (seed >> 8) % limit;
}

/* Either nothing, or enough to stand out from the files' being read at different moments. */
static uint64_t some_loss(void)
{
	return below(3) ? 0 : 20000 + below(30000);
}

static void add_layer(struct side *side, const char *kind, const char *prefix, int number)
{
	struct layer *layer = &side->layers[side->count++];

	layer->kind = kind;
	snprintf(layer->name, sizeof layer->name, "%s%d", prefix, number);
}

/* Only what the kernel says of them tells what they are, never their names. */
static struct side random_side(int number)
{
	struct side side = { 0 };
	uint32_t base = below(3);

	add_layer(&side, NULL, below(2) ? "port.x" : "eth", number);
	if (base > 0)
		add_layer(&side, base == 1 ? "bond" : "dsa", "a", number);
	if (below(2))
		add_layer(&side, "vlan", "b", number);
	if (below(2))
		add_layer(&side, number ? "bridge" : "ppp", "c", number);
	return side;
}

static bool is_kind(const struct side *side, size_t layer, const char *kind)
{
	return layer < side->count && side->layers[layer].kind &&
	       strcmp(side->layers[layer].kind, kind) == 0;
}

/* A bond's counters are the sums of its slaves'. */
static void count_on_card(struct side *side, size_t column, uint64_t count)
{
	side->layers[0].counts[column] += count;
	if (is_kind(side, 1, "bond"))
		side->layers[1].counts[column] += count;
}

static void count_above(struct side *side, size_t column, uint64_t packets)
{
	for (size_t i = is_kind(side, 1, "bond") ? 2 : 1; i < side->count; i++)
		side->layers[i].counts[column] += packets;
}

static void forward(struct side *from, struct side *to, struct truth *truth, bool has_backlog)
{
	uint64_t packets = 200000 + below(800000), missed = some_loss(), errors = some_loss();
	uint64_t backlog = has_backlog ? some_loss() : 0, refused = some_loss();

	count_on_card(from, RX_PACKETS, packets);
	count_on_card(from, RX_DROPS, missed + backlog);
	count_on_card(from, RX_ERRORS, errors);
	count_above(from, RX_PACKETS, packets - backlog);
	to->layers[0].qdisc_drops = refused;
	count_on_card(to, TX_PACKETS, packets - backlog - refused);
	count_above(to, TX_PACKETS, packets - backlog - refused);
	for (size_t i = 1; i < to->count; i++)
		to->layers[i].counts[TX_DROPS] += is_kind(to, i, "vlan") ? refused : 0;
	truth->in += packets;
	truth->by_ip += packets - backlog;
	truth->out += packets - backlog - refused;
	truth->lost += missed + errors + backlog + refused;
	truth->backlog += backlog;
}

static void add_row(struct grid *grid, const char *label, const uint64_t *values, size_t count,
		    const char *description)
{
	struct grid_row row = { .description = description ? strdup(description) : NULL };

	for (size_t i = 0; i < count; i++)
		grid_row_append(&row, values[i]);
	grid_add_row(grid, label, row, 1);
}

/* Neither PPP nor a kernel before 3.13 lists what lies below. */
static void store(struct counters *counters, struct side *side, bool lists_lowers)
{
	for (size_t i = 0; i < side->count; i++) {
		struct layer *layer = &side->layers[i];
		char text[128];

		layer->counts[RX_BYTES] = layer->counts[RX_PACKETS] * PACKET_BYTES;
		layer->counts[TX_BYTES] = layer->counts[TX_PACKETS] * PACKET_BYTES;
		add_row(&counters->grids[COUNTER_INTERFACES], layer->name, layer->counts,
			NET_DEV_COLUMNS, NULL);
		snprintf(text, sizeof text, "up - - 1500 %s%s - %s 0 0 %s %s",
			 layer->kind ? "DEVTYPE=" : "-", layer->kind ? layer->kind : "",
			 layer->kind ? "-" : "DRIVER=card",
			 i > 0 && lists_lowers && !is_kind(side, i, "ppp") ? layer[-1].name : "-",
			 is_kind(side, i + 1, "bond") || is_kind(side, i + 1, "bridge")
				 ? layer[1].name
				 : "-");
		grid_add_number(&counters->grids[COUNTER_LINKS], layer->name, 0, text);
		snprintf(text, sizeof text, "%s/" QDISC_AT_ROOT, layer->name);
		if (i == 0)
			add_row(&counters->grids[COUNTER_QDISCS], text,
				(uint64_t[]){ layer->counts[TX_PACKETS], layer->qdisc_drops }, 2,
				"pfifo 0");
	}
}

static void the_ledger_gives_the_planted_losses(void **state)
{
	for (uint32_t round = 1; round <= ROUNDS; round++) {
		struct profile profile = { .facts.span = SPAN_WINDOW,
					   .counters.duration_ms = SECONDS * UINT64_C(1000) };
		struct counters *counters = &profile.counters;
		struct side sides[2];
		struct truth truth = { 0 };
		struct findings findings;
		bool lists_lowers;

		seed = round * 2654435761U;
		lists_lowers = below(4) > 0;
		sides[0] = random_side(0);
		sides[1] = random_side(1);
		forward(&sides[0], &sides[1], &truth, true);
		forward(&sides[1], &sides[0], &truth, false);
		store(counters, &sides[0], lists_lowers);
		store(counters, &sides[1], lists_lowers);
		add_row(&counters->grids[COUNTER_SOFTNET], "0",
			(uint64_t[]){ truth.by_ip, truth.backlog }, 2, NULL);
		grid_add_number(&counters->grids[COUNTER_SNMP], "IpInReceives", truth.by_ip, NULL);
		grid_add_number(&counters->grids[COUNTER_SNMP], "IpForwDatagrams", truth.by_ip,
				NULL);
		diagnose(&findings, &profile);
		if (findings.ledger.lost != truth.lost)
			print_message("round %u\n", round);
		assert_int_equal(findings.ledger.in, truth.in);
		assert_int_equal(findings.traffic.packets, truth.in);
		assert_int_equal(findings.ledger.out, truth.out);
		/* A difference of under 1% of the backlog's count is put down to the moments of
		 * reading.
		 */
		assert_in_range(findings.ledger.lost + truth.backlog / 90, truth.lost,
				truth.lost + truth.backlog / 45);
		assert_int_equal(findings.ledger.unexplained, 0);
		findings_deinit(&findings);
		profile_deinit(&profile);
	}
}

/* A reading of a router that forwards 10,000 packets a second, with its files read at those times.
 */
static void read_slowly(struct counters *reading, uint64_t start_ms, uint64_t lag_ms)
{
	uint64_t counts[NET_DEV_COLUMNS] = {
		[RX_PACKETS] = 10 * (start_ms + lag_ms), [TX_PACKETS] = 10 * (start_ms + lag_ms)
	};

	*reading = (struct counters){ .duration_ms = start_ms, .skew_ms = 2 * lag_ms };
	reading->read_ms[COUNTER_UPTIME] = start_ms;
	reading->read_ms[COUNTER_INTERFACES] = start_ms + lag_ms;
	reading->read_ms[COUNTER_SNMP] = start_ms + 2 * lag_ms;
	add_row(&reading->grids[COUNTER_INTERFACES], "eth0", counts, NET_DEV_COLUMNS, NULL);
	grid_add_number(&reading->grids[COUNTER_SNMP], "IpInReceives", 10 * (start_ms + 2 * lag_ms),
			NULL);
}

static void each_rate_is_over_its_own_two_reads(void **state)
{
	struct counters older, newer, window = { 0 };

	read_slowly(&older, 100000, 1500);
	read_slowly(&newer, 105000, 0);
	counters_between(&window, &older, &newer);
	assert_int_equal(grid_value(&window.grids[COUNTER_INTERFACES], 0, RX_PACKETS), 50000);
	assert_int_equal(counters_row(&window, COUNTER_SNMP, "IpInReceives"), 50000);
	assert_int_equal(window.skew_ms, 3000);
	counters_deinit(&older);
	counters_deinit(&newer);
	counters_deinit(&window);
}

static uint64_t bytes_gained(uint64_t old_bytes, uint64_t old_packets, uint64_t bytes,
			     uint64_t packets)
{
	struct grid_row then = { .values = (uint64_t[]){ old_bytes, old_packets }, .count = 2 };
	struct grid_row now = { .values = (uint64_t[]){ bytes, packets }, .count = 2 };

	return gain_of_interface(&(struct movement){ &now, &then, RX_BYTES, RX_BYTES, 60000 });
}

static void a_fall_is_a_wrap_or_a_restart(void **state)
{
	assert_int_equal(bytes_gained(4294967000, 5000000, 704, 5000002), 1000);
	/* Both wrap. */
	assert_int_equal(bytes_gained(4294967000, 4294967295, 704, 1), 1000);
	/* No link passes a billion packets in a minute, and a counter of 64 bits never wraps. */
	assert_int_equal(bytes_gained(4000000000, 3000000000, 4800, 6), 4800);
	assert_int_equal(bytes_gained(2400000000000, 4294967000, 4800, 6), 4800);
	/* Five million packets may have had 1 GB, or 4 GiB more. */
	assert_int_equal(bytes_gained(4000000000, 9000000, 705032704, 14000000), 0);
	assert_int_equal(bytes_gained(9000000000, 9000000, 10000000000, 14000000), 1000000000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_ledger_gives_the_planted_losses),
		cmocka_unit_test(each_rate_is_over_its_own_two_reads),
		cmocka_unit_test(a_fall_is_a_wrap_or_a_restart),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
