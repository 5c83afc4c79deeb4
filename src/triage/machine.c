/* The findings about the memory, the storage and the clock of the CPUs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "system/machine_files.h"
#include "triage/measures.h"

/* Per second. */
enum { MANY_MAJOR_FAULTS = 100, MANY_SCANNED = 1000 };
/* Of the highest clock. */
enum { LOW_CLOCK_PERCENT = 70 };

static uint64_t paging(const struct traffic *traffic, const char *patterns)
{
	return grid_sum_matching(&traffic->counters->grids[COUNTER_VMSTAT], patterns, NULL);
}

static void add_free_memory(struct text *evidence, const struct counters *counters)
{
	uint64_t total = counters_row(counters, COUNTER_MEMINFO, "MemTotal:"),
		 available = counters_row(counters, COUNTER_MEMINFO, "MemAvailable:");

	if (available == 0)
		available = counters_row(counters, COUNTER_MEMINFO, "MemFree:");
	if (total)
		text_printf(evidence, "; %" PRIu64 " of %" PRIu64 " MiB are free now",
			    available / 1024, total / 1024);
}

bool measure_oom(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	const char *victim = NULL;
	uint64_t logged = grid_sum_matching(&traffic->counters->grids[COUNTER_KERNEL_LOG],
					    "killed*", &victim);
	uint64_t kills = max_u64(logged, paging(traffic, "oom_kill"));

	finding->magnitude = WHOLE;
	if (!traffic->is_window)
		make_fact(finding);
	text_printf(&finding->evidence, "the kernel killed %" PRIu64 " process%s", kills,
		    kills == 1 ? "" : "es");
	if (victim)
		text_printf(&finding->evidence, kills == 1 ? ", %s" : ", above all %s",
			    victim + strlen(KILLED_ROW));
	add_free_memory(&finding->evidence, traffic->counters);
	return kills > 0;
}

/* Reading a large file faults as often, but not on pages that were here a moment ago. */
bool measure_thrashing(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	uint64_t faults = paging(traffic, "pgmajfault");
	bool comes_back = release_before(traffic->release, 3, 15, 0)
				  ? is_at_least_per_second(diagnosis, paging(traffic, "pgscan*"),
							   MANY_SCANNED)
				  : paging(traffic, "workingset_refault* pswpin") >= faults / 2;

	finding->magnitude = traffic->busiest->load.system + traffic->busiest->load.iowait;
	text_printf(&finding->evidence, "%s page faults/s read back what was dropped to make room",
		    rate_of(diagnosis, faults).text);
	add_free_memory(&finding->evidence, traffic->counters);
	return comes_back && is_at_least_per_second(diagnosis, faults, MANY_MAJOR_FAULTS) &&
	       finding->magnitude >= WHOLE / 5;
}

bool measure_failed_allocations(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct counters *counters = diagnosis->traffic->counters;
	uint64_t count = counters_row(counters, COUNTER_KERNEL_LOG, FAILED_ALLOCATIONS_ROW);

	/* The kernel logs only a few, so how many there were is not known. */
	finding->magnitude = WHOLE / 2;
	text_printf(&finding->evidence, "the kernel logged %" PRIu64, count);
	add_free_memory(&finding->evidence, counters);
	return count > 0;
}

/* Packets go on meanwhile, but the programs that serve them may not. */
bool measure_storage_wait(const struct diagnosis *diagnosis, struct finding *finding)
{
	finding->is_alarm = false;
	finding->magnitude = diagnosis->cpu->load.iowait / 10;
	text_printf(&finding->evidence, "%u%% of its time, which only looks idle",
		    whole_percent(diagnosis->cpu->load.iowait));
	return diagnosis->cpu->load.iowait >= MOSTLY_IDLE;
}

/* A policy is named after the first of its CPUs. NOT_FOUND if there is none. */
static size_t policy_of(const struct grid *clocks, const struct cpu *cpu)
{
	size_t row = NOT_FOUND;

	for (uint64_t first = min_u64(decimal_or_zero(cpu->label), MAX_CPUS) + 1;
	     row == NOT_FOUND && first-- > 0;) {
		char label[sizeof "policy" + 20];

		snprintf(label, sizeof label, "policy%" PRIu64, first);
		row = tally_find_string(&clocks->labels, label);
	}
	return row;
}

/* Over a span, a device's row counts the intervals at whose end it slowed the CPU. */
static bool is_mostly_cooled(const struct profile *profile)
{
	const struct grid *devices = &profile->counters.grids[COUNTER_COOLING];

	for (size_t row = 0; row < devices->labels.count; row++)
		if (grid_value(devices, row, 0) > profile->facts.inputs / 2)
			return true;
	return false;
}

bool measure_cpu_clock(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct grid *clocks = &traffic->counters->grids[COUNTER_CLOCKS];
	size_t row = policy_of(clocks, traffic->busiest);
	const char *words[CLOCK_WORDS];
	uint64_t mhz, highest;
	char *copy;

	if (row == NOT_FOUND || (traffic->most_busy < SATURATED && !has_notable_speed(traffic)))
		return false;
	copy = grid_row_words(&clocks->rows[row], words, CLOCK_WORDS);
	mhz = scale(grid_value(clocks, row, 1), 1, grid_value(clocks, row, 0));
	mhz = mhz ? mhz : decimal_or_zero(words[CLOCK_NOW]) / 1000;
	highest = decimal_or_zero(words[CLOCK_HIGHEST]) / 1000;
	finding->magnitude = share_of(less(highest, mhz), highest);
	if (traffic->most_busy < SATURATED)
		make_fact(finding);
	set_subject(finding, traffic->busiest->name.text);
	text_add(&finding->details[0], tally_string(&clocks->labels, row));
	text_printf(&finding->title, "%s runs at %" PRIu64 " of its %" PRIu64 " MHz",
		    finding->subject, mhz, highest);
	if (is_mostly_cooled(diagnosis->profile)) {
		text_add(&finding->evidence, "it is slowed down to keep it cool");
	} else if (percent_of(decimal_or_zero(words[CLOCK_ALLOWED]) / 1000, highest) - 1 <
		   LOW_CLOCK_PERCENT) {
		finding->variant = "capped";
		text_add(&finding->evidence, "scaling_max_freq allows no more");
	} else {
		finding->variant = equal(words[CLOCK_GOVERNOR], "performance") ? NULL : "governor";
		text_printf(&finding->evidence, "its governor is %s",
			    words[CLOCK_GOVERNOR][0] ? words[CLOCK_GOVERNOR] : "not known");
	}
	free(copy);
	return mhz > 0 && mhz <= scale(highest, LOW_CLOCK_PERCENT, 100);
}
