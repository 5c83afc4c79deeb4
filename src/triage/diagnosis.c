#include "triage/diagnosis.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/memory.h"
#include "profile/thin.h"

const char *const class_names[CLASS_COUNT] = {
	"limit", "stall", "loss", "cost", "symptom", "fact"
};

void finding_deinit(struct finding *finding)
{
	free(finding->subject);
	text_deinit(&finding->title);
	text_deinit(&finding->evidence);
	text_deinit(&finding->advice);
	text_deinit(&finding->command);
	for (size_t i = 0; i < COUNT_OF(finding->details); i++)
		text_deinit(&finding->details[i]);
}

void set_subject(struct finding *finding, const char *name)
{
	free(finding->subject);
	finding->subject = copy_string(name);
}

void set_place(struct finding *finding, const char *name)
{
	snprintf(finding->place.text, sizeof finding->place.text, "%s", name);
}

void make_fact(struct finding *finding)
{
	finding->class = CLASS_FACT;
	finding->is_alarm = false;
}

struct short_text rate_of(const struct diagnosis *diagnosis, uint64_t count)
{
	return short_number(traffic_rate(diagnosis->traffic, count));
}

bool is_at_least_per_second(const struct diagnosis *diagnosis, uint64_t count, uint64_t rate)
{
	return traffic_rate(diagnosis->traffic, count) >= rate;
}

unsigned percent_of_cpu(const struct diagnosis *diagnosis, uint64_t milliseconds)
{
	return (unsigned)min_u64(scale(milliseconds, 100, diagnosis->traffic->duration_ms),
				 UINT64_C(100) * MAX_CPUS);
}

unsigned whole_percent(unsigned tenths)
{
	return (tenths + 5) / 10;
}

unsigned share_of(uint64_t part, uint64_t whole)
{
	return (unsigned)min_u64(scale(part, WHOLE, whole), WHOLE);
}

unsigned overload_of(const struct cpu *cpu)
{
	return (unsigned)less(cpu->load.busy, SATURATED);
}

bool function_has_name(const struct function *function)
{
	return function && !function_is_nameless(function) && !function_is_joined(function) &&
	       !function_is_outside(function);
}

bool is_heavy(struct share share, unsigned threshold)
{
	return share.work->load >= MOSTLY_IDLE && share.percent >= threshold;
}

bool tell_share(struct finding *finding, struct share share)
{
	const struct work *work = share.work;
	size_t cpus = work->profile->counters.grids[COUNTER_CPU_TIMES].labels.count;
	bool names_cpu = work->cpu && cpus > 1;

	finding->magnitude = share_of(share.ticks, work->ticks);
	text_printf(&finding->evidence, "%u%% of %s%s%s time", share.percent,
		    names_cpu ? work->cpu->name.text : "", names_cpu ? "'s " : "",
		    work->is_excerpt ? "the listed" : "busy");
	if (function_has_name(share.top))
		text_printf(&finding->evidence, ", most in %s", share.top->name);
	if (share.top && share.asker && function_is_in_module(share.asker) &&
	    share.asker->subsystem != share.top->subsystem) {
		text_add(&finding->evidence, ", for ");
		add_function_label(&finding->evidence, share.asker);
	}
	return true;
}

bool names_payer(struct share share)
{
	return function_has_name(share.payer) && !function_is_helper(share.payer) &&
	       share.payer != share.top;
}

bool has_whole_chains(const struct profile *profile)
{
	return profile->chains.count > 0 && !has_register_callers(profile);
}

void add_hottest(struct text *evidence, const struct diagnosis *diagnosis, struct view view)
{
	const uint64_t fewest_ticks = 20;
	struct work work = work_of(&diagnosis->charger, view);

	if (work.ticks >= fewest_ticks && diagnosis->profile->facts.kernel.mode <= MODE_TIMER) {
		struct share share = of_heaviest(&work, BY_SUBSYSTEM, 0, tells_subsystem);

		if (!share.label)
			share = of_heaviest(&work, BY_SUBSYSTEM, 0, NULL);
		text_printf(evidence, "; %u%% of its ticks are in %s", share.percent, share.label);
		if (!function_is_nameless(share.top) && !function_is_outside(share.top))
			text_printf(evidence, ", most in %s", share.top->name);
	}
	work_deinit(&work);
}
