#include "triage/cpu_tests.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "triage/interrupts.h"

/* Per second. */
enum {
	FEWEST_DROPS = 10,
	MANY_FORKS = 3,
	FEW_PACKETS = 200,
	BUSY_LINE = 1000,
	STORM = 20000,
	CERTAIN_STORM = 100000
};
/* Of one CPU. */
enum { HOG_PERCENT = 50, CHURN_PERCENT = 40 };
/* Of the interrupts or the softirq time, for "all". */
enum { NEARLY_ALL_PERCENT = 90 };
/* Not even the slowest router takes this long over a packet. */
enum { LONGEST_PACKET_US = 2500 };

static uint64_t all_packets(const struct traffic *traffic)
{
	return traffic->packets + grid_column_sum(traffic->interfaces, TX_PACKETS);
}

static bool is_any(const struct function *function)
{
	return function != NULL;
}

/* Adds where the ticks of a view went, if they are enough to tell. */
static void add_hottest(struct text *evidence, const struct profile *profile, struct view view)
{
	const uint64_t fewest_ticks = 20;
	struct work work = { .profile = profile, .view = view };
	const char *subsystem;
	struct share share;

	work.view.leaves_out_idle = true;
	work.ticks = view_ticks(&work.view, profile);
	if (work.ticks < fewest_ticks || profile->facts.kernel.mode > MODE_TIMER)
		return;
	subsystem = heaviest_label(&work, BY_SUBSYSTEM, tells_subsystem);
	subsystem = subsystem ? subsystem : heaviest_label(&work, BY_SUBSYSTEM, is_any);
	share = work_share(&work,
			   (struct selection){ BILLED, .by = BY_SUBSYSTEM, .label = subsystem });
	text_printf(evidence, "; %u%% of its ticks are in %s", share.percent, subsystem);
	if (!function_is_nameless(share.top) && !function_is_outside(share.top))
		text_printf(evidence, ", most in %s", share.top->name);
}

static void tell_culprit(const struct diagnosis *diagnosis, struct finding *finding,
			 const struct culprit *culprit)
{
	/* The processes are read a moment after the clock, so one that spins seems to have a little
	 * more than all. */
	uint64_t most_ms = percent_of_cpu(diagnosis, culprit_ms(culprit)) < 105
				   ? diagnosis->traffic->duration_ms
				   : UINT64_MAX;

	set_detail(finding, 0, culprit->name);
	if (culprit->count > 1)
		text_printf(&finding->evidence, "%zu processes, with ", culprit->count);
	text_printf(&finding->evidence, "%u%% of a CPU in user space and %u%% in the kernel",
		    percent_of_cpu(diagnosis, min_u64(culprit->user_ms, most_ms)),
		    percent_of_cpu(diagnosis, min_u64(culprit->system_ms, most_ms)));
}

/* The busiest that has much of a CPU, and is or is not mostly in the kernel. NULL if there is none.
 */
static const struct culprit *find_hog(const struct diagnosis *diagnosis, bool in_kernel)
{
	for (size_t i = 0; i < diagnosis->culprits->count; i++) {
		const struct culprit *culprit = &diagnosis->culprits->list[i];

		if (percent_of_cpu(diagnosis, culprit_ms(culprit)) >= HOG_PERCENT &&
		    (culprit->system_ms > culprit->user_ms) == in_kernel)
			return culprit;
	}
	return NULL;
}

/* A process that moves between CPUs fills none of them. */
static bool cpu_is_wanting(const struct diagnosis *diagnosis, const struct culprit *culprit)
{
	return diagnosis->busiest.busy >= SATURATED ||
	       percent_of_cpu(diagnosis, culprit->heaviest_ms) * 10 >= SATURATED;
}

/* What the CPU's backlog dropped, or on a machine with one, whatever any queue did. */
static uint64_t drops_on(const struct diagnosis *diagnosis, const char *cpu)
{
	const struct traffic *traffic = diagnosis->traffic;
	size_t row = tally_find_string(&traffic->softnet->labels, cpu);

	if (!traffic->has_softnet || traffic->cpus->labels.count == 1)
		return max_u64(traffic->backlog_drops,
			       grid_column_sum(traffic->interfaces, RX_DROPS) +
				       grid_column_sum(traffic->interfaces, RX_FIFO));
	return row == NOT_FOUND ? 0 : grid_value(traffic->softnet, row, SOFTNET_DROPPED);
}

bool test_starved(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct grid *cpus = diagnosis->traffic->cpus;

	for (size_t i = 0; i < diagnosis->culprits->count; i++) {
		const struct culprit *culprit = &diagnosis->culprits->list[i];
		size_t row = tally_find_string(&cpus->labels, culprit->cpu.text);
		uint64_t drops = drops_on(diagnosis, culprit->cpu.text);
		struct cpu_load load;

		if (row == NOT_FOUND ||
		    percent_of_cpu(diagnosis, culprit_ms(culprit)) < HOG_PERCENT)
			continue;
		load = cpu_load_of(&cpus->rows[row]);
		if (load.busy < SATURATED || load.softirq > MOSTLY_IDLE ||
		    !is_at_least_per_second(diagnosis, drops, FEWEST_DROPS) ||
		    drops < diagnosis->traffic->packets / 100)
			continue;
		set_detail(finding, 0, culprit->name);
		text_printf(&finding->title, "%s starves the softirqs on CPU%s", culprit->name,
			    culprit->cpu.text);
		text_printf(
			&finding->evidence,
			"it has %u%% of a CPU and they have %u%%, while %s packets/s are dropped",
			percent_of_cpu(diagnosis, culprit_ms(culprit)), whole_percent(load.softirq),
			rate_of(diagnosis, drops).text);
		return true;
	}
	return false;
}

static unsigned share_of_busy_time(const struct diagnosis *diagnosis, uint64_t milliseconds)
{
	const struct grid *cpus = diagnosis->traffic->cpus;
	uint64_t busy_ms = 0;

	for (size_t row = 0; row < cpus->labels.count; row++)
		busy_ms += scale(cpu_total_ms(&cpus->rows[row]), cpu_load_of(&cpus->rows[row]).busy,
				 1000);
	return percent_of(milliseconds, busy_ms);
}

static bool has_churn(const struct diagnosis *diagnosis)
{
	return diagnosis->traffic->is_window &&
	       percent_of_cpu(diagnosis, diagnosis->culprits->vanished_ms) >= CHURN_PERCENT &&
	       is_at_least_per_second(
		       diagnosis,
		       counters_row(diagnosis->traffic->counters, COUNTER_FORKS, PRESENCE_ROW),
		       MANY_FORKS);
}

bool test_short_lived(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct culprits *culprits = diagnosis->culprits;
	const struct culprit *parent = NULL, *child = NULL;

	if (!has_churn(diagnosis))
		return false;
	for (size_t i = 0; i < culprits->count; i++) {
		const struct culprit *culprit = &culprits->list[i];

		if (culprit->children_ms >
		    (parent ? parent->children_ms : culprits->vanished_ms / 4))
			parent = culprit;
		if (culprit->sampled_ms - min_u64(culprit->sampled_ms, culprit->living_ms) >
		    (child ? child->sampled_ms - child->living_ms : culprits->vanished_ms / 10))
			child = culprit;
	}
	finding->weight += share_of_busy_time(diagnosis, culprits->vanished_ms);
	text_printf(&finding->title,
		    parent ? "%s starts a stream of short-lived processes"
			   : "A stream of short-lived processes",
		    parent ? parent->name : "");
	text_printf(&finding->evidence, "%s a second take %u%% of a CPU",
		    rate_of(diagnosis,
			    counters_row(diagnosis->traffic->counters, COUNTER_FORKS, PRESENCE_ROW))
			    .text,
		    percent_of_cpu(diagnosis, culprits->vanished_ms));
	if (child)
		text_printf(&finding->evidence, ", above all %s", child->name);
	return true;
}

bool test_process_in_kernel(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct culprit *culprit = find_hog(diagnosis, true);

	if (!culprit || !cpu_is_wanting(diagnosis, culprit) ||
	    (culprit->heaviest_ms < culprit_ms(culprit) / 2 && has_churn(diagnosis)))
		return false;
	finding->weight += share_of_busy_time(diagnosis, culprit_ms(culprit));
	text_printf(&finding->title, "%s keeps the kernel busy", culprit->name);
	tell_culprit(diagnosis, finding, culprit);
	add_hottest(&finding->evidence, diagnosis->profile,
		    (struct view){ .filters[BY_PROCESS] = culprit->name });
	return true;
}

bool is_stolen(const struct diagnosis *diagnosis, const struct finding *finding)
{
	(void)finding;
	return diagnosis->busiest.steal > diagnosis->busiest.user;
}

bool names_process(const struct diagnosis *diagnosis, const struct finding *finding)
{
	(void)diagnosis;
	return finding->details[0] != NULL;
}

static bool describe_busiest(const struct diagnosis *diagnosis, struct finding *finding)
{
	text_printf(&finding->evidence, "the busiest, CPU%s, is %u%% busy", diagnosis->busiest_cpu,
		    whole_percent(diagnosis->busiest.busy));
	return true;
}

/* Only a listing has ticks in user space. */
static bool test_listed_user_space(const struct diagnosis *diagnosis, struct finding *finding)
{
	struct work work = work_of(diagnosis->profile, NULL);
	struct share share = work_share(
		&work, (struct selection){ OWN, .by = BY_SUBSYSTEM, .label = USER_SPACE });

	if (share.percent < HOG_PERCENT)
		return false;
	finding->weight += share.percent;
	set_detail(finding, 0, share.top->module);
	text_add(&finding->title, "User space dominates");
	text_printf(&finding->evidence, "%u%% of busy time, most in ", share.percent);
	add_function_label(&finding->evidence, share.top);
	return true;
}

bool test_not_kernel(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct culprit *hog =
		is_stolen(diagnosis, finding) ? NULL : find_hog(diagnosis, false);
	const struct cpu_load *load = &diagnosis->busiest;

	if (!load->known)
		return test_listed_user_space(diagnosis, finding);
	if (hog && cpu_is_wanting(diagnosis, hog)) {
		text_printf(&finding->title, "%s fills a CPU%s", hog->name,
			    hog->is_nice ? ", but at a low priority" : " in user space");
		finding->weight = hog->is_nice ? WEIGHT_NO_ALARM : WEIGHT_SHARE;
		tell_culprit(diagnosis, finding, hog);
		return true;
	}
	if (load->busy < SATURATED || load->kernel >= load->busy / 2 || has_churn(diagnosis))
		return false;
	text_add(&finding->title, is_stolen(diagnosis, finding) ? "Steal time fills a CPU"
								: "User space fills a CPU");
	describe_busiest(diagnosis, finding);
	if (!is_stolen(diagnosis, finding) && diagnosis->culprits->count > 0 &&
	    diagnosis->culprits->list[0].user_ms > 0) {
		set_detail(finding, 0, diagnosis->culprits->list[0].name);
		text_printf(&finding->evidence, "; %s has most, with %u%%",
			    diagnosis->culprits->list[0].name,
			    percent_of_cpu(diagnosis, culprit_ms(&diagnosis->culprits->list[0])));
	}
	return true;
}

bool storm_is_from_interface(const struct diagnosis *diagnosis, const struct finding *finding)
{
	return tally_find_string(&diagnosis->traffic->interfaces->labels, finding->details[0]) !=
	       NOT_FOUND;
}

bool test_storm(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	uint64_t packets = all_packets(traffic), most = 0;
	size_t worst = 0;
	const char *devices;
	char *first;

	for (size_t row = 0; row < traffic->interrupts->labels.count; row++) {
		if (may_be_network_interrupt(traffic, row) &&
		    grid_row_sum(traffic->interrupts, row) > most) {
			most = grid_row_sum(traffic->interrupts, row);
			worst = row;
		}
	}
	/* A busy card may interrupt this often, but has several packets each time. */
	if (!is_at_least_per_second(diagnosis, most, STORM) ||
	    !(most / 2 > packets || diagnosis->busiest.irq >= 300 ||
	      (is_at_least_per_second(diagnosis, most, CERTAIN_STORM) && most > packets / 4)))
		return false;
	devices = interrupt_devices(traffic->interrupts, worst);
	first = copy_bytes(devices, strcspn(devices, "-, "));
	set_detail(finding, 0, first);
	free(first);
	text_printf(&finding->title, "Interrupt storm on line %s",
		    tally_string(&traffic->interrupts->labels, worst));
	text_printf(&finding->evidence, "%s/s from %s, for %s packets/s",
		    rate_of(diagnosis, most).text, devices, rate_of(diagnosis, packets).text);
	return true;
}

/* Those that come with every tick count only if there is no other. */
static size_t commonest_softirq(const struct grid *softirqs, const char *cpu)
{
	size_t column = tally_find_string(&softirqs->cpus, cpu), best = NOT_FOUND;
	uint64_t most = 0;

	for (size_t row = 0; row < softirqs->labels.count; row++) {
		uint64_t runs =
			grid_value(softirqs, row, column) /
			(matches_any("TIMER SCHED RCU", tally_string(&softirqs->labels, row)) ? 10
											      : 1);

		if (runs > most) {
			most = runs;
			best = row;
		}
	}
	return best;
}

bool test_softirq_without_traffic(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	uint64_t packets = all_packets(traffic);

	for (size_t row = 0;
	     row < traffic->cpus->labels.count && traffic->interfaces->labels.count > 0; row++) {
		const char *cpu = tally_string(&traffic->cpus->labels, row);
		unsigned softirq = cpu_load_of(&traffic->cpus->rows[row]).softirq;
		size_t kind = commonest_softirq(traffic->softirqs, cpu);

		/* Tenths of a percent of a millisecond are microseconds. */
		if (softirq < LOADED ||
		    is_at_least_per_second(diagnosis, packets + diagnosis->ledger->lost,
					   FEW_PACKETS) ||
		    scale(traffic->duration_ms, softirq, max_u64(packets, 1)) < LONGEST_PACKET_US)
			continue;
		finding->weight += whole_percent(softirq);
		set_detail(finding, 0, cpu);
		text_printf(&finding->title, "CPU%s spins in softirqs with almost no traffic", cpu);
		text_printf(&finding->evidence, "%u%% of its time, for %s packets/s",
			    whole_percent(softirq), rate_of(diagnosis, packets).text);
		if (kind != NOT_FOUND)
			text_printf(&finding->evidence, "; %s runs most often",
				    tally_string(&traffic->softirqs->labels, kind));
		add_hottest(
			&finding->evidence, diagnosis->profile,
			(struct view){ .filters[BY_CPU] = diagnosis->profile->label_sets.sets.count
								  ? cpu
								  : NULL });
		return true;
	}
	return false;
}

/* The percent of the device interrupts that went to a CPU, or 0 if there were few. */
static unsigned interrupt_share(const struct diagnosis *diagnosis, const char *cpu)
{
	const struct traffic *traffic = diagnosis->traffic;
	size_t column = tally_find_string(&traffic->interrupts->cpus, cpu);
	uint64_t own = 0, all = 0;

	for (size_t row = 0; row < traffic->interrupts->labels.count; row++) {
		if (may_be_network_interrupt(traffic, row)) {
			own += grid_value(traffic->interrupts, row, column);
			all += grid_row_sum(traffic->interrupts, row);
		}
	}
	return is_at_least_per_second(diagnosis, all, BUSY_LINE) ? percent_of(own, all) : 0;
}

bool has_traffic_to_spread(const struct diagnosis *diagnosis, const struct finding *finding)
{
	(void)finding;
	return is_at_least_per_second(diagnosis, diagnosis->traffic->packets, BUSY_LINE);
}

/* It moves only the work of receiving, and only if it is there and not yet on. */
bool rps_would_help(const struct diagnosis *diagnosis, const struct finding *finding)
{
	const char *interface = finding->details[0];
	struct digits mask;

	if (!interface || !finding->details[1] || !has_traffic_to_spread(diagnosis, finding) ||
	    diagnosis->busiest.softirq < LOADED)
		return false;
	mask = link_word(diagnosis->traffic, interface, LINK_RPS_CPUS);
	return link_number(diagnosis->traffic, interface, LINK_MTU) == 0 ||
	       mask.text[strspn(mask.text, "0,")] == '\0';
}

static void set_rps_details(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	size_t interface = busiest_interface(traffic, RX_PACKETS);
	uint32_t others = 0;
	char mask[9];

	for (size_t row = 0; row < traffic->cpus->labels.count; row++) {
		const char *label = tally_string(&traffic->cpus->labels, row);
		uint64_t cpu;

		if (parse_decimal(label, &cpu) && cpu < 32 && !equal(label, diagnosis->busiest_cpu))
			others |= UINT32_C(1) << cpu;
	}
	snprintf(mask, sizeof mask, "%" PRIx32, others);
	if (interface != NOT_FOUND && others != 0) {
		set_detail(finding, 0, tally_string(&traffic->interfaces->labels, interface));
		set_detail(finding, 1, mask);
	}
}

bool test_balance(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct grid *cpus = diagnosis->traffic->cpus;
	const struct cpu_load *hot = &diagnosis->busiest;
	uint64_t others = 0, handling = 0;
	unsigned share;
	bool by_interrupts;

	if (cpus->labels.count < 2 || hot->busy < SATURATED || hot->kernel < LOADED)
		return false;
	for (size_t row = 0; row < cpus->labels.count; row++) {
		others += cpu_load_of(&cpus->rows[row]).busy;
		handling += cpu_load_of(&cpus->rows[row]).softirq;
	}
	others = (others - hot->busy) / (cpus->labels.count - 1);
	share = interrupt_share(diagnosis, diagnosis->busiest_cpu);
	by_interrupts = share >= NEARLY_ALL_PERCENT;
	share = by_interrupts ? share : percent_of(hot->softirq, handling);
	if (others > MOSTLY_IDLE ||
	    (!by_interrupts && (hot->irq + hot->softirq < 300 || share <= 50)))
		return false;
	set_rps_details(diagnosis, finding);
	text_printf(&finding->title, "CPU%s takes %s the %s while others idle",
		    diagnosis->busiest_cpu,
		    share == 100                  ? "all"
		    : share >= NEARLY_ALL_PERCENT ? "nearly all"
						  : "most of",
		    by_interrupts ? "interrupts" : "softirqs");
	text_printf(&finding->evidence, "%u%% busy against %u%%", whole_percent(hot->busy),
		    whole_percent((unsigned)others));
	return true;
}

bool has_named_ticks(const struct diagnosis *diagnosis, const struct finding *finding)
{
	(void)finding;
	return diagnosis->profile->total > 0 &&
	       !profile_find_nameless_part(diagnosis->profile, KERNEL_MODULE);
}

/* The other ways to fill a CPU have their findings before this is tried. */
bool test_saturated(const struct diagnosis *diagnosis, struct finding *finding)
{
	return diagnosis->busiest.busy >= SATURATED && describe_busiest(diagnosis, finding);
}

bool test_not_cpu(const struct diagnosis *diagnosis, struct finding *finding)
{
	return diagnosis->busiest.known && diagnosis->busiest.busy < SATURATED &&
	       describe_busiest(diagnosis, finding);
}

bool test_unknown_load(const struct diagnosis *diagnosis, struct finding *finding)
{
	text_add(&finding->evidence,
		 source_can(diagnosis->profile->facts.source, IS_LISTING)
			 ? "a listing does not tell it, and no one thing leads this one"
			 : "/proc/stat is missing, or shows no time passing");
	return !diagnosis->busiest.known;
}
