/* The finding that a CPU keeps packets waiting now and then. */
#include <stdlib.h>

#include "base/parse.h"
#include "system/stalls.h"
#include "triage/measures.h"

/* A month's log may have a row for every minute. */
#define MOST_COMPARED 200

static void add_culprit(struct finding *finding, const struct stall *stall)
{
	struct function function = { stall->words[STALL_FUNCTION],
				     .module = stall->words[STALL_MODULE] };
	const char *process = stall->words[STALL_PROCESS];

	if (function.name[0]) {
		/* Without its caller, all that is known is where interrupts came back on. */
		bool is_end = matches_any("*irq_restore *irqrestore *unlock_irq", function.name);

		text_add(&finding->title, is_end ? ", up to " : ", in ");
		add_function_label(&finding->title, &function);
		if (function_is_nameless(&function))
			text_printf(&finding->title, " at 0x%s", stall->words[STALL_ADDRESS]);
		finding->variant = function_is_in_module(&function) ? "module" : "kernel";
		if (is_end)
			finding->variant = "end";
		set_subject(finding,
			    function_is_in_module(&function) ? function.module : function.name);
	} else if (process[0]) {
		text_printf(&finding->title, ", while %s runs", process);
		finding->variant = "process";
		set_subject(finding, process);
	}
	if (function.name[0] && process[0])
		text_printf(&finding->evidence, "; the task was %s", process);
}

/* A span has a row for each window. */
static uint64_t count_alike(const struct grid *stalls, const struct stall *stall)
{
	size_t word = stall->words[STALL_FUNCTION][0] ? STALL_FUNCTION : STALL_PROCESS;
	uint64_t count = 0;

	for (size_t row = 0; row < stalls->labels.count; row++) {
		struct stall other = stall_at(stalls, row);

		if (other.ms && equal(other.words[word], stall->words[word]))
			count += decimal_or_zero(other.words[STALL_COUNT]);
		free(other.copy);
	}
	return count;
}

/* Its culprit then dominates the ticks too, which says less, and is no cost for each packet. */
static void replace_shares(const struct traffic *traffic, struct finding *finding,
			   const struct stall *stall)
{
	uint64_t total_ms = scale(stall->ms, decimal_or_zero(stall->words[STALL_COUNT]), 1);

	for (const struct cpu *cpu = traffic->cpus; cpu < traffic->cpus + traffic->cpu_count;
	     cpu++) {
		if (equal(cpu->label, stall->words[STALL_CPU]) &&
		    share_of(total_ms, traffic->duration_ms) >= cpu->load.kernel * 2 / 3) {
			set_place(finding, cpu->name.text);
			finding->replaces = A_MODULE | A_SUBSYSTEM | A_FUNCTION;
		}
	}
}

bool measure_stall(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct grid *stalls = &diagnosis->traffic->counters->grids[COUNTER_STALLS];
	struct stall stall = stall_at(stalls, diagnosis->stall);
	const char *kind = stall.words[STALL_KIND], *cpu = stall.words[STALL_CPU];
	uint64_t period_ms = decimal_or_zero(stall.words[STALL_PERIOD_MS]);
	uint64_t count = stall.ms && diagnosis->stall < MOST_COMPARED
				 ? count_alike(stalls, &stall)
				 : decimal_or_zero(stall.words[STALL_COUNT]);

	/* A call breaks up from a fifth of a second. */
	finding->magnitude = share_of(stall.ms, 200 + stall.ms);
	text_printf(&finding->title, "%s%s stalls for %" PRIu64 " ms", cpu[0] ? "CPU" : "A CPU",
		    cpu, stall.ms);
	if (period_ms)
		text_printf(&finding->title, " every %s s",
			    fixed_point(scale(period_ms, 1, 100), 1).text);
	text_printf(&finding->evidence, "%s, %" PRIu64 " time%s",
		    equal(kind, holdup_names[HOLDS_SOFTIRQS]) ? "softirqs could not run"
		    : equal(kind, holdup_names[HOLDS_INTERRUPTS])
			    ? "interrupts were off"
			    : "packet threads were kept waiting",
		    count, count == 1 ? "" : "s");
	add_culprit(finding, &stall);
	replace_shares(diagnosis->traffic, finding, &stall);
	free(stall.copy);
	return stall.ms > 0;
}
