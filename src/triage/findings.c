#include "triage/findings.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/roles.h"
#include "base/memory.h"
#include "base/ratio.h"
#include "triage/checks.h"

#define FEWEST_TICKS 50

static void measure_load(struct diagnosis *diagnosis)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct profile *profile = diagnosis->profile;
	unsigned most_kernel = 0;

	for (size_t row = 0; row < traffic->cpus->labels.count; row++) {
		struct cpu_load load = cpu_load_of(&traffic->cpus->rows[row]);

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

/* Runs the checks on one topic, and says whether any found something. */
static bool run_checks(struct findings *findings, const struct diagnosis *diagnosis,
		       enum topic topic)
{
	size_t before = findings->count;

	for (const struct check *check = checks; check->id; check++) {
		struct finding finding = { .id = check->id,
					   .is_alarm = check->weight > 0,
					   .weight = check->weight };
		const struct advice *advice = check->advice;

		if (check->topic != topic || !check->test(diagnosis, &finding))
			continue;
		while (advice->holds && !advice->holds(diagnosis))
			advice++;
		finding.advice = advice->text;
		findings->list = grow(findings->list, findings->count, sizeof finding);
		findings->list[findings->count++] = finding;
	}
	return findings->count > before;
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	return a->weight != b->weight ? compare_u64(b->weight, a->weight) : strcmp(a->id, b->id);
}

void diagnose(struct findings *findings, const struct profile *profile,
	      const struct traffic *traffic)
{
	struct diagnosis diagnosis = { .profile = profile, .traffic = traffic };

	*findings = (struct findings){ 0 };
	measure_load(&diagnosis);
	run_checks(findings, &diagnosis, ABOUT_PACKETS);
	if (!run_checks(findings, &diagnosis, ABOUT_CPU))
		run_checks(findings, &diagnosis, FALLBACK);
	sort(findings->list, findings->count, sizeof *findings->list, compare_findings);
}

void findings_deinit(struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++) {
		free(findings->list[i].title);
		free(findings->list[i].evidence);
	}
	free(findings->list);
	*findings = (struct findings){ 0 };
}
