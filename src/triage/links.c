/* The findings about the state and speed of links. */
#include "base/parse.h"
#include "triage/measures.h"
#include "triage/speed.h"

enum { LINK_FULL_PERCENT = 90, FLAP_PERIOD_MS = 300000, MANY_PAUSES = 20 };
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
	finding->magnitude = share_of(10 * link_packets(link), traffic->handled);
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
	const struct pipe *pipe = diagnosis->pipe;

	/* An emulated card passes more than its stated speed, which then means nothing. */
	if (pipe->kind != PIPE_LINK || pipe->percent < LINK_FULL_PERCENT || pipe->percent > 110)
		return false;
	finding->magnitude = share_of(pipe->percent, 100);
	add_speed(&finding->title, diagnosis->traffic, pipe->link, pipe->is_sending, pipe->bytes);
	text_printf(&finding->title, " because %s is full", pipe->name);
	text_printf(&finding->evidence, "it %s at %" PRIu64 "%% of its %" PRIu64 " Mbit/s",
		    pipe->is_sending ? "sends" : "receives", min_u64(pipe->percent, 100),
		    pipe->link->mbits);
	add_top_host(&finding->evidence, diagnosis->traffic);
	return true;
}

/* At a gigabit, each may stop the link for 33 ms. How long it did, no card tells. */
bool measure_pauses(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct link *link = diagnosis->link;

	finding->magnitude =
		(unsigned)min_u64(traffic_rate(diagnosis->traffic, link->pauses), WHOLE / 2);
	text_printf(&finding->evidence, "%s a second (%s)", rate_of(diagnosis, link->pauses).text,
		    link->pause ? link->pause : "");
	return is_at_least_per_second(diagnosis, link->pauses, MANY_PAUSES) &&
	       is_at_least_per_second(diagnosis, link_packets(link), FEWEST_PACKETS);
}

bool measure_half_duplex(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct link *link = diagnosis->link;

	if (!link->is_half_duplex || !equal(link->state, "up") || link->mbits == 0 ||
	    !is_at_least_per_second(diagnosis, link_count(link, TX_PACKETS), FEWEST_PACKETS))
		return false;
	finding->magnitude = share_of(link_packets(link), diagnosis->traffic->handled) / 2;
	text_printf(&finding->evidence, "%" PRIu64 " Mbit/s, with %s collisions/s", link->mbits,
		    rate_of(diagnosis, link_count(link, TX_COLLISIONS)).text);
	return true;
}
