#include "sources/labels.h"

#include <string.h>

#include "base/parse.h"

void label_sets_deinit(struct label_sets *sets)
{
	tally_deinit(&sets->values);
	tally_deinit(&sets->sets);
	sets->latest = 0;
}

static bool are_equal(const char *a, const char *b)
{
	return a == b || (a && b && strcmp(a, b) == 0);
}

/*
 * Equal values become equal pointers, so the struct itself can be the key. Samples come in runs
 * from one CPU and process, so only what differs from the latest set is looked up.
 */
uint32_t label_sets_add(struct label_sets *sets, const struct labels *labels)
{
	struct labels own = *label_sets_get(sets, sets->latest);
	bool differs = false, knows_any = false;

	for (size_t label = 0; label < LABEL_COUNT; label++) {
		const char *value = labels->values[label];

		if (!are_equal(value, own.values[label])) {
			own.values[label] =
				value && value[0] ? tally_intern(&sets->values, value) : NULL;
			differs = true;
		}
		knows_any |= own.values[label] != NULL;
	}
	if (differs)
		sets->latest =
			knows_any ? (uint32_t)tally_add(&sets->sets, &own, sizeof own, 0) + 1 : 0;
	return sets->latest;
}

const struct labels *label_sets_get(const struct label_sets *sets, uint32_t number)
{
	static const struct labels unknown;

	return number ? sets->sets.entries[number - 1].key : &unknown;
}

int compare_labels(const struct labels *a, const struct labels *b)
{
	int order = 0;

	for (size_t label = 0; label < LABEL_COUNT && order == 0; label++)
		order = strcmp(a->values[label] ? a->values[label] : "",
			       b->values[label] ? b->values[label] : "");
	return order;
}

bool is_softirq_thread(const char *process)
{
	return starts_with(process, "ksoftirqd");
}

bool is_bystander(const struct labels *labels)
{
	const char *process = labels->values[LABEL_PROCESS],
		   *context = labels->values[LABEL_CONTEXT];

	return process && context &&
	       (equal(context, CONTEXT_IRQ) ||
		(equal(context, CONTEXT_SOFTIRQ) && !is_softirq_thread(process)));
}
