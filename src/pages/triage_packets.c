/* The tables of triage that show where packets go, and where they are lost. */
#include <stdlib.h>

#include "base/memory.h"
#include "base/parse.h"
#include "pages/triage_rows.h"

/* Packets with no bytes mean that those are not known. */
static struct value bit_rate(const struct material *material, const struct link *link, size_t bytes)
{
	bool is_known = link_count(link, bytes) > 0 || link_count(link, bytes + 1) == 0;

	return is_known ? rate_in_span(material, 8 * link_count(link, bytes)) : (struct value){ 0 };
}

/* A screen keeps each direction together, and so has the packets sent in another place. */
static const struct column interface_columns[] = {
	{ "interface", "INTERFACE", UNIT_TEXT, .offset = AT(label), .words = "Interface" },
	{ "rx_packets", "RX-PKT/S", UNIT_PER_SECOND, .offset = AT(rx_packets),
	  .words = "Packets in per second" },
	{ "tx_packets", NULL, UNIT_PER_SECOND, .offset = AT(tx_packets),
	  .words = "Packets out per second" },
	{ "rx_bits", "RX-BIT/S", UNIT_PER_SECOND, .offset = AT(rx_bits),
	  .words = "Bits in per second", .lateness = 1 },
	{ NULL, "TX-PKT/S", UNIT_PER_SECOND, .offset = AT(tx_packets) },
	{ "tx_bits", "TX-BIT/S", UNIT_PER_SECOND, .offset = AT(tx_bits),
	  .words = "Bits out per second", .lateness = 1 },
	{ "rx_drops", NULL, UNIT_PER_SECOND, .offset = AT(rx_drops),
	  .words = "Drops in per second" },
	{ "tx_drops", NULL, UNIT_PER_SECOND, .offset = AT(tx_drops),
	  .words = "Drops out per second" },
	{ "rx_errors", NULL, UNIT_PER_SECOND, .offset = AT(rx_errors) },
	{ "tx_errors", NULL, UNIT_PER_SECOND, .offset = AT(tx_errors) },
	{ "qdisc_drops", NULL, UNIT_PER_SECOND, .offset = AT(qdisc_drops),
	  .words = "Qdisc drops per second" },
	{ "state", NULL, UNIT_TEXT, .offset = AT(state), .words = "Link", .lateness = 1 },
	{ "mbits", NULL, UNIT_COUNT, .offset = AT(mbits), .words = "Speed, in Mbit/s",
	  .lateness = 1 },
	{ "mtu", NULL, UNIT_BYTES, .offset = AT(mtu), .words = "MTU, in bytes", .lateness = 1 },
	{ "carrier_changes", NULL, UNIT_COUNT, .offset = AT(changes), .words = "Carrier changes",
	  .lateness = 1 },
	{ NULL, "DROP/S", UNIT_PER_SECOND, .offset = AT(drops) },
	{ NULL, "ERR/S", UNIT_PER_SECOND, .offset = AT(errors), .words = "Errors per second" },
	{ 0 },
};

static void add_interface(struct table *table, const struct material *material, size_t row)
{
	const struct traffic *traffic = material->traffic;
	const struct link *link = &traffic->network.links[row];

	table_add_row(
		table,
		&(struct cells){
			.label = label_at(material, row),
			.qdisc_drops =
				rate_value(link_qdisc_drops(link),
					   counter_was_seen(traffic->counters, COUNTER_QDISCS)
						   ? traffic->duration_ms
						   : 0),
			.state = text_value(link->state),
			.mbits = number_if(link->mbits, link->mbits),
			.mtu = number_if(link->mtu, link->mtu),
			.changes = number_if(link->is_described, link->carrier_changes),
			.rx_packets = rate_at(material, row, RX_PACKETS),
			.tx_packets = rate_at(material, row, TX_PACKETS),
			.rx_bits = bit_rate(material, link, RX_BYTES),
			.tx_bits = bit_rate(material, link, TX_BYTES),
			.rx_drops = rate_in_span(material, link_drops_of(link, RX_DROPS)),
			.tx_drops = rate_in_span(material, link_drops_of(link, TX_DROPS)),
			.rx_errors = rate_at(material, row, RX_ERRORS),
			.tx_errors = rate_at(material, row, TX_ERRORS),
			.drops = rate_in_span(material, link_drops(link) + link_qdisc_drops(link)),
			.errors = rate_in_span(material, link_errors(link)),
		});
}

static uint64_t weigh_interface(const struct material *material, size_t row)
{
	const struct link *link = &material->traffic->network.links[row];

	return link_packets(link) + link_drops(link) + link_errors(link) + link_qdisc_drops(link);
}

const struct triage_table interface_table = {
	"interfaces",  interface_columns,        COUNTER_INTERFACES,
	add_interface, .weigh = weigh_interface, .title = "Interfaces"
};

static const struct column softnet_columns[] = {
	{ "cpu", NULL, UNIT_COUNT, .offset = AT(cpu), .words = "CPU" },
	{ "processed", NULL, UNIT_PER_SECOND, .offset = AT(processed),
	  .words = "Packets per second" },
	{ "drops", NULL, UNIT_PER_SECOND, .offset = AT(drops), .words = "Drops per second" },
	{ "squeezes", NULL, UNIT_PER_SECOND, .offset = AT(squeezes),
	  .words = "Out of budget, times per second" },
	{ 0 },
};

static void add_softnet(struct table *table, const struct material *material, size_t row)
{
	table_add_row(table, &(struct cells){
				     .cpu = number_in(label_at(material, row).text),
				     .processed = rate_at(material, row, SOFTNET_PROCESSED),
				     .drops = rate_at(material, row, SOFTNET_DROPPED),
				     .squeezes = rate_at(material, row, SOFTNET_SQUEEZED),
			     });
}

const struct triage_table softnet_table = { "softnet", softnet_columns, COUNTER_SOFTNET,
					    .add_row = add_softnet,
					    .title = "Packet backlogs (softnet)" };

static const struct column slot_columns[] = {
	{ "slot", "NET-PROFILE", UNIT_TEXT, .offset = AT(label), .words = "Slot" },
	{ "hits", "HITS", UNIT_COUNT, .offset = AT(hits), .words = "Hits" },
	{ "high", "HIGH", UNIT_COUNT, .offset = AT(high), .words = "Time, high word" },
	{ "low", "LOW", UNIT_COUNT, .offset = AT(low), .words = "Time, low word" },
	{ "irq_high", NULL, UNIT_COUNT, .offset = AT(irq_high),
	  .words = "Interrupt time, high word" },
	{ "irq_low", NULL, UNIT_COUNT, .offset = AT(irq_low), .words = "Interrupt time, low word" },
	{ 0 },
};

static void add_slot(struct table *table, const struct material *material, size_t row)
{
	table_add_row(table, &(struct cells){
				     .label = label_at(material, row),
				     .hits = count_at(material, row, SLOT_HITS),
				     .high = count_at(material, row, SLOT_HIGH),
				     .low = count_at(material, row, SLOT_LOW),
				     .irq_high = count_at(material, row, SLOT_IRQ_HIGH),
				     .irq_low = count_at(material, row, SLOT_IRQ_LOW),
			     });
}

const struct triage_table net_profile_table = { "net_profile", slot_columns, COUNTER_NET_PROFILE,
						.add_row = add_slot, .title = "/proc/net/profile" };

static const struct column loss_columns[] = {
	{ "cause", "LOSS", UNIT_TEXT, .offset = AT(label), .words = "Cause" },
	{ "rate", "PER-S", UNIT_PER_SECOND, .offset = AT(rate), .words = "Packets per second" },
	{ "percent", "%", UNIT_PERCENT, .offset = AT(percent),
	  .words = "Share of the packets there" },
	{ "where", "WHERE", UNIT_TEXT, .offset = AT(where), .words = "Where" },
	{ "owner", NULL, UNIT_TEXT, .offset = AT(top), .words = "Owner" },
	{ 0 },
};

static void add_loss(struct table *table, const struct material *material, size_t row)
{
	const struct loss *loss = &material->findings->ledger.losses[row];

	table_add_row(table, &(struct cells){ .label = text_value(loss->cause),
					      .rate = rate_in_span(material, loss->count),
					      .percent = share_value(loss->count, loss->of),
					      .where = text_value(loss->where),
					      .top = text_value(loss->owner) });
}

static uint64_t weigh_loss(const struct material *material, size_t row)
{
	return traffic_rate(material->traffic, material->findings->ledger.losses[row].count);
}

static size_t count_losses(const struct material *material)
{
	return material->findings->ledger.loss_count;
}

/* A single loss needs no table: a finding tells it, or it is too small to matter. */
static bool losses_have_news(const struct material *material)
{
	return count_losses(material) > 1;
}

const struct triage_table loss_table = { "losses",
					 loss_columns,
					 .add_row = add_loss,
					 .weigh = weigh_loss,
					 .has_news = losses_have_news,
					 .count = count_losses,
					 .title = "Losses" };

static const struct column qdisc_columns[] = {
	{ "interface", NULL, UNIT_TEXT, .offset = AT(label), .words = "Interface" },
	{ "parent", NULL, UNIT_TEXT, .offset = AT(parent), .words = "Parent" },
	{ "kind", NULL, UNIT_TEXT, .offset = AT(kind), .words = "Kind" },
	{ "packets", NULL, UNIT_PER_SECOND, .offset = AT(rate), .words = "Packets per second" },
	{ "drops", NULL, UNIT_PER_SECOND, .offset = AT(drops), .words = "Drops per second" },
	{ "overlimits", NULL, UNIT_PER_SECOND, .offset = AT(overlimits),
	  .words = "Over the limit, times per second" },
	{ "backlog", NULL, UNIT_COUNT, .offset = AT(backlog), .words = "Backlog, in packets" },
	{ 0 },
};

static void add_qdisc(struct table *table, const struct material *material, size_t row)
{
	const struct qdisc *qdisc = &material->traffic->network.qdiscs[row];

	table_add_row(table,
		      &(struct cells){ .label = text_value(qdisc->interface),
				       .parent = text_value(qdisc->place == QDISC_ROOT ? "root"
							    : qdisc->place == QDISC_INGRESS
								    ? "ingress"
								    : qdisc->parent),
				       .kind = text_value(qdisc->kind),
				       .rate = rate_in_span(material, qdisc->packets),
				       .drops = rate_in_span(material, qdisc->drops),
				       .overlimits = rate_in_span(material, qdisc->overlimits),
				       .backlog = number_value(qdisc->queued) });
}

static size_t count_qdiscs(const struct material *material)
{
	return material->traffic->network.qdisc_count;
}

const struct triage_table qdisc_table = { "qdiscs", qdisc_columns, .count = count_qdiscs,
					  .add_row = add_qdisc, .title = "Queueing disciplines" };

static const struct column capacity_columns[] = {
	{ "name", "CEILING", UNIT_TEXT, .offset = AT(label), .words = "What" },
	{ "kind", NULL, UNIT_TEXT, .offset = AT(kind) },
	{ "interface", NULL, UNIT_TEXT, .offset = AT(where) },
	{ "bits", "BIT/S", UNIT_PER_SECOND, .offset = AT(rate), .words = "Bits per second" },
	{ "capacity", "OF", UNIT_PER_SECOND, .offset = AT(capacity),
	  .words = "Its rate, in bits per second" },
	{ "percent", "USED%", UNIT_LOAD, .offset = AT(percent), .words = "Share used" },
	{ "delay_ms", "WAIT-MS", UNIT_COUNT, .offset = AT(delay), .words = "Queue, in ms" },
	{ "drops", "DROP/S", UNIT_PER_SECOND, .offset = AT(drops), .words = "Drops per second" },
	{ 0 },
};

static void add_capacity(struct table *table, const struct material *material, size_t row)
{
	const struct pipe *pipe = &material->traffic->pipes.list[row];

	table_add_row(table, &(struct cells){
				     .label = text_value(pipe->name),
				     .kind = text_value(pipe_kinds[pipe->kind]),
				     .where = text_value(pipe->link->name),
				     .rate = rate_in_span(material, 8 * pipe->bytes),
				     .capacity = rate_value(pipe->capacity_bits, 1000),
				     .percent = share_value(pipe->percent, 100),
				     .delay = number_if(pipe->kind == PIPE_SHAPER || pipe->station,
							pipe->delay_ms),
				     .drops = rate_in_span(material, pipe->drops) });
}

static uint64_t weigh_capacity(const struct material *material, size_t row)
{
	return material->traffic->pipes.list[row].percent;
}

static size_t count_capacities(const struct material *material)
{
	return material->traffic->pipes.count;
}

const struct triage_table capacity_table = { "capacities",
					     capacity_columns,
					     .add_row = add_capacity,
					     .weigh = weigh_capacity,
					     .count = count_capacities,
					     .title = "Shapers, links and stations" };

static const struct column drop_site_columns[] = {
	{ "function", NULL, UNIT_TEXT, .offset = AT(label), .words = "Function" },
	{ "reason", NULL, UNIT_TEXT, .offset = AT(kind), .words = "Reason" },
	{ "rate", NULL, UNIT_PER_SECOND, .offset = AT(rate), .words = "Drops per second" },
	{ 0 },
};

static void add_drop_site(struct table *table, const struct material *material, size_t row)
{
	char *label = copy_string(tally_string(&material->grid->labels, row)), *reason = label;
	const char *function = next_word(&reason);

	if (grid_value(material->grid, row, 0) > 0)
		table_add_row(table, &(struct cells){ .label = text_value(function),
						      .kind = text_value(reason),
						      .rate = rate_at(material, row, 0) });
	free(label);
}

const struct triage_table drop_site_table = { "drop_sites", drop_site_columns, COUNTER_DROP_SITES,
					      .add_row = add_drop_site,
					      .title = "Functions that dropped packets" };
