#include "triage/findings.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/rank.h"
#include "analysis/subsystems.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"

/* CPU time, in tenths of a percent. */
enum { LOADED = 500, SATURATED = 800, MOSTLY_IDLE = 400 };
/* Percent of the busy ticks. */
enum { DOMINANT = 30, SLOW_CLOCK = 10, CONTENDED = 15 };
/* Per second. */
enum { MANY_SQUEEZES = 10, BUSY_LINE = 1000, STORM = 20000, CERTAIN_STORM = 100000 };
enum { FEWEST_TICKS = 50, FEWEST_DROPS = 10, SMALL_BACKLOG = 300, FULL_PERCENT = 95 };

/*
 * A setting that loses packets by itself outranks where the time goes, which outranks
 * what any overloaded CPU shows. Findings about time add their share to the weight.
 */
enum {
	WEIGHT_CONNTRACK = 300,
	WEIGHT_SMALL_BACKLOG = 290,
	WEIGHT_STORM = 200,
	WEIGHT_TIME = 100,
	WEIGHT_BACKLOG = 125,
	WEIGHT_IMBALANCE = 120,
	WEIGHT_BUDGET = 90,
	WEIGHT_INTERFACE = 80,
	WEIGHT_SATURATED = 70,
	WEIGHT_NO_ALARM = 0,
};

/* In the place of advice that names one of the sampler's options. */
#define ADVICE_WITHOUT_SAMPLER \
	"read the full table; build modules into the kernel to see inside them"

struct diagnosis {
	struct findings *findings;
	const struct profile *profile;
	const struct traffic *traffic;
	uint64_t busy_ticks;
	struct cpu_load busiest;
	const char *busiest_cpu;
	bool kernel_is_loaded; /* enough for its profile to matter */
};

static struct finding *add_finding(struct diagnosis *diagnosis, const char *id, unsigned weight,
				   const char *advice)
{
	struct finding *finding = &diagnosis->findings->list[diagnosis->findings->count++];

	if (strstr(advice, "--") && predates_sampler(&diagnosis->profile->facts.kernel))
		advice = ADVICE_WITHOUT_SAMPLER;
	*finding = (struct finding){
		.id = id, .is_alarm = weight > WEIGHT_NO_ALARM, .weight = weight, .advice = advice
	};
	return finding;
}

static struct digits rate_of(const struct diagnosis *diagnosis, uint64_t count)
{
	return short_number(traffic_rate(diagnosis->traffic, count));
}

static void check_conntrack(struct diagnosis *diagnosis)
{
	const struct traffic *traffic = diagnosis->traffic;
	struct finding *finding;

	if (percent_of(traffic->conntrack_count, traffic->conntrack_max) < FULL_PERCENT)
		return;
	finding = add_finding(diagnosis, "conntrack-full", WEIGHT_CONNTRACK,
			      "raise net.netfilter.nf_conntrack_max, or shorten the timeouts");
	finding->title = copy_string("The conntrack table is full");
	finding->evidence =
		format_string("%" PRIu64 " of %" PRIu64 " entries; new connections are dropped",
			      traffic->conntrack_count, traffic->conntrack_max);
}

/* At least one packet in a thousand, and enough of them to be more than a blip. */
static bool is_real_loss(uint64_t lost, uint64_t passed)
{
	return lost >= FEWEST_DROPS && lost >= passed / 1000;
}

static bool check_backlog(struct diagnosis *diagnosis)
{
	const struct traffic *traffic = diagnosis->traffic;
	uint64_t drops = traffic->backlog_drops;
	uint64_t passed = grid_column_sum(traffic->softnet, SOFTNET_PROCESSED);
	bool small = traffic->max_backlog > 0 && traffic->max_backlog < SMALL_BACKLOG;
	struct finding *finding;
	struct text evidence = { 0 };

	if (!is_real_loss(drops, passed))
		return false;
	finding = add_finding(
		diagnosis, "backlog", small ? WEIGHT_SMALL_BACKLOG : WEIGHT_BACKLOG,
		small ? "raise net.core.netdev_max_backlog; 1000 is usual"
		      : "cut the work per packet; for bursts, raise netdev_max_backlog");
	finding->title = copy_string("The backlog overflows");
	text_printf(&evidence, "%s drops/s, %s%% of packets", rate_of(diagnosis, drops).text,
		    percent_digits(drops, drops + passed, 1).text);
	if (traffic->max_backlog)
		text_printf(&evidence, "; its limit is %" PRIu64, traffic->max_backlog);
	finding->evidence = text_release(&evidence);
	return true;
}

static void check_budget(struct diagnosis *diagnosis)
{
	struct finding *finding;

	if (traffic_rate(diagnosis->traffic, diagnosis->traffic->squeezes) < MANY_SQUEEZES)
		return;
	finding =
		add_finding(diagnosis, "budget", WEIGHT_BUDGET,
			    "raise net.core.netdev_budget and netdev_budget_usecs, or add queues");
	finding->title = copy_string("The softirq budget runs out");
	finding->evidence = format_string("%s squeezes/s left packets waiting",
					  rate_of(diagnosis, diagnosis->traffic->squeezes).text);
}

/* Interfaces also count frames of unknown protocols as drops, so it takes 1% here. */
static void check_interfaces(struct diagnosis *diagnosis, bool backlog_explains_drops)
{
	const struct traffic *traffic = diagnosis->traffic;
	size_t worst = NOT_FOUND;
	uint64_t most = 0;
	struct finding *finding;

	for (size_t row = 0; row < traffic->interfaces->labels.count; row++) {
		uint64_t passed = grid_value(traffic->interfaces, row, RX_PACKETS) +
				  grid_value(traffic->interfaces, row, TX_PACKETS);
		uint64_t lost = interface_errors(traffic, row) +
				(backlog_explains_drops ? 0 : interface_drops(traffic, row));

		/* Some drivers start a dead interface's counters at nonsense, which only a window
		 * hides. */
		if ((passed > 0 || diagnosis->profile->facts.span != SPAN_CUMULATIVE) &&
		    lost > most && lost >= passed / 100 &&
		    traffic_rate(traffic, lost) >= FEWEST_DROPS) {
			most = lost;
			worst = row;
		}
	}
	if (worst == NOT_FOUND)
		return;
	finding = add_finding(diagnosis, "interface-loss", WEIGHT_INTERFACE,
			      "check the link, and the rings with ethtool -S and ethtool -g");
	finding->title = format_string("%s loses packets",
				       tally_string(&traffic->interfaces->labels, worst));
	finding->evidence =
		format_string("%s drops/s and %s errors/s",
			      rate_of(diagnosis, interface_drops(traffic, worst)).text,
			      rate_of(diagnosis, interface_errors(traffic, worst)).text);
}

static void check_storm(struct diagnosis *diagnosis)
{
	const struct traffic *traffic = diagnosis->traffic;
	uint64_t most = 0, rate,
		 packets = traffic->packets + grid_column_sum(traffic->interfaces, TX_PACKETS);
	size_t worst = 0;
	struct finding *finding;

	for (size_t row = 0; row < traffic->interrupts->labels.count; row++) {
		if (is_device_interrupt(traffic, row) &&
		    grid_row_sum(traffic->interrupts, row) > most) {
			most = grid_row_sum(traffic->interrupts, row);
			worst = row;
		}
	}
	rate = traffic_rate(traffic, most);
	/* A busy card may interrupt this often, but not more often than it has packets. */
	if (rate < CERTAIN_STORM &&
	    !(rate >= STORM && (most / 2 > packets || diagnosis->busiest.irq >= 300)))
		return;
	finding = add_finding(
		diagnosis, "irq-storm", WEIGHT_STORM,
		"coalesce with ethtool -C, unshare the line, or look for a stuck device");
	finding->title = format_string("Interrupt storm on line %s",
				       tally_string(&traffic->interrupts->labels, worst));
	finding->evidence = format_string("%s/s from %s, for %s packets/s", short_number(rate).text,
					  interrupt_devices(traffic->interrupts, worst),
					  rate_of(diagnosis, packets).text);
}

/* The percent of the device interrupts that went to a CPU, or 0 if there were few. */
static unsigned interrupt_share(const struct traffic *traffic, const char *cpu)
{
	size_t column = tally_find_string(&traffic->interrupts->cpus, cpu);
	uint64_t own = 0, all = 0;

	for (size_t row = 0; row < traffic->interrupts->labels.count; row++) {
		if (is_device_interrupt(traffic, row)) {
			own += grid_value(traffic->interrupts, row, column);
			all += grid_row_sum(traffic->interrupts, row);
		}
	}
	return traffic_rate(traffic, all) >= BUSY_LINE ? percent_of(own, all) : 0;
}

static void check_balance(struct diagnosis *diagnosis)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct cpu_load *hot = &diagnosis->busiest;
	uint64_t cpus = traffic->cpus->labels.count, others = 0;
	unsigned interrupts, handling = hot->irq + hot->softirq;
	struct finding *finding;

	if (cpus < 2 || hot->busy < SATURATED)
		return;
	for (size_t row = 0; row < cpus; row++)
		others += traffic_cpu_load(traffic, row).busy;
	others = (others - hot->busy) / (cpus - 1);
	interrupts = interrupt_share(traffic, diagnosis->busiest_cpu);
	if (others > MOSTLY_IDLE || hot->kernel < LOADED || (interrupts < 90 && handling < 300))
		return;
	finding = add_finding(diagnosis, "one-cpu", WEIGHT_IMBALANCE,
			      "spread them with /proc/irq/N/smp_affinity, more queues, or RPS");
	finding->title =
		format_string("CPU%s takes all the %s while others idle", diagnosis->busiest_cpu,
			      interrupts >= 90 ? "interrupts" : "softirqs");
	finding->evidence = format_string("%u%% busy against %u%%", (hot->busy + 5) / 10,
					  ((unsigned)others + 5) / 10);
}

/* The ticks of some functions, and the hottest of them. */
struct share {
	uint64_t ticks;
	const struct function *top;
};

static void add_to_share(struct share *share, const struct function *function)
{
	share->ticks += function->ticks;
	if (!share->top || function->ticks > share->top->ticks ||
	    (function->ticks == share->top->ticks && compare_functions(function, share->top) < 0))
		share->top = function;
}

static struct share share_of_role(const struct profile *profile, enum role role)
{
	struct share share = { 0 };

	for (size_t i = 0; i < profile->function_count; i++)
		if (profile->functions[i].roles & role)
			add_to_share(&share, &profile->functions[i]);
	return share;
}

static struct share share_of(const struct profile *profile, enum dimension_id by, const char *label)
{
	struct share share = { 0 };

	for (size_t i = 0; i < profile->function_count; i++)
		if (equal(dimensions[by].of_function(&profile->functions[i]), label))
			add_to_share(&share, &profile->functions[i]);
	return share;
}

/* Takes over `title`. */
static void check_share(struct diagnosis *diagnosis, struct share share, unsigned threshold,
			const char *id, char *title, const char *advice)
{
	unsigned percent = percent_of(share.ticks, diagnosis->busy_ticks);
	struct finding *finding;

	if (percent < threshold || !share.top) {
		free(title);
		return;
	}
	finding = add_finding(diagnosis, id, WEIGHT_TIME + percent, advice);
	finding->title = title;
	finding->evidence =
		format_string("%u%% of busy time, most in %s", percent, share.top->name);
}

/* The module with most ticks, leaving netfilter's to their own finding. */
static struct share heaviest_module(const struct profile *profile)
{
	struct tally modules = { 0 };
	struct share share = { 0 };
	size_t heaviest;

	for (size_t i = 0; i < profile->function_count; i++) {
		const struct function *function = &profile->functions[i];

		if (function_is_in_module(function) && !function_is_idle(function) &&
		    !equal(function->subsystem, "netfilter"))
			tally_add_string(&modules, function->module, function->ticks);
	}
	heaviest = tally_largest(&modules);
	if (heaviest != NOT_FOUND)
		share = share_of(profile, BY_MODULE, tally_string(&modules, heaviest));
	tally_deinit(&modules);
	return share;
}

static void check_time(struct diagnosis *diagnosis)
{
	const struct profile *profile = diagnosis->profile;
	const char *clock = diagnosis->traffic->clocksource;
	struct share module = heaviest_module(profile);
	struct share netfilter = share_of(profile, BY_SUBSYSTEM, "netfilter");

	check_share(diagnosis, netfilter, DOMINANT, "netfilter", copy_string("netfilter dominates"),
		    netfilter.top && netfilter.top->roles & ROLE_TRACKS_CONNECTIONS
			    ? "exempt bulk traffic with NOTRACK, or offload it to a flowtable"
			    : "accept established flows first, and turn long rule lists into sets");
	check_share(diagnosis, module, DOMINANT, "module",
		    format_string("Module %s dominates", module.top ? module.top->module : ""),
		    "see who calls it with --callers, and where with kticks annotate");
	check_share(diagnosis, share_of(profile, BY_MODULE, OUTSIDE_TEXT), DOMINANT, "outside-text",
		    copy_string("Code outside the kernel image dominates"),
		    "name the module with --source sampler, on Linux 2.6.32 or later");
	check_share(
		diagnosis, share_of_role(profile, ROLE_READS_SLOW_CLOCK), SLOW_CLOCK, "clocksource",
		format_string("The clock source%s%s is slow", clock ? " " : "", clock ? clock : ""),
		"pick tsc or kvm-clock in /sys/devices/system/clocksource, if offered");
	check_share(diagnosis, share_of_role(profile, ROLE_WAITS_FOR_LOCK), CONTENDED, "locks",
		    copy_string("Lock contention"),
		    "find the lock with --callers; give each CPU its own queue");
}

/* Says how the CPUs stand, unless a finding about them has said it already. */
static void add_verdict(struct diagnosis *diagnosis, bool cpu_is_explained)
{
	const struct cpu_load *load = &diagnosis->busiest;
	struct finding *finding;

	if (cpu_is_explained)
		return;
	if (!load->known) {
		finding = add_finding(diagnosis, "unknown-load", WEIGHT_NO_ALARM,
				      "run it live, or on two snapshots from one boot");
		finding->title = copy_string("The load is not known");
		finding->evidence = copy_string("/proc/stat is missing, or shows no time passing");
		return;
	}
	if (load->busy < SATURATED) {
		finding = add_finding(diagnosis, "not-cpu", WEIGHT_NO_ALARM,
				      "look at link speed, shaping, loss and the far end");
		finding->title = copy_string("The CPU is not the bottleneck");
	} else if (load->kernel >= load->busy / 2) {
		finding = add_finding(
			diagnosis, "saturated", WEIGHT_SATURATED,
			"start with the top subsystem; --callers shows what leads there");
		finding->title = copy_string("The kernel fills a CPU");
	} else {
		finding = add_finding(diagnosis, "not-kernel", WEIGHT_SATURATED,
				      load->steal > load->user
					      ? "ask the hypervisor for more CPU time"
					      : "find the process with top");
		finding->title = format_string(
			"%s fills a CPU", load->steal > load->user ? "Steal time" : "User space");
	}
	finding->evidence = format_string("the busiest, CPU%s, is %u%% busy",
					  diagnosis->busiest_cpu, (load->busy + 5) / 10);
}

static void measure_load(struct diagnosis *diagnosis)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct profile *profile = diagnosis->profile;
	unsigned most_kernel = 0;

	for (size_t row = 0; row < traffic->cpus->labels.count; row++) {
		struct cpu_load load = traffic_cpu_load(traffic, row);

		most_kernel = (unsigned)max_u64(most_kernel, load.kernel);
		if (load.known && (!diagnosis->busiest.known ||
				   cpu_weight(&load) > cpu_weight(&diagnosis->busiest))) {
			diagnosis->busiest = load;
			diagnosis->busiest_cpu = tally_string(&traffic->cpus->labels, row);
		}
	}
	diagnosis->busy_ticks = busy_ticks(profile);
	if (!diagnosis->busiest.known)
		most_kernel = (unsigned)scale(diagnosis->busy_ticks, 1000, profile->total);
	diagnosis->kernel_is_loaded = most_kernel >= LOADED &&
				      diagnosis->busy_ticks >= FEWEST_TICKS &&
				      profile->facts.kernel.mode <= MODE_TIMER;
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	return a->weight != b->weight ? compare_u64(b->weight, a->weight) : strcmp(a->id, b->id);
}

void diagnose(struct findings *findings, const struct profile *profile,
	      const struct traffic *traffic)
{
	struct diagnosis diagnosis = { .findings = findings,
				       .profile = profile,
				       .traffic = traffic };
	bool cpu_is_explained;

	findings->count = 0;
	measure_load(&diagnosis);
	if (diagnosis.kernel_is_loaded)
		check_time(&diagnosis);
	check_storm(&diagnosis);
	check_balance(&diagnosis);
	cpu_is_explained = findings->count > 0;
	check_conntrack(&diagnosis);
	check_budget(&diagnosis);
	check_interfaces(&diagnosis, check_backlog(&diagnosis));
	add_verdict(&diagnosis, cpu_is_explained);
	sort(findings->list, findings->count, sizeof findings->list[0], compare_findings);
}

void findings_deinit(struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++) {
		free(findings->list[i].title);
		free(findings->list[i].evidence);
	}
	findings->count = 0;
}
