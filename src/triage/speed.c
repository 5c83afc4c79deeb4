#include "triage/speed.h"

#include <stdio.h>
#include <string.h>

#include "base/parse.h"

struct short_text in_bits(uint64_t per_second)
{
	const char *prefix = "kMG";
	uint64_t tenths = scale(per_second, 1, 100);
	struct short_text words;

	for (; tenths >= 9995 && prefix[1]; prefix++)
		tenths = scale(tenths, 1, 1000);
	words = tenths >= 1000 || tenths % 10 == 0 ? fixed_point(scale(tenths, 1, 10), 0)
						   : fixed_point(tenths, 1);
	snprintf(words.text + strlen(words.text), sizeof " kbit/s", " %cbit/s", *prefix);
	return words;
}

struct short_text speed_of(const struct traffic *traffic, uint64_t bytes)
{
	return in_bits(scale(bytes, 8000, traffic->duration_ms));
}

static bool carried(const struct link *link, size_t column, uint64_t bytes)
{
	return link_count(link, column) >= bytes - bytes / 4;
}

/* What leaves by the uplink or comes in elsewhere is an upload, if the uplink carried as much. */
void add_speed(struct text *text, const struct traffic *traffic, const struct link *link,
	       bool is_sending, uint64_t bytes)
{
	const struct link *uplink = traffic->uplink;
	bool is_outer =
		link == uplink || (uplink && uplink->lower_count == 1 && link == uplink->lowers[0]);
	bool is_upload = is_outer == is_sending;
	const char *who = is_upload ? "Uploads run" : "Downloads run";

	if (!uplink || !carried(uplink, is_upload ? TX_BYTES : RX_BYTES, bytes))
		who = "Traffic runs";
	text_printf(text, "%s at %s", who, speed_of(traffic, bytes).text);
}

void add_top_host(struct text *evidence, const struct traffic *traffic)
{
	const struct grid *flows = &traffic->counters->grids[COUNTER_FLOWS];
	struct tally hosts = { 0 };
	size_t top;

	for (size_t row = 0; row < flows->labels.count; row++)
		tally_add_string(&hosts, grid_description(flows, row), grid_value(flows, row, 0));
	top = tally_largest(&hosts);
	/* Conntrack misses what is offloaded, bridged, or over before the window is. */
	if (top != NOT_FOUND && *tally_count(&hosts, top) >= traffic->bytes / 3)
		text_printf(evidence, "; %s takes %u%% of the bytes", tally_string(&hosts, top),
			    percent_of(*tally_count(&hosts, top),
				       max_u64(grid_column_sum(flows, 0), traffic->bytes)));
	tally_deinit(&hosts);
}

/* Whether cake at its root would replace nobody's work, and slow down no radio. */
static bool can_be_shaped(const struct traffic *traffic, const struct link *link)
{
	for (size_t i = 0; i < traffic->pipes.count; i++)
		if (traffic->pipes.list[i].kind == PIPE_SHAPER)
			return false;
	return counter_was_seen(traffic->counters, COUNTER_QDISCS) && !equal(link->kind, "wlan") &&
	       (!link->root || matches_any("*fifo* fq_codel mq", link->root->kind));
}

/* What stays in the house never meets the modem's queue. */
static void offer_shaping(const struct traffic *traffic, struct finding *finding)
{
	const struct link *uplink = traffic->uplink, *out = traffic->way_out;

	if (!uplink || !out ||
	    !(carried(uplink, RX_BYTES, traffic->bytes) ||
	      carried(uplink, TX_BYTES, traffic->bytes)))
		return;
	finding->variant = can_be_shaped(traffic, out) ? "unshaped" : "line";
	text_add(&finding->details[0], out->name);
	/* Nine tenths of it, in kbit/s. */
	text_add_number(&finding->details[1], scale(traffic->bytes, 72, 10 * traffic->duration_ms),
			10);
}

static bool is_nearly_silent(const struct traffic *traffic)
{
	const uint64_t few_packets = 200, few_bits = 100000;

	return traffic->is_window && traffic->interfaces->labels.count > 0 &&
	       traffic_rate(traffic, traffic->handled) < few_packets &&
	       traffic_rate(traffic, traffic->bytes) < few_bits / 8;
}

void tell_room(const struct traffic *traffic, struct finding *finding)
{
	const struct pipe *fullest = NULL;
	struct text *evidence = &finding->evidence;

	/* kticks-ssh looks for these words. */
	if (is_nearly_silent(traffic))
		text_add(evidence,
			 ". Hardly any traffic passed, so measure again while it is slow");
	if (!has_notable_speed(traffic))
		return;
	for (size_t i = 0; i < traffic->pipes.count; i++)
		if (traffic->pipes.list[i].percent <= 100 &&
		    traffic->pipes.list[i].percent > (fullest ? fullest->percent : 0))
			fullest = &traffic->pipes.list[i];
	if (fullest)
		text_printf(evidence, ", and %s is %" PRIu64 "%% full", fullest->name,
			    fullest->percent);
	text_add(evidence, ". ");
	add_speed(evidence, traffic, traffic->fastest,
		  link_count(traffic->fastest, TX_BYTES) == traffic->bytes, traffic->bytes);
	text_add(evidence, ", with room to spare here. That leaves out ");
	/* Only IP's counters tell a slight loss from packets that offload has joined. */
	if (!counter_was_seen(traffic->counters, COUNTER_SNMP))
		text_add(evidence, "a firewall's rate limit, ");
	if (!counter_was_seen(traffic->counters, COUNTER_QDISCS))
		text_add(evidence, "shapers, ");
	if (!counter_was_seen(traffic->counters, COUNTER_STATIONS))
		text_add(evidence, "Wi-Fi, ");
	text_add(evidence, "hardware offload, the modem and all beyond it");
	offer_shaping(traffic, finding);
}
