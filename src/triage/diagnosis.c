#include "triage/diagnosis.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

void set_detail(struct finding *finding, size_t index, const char *word)
{
	free(finding->details[index]);
	finding->details[index] = copy_string(
		word[0] != '-' && word[strspn(word, PLAIN_CHARACTERS)] == '\0' ? word : "NAME");
}

struct digits rate_of(const struct diagnosis *diagnosis, uint64_t count)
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

static bool is_any(const struct function *function)
{
	return function != NULL;
}

void add_hottest(struct text *evidence, const struct profile *profile, struct view view)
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

bool describe_busiest(const struct diagnosis *diagnosis, struct finding *finding)
{
	text_printf(&finding->evidence, "the busiest, CPU%s, is %u%% busy", diagnosis->busiest_cpu,
		    whole_percent(diagnosis->busiest.busy));
	return true;
}
