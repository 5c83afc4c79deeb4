#include "triage/findings.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "triage/checks.h"

#define FEWEST_TICKS 50
/* Of findings of one kind, and of CPUs that are looked at one by one. */
enum { MOST_TURNS = 3, MOST_CPUS = 4 };
/* Several CPUs that add up to this much in the kernel matter, though none is loaded. */
#define LOADED_TOGETHER 1500

static void measure_load(struct diagnosis *diagnosis)
{
	const struct grid *cpus = diagnosis->traffic->cpus;

	for (size_t row = 0; row < cpus->labels.count; row++) {
		struct cpu_load load = cpu_load_of(&cpus->rows[row]);

		diagnosis->most_kernel = (unsigned)max_u64(diagnosis->most_kernel, load.kernel);
		if (load.known && (!diagnosis->busiest.known ||
				   cpu_weight(&load) > cpu_weight(&diagnosis->busiest))) {
			diagnosis->busiest = load;
			diagnosis->busiest_cpu = tally_string(&cpus->labels, row);
		}
	}
}

void finding_deinit(struct finding *finding)
{
	text_deinit(&finding->title);
	text_deinit(&finding->evidence);
	text_deinit(&finding->advice);
	for (size_t i = 0; i < FINDING_DETAILS; i++)
		free(finding->details[i]);
}

static void fill_in(struct text *out, const char *pattern, const struct finding *finding)
{
	for (; *pattern; pattern++) {
		const char *detail = *pattern == '%' ? finding->details[*++pattern - '1'] : NULL;

		if (detail)
			text_add(out, detail);
		else
			text_add_char(out, *pattern);
	}
}

/* A kernel of unknown age is most likely recent. */
static bool fits(const struct advice *advice, const struct diagnosis *diagnosis,
		 const struct finding *finding)
{
	const char *release = diagnosis->profile->facts.kernel.release;

	return (!release[0] || !advice->since[0] ||
		release_at_least(release, advice->since[0], advice->since[1], advice->since[2])) &&
	       (!advice->fits || advice->fits(diagnosis, finding));
}

static bool run_check(struct findings *findings, const struct diagnosis *diagnosis,
		      const struct check *check)
{
	struct finding finding = { .id = check->id, .weight = check->weight };
	const struct advice *advice = check->advice;

	if (!check->test(diagnosis, &finding)) {
		finding_deinit(&finding);
		return false;
	}
	while (!fits(advice, diagnosis, &finding))
		advice++;
	fill_in(&finding.advice, advice->text, &finding);
	if (finding.title.length == 0)
		fill_in(&finding.title, check->title, &finding);
	finding.is_alarm = finding.weight != WEIGHT_NO_ALARM;
	findings->list = grow(findings->list, findings->count, sizeof finding);
	findings->list[findings->count++] = finding;
	return true;
}

static bool has_found(const struct findings *findings, const char *id)
{
	for (size_t i = 0; i < findings->count; i++)
		if (equal(findings->list[i].id, id))
			return true;
	return false;
}

static void run_checks(struct findings *findings, struct diagnosis *diagnosis, enum topic topic)
{
	for (const struct check *check = checks; check->id; check++) {
		if (check->topic != topic)
			continue;
		diagnosis->turn = 0;
		if (!has_found(findings, check->id))
			while (run_check(findings, diagnosis, check) && check->may_repeat &&
			       ++diagnosis->turn < MOST_TURNS)
				continue;
		if (topic == ABOUT_SHARE && has_found(findings, check->id))
			return;
	}
}

static void judge_work(struct findings *findings, struct diagnosis *diagnosis, struct work work)
{
	if (work.ticks < FEWEST_TICKS)
		return;
	findings->kernel_is_loaded = true;
	diagnosis->work = &work;
	run_checks(findings, diagnosis, ABOUT_ACTIVITY);
	run_checks(findings, diagnosis, ABOUT_SHARE);
	diagnosis->work = NULL;
}

/* Each of the most loaded CPUs by its own samples, where the samples tell their CPU. */
static void judge_cpus(struct findings *findings, struct diagnosis *diagnosis)
{
	const struct grid *cpus = diagnosis->traffic->cpus;
	bool *is_done = allocate(cpus->labels.count, sizeof *is_done);

	for (size_t turn = 0; turn < MOST_CPUS; turn++) {
		unsigned most = LOADED - 1;
		size_t hottest = NOT_FOUND;
		struct work work;

		for (size_t row = 0; row < cpus->labels.count; row++) {
			if (!is_done[row] && cpu_load_of(&cpus->rows[row]).kernel > most) {
				most = cpu_load_of(&cpus->rows[row]).kernel;
				hottest = row;
			}
		}
		if (hottest == NOT_FOUND)
			break;
		is_done[hottest] = true;
		work = work_of(diagnosis->profile, tally_string(&cpus->labels, hottest));
		work.load = most;
		judge_work(findings, diagnosis, work);
	}
	free(is_done);
}

static void judge_ticks(struct findings *findings, struct diagnosis *diagnosis)
{
	const struct grid *cpus = diagnosis->traffic->cpus;
	struct work all = work_of(diagnosis->profile, NULL);
	uint64_t together = 0;

	if (diagnosis->profile->facts.kernel.mode > MODE_TIMER)
		return;
	judge_cpus(findings, diagnosis);
	if (findings->kernel_is_loaded)
		return;
	for (size_t row = 0; row < cpus->labels.count; row++)
		together += cpu_load_of(&cpus->rows[row]).kernel;
	all.load = diagnosis->busiest.known
			   ? diagnosis->most_kernel
			   : (unsigned)scale(all.ticks, 1000, diagnosis->profile->total);
	/* Nobody posts a listing of a machine that is not busy. */
	if (source_can(diagnosis->profile->facts.source, IS_LISTING))
		all.load = (unsigned)max_u64(all.load, SATURATED);
	all.is_thin = all.load < MOSTLY_IDLE;
	if (all.load >= LOADED || together >= LOADED_TOGETHER)
		judge_work(findings, diagnosis, all);
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;
	int order = compare_u64(b->weight, a->weight);

	if (order == 0)
		order = strcmp(a->id, b->id);
	return order ? order : strcmp(a->title.bytes, b->title.bytes);
}

void diagnose(struct findings *findings, const struct profile *profile)
{
	struct diagnosis diagnosis = { .profile = profile,
				       .traffic = &findings->traffic,
				       .ledger = &findings->ledger,
				       .culprits = &findings->culprits };

	*findings = (struct findings){ 0 };
	traffic_measure(&findings->traffic, profile);
	ledger_draw_up(&findings->ledger, &findings->traffic);
	find_culprits(&findings->culprits, profile);
	measure_load(&diagnosis);
	run_checks(findings, &diagnosis, ABOUT_CPU);
	judge_ticks(findings, &diagnosis);
	if (findings->count == 0)
		run_checks(findings, &diagnosis, FALLBACK);
	run_checks(findings, &diagnosis, ABOUT_PACKETS);
	sort(findings->list, findings->count, sizeof *findings->list, compare_findings);
}

bool is_symptom(const char *id)
{
	for (const struct check *check = checks; check->id; check++)
		if (equal(check->id, id))
			return check->weight <= WEIGHT_OVERFLOW;
	return false;
}

void findings_deinit(struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++)
		finding_deinit(&findings->list[i]);
	free(findings->list);
	ledger_deinit(&findings->ledger);
	culprits_deinit(&findings->culprits);
	*findings = (struct findings){ 0 };
}
