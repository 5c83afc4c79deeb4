#include "triage/process_tests.h"

#include "base/parse.h"

/* Per second. */
enum { FEWEST_DROPS = 10, MANY_FORKS = 3 };
/* Of one CPU. */
enum { HOG_PERCENT = 50, CHURN_PERCENT = 40 };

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
