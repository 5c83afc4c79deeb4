#include "triage/checks.h"

#include "analysis/dimensions.h"
#include "analysis/roles.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"

/* Percent of the busy ticks. */
enum { DOMINANT = 30, SLOW_CLOCK = 10, CONTENDED = 15 };
/* Per second. */
enum { MANY_SQUEEZES = 10, BUSY_LINE = 1000, STORM = 20000, CERTAIN_STORM = 100000 };
enum { FEWEST_DROPS = 10, SMALL_BACKLOG = 300, FULL_PERCENT = 95 };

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

static struct digits rate_of(const struct diagnosis *diagnosis, uint64_t count)
{
	return short_number(traffic_rate(diagnosis->traffic, count));
}

static bool test_conntrack(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;

	if (percent_of(traffic->conntrack_count, traffic->conntrack_max) < FULL_PERCENT)
		return false;
	finding->title = copy_string("The conntrack table is full");
	finding->evidence =
		format_string("%" PRIu64 " of %" PRIu64 " entries; new connections are dropped",
			      traffic->conntrack_count, traffic->conntrack_max);
	return true;
}

/* At least one packet in a thousand, and enough of them to be more than a blip. */
static bool backlog_overflows(const struct traffic *traffic)
{
	return traffic->backlog_drops >= FEWEST_DROPS &&
	       traffic->backlog_drops >=
		       grid_column_sum(traffic->softnet, SOFTNET_PROCESSED) / 1000;
}

static bool backlog_is_small(const struct diagnosis *diagnosis)
{
	return diagnosis->traffic->max_backlog > 0 &&
	       diagnosis->traffic->max_backlog < SMALL_BACKLOG;
}

static bool test_backlog(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	uint64_t drops = traffic->backlog_drops;
	uint64_t passed = grid_column_sum(traffic->softnet, SOFTNET_PROCESSED);
	struct text evidence = { 0 };

	if (!backlog_overflows(traffic))
		return false;
	if (backlog_is_small(diagnosis))
		finding->weight = WEIGHT_SMALL_BACKLOG;
	finding->title = copy_string("The backlog overflows");
	text_printf(&evidence, "%s drops/s, %s%% of packets", rate_of(diagnosis, drops).text,
		    percent_digits(drops, drops + passed, 1).text);
	if (traffic->max_backlog)
		text_printf(&evidence, "; its limit is %" PRIu64, traffic->max_backlog);
	finding->evidence = text_release(&evidence);
	return true;
}

static bool test_budget(const struct diagnosis *diagnosis, struct finding *finding)
{
	if (traffic_rate(diagnosis->traffic, diagnosis->traffic->squeezes) < MANY_SQUEEZES)
		return false;
	finding->title = copy_string("The softirq budget runs out");
	finding->evidence = format_string("%s squeezes/s left packets waiting",
					  rate_of(diagnosis, diagnosis->traffic->squeezes).text);
	return true;
}

/* Interfaces also count frames of unknown protocols as drops, so it takes 1% here. */
static bool test_interfaces(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	bool backlog_explains_drops = backlog_overflows(traffic);
	size_t worst = NOT_FOUND;
	uint64_t most = 0;

	for (size_t row = 0; row < traffic->interfaces->labels.count; row++) {
		uint64_t passed = grid_value(traffic->interfaces, row, RX_PACKETS) +
				  grid_value(traffic->interfaces, row, TX_PACKETS);
		uint64_t overruns = interface_overruns(traffic, row);
		/* Most drivers count an overrun as an error too. */
		uint64_t lost =
			max_u64(interface_errors(traffic, row), overruns) +
			(backlog_explains_drops ? 0 : interface_drops(traffic, row) - overruns);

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
		return false;
	finding->title = format_string("%s loses packets",
				       tally_string(&traffic->interfaces->labels, worst));
	finding->evidence =
		format_string("%s drops/s and %s errors/s",
			      rate_of(diagnosis, interface_drops(traffic, worst)).text,
			      rate_of(diagnosis, interface_errors(traffic, worst)).text);
	return true;
}

static bool test_storm(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	uint64_t packets = traffic->packets + grid_column_sum(traffic->interfaces, TX_PACKETS);
	uint64_t most = 0, rate;
	size_t worst = 0;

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
		return false;
	finding->title = format_string("Interrupt storm on line %s",
				       tally_string(&traffic->interrupts->labels, worst));
	finding->evidence = format_string("%s/s from %s, for %s packets/s", short_number(rate).text,
					  interrupt_devices(traffic->interrupts, worst),
					  rate_of(diagnosis, packets).text);
	return true;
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

static bool test_balance(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct cpu_load *hot = &diagnosis->busiest;
	uint64_t cpus = traffic->cpus->labels.count, others = 0;
	unsigned interrupts, handling = hot->irq + hot->softirq;

	if (cpus < 2 || hot->busy < SATURATED)
		return false;
	for (size_t row = 0; row < cpus; row++)
		others += cpu_load_of(&traffic->cpus->rows[row]).busy;
	others = (others - hot->busy) / (cpus - 1);
	interrupts = interrupt_share(traffic, diagnosis->busiest_cpu);
	if (others > MOSTLY_IDLE || hot->kernel < LOADED || (interrupts < 90 && handling < 300))
		return false;
	finding->title =
		format_string("CPU%s takes all the %s while others idle", diagnosis->busiest_cpu,
			      interrupts >= 90 ? "interrupts" : "softirqs");
	finding->evidence = format_string("%u%% busy against %u%%", (hot->busy + 5) / 10,
					  ((unsigned)others + 5) / 10);
	return true;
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

/* If the share reaches `threshold` percent, this sets all but the title. */
static bool is_heavy(const struct diagnosis *diagnosis, struct share share, unsigned threshold,
		     struct finding *finding)
{
	unsigned percent = percent_of(share.ticks, diagnosis->busy_ticks);

	if (!diagnosis->kernel_is_loaded || percent < threshold || !share.top)
		return false;
	finding->weight += percent;
	finding->evidence =
		format_string("%u%% of busy time, most in %s", percent, share.top->name);
	return true;
}

static bool test_netfilter(const struct diagnosis *diagnosis, struct finding *finding)
{
	if (!is_heavy(diagnosis, share_of(diagnosis->profile, BY_SUBSYSTEM, "netfilter"), DOMINANT,
		      finding))
		return false;
	finding->title = copy_string("netfilter dominates");
	return true;
}

static bool conntrack_leads(const struct diagnosis *diagnosis)
{
	const struct function *top = share_of(diagnosis->profile, BY_SUBSYSTEM, "netfilter").top;

	return top && top->roles & ROLE_TRACKS_CONNECTIONS;
}

static bool test_module(const struct diagnosis *diagnosis, struct finding *finding)
{
	struct share share = heaviest_module(diagnosis->profile);

	if (!is_heavy(diagnosis, share, DOMINANT, finding))
		return false;
	finding->title = format_string("Module %s dominates", share.top->module);
	return true;
}

static bool test_outside_text(const struct diagnosis *diagnosis, struct finding *finding)
{
	if (!is_heavy(diagnosis, share_of(diagnosis->profile, BY_MODULE, OUTSIDE_TEXT), DOMINANT,
		      finding))
		return false;
	finding->title = copy_string("Code outside the kernel image dominates");
	return true;
}

static bool test_clock(const struct diagnosis *diagnosis, struct finding *finding)
{
	const char *clock = diagnosis->traffic->clocksource;

	if (!is_heavy(diagnosis, share_of_role(diagnosis->profile, ROLE_READS_SLOW_CLOCK),
		      SLOW_CLOCK, finding))
		return false;
	finding->title =
		format_string("The clock source%s%s is slow", clock ? " " : "", clock ? clock : "");
	return true;
}

static bool test_locks(const struct diagnosis *diagnosis, struct finding *finding)
{
	if (!is_heavy(diagnosis, share_of_role(diagnosis->profile, ROLE_WAITS_FOR_LOCK), CONTENDED,
		      finding))
		return false;
	finding->title = copy_string("Lock contention");
	return true;
}

static bool test_unknown_load(const struct diagnosis *diagnosis, struct finding *finding)
{
	if (diagnosis->busiest.known)
		return false;
	finding->title = copy_string("The load is not known");
	finding->evidence = copy_string("/proc/stat is missing, or shows no time passing");
	return true;
}

static bool describe_busiest(const struct diagnosis *diagnosis, struct finding *finding,
			     const char *title)
{
	finding->title = copy_string(title);
	finding->evidence =
		format_string("the busiest, CPU%s, is %u%% busy", diagnosis->busiest_cpu,
			      (diagnosis->busiest.busy + 5) / 10);
	return true;
}

static bool test_not_cpu(const struct diagnosis *diagnosis, struct finding *finding)
{
	return diagnosis->busiest.known && diagnosis->busiest.busy < SATURATED &&
	       describe_busiest(diagnosis, finding, "The CPU is not the bottleneck");
}

static bool test_saturated(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct cpu_load *load = &diagnosis->busiest;

	return load->busy >= SATURATED && load->kernel >= load->busy / 2 &&
	       describe_busiest(diagnosis, finding, "The kernel fills a CPU");
}

static bool is_stolen(const struct diagnosis *diagnosis)
{
	return diagnosis->busiest.steal > diagnosis->busiest.user;
}

static bool test_not_kernel(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct cpu_load *load = &diagnosis->busiest;

	return load->busy >= SATURATED && load->kernel < load->busy / 2 &&
	       describe_busiest(diagnosis, finding,
				is_stolen(diagnosis) ? "Steal time fills a CPU"
						     : "User space fills a CPU");
}

static bool has_sampler(const struct diagnosis *diagnosis)
{
	return !predates_sampler(&diagnosis->profile->facts.kernel);
}

#define WITHOUT_SAMPLER "read the full table; build modules into the kernel to see inside them"

const struct check checks[] = {
	{ "conntrack-full", ABOUT_PACKETS, WEIGHT_CONNTRACK, test_conntrack,
	  .advice = { { NULL, "raise net.netfilter.nf_conntrack_max, or shorten the timeouts" } } },
	{ "backlog", ABOUT_PACKETS, WEIGHT_BACKLOG, test_backlog,
	  .advice = { { backlog_is_small, "raise net.core.netdev_max_backlog; 1000 is usual" },
		      { NULL, "cut the work per packet; for bursts, raise netdev_max_backlog" } } },
	{ "budget", ABOUT_PACKETS, WEIGHT_BUDGET, test_budget,
	  .advice = { { NULL,
			"raise net.core.netdev_budget and netdev_budget_usecs, or add queues" } } },
	{ "interface-loss", ABOUT_PACKETS, WEIGHT_INTERFACE, test_interfaces,
	  .advice = { { NULL, "check the link, and the rings with ethtool -S and ethtool -g" } } },
	{ "irq-storm", ABOUT_CPU, WEIGHT_STORM, test_storm,
	  .advice = { { NULL, "coalesce with ethtool -C, unshare the line, or look for a stuck "
			      "device" } } },
	{ "one-cpu", ABOUT_CPU, WEIGHT_IMBALANCE, test_balance,
	  .advice = { { NULL,
			"spread them with /proc/irq/N/smp_affinity, more queues, or RPS" } } },
	{ "netfilter", ABOUT_CPU, WEIGHT_TIME, test_netfilter,
	  .advice = { { conntrack_leads,
			"exempt bulk traffic with NOTRACK, or offload it to a flowtable" },
		      { NULL,
			"accept established flows first, and turn long rule lists into sets" } } },
	{ "module", ABOUT_CPU, WEIGHT_TIME, test_module,
	  .advice = { { has_sampler,
			"see who calls it with --callers, and where with kticks annotate" },
		      { NULL, WITHOUT_SAMPLER } } },
	{ "outside-text", ABOUT_CPU, WEIGHT_TIME, test_outside_text,
	  .advice = { { has_sampler,
			"name the module with --source sampler, on Linux 2.6.32 or later" },
		      { NULL, WITHOUT_SAMPLER } } },
	{ "clocksource", ABOUT_CPU, WEIGHT_TIME, test_clock,
	  .advice = { { NULL, "pick tsc or kvm-clock in /sys/devices/system/clocksource, if "
			      "offered" } } },
	{ "locks", ABOUT_CPU, WEIGHT_TIME, test_locks,
	  .advice = { { has_sampler, "find the lock with --callers; give each CPU its own queue" },
		      { NULL, WITHOUT_SAMPLER } } },
	{ "saturated", FALLBACK, WEIGHT_SATURATED, test_saturated,
	  .advice = { { has_sampler,
			"start with the top subsystem; --callers shows what leads there" },
		      { NULL, WITHOUT_SAMPLER } } },
	{ "not-kernel", FALLBACK, WEIGHT_SATURATED, test_not_kernel,
	  .advice = { { is_stolen, "ask the hypervisor for more CPU time" },
		      { NULL, "find the process with top" } } },
	{ "not-cpu", FALLBACK, WEIGHT_NO_ALARM, test_not_cpu,
	  .advice = { { NULL, "look at link speed, shaping, loss and the far end" } } },
	{ "unknown-load", FALLBACK, WEIGHT_NO_ALARM, test_unknown_load,
	  .advice = { { NULL, "run it live, or on two snapshots from one boot" } } },
	{ 0 },
};
