/* The findings about shapers, policers and the other queues of interfaces. */
#include <stdlib.h>

#include "base/parse.h"
#include "triage/measures.h"
#include "triage/speed.h"

/* Of a shaper's rate. It may count more for each packet than its bytes, as on ATM. */
enum { AT_RATE_PERCENT = 85, AT_RATE_AND_DROPPING_PERCENT = 70, BEYOND_RATE_PERCENT = 115 };
/* Of the packets. TCP needs a shaper or an AQM to drop a few. */
enum { MODEST_PERCENT = 10 };
/* An AQM lets calls and games past the queue of a bulk flow. */
enum { LONG_DELAY_MS = 100, LONG_DELAY_WITH_AQM_MS = 250 };
enum { SHORT_QUEUE = 20, SHORT_QUEUE_BYTES = 30000 };

#define SHAPERS "htb hfsc tbf cbq cake drr qfq ets"

static const struct pipe *pipe_of(const struct traffic *traffic, const struct link *link,
				  enum pipe_kind kind)
{
	for (size_t i = 0; i < traffic->pipes.count; i++)
		if (traffic->pipes.list[i].link == link && traffic->pipes.list[i].kind == kind)
			return &traffic->pipes.list[i];
	return NULL;
}

static bool is_at_rate(const struct pipe *pipe)
{
	return pipe && pipe->percent <= BEYOND_RATE_PERCENT &&
	       pipe->percent >= (pipe->drops ? AT_RATE_AND_DROPPING_PERCENT : AT_RATE_PERCENT);
}

static void add_setting(struct text *text, const struct traffic *traffic, const struct pipe *pipe)
{
	add_speed(text, traffic, pipe->link, pipe->is_sending, pipe->bytes);
	text_printf(text, " because %s is set to %s", pipe->name,
		    in_bits(pipe->capacity_bits).text);
}

/* For a queue that does harm, behind a shaper that is the reason for it. */
static void add_shaper(struct finding *finding, const struct traffic *traffic,
		       const struct link *link)
{
	const struct pipe *shaper = pipe_of(traffic, link, PIPE_SHAPER);

	if (!is_at_rate(shaper))
		return;
	finding->magnitude = (unsigned)max_u64(finding->magnitude, share_of(shaper->percent, 100));
	text_add(&finding->evidence, ". ");
	add_setting(&finding->evidence, traffic, shaper);
	add_top_host(&finding->evidence, traffic);
}

static bool drops_heavily(const struct qdisc *root)
{
	return root && percent_of(root->drops, root->drops + root->packets) >= MODEST_PERCENT;
}

/* Over a long span, the queue at its end says little of the mean. */
static bool delays(const struct diagnosis *diagnosis, const struct link *link)
{
	const struct qdisc *root = link->root;

	return root && !drops_heavily(root) &&
	       (root->queued >= SHORT_QUEUE || root->queued_bytes >= SHORT_QUEUE_BYTES) &&
	       diagnosis->traffic->is_window && diagnosis->profile->facts.inputs <= 1 &&
	       queue_delay_ms(root, diagnosis->traffic->duration_ms) >=
		       (link->has_aqm ? LONG_DELAY_WITH_AQM_MS : LONG_DELAY_MS);
}

/* sqm-scripts shapes downloads on an interface that it names after the uplink. */
static const char *sqm_option(const struct network *network, const struct link *link)
{
	char *twin = format_string("ifb4%.11s", link->name);
	const char *option = starts_with(link->name, "ifb4") ? "download"
			     : network_link(network, twin)   ? "upload"
							     : NULL;

	free(twin);
	return option;
}

bool measure_shaper(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct pipe *pipe = diagnosis->pipe;
	const struct qdisc *shaper = pipe->link->shaper;
	const char *option;

	if (pipe->kind != PIPE_SHAPER || !is_at_rate(pipe) || delays(diagnosis, pipe->link) ||
	    (drops_heavily(pipe->link->root) &&
	     is_at_least_per_second(diagnosis, pipe->link->root->drops, FEWEST_DROPS)))
		return false;
	finding->is_alarm = false;
	finding->magnitude = share_of(pipe->percent, 100);
	add_setting(&finding->title, traffic, pipe);
	text_printf(&finding->evidence, "it drops %s packets/s, and its queue holds %" PRIu64 " ms",
		    rate_of(diagnosis, pipe->drops).text, pipe->delay_ms);
	add_top_host(&finding->evidence, traffic);
	option = traffic->is_openwrt ? sqm_option(&traffic->network, pipe->link) : NULL;
	finding->variant = option ? "sqm" : shaper->place == QDISC_INNER ? NULL : shaper->kind;
	text_add(&finding->details[0], option ? option : shaper->parent);
	return true;
}

/* The kernel finds no qdisc by an empty handle, which is all that older snapshots have. */
static bool takes_child(const struct qdisc *queue)
{
	return queue->place == QDISC_CLASS ||
	       (equal(queue->kind, "tbf") && !equal(queue->handle.text, ":"));
}

bool measure_qdisc_delay(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct link *link = diagnosis->link;
	const struct qdisc *queue = link->shaper ? link->shaper : link->root;
	uint64_t delay_ms;

	if (!delays(diagnosis, link))
		return false;
	delay_ms = queue_delay_ms(link->root, diagnosis->traffic->duration_ms);
	/* A second's wait is as bad as a loss. */
	finding->magnitude = share_of(delay_ms, 1000);
	text_printf(&finding->evidence,
		    "%" PRIu64 " are queued, which is %" PRIu64 " ms at its rate",
		    link->root->queued, delay_ms);
	add_shaper(finding, diagnosis->traffic, link);
	if (equal(link->root->kind, "netem"))
		finding->variant = "netem";
	else if (!link->has_aqm)
		finding->variant = takes_child(queue)                   ? "under"
				   : matches_any("*fifo*", queue->kind) ? "instead"
									: NULL;
	text_add(&finding->details[0], link->root->kind);
	if (queue->place == QDISC_CLASS)
		text_add(&finding->details[1], queue->parent);
	else
		text_printf(&finding->details[1], "%s1", queue->handle.text);
	return true;
}

bool measure_qdisc(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct loss *loss = diagnosis->loss;
	const struct link *link = loss->link;
	const char *root = link->root->kind, *leaf = link->dropper->kind;

	if (!tell_steady_loss(diagnosis, finding, loss))
		return false;
	set_place(finding, link->name);
	finding->variant = equal(root, "netem")                                 ? root
			   : matches_any(SHAPERS, root) || equal(leaf, "netem") ? "shaped"
										: NULL;
	if (equal(leaf, "netem") && percent_of(loss->count, loss->of) < MODEST_PERCENT) {
		/* It drops by chance, whatever its rate. */
	} else if (drops_heavily(link->root) || (!matches_any(SHAPERS, root) && !link->has_aqm &&
						 loss->count >= loss->of / 100)) {
		add_shaper(finding, diagnosis->traffic, link);
	} else {
		/* Where the rate is known, it tells more than the drops. */
		finding->class = link->shaper ? CLASS_FACT : CLASS_LIMIT;
		finding->is_alarm = false;
	}
	text_printf(&finding->title, equal(root, leaf) ? "The %s qdisc" : "The %s qdisc, with %s,",
		    root, leaf);
	text_printf(&finding->title, " on %s %s", loss->where,
		    finding->is_alarm || delays(diagnosis, link) ? "drops packets"
								 : "is doing its job");
	return true;
}

bool measure_filter(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct loss *loss = diagnosis->loss;
	const struct pipe *policer = pipe_of(diagnosis->traffic, loss->link, PIPE_POLICER);

	finding->variant = loss->link->ingress->kind;
	if (!tell_steady_loss(diagnosis, finding, loss))
		return false;
	/* Losing whole bursts keeps TCP well below the rate. */
	if (policer && policer->percent >= 20 && policer->percent <= BEYOND_RATE_PERCENT) {
		finding->class = CLASS_LIMIT;
		finding->magnitude = WHOLE;
		add_setting(&finding->title, diagnosis->traffic, policer);
	} else if (policer) {
		text_printf(&finding->evidence, "; %s is set to %s", policer->name,
			    in_bits(policer->capacity_bits).text);
	}
	return true;
}
