/* The engine: every row on every subject of its kind, one pass of explaining, and one order. */
#include "triage/findings.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "triage/checks.h"
#include "triage/measures.h"
#include "triage/speed.h"

/* Fewer ticks prove nothing. */
#define FEWEST_TICKS 50
#define LEAST_LISTED_PERCENT 20
/* So many can each dominate one CPU. */
#define RANKS 3
/* Several CPUs that add up to this much in the kernel matter, though none is loaded. */
#define LOADED_TOGETHER 1500
/* A cost explains no other that is more than this many times as large. */
#define LARGEST_EXPLAINED 4

struct engine {
	struct findings *findings;
	struct diagnosis diagnosis;
	struct work *works;
	size_t work_count;
	/* The magnitude, plus one, of the largest that replaces or explains a group at a place. */
	struct tally replacers, explainers;
};

/* The top of a call graph may show only a hundredth of the ticks. */
static void leave_out_unlisted(struct work *work)
{
	uint64_t unlisted = of_label(work, OWN, BY_SUBSYSTEM, UNLISTED_FUNCTION).ticks;

	work->is_excerpt = work->profile->chains.count > 0 &&
			   percent_of(unlisted, work->ticks) > 100 - LEAST_LISTED_PERCENT;
	work->ticks -= work->is_excerpt ? unlisted : 0;
}

/* The ticks of each loaded CPU, where the samples tell their CPU. Else those of all together. */
static void find_works(struct engine *engine)
{
	const struct profile *profile = engine->diagnosis.profile;
	const struct traffic *traffic = engine->diagnosis.traffic;
	struct work *works = engine->works = works_by_cpu(&engine->diagnosis.charger), all;

	all = work_of(&engine->diagnosis.charger, (struct view){ 0 });
	engine->findings->paging_ticks = of_role(&all, INCLUSIVE, ROLE_PAGES).ticks;
	for (size_t i = 0; i < traffic->cpu_count; i++) {
		struct work work = works[i];

		work.cpu = &traffic->cpus[i];
		work.load = work.cpu->load.kernel;
		if (work.load >= LOADED && work.ticks >= FEWEST_TICKS)
			works[engine->work_count++] = work;
		else
			work_deinit(&work);
	}
	all.load = traffic->busiest->load.known ? traffic->most_kernel
						: share_of(all.ticks, profile->total);
	/* Nobody posts a listing of a machine that is not busy, unless it shows nearly all idle. */
	if (source_can(profile->facts.source, IS_LISTING) &&
	    all.load >= LEAST_LISTED_PERCENT * 10) {
		all.load = (unsigned)max_u64(all.load, SATURATED);
		leave_out_unlisted(&all);
	}
	if (engine->work_count == 0 &&
	    (all.load >= LOADED || traffic->together.kernel >= LOADED_TOGETHER) &&
	    all.ticks >= FEWEST_TICKS)
		works[engine->work_count++] = all;
	else
		work_deinit(&all);
}

/* Sets subject `index` of a kind, and the finding's place. Its name, or NULL after the last. */
static const char *find_subject(struct engine *engine, enum subject_kind kind, size_t index,
				struct finding *finding)
{
	struct diagnosis *diagnosis = &engine->diagnosis;
	const struct traffic *traffic = diagnosis->traffic;

	if (kind == EACH_CPU && index < traffic->cpu_count) {
		diagnosis->cpu = &traffic->cpus[index];
		finding->place = diagnosis->cpu->name;
		return diagnosis->cpu->name.text;
	}
	if (kind == EACH_RANK) {
		diagnosis->rank = index % RANKS;
		index /= RANKS;
	}
	if ((kind == EACH_WORK || kind == EACH_RANK) && index < engine->work_count) {
		diagnosis->work = &engine->works[index];
		finding->place = diagnosis->work->cpu ? diagnosis->work->cpu->name : finding->place;
		return diagnosis->work->cpu ? diagnosis->work->cpu->name.text : "CPU";
	}
	if (kind == EACH_LINE && index < traffic->interrupts->labels.count)
		return tally_string(&traffic->interrupts->labels, diagnosis->line = index);
	if (kind == EACH_PROCESS && index < diagnosis->culprits->count)
		return (diagnosis->process = &diagnosis->culprits->list[index])->name;
	if (kind == EACH_LINK && index < traffic->network.names.count) {
		diagnosis->link = &traffic->network.links[index];
		set_place(finding, diagnosis->link->name);
		return diagnosis->link->name;
	}
	if (kind == EACH_STALL && index < traffic->counters->grids[COUNTER_STALLS].labels.count) {
		diagnosis->stall = index;
		return "CPU";
	}
	if (kind == EACH_PIPE && index < traffic->pipes.count) {
		diagnosis->pipe = &traffic->pipes.list[index];
		set_place(finding, diagnosis->pipe->link->name);
		return diagnosis->pipe->link->name;
	}
	if (kind == EACH_LOSS && index < diagnosis->ledger->loss_count)
		return (diagnosis->loss = &diagnosis->ledger->losses[index])->where;
	return kind == EACH_MACHINE && index == 0 ? "CPU" : NULL;
}

/* The count of a group at a place, or with "*" at any. It may move when another is asked for. */
static uint64_t *claim_on(struct tally *claims, unsigned group, const char *place)
{
	char *key = format_string("%u %s", group, place);
	size_t number = tally_add_string(claims, key, 0);

	free(key);
	return &claims->entries[number].count;
}

static void stake_claims(struct tally *claims, unsigned groups, const struct finding *finding)
{
	for (unsigned group = 1; group <= groups; group <<= 1) {
		for (size_t i = 0; groups & group && i < 2; i++) {
			uint64_t *claim = claim_on(claims, group, i ? "*" : finding->place.text);

			*claim = max_u64(*claim, finding->magnitude + 1);
		}
	}
}

/* Findings are related if they have one place, or if either has none. */
static bool is_claimed(struct tally *claims, const struct finding *finding)
{
	const char *place = finding->place.text[0] ? finding->place.text : "*";
	uint64_t least = finding->class == CLASS_COST ? finding->magnitude / LARGEST_EXPLAINED : 0;

	return *claim_on(claims, finding->group, "") > least ||
	       *claim_on(claims, finding->group, place) > least;
}

static void run_check(struct engine *engine, const struct check *check)
{
	struct findings *findings = engine->findings;

	for (size_t index = 0;; index++) {
		struct finding finding = { check->id,
					   .class = check->class,
					   .is_alarm = check->class != CLASS_FACT,
					   .check = check,
					   .group = check->group,
					   .replaces = check->replaces };
		const char *name = find_subject(engine, check->kind, index, &finding);
		const struct loss *loss = check->kind == EACH_LOSS ? engine->diagnosis.loss : NULL;

		if (!name)
			return;
		if (loss && (!equal(loss->cause, check->id) || loss->is_harmless))
			continue;
		set_subject(&finding, check->subject ? check->subject : name);
		if (!check->measure(&engine->diagnosis, &finding)) {
			finding_deinit(&finding);
			continue;
		}
		stake_claims(&engine->replacers, finding.replaces, &finding);
		stake_claims(&engine->explainers, finding.is_alarm ? check->explains : 0, &finding);
		findings->list = grow(findings->list, findings->count, sizeof finding);
		findings->list[findings->count++] = finding;
	}
}

/* Causes come before symptoms, and those before facts. Among each, the larger comes first. */
static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;
	int order = compare_u64(max_u64(a->class, CLASS_COST), max_u64(b->class, CLASS_COST));

	order = order ? order : compare_u64(b->magnitude, a->magnitude);
	order = order ? order : compare_u64(a->class, b->class);
	order = order ? order : strcmp(a->id, b->id);
	order = order ? order : strcmp(a->subject, b->subject);
	return order ? order : strcmp(a->place.text, b->place.text);
}

/* A module or a rule list that loads several CPUs is told once, where it is worst. */
static void explain_and_order(struct engine *engine)
{
	struct findings *findings = engine->findings;
	struct tally told = { 0 };
	size_t count = findings->count;

	for (size_t i = 0; i < count; i++) {
		struct finding *finding = &findings->list[i];

		if (is_claimed(&engine->replacers, finding))
			finding->class = CLASS_COUNT;
		else if (finding->is_alarm && is_claimed(&engine->explainers, finding))
			finding->class = CLASS_SYMPTOM;
	}
	sort(findings->list, count, sizeof *findings->list, compare_findings);
	findings->count = 0;
	for (size_t i = 0; i < count; i++) {
		struct finding *finding = &findings->list[i];

		tally_printf(&told, "%s %s", finding->id, finding->subject);
		if (finding->class < CLASS_COUNT && told.count > findings->count)
			findings->list[findings->count++] = *finding;
		else
			finding_deinit(finding);
	}
	tally_deinit(&told);
}

/* What is said once, about the whole, goes with the finding that leads. */
static void put_in_words(struct findings *findings)
{
	const struct traffic *traffic = &findings->traffic;
	bool is_speed_untold = is_full_of_packets(traffic) && has_notable_speed(traffic);

	if (equal(findings->list[0].id, "not-cpu"))
		tell_room(traffic, findings->list);
	for (size_t i = 0; i < findings->count; i++) {
		struct finding *finding = &findings->list[i];

		if (is_speed_untold && finding->check->explains & OVERFLOW &&
		    finding->class != CLASS_STALL) {
			text_printf(&finding->evidence, "; the CPU is full at %s",
				    speed_of(traffic, traffic->bytes).text);
			is_speed_untold = false;
		}
		word_finding(finding, traffic);
	}
}

void diagnose(struct findings *findings, const struct profile *profile)
{
	struct engine engine = { findings,
				 .diagnosis = { profile, &findings->traffic, &findings->ledger,
						&findings->culprits } };

	*findings = (struct findings){ 0 };
	charger_init(&engine.diagnosis.charger, profile);
	traffic_measure(&findings->traffic, profile);
	ledger_draw_up(&findings->ledger, &findings->traffic);
	find_culprits(&findings->culprits, &findings->traffic, profile);
	if (profile->facts.kernel.mode <= MODE_TIMER)
		find_works(&engine);
	findings->kernel_is_loaded = engine.work_count > 0;
	for (const struct check *check = checks; check->id; check++)
		run_check(&engine, check);
	explain_and_order(&engine);
	put_in_words(findings);
	while (engine.work_count > 0)
		work_deinit(&engine.works[--engine.work_count]);
	free(engine.works);
	charger_deinit(&engine.diagnosis.charger);
	tally_deinit(&engine.replacers);
	tally_deinit(&engine.explainers);
}

void findings_deinit(struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++)
		finding_deinit(&findings->list[i]);
	free(findings->list);
	ledger_deinit(&findings->ledger);
	culprits_deinit(&findings->culprits);
	traffic_deinit(&findings->traffic);
	*findings = (struct findings){ 0 };
}

const struct finding *first_alarm(const struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++)
		if (findings->list[i].is_alarm)
			return &findings->list[i];
	return NULL;
}

bool is_sign_of_overload(const char *id)
{
	for (const struct check *check = checks; check->id; check++)
		if (equal(check->id, id))
			return check->group & (NO_FULL_CPU | KERNEL_FILLS | IMBALANCE | OVERFLOW);
	return false;
}
