#include "analysis/missing_time.h"

#include <stdlib.h>

#include "analysis/roles.h"
#include "analysis/summary.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "system/counter_files.h"
#include "system/cpu_load.h"
#include "system/cpus.h"

/* Of a CPU's time. Less than this changes no conclusion. */
#define NOTABLE_PERCENT 5
/* Of the ticks that are due. Both they and /proc/stat are samples, so they never quite agree. */
#define TOLERATED_PERCENT 20
#define TOLERATED_TICKS 25

/* For one CPU, or for several together. */
struct account {
	const char *cpu;         /* NULL for several */
	uint64_t busy, all;      /* the ticks that there are */
	uint64_t due, uncounted; /* those that its kernel time and its uncounted time imply */
	uint64_t whole;          /* those of one full CPU */
};

/*
 * A copy of the histogram does not tell its rate, so this takes the slowest that could have given
 * its ticks. The rarer rates count only if they fit closely.
 */
static uint64_t tick_rate_hz(const struct profile *profile)
{
	static const uint16_t usual[] = { 100, 250, 300, 1000 }, rare[] = { 128, 200, 500 };
	const struct grid *cpus = &profile->counters.grids[COUNTER_CPU_TIMES];
	uint64_t kernel_ms = 0, seen = 0;
	size_t choice = 0;

	if (profile->facts.period_ns)
		return rate_hz(&profile->facts);
	for (size_t row = 0; row < cpus->labels.count; row++)
		kernel_ms += cpu_kernel_ms(&cpus->rows[row]);
	/* Elsewhere, a few ticks too many are likelier than a great many too few. */
	if (profile->facts.outside_ticks == OUTSIDE_DROPPED)
		seen = scale(less(busy_ticks(profile), TOLERATED_TICKS), 1000, kernel_ms);
	for (size_t i = 0; i < COUNT_OF(rare); i++)
		if (seen >= rare[i] * 9U / 10 && seen <= rare[i] * 11U / 10)
			return rare[i];
	while (choice + 1 < COUNT_OF(usual) && seen > usual[choice] * 12U / 10)
		choice++;
	return usual[choice];
}

static bool was_sampled(const struct profile *profile, const char *cpu)
{
	uint64_t number = decimal_or_zero(cpu);

	for (size_t i = 0; i < warnings_count(&profile->warnings); i++) {
		struct warning warning = warnings_get(&profile->warnings, i);

		if (warning.code == WARNING_SOME_CPUS && !cpu_list_has(warning.details[0], number))
			return false;
	}
	return true;
}

static void add_time(struct account *account, const struct grid_row *times, uint64_t hz)
{
	account->due += scale(cpu_kernel_ms(times), hz, 1000);
	account->uncounted += scale(grid_row_value(times, CPU_UNCOUNTED) * USER_HZ_MS, hz, 1000);
	account->whole = max_u64(account->whole, scale(cpu_total_ms(times), hz, 1000));
}

/* The accounts are numbered as the CPUs' rows. One more gets the ticks that name no CPU. */
static void add_ticks(struct account *accounts, const struct profile *profile)
{
	const struct tally *cpus = &profile->counters.grids[COUNTER_CPU_TIMES].labels;

	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];
		const char *cpu = profile_labels(profile, spot)->values[LABEL_CPU];
		size_t row = cpu && is_digit(*cpu) ? tally_find_string(cpus, cpu) : cpus->count;

		if (row == NOT_FOUND)
			continue;
		accounts[row].all += spot->count;
		accounts[row].busy +=
			function_is_idle(&profile->functions[spot->function]) ? 0 : spot->count;
	}
}

/* Lost samples are known to be missing, and could be any CPU's. */
static uint64_t shortfall(const struct account *account, const struct facts *facts)
{
	uint64_t missing = less(account->due, account->busy + facts->lost + facts->throttled);
	uint64_t tolerated = scale(account->due, TOLERATED_PERCENT, 100) + TOLERATED_TICKS;
	bool is_notable = percent_of(missing, account->whole) >= NOTABLE_PERCENT;

	return missing > tolerated && is_notable ? missing : 0;
}

/* The CPU that lacks most, or all together where the ticks do not say whose they are. */
static struct account worst_account(const struct profile *profile, uint64_t hz)
{
	const struct grid *cpus = &profile->counters.grids[COUNTER_CPU_TIMES];
	const struct facts *facts = &profile->facts;
	struct account *accounts = allocate(cpus->labels.count + 1, sizeof *accounts);
	struct account *together = &accounts[cpus->labels.count], worst = { 0 };
	bool is_by_cpu;

	add_ticks(accounts, profile);
	is_by_cpu = together->all == 0 && source_can(facts->source, GIVES_LABEL(LABEL_CPU));
	for (size_t row = 0; row < cpus->labels.count; row++) {
		struct account *account = &accounts[row];

		account->cpu = tally_string(&cpus->labels, row);
		if (!was_sampled(profile, account->cpu))
			continue;
		add_time(is_by_cpu ? account : together, &cpus->rows[row], hz);
		together->busy += account->busy;
		together->all += account->all;
		if (shortfall(account, facts) > shortfall(&worst, facts))
			worst = *account;
	}
	if (!is_by_cpu)
		worst = *together;
	free(accounts);
	return worst;
}

static bool has_gaps(const struct profile *profile)
{
	const struct grid *stalls = &profile->counters.grids[COUNTER_STALLS];

	for (size_t row = 0; row < stalls->labels.count; row++)
		if (starts_with(grid_description(stalls, row), holdup_names[HOLDS_INTERRUPTS]))
			return true;
	return false;
}

/* NULL if nothing shows one. */
static const char *likely_reason(const struct account *account, const struct profile *profile)
{
	const struct facts *facts = &profile->facts;

	if (!source_can(facts->source, IS_CUMULATIVE))
		return account->all == 0 || warnings_have(&profile->warnings, WARNING_CPU_CHANGED)
			       ? "a CPU was not sampled after it came online"
		       : has_gaps(profile) ? "interrupts were off, or a hypervisor held them up"
					   : NULL;
	if (account->uncounted > shortfall(account, facts) / 2)
		return "it is that uncounted time, which the histogram misses too";
	if (facts->outside_ticks == OUTSIDE_DROPPED || facts->outside_ticks == OUTSIDE_UNKNOWN)
		return "the kernel dropped them, as being in modules or BPF programs";
	if (!release_at_least(facts->kernel.release, 2, 6, 0))
		return "this kernel does not count work that interrupts the idle task";
	return NULL;
}

static void note_shortfall(struct tally *notes, const struct profile *profile)
{
	uint64_t hz = tick_rate_hz(profile);
	struct account account = worst_account(profile, hz);
	uint64_t missing = shortfall(&account, &profile->facts);
	const char *reason = likely_reason(&account, profile);

	if (missing > 0)
		tally_printf(notes,
			     "%u%% of %s%s's time in the kernel has no ticks: at %s%" PRIu64
			     " Hz, /proc/stat implies %" PRIu64 " busy ones, and there are %" PRIu64
			     "%s%s.",
			     percent_of(missing, account.due), account.cpu ? "CPU" : "the machine",
			     account.cpu ? account.cpu : "",
			     profile->facts.period_ns ? "" : "an assumed ", hz, account.due,
			     account.busy, reason ? ". Most likely " : "", reason ? reason : "");
}

static void note_uncounted(struct tally *notes, const struct profile *profile)
{
	const struct grid *cpus = &profile->counters.grids[COUNTER_CPU_TIMES];
	unsigned most = 0;
	size_t worst = 0;

	for (size_t row = 0; row < cpus->labels.count; row++) {
		if (cpu_load_of(&cpus->rows[row]).uncounted > most) {
			most = cpu_load_of(&cpus->rows[row]).uncounted;
			worst = row;
		}
	}
	if (most >= NOTABLE_PERCENT * 10)
		tally_printf(
			notes,
			"/proc/stat left %u%% of CPU%s's time uncounted, as a tickless kernel "
			"does with work that interrupts an idle CPU. It is shown as softirq.%s",
			(most + 5) / 10, tally_string(&cpus->labels, worst),
			source_can(profile->facts.source, IS_CUMULATIVE)
				? " The histogram misses that time too; the sampler and "
				  "kticks.ko see it."
				: "");
}

static void note_lost(struct tally *notes, const struct profile *profile)
{
	const struct facts *facts = &profile->facts;
	uint64_t missing = facts->lost + facts->throttled;
	const char *advice = facts->lost > facts->throttled
				     ? " kticks did not get to read them in time; unless it was "
				       "stopped, use a lower --rate."
				     : " Use a lower --rate.";

	if (missing > 0)
		tally_printf(notes,
			     "%" PRIu64 " samples were lost and about %" PRIu64
			     " throttled; they are not in the table.%s",
			     facts->lost, facts->throttled,
			     percent_of(missing, profile->total + missing) >= NOTABLE_PERCENT
				     ? advice
				     : "");
}

static void note_delay(struct tally *notes, const char *what, uint64_t delay_ms, const char *how)
{
	if (delay_ms > 0)
		tally_printf(notes, "%s %s s %s, as kticks did not get to run in time.", what,
			     fixed_point(scale(delay_ms, 1, 100), 1).text, how);
}

void note_delays(struct tally *notes, const struct facts *facts)
{
	bool is_sum = facts->inputs > 1;

	note_delay(notes, is_sum ? "In all, the windows opened" : "The window opened",
		   facts->late_ms, "late");
	note_delay(notes, is_sum ? "In all, the windows ran" : "The window ran", facts->overrun_ms,
		   "long");
}

void note_missing_time(struct tally *notes, const struct profile *profile)
{
	const struct facts *facts = &profile->facts;

	note_delays(notes, facts);
	note_lost(notes, profile);
	note_uncounted(notes, profile);
	/* Except in a window with no reset, the ticks and the times start at different moments. */
	if (facts->source && facts->span == SPAN_WINDOW && facts->kernel.mode <= MODE_TIMER &&
	    !warnings_have(&profile->warnings, WARNING_RESET))
		note_shortfall(notes, profile);
}

uint64_t ticks_of_reading(const struct profile *profile)
{
	const struct facts *facts = &profile->facts;
	uint64_t ticks = 0;

	if (!source_can(facts->source, IS_CUMULATIVE) || facts->kernel.mode > MODE_TIMER)
		return 0;
	for (size_t i = 0; i < profile->function_count; i++)
		if (profile->functions[i].roles & ROLE_READS_HISTOGRAM)
			ticks += profile->functions[i].ticks;
	/* Others call those functions too, but ours cannot exceed our own time in the kernel. */
	return facts->own_ms && facts->period_ns
		       ? min_u64(ticks, scale(facts->own_ms, 1000000, facts->period_ns))
		       : ticks;
}
