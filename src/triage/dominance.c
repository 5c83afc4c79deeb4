/* The findings that one part of the kernel takes most of the ticks. */
#include <string.h>

#include "base/parse.h"
#include "triage/measures.h"

/* Percent of the busy ticks. */
enum {
	DOMINANT = 30,
	DOMINANT_WITH_ROOM = 40, /* on a CPU that is loaded but not full */
	DOMINANT_AS_DRIVER = 60,
	DOMINANT_WITH_HELPERS = 20, /* if the helpers that are nobody's would make up the rest */
};
/* Percent of one CPU, for work that a kernel thread does. */
enum { HOUSEKEEPING = 25 };
/* Per second. With fewer, the time is not theirs. */
enum { FEWEST_PACKETS = 100 };

static unsigned dominant_percent(const struct work *work)
{
	return work->load >= SATURATED ? DOMINANT : DOMINANT_WITH_ROOM;
}

bool measure_irqs_off(const struct diagnosis *diagnosis, struct finding *finding)
{
	struct share share = of_role(diagnosis->work, OWN, ROLE_ENABLES_INTERRUPTS);

	tell_share(finding, share);
	if (!names_payer(share)) {
		finding->variant = "unasked";
	} else if (share.payer != share.asker || !function_is_in_module(share.payer)) {
		text_add(&finding->evidence, ", for ");
		add_function_label(&finding->evidence, share.payer);
	}
	return is_heavy(share, dominant_percent(diagnosis->work));
}

/* Without call chains, helpers are taken to work for each subsystem in proportion. */
static bool dominates(struct finding *finding, struct share share)
{
	const struct work *work = share.work;
	struct share helpers;

	if (!is_heavy(share, DOMINANT_WITH_HELPERS))
		return false;
	tell_share(finding, share);
	if (share.percent >= dominant_percent(work))
		return true;
	helpers = of_role(work, BILLED, ROLE_SERVES_CALLER | ROLE_HELPS);
	text_printf(&finding->evidence, "; and it may be behind the %u%% in %s and other helpers",
		    helpers.percent, helpers.top ? helpers.top->name : "");
	return percent_of(share.ticks, work->ticks - helpers.ticks) > dominant_percent(work);
}

bool measure_netfilter(const struct diagnosis *diagnosis, struct finding *finding)
{
	struct share share = of_label(diagnosis->work, ASKED, BY_SUBSYSTEM, "netfilter");

	if (!dominates(finding, share))
		return false;
	if (share.top->roles & ROLE_IS_HOUSEKEEPING)
		finding->variant = "housekeeping";
	else if (matches_any("ip_set_* hash_*_kadt hash_*_test nft_*hash_lookup* nft_*lookup* "
			     "nft_pipapo_* nft_rbtree_*",
			     share.top->name + strspn(share.top->name, "_")))
		finding->variant = "set";
	else if (share.top->roles & ROLE_TRACKS_CONNECTIONS ||
		 (!function_has_name(share.top) &&
		  matches_any("nf_conntrack nf_nat*", share.top->module)))
		finding->variant = "conntrack";
	return true;
}

/* Those that have a finding of their own, or that are only whatever is left. */
static bool is_told_elsewhere(const struct function *function)
{
	return function_is_outside(function) ||
	       function->roles &
		       (ROLE_READS_SLOW_CLOCK | ROLE_ENABLES_INTERRUPTS | ROLE_WAITS_FOR_LOCK) ||
	       matches_any("netfilter crypto console packet unaligned debug " USER_SPACE
			   " " UNLISTED_FUNCTION,
			   function->subsystem);
}

static bool may_lead_as_module(const struct function *function)
{
	return function_is_in_module(function) && !equal(function->module, UNKNOWN_MODULE) &&
	       !is_told_elsewhere(function);
}

static bool may_lead_as_subsystem(const struct function *function)
{
	return !is_told_elsewhere(function) && tells_subsystem(function);
}

/*
 * A driver, or the kernel's generator, has a good part of each packet's work to do. A virtual
 * card's kick is the host's.
 */
static bool only_brings_packets(struct share share)
{
	return share.top &&
	       (equal(share.top->subsystem, "driver") || equal(share.top->module, "pktgen")) &&
	       (share.percent < DOMINANT_AS_DRIVER ||
		matches_any("vp_notify* vm_notify* virtqueue_notify virtqueue_kick*",
			    share.spent_on->name));
}

bool measure_module(const struct diagnosis *diagnosis, struct finding *finding)
{
	struct share share =
		of_heaviest(diagnosis->work, BY_MODULE, diagnosis->rank, may_lead_as_module);
	uint64_t packets = diagnosis->traffic->packets;
	uint64_t period_ns = diagnosis->profile->facts.period_ns;

	if (!share.label || only_brings_packets(share))
		return false;
	set_subject(finding, share.label);
	finding->variant = share.top->subsystem == share.label ? "unknown" : share.top->subsystem;
	share.top = share.spent_on;
	share.asker = NULL;
	if (!dominates(finding, share))
		return false;
	if (period_ns && is_at_least_per_second(diagnosis, packets, FEWEST_PACKETS))
		text_printf(&finding->evidence, "; %s us for each packet",
			    fixed_point(scale(share.ticks, period_ns / 100, packets), 1).text);
	return true;
}

bool measure_outside_text(const struct diagnosis *diagnosis, struct finding *finding)
{
	return dominates(finding, of_label(diagnosis->work, ASKED, BY_MODULE, OUTSIDE_TEXT));
}

bool measure_subsystem(const struct diagnosis *diagnosis, struct finding *finding)
{
	struct share share = of_heaviest(diagnosis->work, BY_SUBSYSTEM, 0, may_lead_as_subsystem);

	if (!dominates(finding, share) || only_brings_packets(share))
		return false;
	set_subject(finding, share.label);
	finding->variant = share.label;
	if (matches_any("skb memory", share.label) && !has_whole_chains(diagnosis->profile)) {
		finding->variant = "unasked";
		text_printf(&finding->evidence,
			    "; %s, so a hook that asks for this would be hidden",
			    has_register_callers(diagnosis->profile)
				    ? "only the nearest caller is known"
				    : "no callers are known");
	}
	return true;
}

static bool may_lead_alone(const struct function *function)
{
	return function_has_name(function) && !is_told_elsewhere(function);
}

/*
 * Ticks that do not tell their CPU hide one busy CPU among many. But if that CPU has most of the
 * machine's system time, a kernel thread's function that is worth much of a CPU is most likely
 * there.
 */
static bool finds_housekeeping(const struct traffic *traffic, const struct work *work,
			       struct finding *finding)
{
	const struct cpu *busiest = traffic->busiest;
	const struct function *top = of_role(work, OWN, ROLE_IS_HOUSEKEEPING).top;
	uint64_t percent = top ? scale(top->ticks, traffic->together.kernel, work->ticks) / 10 : 0;

	if (percent < HOUSEKEEPING || busiest->load.busy < SATURATED ||
	    busiest->load.system < traffic->together.system / 2 ||
	    busiest->load.system < HOUSEKEEPING * 10)
		return false;
	set_subject(finding, top->name);
	finding->magnitude = share_of(percent, 100);
	add_function_label(&finding->title, top);
	text_printf(&finding->title, " most likely fills %s", busiest->name.text);
	text_printf(&finding->evidence,
		    "it takes %" PRIu64 "%% of a CPU, and that one has %u%% of system time",
		    percent, whole_percent(busiest->load.system));
	return true;
}

bool measure_function(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct work *work = diagnosis->work;
	struct share share = of_heaviest(work, BY_FUNCTION, 0, may_lead_alone);

	finding->variant = has_whole_chains(work->profile) ? NULL : "unasked";
	if (share.percent < DOMINANT || only_brings_packets(share))
		return !work->cpu && finds_housekeeping(diagnosis->traffic, work, finding);
	set_subject(finding, share.top->name);
	add_function_label(&finding->title, share.top);
	text_add(&finding->title, " dominates");
	share.top = NULL;
	return tell_share(finding, share);
}
