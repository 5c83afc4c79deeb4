#include "triage/link_tests.h"

#include <inttypes.h>

#include "base/parse.h"

#define LINK_FULL_PERCENT 90
#define FLAP_PERIOD_MS 300000
/* Sent per second. A link that carries fewer slows nobody down. */
#define FEWEST_PACKETS 10

/* In a long span, a change now and then is only someone switching a machine off. */
bool test_carrier(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct grid *links = &diagnosis->traffic->counters->grids[COUNTER_LINKS];
	size_t passed_over = 0;

	for (size_t row = 0; diagnosis->traffic->is_window && row < links->labels.count; row++) {
		const char *name = tally_string(&links->labels, row);
		uint64_t changes = grid_value(links, row, 0);
		bool is_up = matches_any("up unknown", grid_word(links, row, LINK_STATE).text);

		if (changes == 0 || (is_up && changes == 1) ||
		    scale(changes, FLAP_PERIOD_MS, 1) < diagnosis->traffic->duration_ms ||
		    passed_over++ < diagnosis->turn)
			continue;
		text_printf(&finding->title, changes == 1 ? "%s went down" : "%s goes down and up",
			    name);
		text_printf(&finding->evidence,
			    "its carrier changed %" PRIu64 " time%s, and it is %s now", changes,
			    changes == 1 ? "" : "s", is_up ? "up" : "down");
		return true;
	}
	return false;
}

bool test_link_full(const struct diagnosis *diagnosis, struct finding *finding)
{
	/* Each frame also has a preamble, a checksum and a gap. */
	const uint64_t framing_bytes = 24;
	const struct traffic *traffic = diagnosis->traffic;
	const struct grid *interfaces = traffic->interfaces;

	for (size_t row = 0; row < interfaces->labels.count; row++) {
		const char *name = tally_string(&interfaces->labels, row);
		uint64_t mbits = link_is_hardware(traffic, name)
					 ? link_number(traffic, name, LINK_MBITS)
					 : 0;
		uint64_t in = grid_value(interfaces, row, RX_BYTES) +
			      framing_bytes * grid_value(interfaces, row, RX_PACKETS);
		uint64_t out = grid_value(interfaces, row, TX_BYTES) +
			       framing_bytes * grid_value(interfaces, row, TX_PACKETS);
		uint64_t percent = scale(traffic_rate(traffic, max_u64(in, out)), 800,
					 scale(mbits, 1000000, 1));

		/* An emulated card passes more than its stated speed, which then means nothing. */
		if (percent < LINK_FULL_PERCENT || percent > 110)
			continue;
		set_detail(finding, 0, name);
		text_printf(&finding->title, "The link of %s is full", name);
		text_printf(&finding->evidence, "it %s at %" PRIu64 "%% of its %" PRIu64 " Mbit/s",
			    in > out ? "receives" : "sends", min_u64(percent, 100), mbits);
		return true;
	}
	return false;
}

bool test_half_duplex(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;

	for (size_t row = 0; row < traffic->interfaces->labels.count; row++) {
		const char *name = tally_string(&traffic->interfaces->labels, row);
		uint64_t sent = grid_value(traffic->interfaces, row, TX_PACKETS);

		if (!equal(link_word(traffic, name, LINK_DUPLEX).text, "half") ||
		    !equal(link_word(traffic, name, LINK_STATE).text, "up") ||
		    link_number(traffic, name, LINK_MBITS) == 0 ||
		    !is_at_least_per_second(diagnosis, sent, FEWEST_PACKETS))
			continue;
		set_detail(finding, 0, name);
		text_printf(&finding->title, "%s is at half duplex", name);
		text_printf(&finding->evidence, "%s Mbit/s, with %s collisions/s",
			    link_word(traffic, name, LINK_MBITS).text,
			    rate_of(diagnosis, grid_value(traffic->interfaces, row, TX_COLLISIONS))
				    .text);
		return true;
	}
	return false;
}
