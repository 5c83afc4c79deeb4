/* A snapshot is held against the limits before it is parsed, which takes far more memory than its
 * text. */
#include <string.h>

#include "base/parse.h"
#include "snapshot/snapshot.h"

enum item { FUNCTIONS, SPOTS, CHAINS, LABEL_SETS, MODULES, ITEM_COUNT };

static const struct {
	uint32_t most;
	const char *name;
} limits[ITEM_COUNT] = {
	[FUNCTIONS] = { MAX_FUNCTIONS, "functions" },
	[SPOTS] = { MAX_PLACES, "spots" },
	[CHAINS] = { MAX_CHAINS, "call chains" },
	[LABEL_SETS] = { MAX_LABEL_SETS, "sets of labels" },
	[MODULES] = { MAX_MODULES, "modules" },
};

/* Within the line. */
static const char *skip_words(const char *text, size_t count)
{
	for (text += strspn(text, " \t"); count > 0; count--) {
		text += strcspn(text, " \t\n");
		text += strspn(text, " \t");
	}
	return text;
}

static void count_record(size_t *counts, struct tally *chains, const char *record)
{
	const char *spots = "";

	if (starts_with(record, "fn ")) {
		counts[FUNCTIONS]++;
		spots = skip_words(record, 5);
	} else if (starts_with(record, "more ")) {
		spots = skip_words(record, 1);
	} else if (starts_with(record, "chain ")) {
		const char *callers = skip_words(record, 3);

		counts[SPOTS]++;
		counts[CHAINS] = tally_add(chains, callers, strcspn(callers, "\n"), 0) + 1;
	}
	for (; *spots && *spots != '\n'; spots = skip_words(spots, 1))
		counts[SPOTS]++;
	counts[LABEL_SETS] += starts_with(record, "labels");
	counts[MODULES] += starts_with(record, "module ");
}

void check_snapshot_size(const char *records, struct input *input)
{
	size_t counts[ITEM_COUNT] = { 0 };
	struct tally chains = { 0 };

	/* It takes more bytes than this to pass any limit, and most snapshots are far smaller. */
	if (!records || strlen(records) < MAX_MODULES * strlen("module a 0 0"))
		return;
	for (input->line_number = 1; records && !input->failed; input->line_number++) {
		count_record(counts, &chains, records);
		for (size_t item = 0; item < ITEM_COUNT; item++)
			if (counts[item] > limits[item].most)
				input_fail_over_limit(input, limits[item].most, limits[item].name);
		records = strchr(records, '\n');
		records = records ? records + 1 : NULL;
	}
	tally_deinit(&chains);
}
