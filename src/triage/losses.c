/* The findings about packets that are lost. */
#include "base/parse.h"
#include "triage/measures.h"
#include "triage/speed.h"

/* Per second. */
enum { FEWEST_COMMON_DROPS = 25, MANY_FRAGMENTS = 100 };
/* Of the packets. */
enum { NOTABLE_PERCENT = 1, COMMON_PERCENT = 10, FRAGMENTED_PERCENT = 20 };
/* A loss is steady from so many packets, and from one in so many. */
enum { FEWEST_STEADY_DROPS = 5, RAREST_STEADY_LOSS = 1000 };
/* What a transfer loses is larger than this, and what a blocked device sends is not. */
enum { DATA_BYTES = 500 };
enum { FULL_PERCENT = 95, SMALL_BACKLOG = 300 };

/* If it reaches both limits, it is the finding's magnitude and evidence. */
static bool tell_loss(const struct diagnosis *diagnosis, struct finding *finding,
		      const struct loss *loss, uint64_t rate, unsigned percent)
{
	if (!is_at_least_per_second(diagnosis, loss->count, rate) ||
	    loss->count < scale(loss->of, percent, 100))
		return false;
	finding->magnitude = share_of(loss->count, loss->of);
	text_printf(&finding->evidence, "%s drops/s, %s%% of packets",
		    rate_of(diagnosis, loss->count).text,
		    percent_digits(loss->count, loss->of, 1).text);
	return true;
}

unsigned harm_of_loss(uint64_t lost, uint64_t of)
{
	/* One loss in 1,000 comes to a tenth, and one in 10 to nearly all. */
	uint64_t square = scale(lost, 9 * WHOLE * WHOLE, of);
	unsigned root = 0;

	while (root < WHOLE && (root + 1) * (root + 1) <= square)
		root++;
	return root;
}

static bool holds_tcp_back(const struct diagnosis *diagnosis, uint64_t lost, uint64_t of)
{
	return diagnosis->traffic->has_transfers && lost >= FEWEST_STEADY_DROPS &&
	       lost >= of / RAREST_STEADY_LOSS && is_at_least_per_second(diagnosis, lost, 1);
}

bool tell_steady_loss(const struct diagnosis *diagnosis, struct finding *finding,
		      const struct loss *loss)
{
	if (!holds_tcp_back(diagnosis, loss->count, loss->of))
		return tell_loss(diagnosis, finding, loss, FEWEST_DROPS, NOTABLE_PERCENT);
	tell_loss(diagnosis, finding, loss, 0, 0);
	finding->magnitude = harm_of_loss(loss->count, loss->of);
	text_printf(&finding->evidence, ", at %s",
		    speed_of(diagnosis->traffic, diagnosis->traffic->bytes).text);
	return true;
}

static bool tell_placed_loss(const struct diagnosis *diagnosis, struct finding *finding,
			     uint64_t rate, unsigned percent)
{
	if (!tell_loss(diagnosis, finding, diagnosis->loss, rate, percent))
		return false;
	text_printf(&finding->evidence, " (%s)", diagnosis->loss->where);
	return true;
}

bool measure_loss(const struct diagnosis *diagnosis, struct finding *finding)
{
	return tell_placed_loss(diagnosis, finding, FEWEST_DROPS, NOTABLE_PERCENT);
}

/* For what every network has a little of. */
bool measure_common_loss(const struct diagnosis *diagnosis, struct finding *finding)
{
	return tell_placed_loss(diagnosis, finding, FEWEST_COMMON_DROPS, COMMON_PERCENT);
}

bool measure_no_listener(const struct diagnosis *diagnosis, struct finding *finding)
{
	if (look_like_scans(diagnosis->ledger, diagnosis->traffic, diagnosis->loss->count))
		make_fact(finding);
	return measure_common_loss(diagnosis, finding);
}

/* Each is a client that waits a second or more, so few are enough. */
bool measure_listen_queue(const struct diagnosis *diagnosis, struct finding *finding)
{
	return tell_placed_loss(diagnosis, finding, 1, NOTABLE_PERCENT);
}

bool measure_silent_neighbours(const struct diagnosis *diagnosis, struct finding *finding)
{
	return tell_placed_loss(diagnosis, finding, FEWEST_COMMON_DROPS, NOTABLE_PERCENT);
}

bool measure_neighbour_table(const struct diagnosis *diagnosis, struct finding *finding)
{
	uint64_t limit = counters_number(diagnosis->traffic->counters, COUNTER_NEIGHBOUR_LIMIT);

	if (!tell_placed_loss(diagnosis, finding, 1, 0))
		return false;
	finding->magnitude = WHOLE;
	/* Only IPv4's limit is read. Advice that assumed another could lower it. */
	finding->variant = limit > 0 && equal(finding->subject, "ipv4") ? "ipv4" : NULL;
	text_add_number(&finding->details[0], 4 * max_u64(limit, 1024), 10);
	return true;
}

/* The table drops or evicts only at its limit, which it may have left again since. */
static bool conntrack_is_full(const struct traffic *traffic)
{
	return traffic->conntrack_max > 0 &&
	       (percent_of(traffic->conntrack_count, traffic->conntrack_max) >= FULL_PERCENT ||
		(traffic->is_window && conntrack_statistic(traffic, "early_drop") > 0));
}

bool measure_conntrack_full(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	uint64_t drops = conntrack_statistic(traffic, "drop"),
		 evictions = conntrack_statistic(traffic, "early_drop");
	bool is_known = counter_was_seen(traffic->counters, COUNTER_CONNTRACK) ||
			counter_was_seen(traffic->counters, COUNTER_IP_CONNTRACK);
	bool is_at_limit =
		drops + evictions > 0 || traffic->conntrack_count >= traffic->conntrack_max;

	if (!conntrack_is_full(traffic))
		return false;
	finding->magnitude = is_at_limit ? WHOLE : 0;
	finding->variant = traffic->counters->texts[COUNTER_CONNTRACK_MAX] ? NULL : "old";
	text_add_number(&finding->details[0], 2 * traffic->conntrack_max, 10);
	text_printf(&finding->title, "The conntrack table is %sfull", is_at_limit ? "" : "nearly ");
	text_printf(&finding->evidence, "%" PRIu64 " of %" PRIu64 " entries; ",
		    traffic->conntrack_count, traffic->conntrack_max);
	if (drops + evictions > 0)
		text_printf(&finding->evidence,
			    "%s new connections/s are dropped, and %s/s evict older ones",
			    rate_of(diagnosis, drops).text, rate_of(diagnosis, evictions).text);
	else
		text_add(&finding->evidence, is_known ? "it has dropped nothing yet"
						      : "whether it drops any is not known");
	return true;
}

bool measure_conntrack_drops(const struct diagnosis *diagnosis, struct finding *finding)
{
	return !conntrack_is_full(diagnosis->traffic) && measure_loss(diagnosis, finding);
}

bool measure_socket_buffer(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct loss *loss = diagnosis->loss;

	text_printf(&finding->title, "The receive buffer of %s%s%s overflows",
		    loss->owner ? loss->owner : "", loss->owner ? " on " : "", loss->where);
	return tell_loss(diagnosis, finding, loss, FEWEST_DROPS, NOTABLE_PERCENT);
}

/* Adds the interface that is up and has the smallest, if they differ. */
static void add_smallest_mtu(struct finding *finding, const struct network *network)
{
	const struct link *narrowest = NULL;
	uint64_t largest = 0;

	for (size_t i = 0; i < network->names.count; i++) {
		const struct link *link = &network->links[i];

		if (link->mtu == 0 || equal(link->name, "lo") || equal(link->state, "down"))
			continue;
		narrowest = !narrowest || link->mtu < narrowest->mtu ? link : narrowest;
		largest = max_u64(largest, link->mtu);
	}
	if (!narrowest || narrowest->mtu == largest)
		return;
	text_printf(&finding->evidence, "; the smallest MTU is %" PRIu64 ", on %s", narrowest->mtu,
		    narrowest->name);
	finding->variant = "narrow";
	text_add(&finding->details[0], narrowest->name);
}

/* A sender that is told why tries only once. One that is not hangs, and so sends very little. */
bool measure_mtu(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct loss *loss = diagnosis->loss;

	if (loss->count < FEWEST_STEADY_DROPS ||
	    !tell_loss(diagnosis, finding, loss, 1, NOTABLE_PERCENT))
		return false;
	finding->magnitude = harm_of_loss(loss->count, loss->of);
	add_smallest_mtu(finding, &diagnosis->traffic->network);
	return true;
}

/* Without IP's statistics: many more packets leave than came, by a link too narrow for them. */
static uint64_t evident_fragments(const struct traffic *traffic)
{
	const struct link *in = traffic->way_in, *out = traffic->way_out;
	uint64_t came = in ? link_count(in, RX_PACKETS) : 0,
		 left = out ? link_count(out, TX_PACKETS) : 0;

	if (!in || !out || out->mtu == 0 || out->mtu >= in->mtu || left < came + came / 2)
		return 0;
	return scale(link_count(in, RX_BYTES), 1, came) > out->mtu ? left : 0;
}

bool measure_fragmentation(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	uint64_t made = diagnosis->ledger->knows_delivered ? statistic(traffic, "Ip*FragCreates")
							   : evident_fragments(traffic);
	uint64_t joined = statistic(traffic, "Ip*ReasmReqds");
	uint64_t fragments = max_u64(made, joined),
		 packets = made >= joined ? diagnosis->ledger->out : diagnosis->ledger->in;

	if (!is_at_least_per_second(diagnosis, fragments, MANY_FRAGMENTS) ||
	    percent_of(fragments, packets) < FRAGMENTED_PERCENT)
		return false;
	/* Whole packets would save about half of them, and only a loaded CPU feels that. */
	finding->magnitude = share_of(fragments, packets) / 2;
	if (traffic->most_kernel < LOADED)
		make_fact(finding);
	text_printf(&finding->evidence, "%s fragments/s are %s, %u%% of packets",
		    rate_of(diagnosis, fragments).text, made >= joined ? "made" : "put together",
		    percent_of(fragments, packets));
	add_smallest_mtu(finding, &traffic->network);
	return true;
}

static bool tell_stopped_transfers(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct ledger *ledger = diagnosis->ledger;
	struct loss loss = { .count = stopped_while_forwarded(diagnosis->traffic),
			     .of = statistic(diagnosis->traffic, IP_FORWARDED) };

	loss.of = max_u64(loss.of ? loss.of : ledger->in, loss.count);
	if (!holds_tcp_back(diagnosis, loss.count, loss.of) ||
	    missing_beyond_headers(ledger, diagnosis->traffic) / DATA_BYTES < loss.count)
		return false;
	text_add(&finding->title, "The firewall drops some of the packets of transfers");
	return tell_steady_loss(diagnosis, finding, &loss);
}

bool measure_unexplained(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct ledger *ledger = diagnosis->ledger;
	const char *site = likeliest_drop_site(ledger, diagnosis->traffic);
	bool is_firewall = site && matches_any(FIREWALL_SITES, site);
	bool stops_transfers = tell_stopped_transfers(diagnosis, finding);
	struct loss loss = { .count = ledger->unexplained, .of = ledger->in };

	if (stops_transfers || is_firewall) {
		set_subject(finding, "firewall");
		finding->variant = "firewall";
	}
	if (stops_transfers)
		return true;
	if (!tell_loss(diagnosis, finding, &loss, FEWEST_COMMON_DROPS, COMMON_PERCENT))
		return false;
	if (look_like_scans(ledger, diagnosis->traffic, ledger->unexplained)) {
		make_fact(finding);
		text_add(&finding->title, "Small packets are turned away, most likely scans");
	} else {
		text_add(&finding->title, is_firewall ? "The firewall drops packets"
						      : "Packets vanish, and no counter says why");
	}
	if (site)
		text_printf(&finding->evidence,
			    is_filter_site(site) ? " (in %s)" : " (most likely in %s)", site);
	return true;
}

bool measure_interface_loss(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct loss *loss = diagnosis->loss;
	const struct link *link = loss->link;
	bool is_errors = link->own.errors > loss->count / 2 ||
			 (link->card_loss && matches_any("*crc* *fcs*", link->card_loss));

	/* A radio, and what a queue stands in for, always drop a few. */
	if (link->is_hardware && !equal(link->kind, "wlan") && link->own.sent < loss->count / 2
		    ? !tell_steady_loss(diagnosis, finding, loss)
		    : !tell_loss(diagnosis, finding, loss, FEWEST_DROPS, NOTABLE_PERCENT))
		return false;
	if (link->is_tun || matches_any("tun* tap*", link->name))
		finding->variant = "tun";
	else if (link->is_described
			 ? !link->is_hardware
			 : matches_any("veth* wg* ppp* br* ifb* gre* sit* vxlan* lo", link->name))
		finding->variant = "virtual";
	else if (is_errors)
		finding->variant = "errors";
	else if (link->ring < link->largest_ring && diagnosis->traffic->most_busy < SATURATED)
		finding->variant = "ring";
	text_add_number(&finding->details[0], min_u64(4 * link->ring, link->largest_ring), 10);
	if (link->card_loss)
		text_printf(&finding->evidence, " (%s)", link->card_loss);
	if (loss->owner)
		text_printf(&finding->title, "%s does not keep up with %s", loss->owner,
			    link->name);
	if (is_errors)
		text_add(&finding->evidence, ", most as errors");
	else if (!loss->owner && diagnosis->traffic->busiest->load.busy >= SATURATED)
		finding->group = OVERFLOW;
	return true;
}

/* At least one packet in a thousand, and enough of them to be more than a blip. */
bool measure_backlog(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct loss *loss = diagnosis->loss;
	uint64_t most = 0;

	if (loss->count < FEWEST_DROPS || loss->count < loss->of / 1000 ||
	    !tell_loss(diagnosis, finding, loss, 0, 0))
		return false;
	for (size_t i = 0; i < traffic->cpu_count; i++) {
		if (traffic->cpus[i].backlog_drops > most)
			finding->place = traffic->cpus[i].name;
		most = max_u64(most, traffic->cpus[i].backlog_drops);
	}
	if (loss->link)
		text_printf(&finding->evidence, ", from %s", loss->link->name);
	else if (finding->place.text[0])
		set_subject(finding, finding->place.text);
	if (traffic->max_backlog)
		text_printf(&finding->evidence, "; its limit is %" PRIu64, traffic->max_backlog);
	if (traffic->max_backlog && traffic->max_backlog < SMALL_BACKLOG) {
		finding->class = CLASS_LIMIT;
		finding->magnitude = WHOLE;
		finding->group = 0;
		finding->variant = "small";
	}
	return true;
}
