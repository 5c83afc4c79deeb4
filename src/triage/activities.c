/* The findings that know a costly activity by its ticks. */
#include "base/parse.h"
#include "system/ethtool.h"
#include "triage/measures.h"

/* Percent of the busy ticks. */
enum {
	BRIDGED_FIREWALL = 10,
	CIPHERS = 20,
	LOGGING = 15,
	CONTENDED = 15,
	CONTENDED_THINLY = 20,
	SLOW_CLOCK = 10,
	OFFLOADS_WORK = 10,
	UNALIGNED = 5,
	DEBUGGING = 15,
	PAGING = 20,
	CLASSIFYING = 20,
};
/* Percent in the few functions that mark a larger activity: alone, and with their callees. */
enum {
	NEW_FLOWS = 8,
	NEW_FLOWS_WITH_CALLEES = 15,
	TAPS = 4,
	TAPS_WITH_CALLEES = 10,
	BRIDGE_FILTER = 2
};
/* GRO joins only what comes in full frames. */
enum { LARGE_PACKET_BYTES = 600 };

static bool tell_if_heavy(struct finding *finding, struct share share, unsigned threshold)
{
	return is_heavy(share, threshold) && tell_share(finding, share);
}

bool measure_console(const struct diagnosis *diagnosis, struct finding *finding)
{
	return tell_if_heavy(finding, of_role(diagnosis->work, INCLUSIVE, ROLE_LOGS), LOGGING);
}

bool measure_bridge_filter(const struct diagnosis *diagnosis, struct finding *finding)
{
	struct share own = of_role(diagnosis->work, OWN, ROLE_FILTERS_BRIDGE),
		     firewall = of_label(diagnosis->work, BILLED, BY_SUBSYSTEM, "netfilter");

	if (own.ticks == 0)
		own = of_label(diagnosis->work, BILLED, BY_MODULE, "br_netfilter");
	firewall.top = NULL;
	if (own.percent < BRIDGE_FILTER || !tell_if_heavy(finding, firewall, BRIDGED_FIREWALL))
		return false;
	text_add(&finding->evidence, " is in netfilter");
	return true;
}

bool measure_new_flows(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	uint64_t flows = conntrack_statistic(traffic, "new");
	bool has_chains = has_whole_chains(diagnosis->profile);
	struct share share = of_role(diagnosis->work, INCLUSIVE, ROLE_STARTS_FLOW);

	/* Only old kernels count them. There, a flow for every other packet is proof enough. */
	if (flows > traffic->packets / 2 && share.percent < NEW_FLOWS)
		share = of_label(diagnosis->work, BILLED, BY_SUBSYSTEM, "netfilter");
	if (!tell_if_heavy(finding, share, has_chains ? NEW_FLOWS_WITH_CALLEES : NEW_FLOWS))
		return false;
	if (flows > 0)
		text_printf(&finding->evidence, "; %s start each second",
			    rate_of(diagnosis, flows).text);
	else if (traffic->conntrack_count > 0)
		text_printf(&finding->evidence, "; conntrack holds %" PRIu64,
			    traffic->conntrack_count);
	return true;
}

static void add_tap_owners(struct text *evidence, const struct traffic *traffic)
{
	const struct grid *sockets = &traffic->counters->grids[COUNTER_PACKET_SOCKETS];
	const size_t most_named = 3;
	struct tally owners = { 0 };

	for (size_t row = 0; row < sockets->labels.count; row++)
		if (owner_of(traffic, tally_string(&sockets->labels, row)))
			tally_add_string(&owners,
					 owner_of(traffic, tally_string(&sockets->labels, row)), 1);
	for (size_t i = 0; i < owners.count && i < most_named; i++)
		text_printf(evidence, "%s %s has %" PRIu64 " open", i ? "," : ";",
			    tally_string(&owners, i), owners.entries[i].count);
	tally_deinit(&owners);
}

bool measure_packet_sockets(const struct diagnosis *diagnosis, struct finding *finding)
{
	struct share share = of_role(diagnosis->work, INCLUSIVE, ROLE_TAPS_PACKETS);
	bool has_chains = has_whole_chains(diagnosis->profile);

	if (!tell_if_heavy(finding, share, has_chains ? TAPS_WITH_CALLEES : TAPS))
		return false;
	/* A tap stamps each packet with the time, so a slow clock's ticks count for it too. */
	if (!has_chains)
		finding->magnitude +=
			share_of(of_role(diagnosis->work, OWN, ROLE_READS_SLOW_CLOCK).percent, 100);
	add_tap_owners(&finding->evidence, diagnosis->traffic);
	return true;
}

/* The name of a driver for what that function does, or NULL. */
static const char *faster_cipher(const struct grid *ciphers, const struct function *function)
{
	static const char *const families[][2] = { { "*aes*", "*aes*" },
						   { "*ghash* gf128* *gcm*", "ghash gcm*" },
						   { "*chacha*", "chacha20" },
						   { "*poly1305*", "poly1305" },
						   { "*sha256* *sha2*", "sha256" },
						   { "*sha1* sha_*", "sha1" } };

	/* WireGuard calls its ciphers directly, and never asks for a driver. */
	if (function->roles & ROLE_IS_FAST_CIPHER ||
	    matches_any("wireguard libchacha* libpoly*", function->module))
		return NULL;
	for (size_t i = 0; i < COUNT_OF(families); i++)
		for (size_t row = 0; row < ciphers->labels.count; row++)
			if (matches_any(families[i][0], function->name) &&
			    matches_any(families[i][1], grid_description(ciphers, row)))
				return tally_string(&ciphers->labels, row);
	return NULL;
}

bool measure_crypto(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct grid *ciphers = &diagnosis->traffic->counters->grids[COUNTER_CIPHERS];
	struct share share = of_label(diagnosis->work, BILLED, BY_SUBSYSTEM, "crypto");
	struct share fpu = of_role(diagnosis->work, OWN, ROLE_SAVES_FPU);
	const char *faster;

	/* A switch of tasks saves it too, but seldom. */
	if (share.percent >= CIPHERS / 4 && fpu.percent >= CIPHERS / 4) {
		share.ticks += fpu.ticks;
		share.percent += fpu.percent;
	} else {
		fpu.percent = 0;
	}
	/* A module of no known kind is itself the answer. */
	if (!tell_if_heavy(finding, share, CIPHERS) ||
	    (share.asker && share.asker->subsystem == share.asker->module))
		return false;
	if (fpu.percent > 0)
		text_printf(&finding->evidence, " and %u%% in saving the FPU for it", fpu.percent);
	if (!(share.top->roles & ROLE_IS_FAST_CIPHER) &&
	    matches_any("*aes* *ghash* gf128*", share.top->name))
		finding->variant = "plain-aes";
	faster = faster_cipher(ciphers, share.top);
	if (fpu.percent > share.percent / 3) {
		finding->variant = "fpu";
	} else if (faster) {
		finding->variant = "faster";
		text_add(&finding->details[0], faster);
		text_printf(&finding->evidence, "; /proc/crypto offers %s", faster);
	} else if (function_has_name(share.top)) {
		text_add(&finding->evidence,
			 share.top->roles & ROLE_IS_FAST_CIPHER ? ", which is made for this CPU"
			 : ciphers->labels.count > 0 ? "; /proc/crypto offers nothing better"
						     : "; /proc/crypto was not seen");
	}
	return true;
}

/* Names the first of the wanted offloads that is off. The link may be NULL. */
static bool find_offload(const struct link *link, uint32_t wanted, struct finding *finding)
{
	static const struct {
		uint32_t bits;
		const char *name;
	} offloads[] = { { OFFLOAD_CHECKSUM, "tx" },
			 { OFFLOAD_GATHER, "sg" },
			 { OFFLOAD_TSO, "tso" },
			 { OFFLOAD_GSO, "gso" },
			 { OFFLOAD_GRO, "gro" } };

	for (size_t i = 0; link && i < COUNT_OF(offloads); i++) {
		if (link->offloads_off & wanted & offloads[i].bits) {
			set_subject(finding, link->name);
			text_add(&finding->details[0], offloads[i].name);
			finding->variant = "named";
			return true;
		}
	}
	return false;
}

/* Virtual interfaces come with GRO off. */
static bool would_gain_from_gro(const struct link *link)
{
	return link && link->is_hardware &&
	       scale(link_count(link, RX_BYTES), 1, link_count(link, RX_PACKETS)) >=
		       LARGE_PACKET_BYTES;
}

bool measure_offloads(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct link *in = diagnosis->traffic->way_in, *out = diagnosis->traffic->way_out;
	struct share share = of_role(diagnosis->work, OWN, ROLE_DOES_OFFLOADS_WORK);

	if (is_heavy(share, OFFLOADS_WORK / 2) &&
	    find_offload(out, ~(uint32_t)OFFLOAD_GRO, finding))
		return tell_share(finding, share);
	if (tell_if_heavy(finding, share, 2 * OFFLOADS_WORK)) {
		text_add(&finding->title, "Checksums and segmentation are not offloaded");
		return true;
	}
	/* Nothing in the ticks shows what GRO would save, so that has no magnitude. */
	text_add(&finding->evidence, "a full CPU handles its large packets one by one");
	return diagnosis->work->load >= SATURATED && would_gain_from_gro(in) &&
	       find_offload(in, OFFLOAD_GRO, finding);
}

bool measure_unaligned(const struct diagnosis *diagnosis, struct finding *finding)
{
	return tell_if_heavy(finding, of_label(diagnosis->work, BILLED, BY_SUBSYSTEM, "unaligned"),
			     UNALIGNED);
}

bool measure_debugging(const struct diagnosis *diagnosis, struct finding *finding)
{
	struct share share = of_label(diagnosis->work, OWN, BY_SUBSYSTEM, "debug");

	share.asker = NULL;
	return tell_if_heavy(finding, share, DEBUGGING);
}

bool measure_classifiers(const struct diagnosis *diagnosis, struct finding *finding)
{
	return tell_if_heavy(finding, of_role(diagnosis->work, OWN, ROLE_CLASSIFIES), CLASSIFYING);
}

bool measure_paging(const struct diagnosis *diagnosis, struct finding *finding)
{
	const char *process = main_process(diagnosis->work, ROLE_PAGES);
	struct share share = of_role(diagnosis->work, INCLUSIVE, ROLE_PAGES);

	if (!tell_if_heavy(finding, share, PAGING))
		return false;
	if (process) {
		set_subject(finding, process);
		text_printf(&finding->evidence, "; %s causes most of it", process);
	}
	return true;
}

/* One CPU has nobody to contend with. */
bool measure_locks(const struct diagnosis *diagnosis, struct finding *finding)
{
	struct share share = of_role(diagnosis->work, OWN, ROLE_WAITS_FOR_LOCK);
	const char *process;

	if (diagnosis->traffic->cpu_count == 1 ||
	    share.percent < (diagnosis->work->load < MOSTLY_IDLE ? CONTENDED_THINLY : CONTENDED))
		return false;
	tell_share(finding, share);
	if (!names_payer(share)) {
		finding->variant = "unasked";
	} else {
		text_printf(&finding->title, "Lock contention in %s", share.payer->name);
		text_add(&finding->details[0], share.payer->name);
		if (matches_any("*dev_queue_xmit sch_direct_xmit *qdisc_run net_tx_action",
				share.payer->name))
			finding->variant = "queue";
	}
	process = main_process(diagnosis->work, ROLE_WAITS_FOR_LOCK);
	if (process)
		text_printf(&finding->evidence, "; %s does most of the waiting", process);
	return true;
}

bool measure_clock(const struct diagnosis *diagnosis, struct finding *finding)
{
	const char *clock = diagnosis->traffic->clocksource;

	text_printf(&finding->title, "The clock source%s%s is slow", clock ? " " : "",
		    clock ? clock : "");
	return tell_if_heavy(finding, of_role(diagnosis->work, OWN, ROLE_READS_SLOW_CLOCK),
			     SLOW_CLOCK);
}
