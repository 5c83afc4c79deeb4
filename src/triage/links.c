/* The findings about the state, speed and queue of links. */
#include <inttypes.h>
#include <stdio.h>

#include "base/parse.h"
#include "triage/measures.h"

enum { LINK_FULL_PERCENT = 90, FLAP_PERIOD_MS = 300000, LONG_DELAY_MS = 250, SHORT_QUEUE = 20 };
/* Sent per second. A link that carries fewer slows nobody down. */
#define FEWEST_PACKETS 10

/* In a long span, a change now and then is only someone switching a machine off. */
bool measure_carrier(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct link *link = diagnosis->link;
	uint64_t changes = link->carrier_changes;
	bool is_up = matches_any("up unknown", link->state);

	if (!traffic->is_window || changes == 0 || (is_up && changes == 1) ||
	    scale(changes, FLAP_PERIOD_MS, 1) < traffic->duration_ms)
		return false;
	/* Whatever carried a tenth of the packets is the way to something that matters. */
	finding->magnitude = share_of(10 * link_packets(link), traffic->packets + traffic->sent);
	if (changes == 1 && link_packets(link) == 0)
		make_fact(finding);
	text_printf(&finding->title, changes == 1 ? "%s went down" : "%s goes down and up",
		    link->name);
	text_printf(&finding->evidence, "its carrier changed %" PRIu64 " time%s, and it is %s now",
		    changes, changes == 1 ? "" : "s", is_up ? "up" : "down");
	return true;
}

bool measure_link_full(const struct diagnosis *diagnosis, struct finding *finding)
{
	/* Each frame also has a preamble, a checksum and a gap. */
	const uint64_t framing_bytes = 24;
	const struct link *link = diagnosis->link;
	uint64_t in = link_count(link, RX_BYTES) + framing_bytes * link_count(link, RX_PACKETS);
	uint64_t out = link_count(link, TX_BYTES) + framing_bytes * link_count(link, TX_PACKETS);
	uint64_t percent = scale(traffic_rate(diagnosis->traffic, max_u64(in, out)), 800,
				 scale(link->mbits, 1000000, 1));

	/* An emulated card passes more than its stated speed, which then means nothing. */
	if (!link->is_hardware || percent < LINK_FULL_PERCENT || percent > 110)
		return false;
	finding->magnitude = share_of(percent, 100);
	snprintf(finding->place.text, sizeof finding->place.text, "%s", link->name);
	text_printf(&finding->evidence, "it %s at %" PRIu64 "%% of its %" PRIu64 " Mbit/s",
		    in > out ? "receives" : "sends", min_u64(percent, 100), link->mbits);
	return true;
}

bool measure_half_duplex(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct link *link = diagnosis->link;

	if (!link->is_half_duplex || !equal(link->state, "up") || link->mbits == 0 ||
	    !is_at_least_per_second(diagnosis, link_count(link, TX_PACKETS), FEWEST_PACKETS))
		return false;
	finding->magnitude = share_of(link_packets(link),
				      diagnosis->traffic->packets + diagnosis->traffic->sent) /
			     2;
	text_printf(&finding->evidence, "%" PRIu64 " Mbit/s, with %s collisions/s", link->mbits,
		    rate_of(diagnosis, link_count(link, TX_COLLISIONS)).text);
	return true;
}

/* Over a long span, the queue at its end says little of the mean. One that drops has its own
 * finding. */
bool measure_qdisc_delay(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct qdisc *root = diagnosis->link->root;
	uint64_t delay_ms = root ? scale(root->queued, diagnosis->traffic->duration_ms,
					 max_u64(root->packets, 1))
				 : 0;

	if (!root || delay_ms < LONG_DELAY_MS || root->queued < SHORT_QUEUE ||
	    !diagnosis->traffic->is_window || diagnosis->profile->facts.inputs > 1 ||
	    root->drops > root->packets / 10)
		return false;
	/* A second's wait is as bad as a loss. */
	finding->magnitude = share_of(delay_ms, 1000);
	set_detail(finding, 0, root->kind);
	text_printf(&finding->evidence,
		    "%" PRIu64 " are queued, which is %" PRIu64 " ms at its rate", root->queued,
		    delay_ms);
	return true;
}
