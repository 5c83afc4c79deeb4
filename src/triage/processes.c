/* The findings about processes that take a CPU. */
#include "triage/measures.h"

/* Per second. */
enum { MANY_FORKS = 3 };
/* Of one CPU. The processes are read a moment after the clock, so one that spins may seem to have
 * more than all. */
enum { HOG_PERCENT = 50, CHURN_PERCENT = 40, ONE_CPU_PERCENT = 105 };

static bool is_hog(const struct diagnosis *diagnosis)
{
	return percent_of_cpu(diagnosis, culprit_ms(diagnosis->process)) >= HOG_PERCENT;
}

/* Where its heaviest process ran last, or failing that the busiest. */
static const struct cpu *cpu_of_culprit(const struct diagnosis *diagnosis)
{
	return diagnosis->process->cpu ? diagnosis->process->cpu : diagnosis->traffic->busiest;
}

/* A process that moves between CPUs fills none of them, though it would use a faster one. */
static bool is_short_of_cpu(const struct diagnosis *diagnosis)
{
	return is_hog(diagnosis) &&
	       (cpu_of_culprit(diagnosis)->load.busy >= SATURATED ||
		percent_of_cpu(diagnosis, diagnosis->process->heaviest_ms) * 10 >= SATURATED);
}

static void tell_culprit(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct culprit *culprit = diagnosis->process;
	bool has_one_cpu = percent_of_cpu(diagnosis, culprit_ms(culprit)) < ONE_CPU_PERCENT;
	uint64_t most_ms = has_one_cpu ? diagnosis->traffic->duration_ms : UINT64_MAX;

	if (has_one_cpu && culprit->cpu && culprit->cpu->load.busy >= SATURATED)
		finding->place = culprit->cpu->name;
	if (culprit->count > 1)
		text_printf(&finding->evidence, "%zu processes, with ", culprit->count);
	text_printf(&finding->evidence, "%u%% of a CPU in user space and %u%% in the kernel",
		    percent_of_cpu(diagnosis, min_u64(culprit->user_ms, most_ms)),
		    percent_of_cpu(diagnosis, min_u64(culprit->system_ms, most_ms)));
}

/* Without frames that nothing handles, which a card counts however idle the CPU is. */
static uint64_t harmful_receive_drops(const struct diagnosis *diagnosis)
{
	const struct ledger *ledger = diagnosis->ledger;
	uint64_t drops = diagnosis->traffic->receive_drops;

	for (size_t i = 0; i < ledger->loss_count; i++)
		if (ledger->losses[i].is_harmless && ledger->losses[i].stage == IN_DEVICE)
			drops = less(drops, ledger->losses[i].count);
	return drops;
}

bool measure_starved(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct cpu *cpu = diagnosis->process->cpu;
	uint64_t drops;

	if (!cpu || !is_hog(diagnosis) || cpu->load.busy < SATURATED ||
	    cpu->load.softirq > MOSTLY_IDLE)
		return false;
	/* What the CPU's backlog dropped, or if it is the only CPU, whatever any queue did. */
	drops = traffic->cpu_count > 1
			? cpu->backlog_drops
			: max_u64(traffic->backlog_drops, harmful_receive_drops(diagnosis));
	finding->magnitude = WHOLE;
	finding->place = cpu->name;
	text_add(&finding->details[0], cpu->name.text);
	text_printf(&finding->evidence,
		    "it has %u%% of a CPU and they have %u%%, while %s packets/s are dropped",
		    percent_of_cpu(diagnosis, culprit_ms(diagnosis->process)),
		    whole_percent(cpu->load.softirq), rate_of(diagnosis, drops).text);
	return is_at_least_per_second(diagnosis, drops, FEWEST_DROPS) &&
	       drops >= traffic->packets / 100;
}

static uint64_t forks_in(const struct traffic *traffic)
{
	return grid_column_sum(&traffic->counters->grids[COUNTER_FORKS], 0);
}

static bool has_churn(const struct diagnosis *diagnosis)
{
	return diagnosis->traffic->is_window &&
	       percent_of_cpu(diagnosis, diagnosis->culprits->vanished_ms) >= CHURN_PERCENT &&
	       is_at_least_per_second(diagnosis, forks_in(diagnosis->traffic), MANY_FORKS);
}

bool measure_short_lived(const struct diagnosis *diagnosis, struct finding *finding)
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
		if (less(culprit->sampled_ms, culprit->living_ms) >
		    (child ? child->sampled_ms - child->living_ms : culprits->vanished_ms / 10))
			child = culprit;
	}
	finding->magnitude = share_of(culprits->vanished_ms, diagnosis->traffic->busy_ms);
	if (parent) {
		set_subject(finding, parent->name);
		text_printf(&finding->title, "%s starts a stream of short-lived processes",
			    parent->name);
	}
	text_printf(&finding->evidence, "%s a second take %u%% of a CPU",
		    rate_of(diagnosis, forks_in(diagnosis->traffic)).text,
		    percent_of_cpu(diagnosis, culprits->vanished_ms));
	if (child)
		text_printf(&finding->evidence, ", above all %s", child->name);
	return true;
}

bool measure_process_in_kernel(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct culprit *culprit = diagnosis->process;

	if (!is_short_of_cpu(diagnosis) || culprit->system_ms <= culprit->user_ms ||
	    (culprit->heaviest_ms < culprit_ms(culprit) / 2 && has_churn(diagnosis)))
		return false;
	finding->magnitude = share_of(culprit_ms(culprit), diagnosis->traffic->busy_ms);
	tell_culprit(diagnosis, finding);
	/* Other costs are shares of their own CPU too. */
	if (finding->place.text[0])
		finding->magnitude = share_of(culprit_ms(culprit), diagnosis->traffic->duration_ms);
	add_hottest(&finding->evidence, diagnosis,
		    (struct view){ .filters[BY_PROCESS] = culprit->name });
	return true;
}

/* Unlike softirqs, those threads take turns with programs. */
static void add_waiting_thread(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct task *longest = NULL;

	for (const struct task *task = traffic->tasks; task < traffic->tasks + traffic->task_count;
	     task++)
		if (task->waiting_ms > (longest ? longest->waiting_ms : traffic->duration_ms / 2))
			longest = task;
	if (longest)
		text_printf(&finding->evidence,
			    "; %s, which handles packets, waits %u%% of the time", longest->name,
			    percent_of(longest->waiting_ms, traffic->duration_ms));
}

bool measure_hog(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct cpu *cpu = cpu_of_culprit(diagnosis);
	const struct culprit *culprit = diagnosis->process;

	if (!is_short_of_cpu(diagnosis) || culprit->system_ms > culprit->user_ms ||
	    !cpu->load.known || cpu->load.steal > cpu->load.user)
		return false;
	/* Softirqs come before any program, so it need not touch the traffic at all. */
	finding->magnitude = overload_of(cpu);
	tell_culprit(diagnosis, finding);
	add_waiting_thread(diagnosis, finding);
	if (culprit->is_nice) {
		make_fact(finding);
		text_printf(&finding->title, "%s fills a CPU, but at a low priority",
			    culprit->name);
	}
	return true;
}

/* Only a listing has ticks in user space. */
bool measure_listed_user_space(const struct diagnosis *diagnosis, struct finding *finding)
{
	struct share share = of_label(diagnosis->work, BILLED, BY_SUBSYSTEM, USER_SPACE);

	if (diagnosis->traffic->busiest->load.known || share.percent < HOG_PERCENT)
		return false;
	finding->magnitude = share_of(share.percent, 100);
	set_subject(finding, share.top->module);
	text_printf(&finding->evidence, "%u%% of busy time, most in ", share.percent);
	add_function_label(&finding->evidence, share.top);
	return true;
}
