#include "triage/loss_tests.h"

#include <inttypes.h>
#include <string.h>

#include "base/parse.h"
#include "system/qdiscs.h"

/* Per second. */
enum { FEWEST_DROPS = 10, FEWEST_COMMON_DROPS = 25, MANY_SQUEEZES = 10, MANY_FRAGMENTS = 100 };
/* Of the packets. TCP needs a shaper or an AQM to drop a few. */
enum { NOTABLE_PERCENT = 1, COMMON_PERCENT = 10, MODEST_PERCENT = 10, FRAGMENTED_PERCENT = 20 };
enum { FULL_PERCENT = 95, SMALL_BACKLOG = 300, LONG_DELAY_MS = 250, SHORT_QUEUE = 20 };

#define SHAPERS "htb hfsc tbf cbq cake drr qfq ets"
#define AQMS "*codel* *pie* *red sfq sfb fq choke"

/* The largest for the finding's cause that is above both limits; on later turns, the next. */
static const struct loss *find_loss(const struct diagnosis *diagnosis, const char *cause,
				    uint64_t rate, unsigned percent)
{
	size_t passed_over = 0;

	for (size_t i = 0; i < diagnosis->ledger->loss_count; i++) {
		const struct loss *loss = &diagnosis->ledger->losses[i];

		if (equal(loss->cause, cause) &&
		    is_at_least_per_second(diagnosis, loss->count, rate) &&
		    loss->count >= scale(loss->of, percent, 100) &&
		    passed_over++ == diagnosis->turn)
			return loss;
	}
	return NULL;
}

/* `loss` may be NULL. */
static bool tell_loss(const struct diagnosis *diagnosis, struct finding *finding,
		      const struct loss *loss)
{
	if (!loss)
		return false;
	finding->weight += percent_of(loss->count, loss->of);
	set_detail(finding, 0, loss->where);
	text_printf(&finding->evidence, "%s drops/s, %s%% of packets",
		    rate_of(diagnosis, loss->count).text,
		    percent_digits(loss->count, loss->of, 1).text);
	return true;
}

static const struct loss *notable_loss(const struct diagnosis *diagnosis, const char *cause)
{
	return find_loss(diagnosis, cause, FEWEST_DROPS, NOTABLE_PERCENT);
}

static bool tell_loss_and_place(const struct diagnosis *diagnosis, struct finding *finding,
				const struct loss *loss)
{
	if (tell_loss(diagnosis, finding, loss))
		text_printf(&finding->evidence, " (%s)", loss->where);
	return loss != NULL;
}

bool test_loss(const struct diagnosis *diagnosis, struct finding *finding)
{
	return tell_loss_and_place(diagnosis, finding, notable_loss(diagnosis, finding->id));
}

bool test_common_loss(const struct diagnosis *diagnosis, struct finding *finding)
{
	return tell_loss_and_place(
		diagnosis, finding,
		find_loss(diagnosis, finding->id, FEWEST_COMMON_DROPS, COMMON_PERCENT));
}

/* Each is a client that waits a second or more, so few are enough. */
bool test_listen_queue(const struct diagnosis *diagnosis, struct finding *finding)
{
	return tell_loss_and_place(diagnosis, finding,
				   find_loss(diagnosis, finding->id, 1, NOTABLE_PERCENT));
}

bool test_discards(const struct diagnosis *diagnosis, struct finding *finding)
{
	bool found = test_loss(diagnosis, finding);

	finding->weight = WEIGHT_SYMPTOM;
	return found;
}

static uint64_t conntrack_statistic(const struct traffic *traffic, const char *name)
{
	return counters_row(traffic->counters, COUNTER_CONNTRACK, name) +
	       counters_row(traffic->counters, COUNTER_IP_CONNTRACK, name);
}

/* The table drops or evicts only at its limit, which it may have left again since. */
static bool conntrack_is_full(const struct traffic *traffic)
{
	return percent_of(traffic->conntrack_count, traffic->conntrack_max) >= FULL_PERCENT ||
	       (traffic->is_window && conntrack_statistic(traffic, "early_drop") > 0);
}

bool has_old_conntrack(const struct diagnosis *diagnosis, const struct finding *finding)
{
	(void)finding;
	return !diagnosis->traffic->counters->texts[COUNTER_CONNTRACK_MAX];
}

bool test_conntrack_full(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	uint64_t drops = conntrack_statistic(traffic, "drop"),
		 evictions = conntrack_statistic(traffic, "early_drop");
	bool is_known = counter_was_seen(traffic->counters, COUNTER_CONNTRACK) ||
			counter_was_seen(traffic->counters, COUNTER_IP_CONNTRACK);
	bool is_at_limit =
		drops + evictions > 0 || traffic->conntrack_count >= traffic->conntrack_max;

	if (traffic->conntrack_max == 0 || !conntrack_is_full(traffic))
		return false;
	set_detail(finding, 0, fixed_point(2 * traffic->conntrack_max, 0).text);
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
	finding->weight = is_at_limit ? WEIGHT_FAULT : WEIGHT_IMBALANCE;
	return true;
}

bool test_conntrack_drops(const struct diagnosis *diagnosis, struct finding *finding)
{
	return !conntrack_is_full(diagnosis->traffic) && test_loss(diagnosis, finding);
}

bool test_neighbour_table(const struct diagnosis *diagnosis, struct finding *finding)
{
	/* The limit for IPv6 is seldom another. */
	uint64_t limit = counters_number(diagnosis->traffic->counters, COUNTER_NEIGHBOUR_LIMIT);

	set_detail(finding, 1, fixed_point(4 * max_u64(limit, 1024), 0).text);
	finding->weight = WEIGHT_FAULT;
	return tell_loss_and_place(diagnosis, finding, find_loss(diagnosis, finding->id, 1, 0));
}

bool test_silent_neighbours(const struct diagnosis *diagnosis, struct finding *finding)
{
	return tell_loss_and_place(
		diagnosis, finding,
		find_loss(diagnosis, finding->id, FEWEST_COMMON_DROPS, NOTABLE_PERCENT));
}

/* The row of that interface's qdisc with most drops, the root itself apart. Else the root's. */
static size_t dropping_qdisc(const struct grid *qdiscs, const char *interface, bool wants_root)
{
	size_t best = NOT_FOUND, root = NOT_FOUND, length = strlen(interface);

	for (size_t row = 0; row < qdiscs->labels.count; row++) {
		const char *label = tally_string(&qdiscs->labels, row);

		if (!starts_with(label, interface) || label[length] != '/' ||
		    equal(label + length + 1, QDISC_AT_INGRESS))
			continue;
		if (equal(label + length + 1, QDISC_AT_ROOT))
			root = row;
		else if (grid_value(qdiscs, row, QDISC_DROPS) >
			 (best == NOT_FOUND ? 0 : grid_value(qdiscs, best, QDISC_DROPS)))
			best = row;
	}
	return best == NOT_FOUND || wants_root ? root : best;
}

static struct digits qdisc_kind(const struct diagnosis *diagnosis, const char *interface,
				bool of_root)
{
	const struct grid *qdiscs = &diagnosis->traffic->counters->grids[COUNTER_QDISCS];
	size_t row = dropping_qdisc(qdiscs, interface, of_root);

	return row == NOT_FOUND ? (struct digits){ "" } : grid_word(qdiscs, row, QDISC_KIND);
}

bool is_shaped(const struct diagnosis *diagnosis, const struct finding *finding)
{
	return matches_any(SHAPERS " netem",
			   qdisc_kind(diagnosis, finding->details[0], true).text) ||
	       equal(qdisc_kind(diagnosis, finding->details[0], false).text, "netem");
}

bool test_qdisc(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct loss *loss = notable_loss(diagnosis, finding->id);
	struct digits root, leaf;

	if (!tell_loss(diagnosis, finding, loss))
		return false;
	root = qdisc_kind(diagnosis, loss->where, true);
	leaf = qdisc_kind(diagnosis, loss->where, false);
	text_printf(&finding->title,
		    equal(root.text, leaf.text) ? "The %s qdisc" : "The %s qdisc, with %s,",
		    root.text, leaf.text);
	if (percent_of(loss->count, loss->of) < MODEST_PERCENT && !equal(leaf.text, "netem") &&
	    (matches_any(SHAPERS, root.text) || matches_any(SHAPERS " " AQMS, leaf.text)))
		finding->weight = WEIGHT_NO_ALARM;
	text_printf(&finding->title,
		    finding->weight == WEIGHT_NO_ALARM ? " on %s is doing its job"
						       : " on %s drops packets",
		    loss->where);
	return true;
}

bool test_qdisc_delay(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct grid *qdiscs = &traffic->counters->grids[COUNTER_QDISCS];

	for (size_t row = 0; traffic->is_window && row < traffic->interfaces->labels.count; row++) {
		const char *name = tally_string(&traffic->interfaces->labels, row);
		size_t root = dropping_qdisc(qdiscs, name, true);
		uint64_t queued = 0, delay_ms;

		if (root == NOT_FOUND ||
		    !parse_decimal(grid_word(qdiscs, root, QDISC_BACKLOG).text, &queued) ||
		    queued < SHORT_QUEUE)
			continue;
		delay_ms = scale(queued, traffic->duration_ms,
				 max_u64(grid_value(qdiscs, root, QDISC_PACKETS), 1));
		/* Over a long span, the queue at its end says little about the average rate. One
		 * that drops has its own finding. */
		if (delay_ms < LONG_DELAY_MS || diagnosis->profile->facts.inputs > 1 ||
		    grid_value(qdiscs, root, QDISC_DROPS) >
			    grid_value(qdiscs, root, QDISC_PACKETS) / MODEST_PERCENT)
			continue;
		set_detail(finding, 0, name);
		text_printf(&finding->title, "The %s qdisc on %s delays packets",
			    grid_word(qdiscs, root, QDISC_KIND).text, name);
		text_printf(&finding->evidence,
			    "%" PRIu64 " are queued, which is %" PRIu64 " ms at its rate", queued,
			    delay_ms);
		return true;
	}
	return false;
}

bool test_socket_buffer(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct loss *loss = notable_loss(diagnosis, finding->id);

	if (loss)
		text_printf(&finding->title, "The receive buffer of %s%s%s overflows",
			    loss->owner ? loss->owner : "", loss->owner ? " on " : "", loss->where);
	return tell_loss(diagnosis, finding, loss);
}

/* Adds the interface that is up and has the smallest, if they differ. */
static void add_smallest_mtu(struct text *evidence, const struct traffic *traffic)
{
	uint64_t smallest = UINT64_MAX, largest = 0;
	const char *narrowest = NULL;

	for (size_t row = 0; row < traffic->interfaces->labels.count; row++) {
		const char *name = tally_string(&traffic->interfaces->labels, row);
		uint64_t mtu = link_number(traffic, name, LINK_MTU);

		if (mtu == 0 || equal(name, "lo") ||
		    equal(link_word(traffic, name, LINK_STATE).text, "down"))
			continue;
		narrowest = mtu < smallest ? name : narrowest;
		smallest = min_u64(smallest, mtu);
		largest = max_u64(largest, mtu);
	}
	if (smallest < largest)
		text_printf(evidence, "; the smallest MTU is %" PRIu64 ", on %s", smallest,
			    narrowest);
}

bool test_mtu(const struct diagnosis *diagnosis, struct finding *finding)
{
	if (!tell_loss(diagnosis, finding, notable_loss(diagnosis, finding->id)))
		return false;
	add_smallest_mtu(&finding->evidence, diagnosis->traffic);
	return true;
}

/* Without IP's statistics: more packets leave than came, with the same bytes, by a link too narrow
 * for them. */
static uint64_t evident_fragments(const struct traffic *traffic)
{
	const struct grid *interfaces = traffic->interfaces;
	size_t in = busiest_interface(traffic, RX_BYTES),
	       out = busiest_interface(traffic, TX_BYTES);
	uint64_t mtu, came, left;

	if (in == NOT_FOUND || out == NOT_FOUND)
		return 0;
	mtu = link_number(traffic, tally_string(&interfaces->labels, out), LINK_MTU);
	came = grid_value(interfaces, in, RX_PACKETS);
	left = grid_value(interfaces, out, TX_PACKETS);
	return mtu > 0 &&
			       mtu < link_number(traffic, tally_string(&interfaces->labels, in),
						 LINK_MTU) &&
			       left >= came + came / 2 &&
			       scale(grid_value(interfaces, in, RX_BYTES), 1, came) > mtu
		       ? left
		       : 0;
}

bool test_fragmentation(const struct diagnosis *diagnosis, struct finding *finding)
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
	/* Fragments cost only CPU time, so they raise an alarm only on a loaded CPU. */
	finding->weight = diagnosis->most_kernel >= LOADED
				  ? WEIGHT_ACTIVITY + percent_of(fragments, packets) / 4
				  : WEIGHT_NO_ALARM;
	text_printf(&finding->evidence, "%s fragments/s are %s, %u%% of packets",
		    rate_of(diagnosis, fragments).text, made >= joined ? "made" : "put together",
		    percent_of(fragments, packets));
	add_smallest_mtu(&finding->evidence, traffic);
	return true;
}

/* NULL if none is known. */
static const char *drop_site(const struct diagnosis *diagnosis)
{
	size_t row = likeliest_drop_site(diagnosis->ledger, diagnosis->traffic);

	return row == NOT_FOUND
		       ? NULL
		       : tally_string(
				 &diagnosis->traffic->counters->grids[COUNTER_DROP_SITES].labels,
				 row);
}

bool is_dropped_by_firewall(const struct diagnosis *diagnosis, const struct finding *finding)
{
	(void)finding;
	return drop_site(diagnosis) && matches_any("nf_hook* *NETFILTER*", drop_site(diagnosis));
}

bool test_unexplained(const struct diagnosis *diagnosis, struct finding *finding)
{
	struct loss loss = { .where = (char *)"",
			     .count = diagnosis->ledger->unexplained,
			     .of = diagnosis->ledger->in };

	if (!is_at_least_per_second(diagnosis, loss.count, FEWEST_COMMON_DROPS) ||
	    percent_of(loss.count, loss.of) < COMMON_PERCENT)
		return false;
	text_add(&finding->title, is_dropped_by_firewall(diagnosis, finding)
					  ? "The firewall drops packets"
					  : "Packets vanish, and no counter says why");
	tell_loss(diagnosis, finding, &loss);
	if (drop_site(diagnosis))
		text_printf(&finding->evidence,
			    is_filter_site(drop_site(diagnosis)) ? " (in %s)"
								 : " (most likely in %s)",
			    drop_site(diagnosis));
	return true;
}

bool is_tun_device(const struct diagnosis *diagnosis, const struct finding *finding)
{
	return !equal(link_word(diagnosis->traffic, finding->details[0], LINK_TUN_FLAGS).text,
		      "-") ||
	       matches_any("tun* tap*", finding->details[0]);
}

/* One that sysfs did not show may be either. */
bool is_virtual_device(const struct diagnosis *diagnosis, const struct finding *finding)
{
	if (link_number(diagnosis->traffic, finding->details[0], LINK_MTU) == 0)
		return matches_any("veth* wg* ppp* br* ifb* gre* sit* vxlan* lo",
				   finding->details[0]);
	return !link_is_hardware(diagnosis->traffic, finding->details[0]);
}

bool has_more_errors_than_drops(const struct diagnosis *diagnosis, const struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	size_t row = tally_find_string(&traffic->interfaces->labels, finding->details[0]);

	return row != NOT_FOUND &&
	       interface_errors(traffic, row) >
		       interface_drops(traffic, row) + interface_overruns(traffic, row);
}

bool test_interface_loss(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct loss *loss = notable_loss(diagnosis, finding->id);

	if (!tell_loss(diagnosis, finding, loss))
		return false;
	if (loss->owner)
		text_printf(&finding->title, "%s does not keep up with %s", loss->owner,
			    loss->where);
	else
		text_printf(&finding->title, "%s loses packets", loss->where);
	if (has_more_errors_than_drops(diagnosis, finding))
		text_add(&finding->evidence, ", most as errors");
	else if (!loss->owner && diagnosis->busiest.busy >= SATURATED)
		finding->weight = WEIGHT_SYMPTOM;
	return true;
}

bool backlog_is_small(const struct diagnosis *diagnosis, const struct finding *finding)
{
	(void)finding;
	return diagnosis->traffic->max_backlog > 0 &&
	       diagnosis->traffic->max_backlog < SMALL_BACKLOG;
}

/* At least one packet in a thousand, and enough of them to be more than a blip. */
bool test_backlog(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct loss *loss = find_loss(diagnosis, finding->id, 0, 0);

	if (!loss || loss->count < FEWEST_DROPS || loss->count < loss->of / 1000)
		return false;
	tell_loss(diagnosis, finding, loss);
	finding->weight = backlog_is_small(diagnosis, finding) ? WEIGHT_FAULT : WEIGHT_OVERFLOW;
	if (diagnosis->traffic->max_backlog)
		text_printf(&finding->evidence, "; its limit is %" PRIu64,
			    diagnosis->traffic->max_backlog);
	return true;
}

bool test_budget(const struct diagnosis *diagnosis, struct finding *finding)
{
	text_printf(&finding->evidence, "%s squeezes/s left packets waiting",
		    rate_of(diagnosis, diagnosis->traffic->squeezes).text);
	return is_at_least_per_second(diagnosis, diagnosis->traffic->squeezes, MANY_SQUEEZES);
}
