#include "system/network.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "system/ethtool.h"
#include "system/links.h"
#include "system/qdiscs.h"
#include "system/wifi.h"

void network_deinit(struct network *network)
{
	tally_deinit(&network->names);
	free(network->links);
	free(network->qdiscs);
	*network = (struct network){ 0 };
}

const struct link *network_link(const struct network *network, const char *name)
{
	size_t number = tally_find_string(&network->names, name);

	return number == NOT_FOUND ? NULL : &network->links[number];
}

const struct link *link_of_label(const struct network *network, const char *label)
{
	size_t length = strcspn(label, "/"), number = tally_find(&network->names, label, length);

	return number == NOT_FOUND || !label[length] ? NULL : &network->links[number];
}

/* The one that the label names before any of `ends`. It is added if need be, which moves others. */
static struct link *link_called(struct network *network, const char *label, const char *ends)
{
	static const struct grid_row nothing;
	size_t count = network->names.count;
	size_t number = tally_add(&network->names, label, strcspn(label, ends), 0);

	if (number == count) {
		network->links = grow(network->links, count, sizeof *network->links);
		network->links[number] = (struct link){ tally_string(&network->names, number),
							&nothing, .could_use_rps = true };
	}
	return &network->links[number];
}

static void add_lower(struct link *upper, const struct link *lower)
{
	for (size_t i = 0; i < upper->lower_count; i++)
		if (upper->lowers[i] == lower)
			return;
	if (upper != lower && upper->lower_count < MOST_LOWERS)
		upper->lowers[upper->lower_count++] = lower;
}

/* Old kernels tell only who is whose master. */
static void connect_link(struct network *network, struct link *link, const char *lowers,
			 const char *master)
{
	size_t number = tally_find_string(&network->names, master);

	if (number != NOT_FOUND)
		add_lower(&network->links[number], link);
	for (size_t length; *lowers; lowers += length + (lowers[length] != '\0')) {
		length = strcspn(lowers, "/");
		number = tally_find(&network->names, lowers, length);
		if (number != NOT_FOUND)
			add_lower(link, &network->links[number]);
	}
}

static void describe_link(struct network *network, const char *name, const struct grid_row *row)
{
	struct link *link = link_called(network, name, "");
	const char *words[LINK_WORDS], *kind;
	char *copy = grid_row_words(row, words, LINK_WORDS);

	kind = strchr(words[LINK_TYPE], '=');
	snprintf(link->kind, sizeof link->kind, "%s", kind ? kind + 1 : "");
	snprintf(link->state, sizeof link->state, "%s", words[LINK_STATE]);
	link->carrier_changes = grid_row_value(row, 0);
	link->mbits = decimal_or_zero(words[LINK_MBITS]);
	link->mtu = decimal_or_zero(words[LINK_MTU]);
	link->ring = decimal_or_zero(words[LINK_RING]);
	link->largest_ring = decimal_or_zero(words[LINK_LARGEST_RING]);
	if (!parse_hex(words[LINK_OFFLOADS_OFF], &link->offloads_off))
		link->offloads_off = 0;
	link->is_described = link->mtu > 0;
	link->is_hardware = words[LINK_DEVICE][0];
	link->is_tun = words[LINK_TUN_FLAGS][0];
	link->is_half_duplex = equal(words[LINK_DUPLEX], "half");
	link->could_use_rps = words[LINK_RPS_CPUS][0]
				      ? !words[LINK_RPS_CPUS][strspn(words[LINK_RPS_CPUS], "0,")]
				      : !link->is_described;
	connect_link(network, link, words[LINK_LOWERS], words[LINK_MASTER]);
	free(copy);
}

static void add_qdisc(struct network *network, const char *label, const struct grid_row *row)
{
	struct link *link = link_called(network, label, "/");
	struct qdisc *qdisc = &network->qdiscs[network->qdisc_count++];
	const char *words[QDISC_WORDS];
	char *copy = grid_row_words(row, words, QDISC_WORDS);

	*qdisc = (struct qdisc){ link->name,
				 strchr(label, '/') + 1,
				 .packets = grid_row_value(row, QDISC_PACKETS),
				 .drops = grid_row_value(row, QDISC_DROPS),
				 .overlimits = grid_row_value(row, QDISC_OVERLIMITS),
				 .bytes = grid_row_value(row, QDISC_BYTES),
				 .queued = decimal_or_zero(words[QDISC_BACKLOG]),
				 .queued_bytes = decimal_or_zero(words[QDISC_BACKLOG_BYTES]),
				 .rate = decimal_or_zero(words[QDISC_RATE]) };
	snprintf(qdisc->handle.text, sizeof qdisc->handle.text, "%s:", words[QDISC_HANDLE]);
	snprintf(qdisc->kind, sizeof qdisc->kind, "%s", words[QDISC_KIND]);
	if (equal(qdisc->parent, QDISC_AT_ROOT)) {
		qdisc->place = QDISC_ROOT;
		link->root = qdisc;
		link->dropper = link->dropper ? link->dropper : qdisc;
	} else if (equal(qdisc->parent, QDISC_AT_INGRESS)) {
		qdisc->place = QDISC_INGRESS;
		link->ingress = qdisc;
	} else if (strchr(qdisc->parent, ':')) {
		qdisc->place = QDISC_CLASS;
	} else if (qdisc->drops > (link->dropper == link->root ? 0 : link->dropper->drops)) {
		link->dropper = qdisc;
	}
	link->has_aqm |= matches_any("cake *codel* *pie* *red sfq sfb fq choke", qdisc->kind);
	if (qdisc->rate && qdisc->place != QDISC_INGRESS &&
	    (!link->shaper ||
	     scale(qdisc->bytes, link->shaper->rate, qdisc->rate) > link->shaper->bytes))
		link->shaper = qdisc;
	free(copy);
}

static void add_card_statistic(struct link *link, const char *name, uint64_t count)
{
	bool is_pause = matches_any(PAUSE_STATISTICS, name);

	if (is_pause && count > link->pauses && !matches_any("*xon* *duration* *time*", name)) {
		link->pauses = count;
		link->pause = name;
	} else if (!is_pause && count > link->card_losses) {
		link->card_losses = count;
		link->card_loss = name;
	}
}

static void add_parts(struct network *network, const struct counters *counters, enum counter_id id)
{
	const struct grid *grid = &counters->grids[id];

	for (size_t row = 0; row < grid->labels.count; row++) {
		const char *label = tally_string(&grid->labels, row), *slash = strchr(label, '/');

		if (slash && id == COUNTER_QDISCS)
			add_qdisc(network, label, &grid->rows[row]);
		else if (slash && id == COUNTER_CARDS)
			add_card_statistic(link_called(network, label, "/"), slash + 1,
					   grid_value(grid, row, 0));
		else if (slash && equal(slash, CHANNEL_ROW))
			link_called(network, label, "/")->channel = &grid->rows[row];
	}
}

void network_parse(struct network *network, const struct counters *counters)
{
	const struct grid *interfaces = &counters->grids[COUNTER_INTERFACES];
	const struct grid *links = &counters->grids[COUNTER_LINKS];
	size_t most_qdiscs = counters->grids[COUNTER_QDISCS].labels.count;

	*network = (struct network){ .qdiscs = allocate(most_qdiscs, sizeof *network->qdiscs) };
	for (size_t row = 0; row < interfaces->labels.count; row++)
		link_called(network, tally_string(&interfaces->labels, row), "")->counts =
			&interfaces->rows[row];
	for (size_t row = 0; row < links->labels.count; row++)
		link_called(network, tally_string(&links->labels, row), "");
	add_parts(network, counters, COUNTER_QDISCS);
	add_parts(network, counters, COUNTER_CARDS);
	add_parts(network, counters, COUNTER_STATIONS);
	/* Last, since they point to each other, and so must no longer move. */
	for (size_t row = 0; row < links->labels.count; row++)
		describe_link(network, tally_string(&links->labels, row), &links->rows[row]);
}

/* Some drivers count a full ring under both `drop` and `fifo`, which then agree exactly. */
uint64_t link_drops_of(const struct link *link, size_t drop_column)
{
	uint64_t drops = link_count(link, drop_column);
	uint64_t overruns = link_count(link, drop_column == RX_DROPS ? RX_FIFO : TX_FIFO);

	return drops == overruns ? drops : drops + overruns;
}

uint64_t link_drops(const struct link *link)
{
	return link_drops_of(link, RX_DROPS) + link_drops_of(link, TX_DROPS);
}

uint64_t link_errors(const struct link *link)
{
	return link_count(link, RX_ERRORS) + link_count(link, TX_ERRORS);
}

uint64_t link_qdisc_drops(const struct link *link)
{
	return (link->root ? link->root->drops : 0) + (link->ingress ? link->ingress->drops : 0);
}
