/* What must hold for any kernel and any counts, tried on seeded random ones. */
#include "load.h"
#include "support.h"

#include <stdlib.h>

#include "analysis/compare.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "profile/assemble.h"
#include "profile/sum.h"
#include "profile/thin.h"
#include "snapshot/snapshot.h"
#include "sources/histogram.h"
#include "sources/sources.h"

enum { TRIALS = 40, SYMBOLS = 3000, HITS = 40, STEXT = 0x100000 };

struct kernel {
	char *lines[SYMBOLS + 2];
	uint32_t size, shift, buckets;
	uint32_t *counts;
	uint64_t seed;
};

static void add_ticks(struct kernel *kernel, uint32_t most)
{
	for (int i = 0; i < HITS; i++)
		kernel->counts[random_below(&kernel->seed, kernel->buckets)] +=
			random_below(&kernel->seed, most);
}

/* Mostly functions, with aliases, padding, data, absolute symbols and repeated names among them. */
static void make_kernel(struct kernel *kernel, uint64_t seed)
{
	uint32_t address = STEXT;

	*kernel = (struct kernel){ .seed = seed, .shift = (uint32_t)seed % 9 };
	kernel->lines[0] = format_string("%08x T _stext\n", address);
	for (size_t i = 1; i <= SYMBOLS; i++) {
		uint32_t kind = random_below(&kernel->seed, 200);

		address += kind < 20 ? 0 : 1 + random_below(&kernel->seed, 100);
		if (kind > 180)
			kernel->lines[i] =
				format_string("%08x t __pfx_f%zu\n", address, (i + 1) % 2000);
		else
			kernel->lines[i] = format_string("%08x %c f%zu\n", address,
							 kind == 50   ? 'A'
							 : kind == 51 ? 'r'
								      : 'T',
							 i % 2000);
	}
	kernel->size = address + 7 - STEXT;
	kernel->lines[SYMBOLS + 1] = format_string("%08x T _etext\n", STEXT + kernel->size);
	kernel->buckets = kernel->size >> kernel->shift;
	kernel->counts = allocate(kernel->buckets, sizeof *kernel->counts);
	add_ticks(kernel, UINT32_MAX);
}

static void free_kernel(struct kernel *kernel)
{
	for (size_t i = 0; i < COUNT_OF(kernel->lines); i++)
		free(kernel->lines[i]);
	free(kernel->counts);
}

static void shuffle_map(struct kernel *kernel)
{
	/* Sometimes only a few lines move, which leaves long sorted stretches to be skipped. */
	for (uint32_t swaps = kernel->seed >> 40 & 1 ? 10 : 3 * SYMBOLS; swaps > 0; swaps--) {
		char **a = &kernel->lines[random_below(&kernel->seed, SYMBOLS + 2)], *held = *a;
		char **b = &kernel->lines[random_below(&kernel->seed, SYMBOLS + 2)];

		*a = *b;
		*b = held;
	}
}

static void take_reading(struct reading *reading, const struct kernel *kernel, bool big_endian)
{
	struct text bytes = { 0 };
	struct error error = { 0 };
	struct input input;

	for (uint32_t i = 0; i <= kernel->buckets; i++)
		for (int byte = 0; byte < 4; byte++)
			text_add_char(&bytes,
				      (char)((i ? kernel->counts[i - 1] : 1U << kernel->shift) >>
					     8 * (big_endian ? 3 - byte : byte)));
	*reading = (struct reading){ .kind = READING_FILE, .path = "-" };
	assert_true(input_open(&input, scratch_file(0, &bytes), &error));
	histogram_parse(&reading->samples, &input);
	assert_true(input_close(&input));
	text_deinit(&bytes);
}

/* Uses up `older`, which may be NULL. */
static struct profile profile_of(const struct kernel *kernel, bool big_endian, size_t margin,
				 struct reading *older)
{
	struct text map = { 0 };
	const char *path;
	struct search search = { .root = "", .maps = { &path, 1, false, false }, .margin = margin };
	struct profile profile = { 0 };
	struct symbols symbols = { 0 };
	struct error error = { 0 };
	struct reading newer;

	for (size_t i = 0; i < COUNT_OF(kernel->lines); i++)
		text_add(&map, kernel->lines[i]);
	path = scratch_file(1, &map);
	take_reading(&newer, kernel, big_endian);
	assert_true(profile_resolve(&profile, &symbols, &search, &newer, older, &error));
	profile.symbols_origin = NULL;
	reading_deinit(&newer);
	if (older)
		reading_deinit(older);
	symbols_deinit(&symbols);
	text_deinit(&map);
	return profile;
}

/* Snapshots are written in a fixed order, so equal profiles have equal text. Frees `b`. */
static void assert_same(const struct profile *a, struct profile b)
{
	struct text left = { 0 }, right = { 0 };

	snapshot_format(&left, a, WHOLE_ADDRESSES);
	snapshot_format(&right, &b, WHOLE_ADDRESSES);
	assert_string_equal(left.bytes, right.bytes);
	text_deinit(&left);
	text_deinit(&right);
	profile_deinit(&b);
}

static struct profile through_snapshot(const struct profile *profile)
{
	struct profile copy = { 0 };
	struct error error = { 0 };
	struct text text = { 0 };

	snapshot_format(&text, profile, ADDRESS_STEPS);
	assert_true(snapshot_load(&copy, scratch_file(2, &text), &error));
	text_deinit(&text);
	return copy;
}

static void rows_add_up_to_the_total(void **state)
{
	for (uint64_t seed = 0; seed < TRIALS; seed++) {
		struct kernel kernel;
		struct profile profile;
		struct ranking ranking;
		uint64_t left = 0;

		make_kernel(&kernel, seed);
		profile = profile_of(&kernel, false, MARGIN_NARROW, NULL);
		for (uint32_t i = 0; i < kernel.buckets; i++)
			left += kernel.counts[i];
		rank(&ranking, &profile,
		     &(struct view){ .by = (enum dimension_id)(seed % DIMENSION_COUNT) });
		for (size_t i = 0; i < ranking.count; i++)
			left -= ranking.rows[i].ticks;
		assert_true(left == 0 && ranking.count > 0);
		ranking_deinit(&ranking);
		profile_deinit(&profile);
		free_kernel(&kernel);
	}
}

static void form_changes_nothing(void **state)
{
	for (uint64_t seed = 0; seed < TRIALS; seed++) {
		struct kernel kernel;
		struct profile whole;

		make_kernel(&kernel, seed);
		whole = profile_of(&kernel, false, 0, NULL);
		assert_same(&whole, profile_of(&kernel, false, MARGIN_NARROW, NULL));
		assert_same(&whole, profile_of(&kernel, true, MARGIN_WIDE, NULL));
		assert_same(&whole, through_snapshot(&whole));
		shuffle_map(&kernel);
		assert_same(&whole, profile_of(&kernel, false, MARGIN_NARROW, NULL));
		profile_deinit(&whole);
		free_kernel(&kernel);
	}
}

static struct profile sum_of(const struct profile *parts, size_t count, size_t first, bool by_name)
{
	struct sum sum = { .by_name = by_name };
	struct error error = { 0 };
	struct profile result;

	for (size_t i = 0; i < count; i++)
		assert_true(sum_add(&sum, &parts[(first + i) % count], "part", &error));
	assert_true(sum_finish(&sum, &result, &error));
	sum_deinit(&sum);
	return result;
}

static void deltas_add_up_through_wraps(void **state)
{
	for (uint64_t seed = 0; seed < TRIALS; seed++) {
		struct profile parts[3], whole;
		struct reading first, previous;
		struct kernel kernel;

		make_kernel(&kernel, seed);
		take_reading(&first, &kernel, false);
		for (size_t i = 0; i < COUNT_OF(parts); i++) {
			take_reading(&previous, &kernel, true);
			for (uint32_t bucket = 0; bucket < kernel.buckets; bucket++)
				kernel.counts[bucket] += kernel.counts[bucket] ? 1U << 29 : 0;
			add_ticks(&kernel, 1000);
			parts[i] = profile_of(&kernel, false, MARGIN_NARROW, &previous);
		}
		whole = profile_of(&kernel, false, MARGIN_NARROW, &first);
		whole.facts.inputs = COUNT_OF(parts);
		assert_same(&whole, sum_of(parts, COUNT_OF(parts), 0, false));
		for (size_t i = 0; i < COUNT_OF(parts); i++)
			profile_deinit(&parts[i]);
		profile_deinit(&whole);
		free_kernel(&kernel);
	}
}

static void merge_does_not_depend_on_order(void **state)
{
	static const uint64_t periods[] = { 1003009, 4000000, 0, 1003009, 10000000 };
	struct profile parts[COUNT_OF(periods)], merged;

	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		struct kernel kernel;

		make_kernel(&kernel, i);
		parts[i] = profile_of(&kernel, false, MARGIN_NARROW, NULL);
		parts[i].facts.period_ns = periods[i];
		free_kernel(&kernel);
	}
	merged = sum_of(parts, COUNT_OF(parts), 0, true);
	for (size_t first = 1; first < COUNT_OF(parts); first++)
		assert_same(&merged, sum_of(parts, COUNT_OF(parts), first, true));
	assert_same(&merged, through_snapshot(&merged));
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		profile_deinit(&parts[i]);
	profile_deinit(&merged);
}

/* "hot" has the given percent; the rest fall on 300 functions with a long tail. */
static struct profile draw(uint64_t *seed, uint32_t ticks, uint32_t hot_percent)
{
	struct profile profile = { 0 };
	uint64_t counts[301] = { 0 };

	while (ticks-- > 0)
		counts[random_below(seed, 100) < hot_percent
			       ? 0
			       : 1 + random_below(seed,
						  1 + random_below(seed,
								   1 + random_below(seed, 300)))]++;
	for (size_t i = 0; i < COUNT_OF(counts); i++) {
		char *name = format_string(i ? "f%zu" : "hot", i);
		uint32_t function = profile_add_function(
			&profile, &(struct function){ .name = name, .module = KERNEL_MODULE });

		profile_add_spot(&profile,
				 (struct spot){ .function = function, .count = counts[i] });
		free(name);
	}
	return profile;
}

/* The number of trials out of 200 in which anything was marked, or "hot" was. */
static int marked_trials(uint32_t ticks_b, uint32_t hot_percent_b)
{
	uint64_t seed = 1;
	int marked = 0;

	for (int trial = 0; trial < 200; trial++) {
		struct profile a = draw(&seed, 5000, 5), b = draw(&seed, ticks_b, hot_percent_b);
		struct comparison comparison;
		bool any = false;

		compare_profiles(&comparison, &a, &b, &(struct view){ 0 });
		for (size_t i = 0; i < comparison.count; i++)
			any |= comparison.changes[i].significant &&
			       (hot_percent_b == 5 || comparison.changes[i].label[0] == 'h');
		marked += any;
		comparison_deinit(&comparison);
		profile_deinit(&a);
		profile_deinit(&b);
	}
	return marked;
}

static void compare_marks_changes_but_not_noise(void **state)
{
	int equal_sizes = marked_trials(5000, 5), unequal_sizes = marked_trials(200, 5);

	print_message("false alarms in 200 trials: %d, and %d with unequal totals\n", equal_sizes,
		      unequal_sizes);
	assert_in_range(equal_sizes, 0, 10);
	assert_in_range(unequal_sizes, 0, 10);
	assert_int_equal(marked_trials(5000, 10), 200);
}

static struct profile slow_and_fast(uint64_t *seed)
{
	struct profile parts[] = { draw(seed, 3000, 5), draw(seed, 100, 5) }, merged;

	parts[0].facts.period_ns = 10000000;
	parts[1].facts.period_ns = 1000000;
	merged = sum_of(parts, 2, 0, true);
	profile_deinit(&parts[0]);
	profile_deinit(&parts[1]);
	return merged;
}

static void scaled_counts_are_not_taken_for_samples(void **state)
{
	uint64_t seed = 1;
	size_t marked = 0;

	for (int trial = 0; trial < 40; trial++) {
		struct profile a = slow_and_fast(&seed), b = slow_and_fast(&seed);
		struct comparison comparison;

		compare_profiles(&comparison, &a, &b, &(struct view){ 0 });
		for (size_t i = 0; i < comparison.count; i++)
			marked += comparison.changes[i].significant;
		comparison_deinit(&comparison);
		profile_deinit(&a);
		profile_deinit(&b);
	}
	assert_in_range(marked, 0, 2);
}

enum { MANY_CPUS = 256, FUNCTIONS = 400, SAMPLES_EACH = 2500, DAEMON_SAMPLES = 500 };

/* On every CPU, a daemon, and a storm in which each process has a new name. */
static struct profile stormy_machine(uint64_t *by_function)
{
	struct profile profile = { .facts.source = find_source("sampler") };
	uint64_t seed = 1;

	for (uint32_t i = 0; i < FUNCTIONS; i++)
		profile_add_function(&profile, &(struct function){ .name = fixed_point(i, 0).text,
								   .module = KERNEL_MODULE,
								   .subsystem = "other",
								   .address = (uint64_t)4096 * i,
								   .size = 4096 });
	for (uint32_t i = 0; i < MANY_CPUS * SAMPLES_EACH; i++) {
		struct short_text cpu = fixed_point(i / SAMPLES_EACH, 0),
				  name = fixed_point(i / 20, 0);
		struct labels labels = { { [LABEL_CPU] = cpu.text,
					   [LABEL_PROCESS] = i % SAMPLES_EACH < DAEMON_SAMPLES
								     ? "daemon"
								     : name.text } };
		struct spot spot = { .count = 1, .labels = profile_add_labels(&profile, &labels) };

		spot.function = random_below(&seed, 1 + random_below(&seed, FUNCTIONS));
		spot.offset = random_below(&seed, 4096);
		by_function[spot.function]++;
		profile_add_spot(&profile, spot);
	}
	profile_tidy(&profile);
	return profile;
}

static void many_cpus_and_processes_stay_within_bounds(void **state)
{
	uint64_t by_function[FUNCTIONS] = { 0 }, by_cpu[MANY_CPUS] = { 0 }, daemon = 0, cpu;
	struct profile profile = stormy_machine(by_function);
	struct text saved = { 0 };

	profile_bound(&profile);
	assert_in_range(profile.spot_count, 1, MOST_LABELLED_SPOTS);
	assert_in_range(profile.label_sets.values.count, 1, MANY_CPUS + MOST_PROCESS_NAMES + 1);
	assert_true(warnings_have(&profile.warnings, WARNING_LABELS_JOINED));
	assert_true(warnings_have(&profile.warnings, WARNING_OFFSETS_LOST));
	for (size_t i = 0; i < profile.spot_count; i++) {
		const struct spot *spot = &profile.spots[i];
		const struct labels *labels = profile_labels(&profile, spot);

		assert_true(parse_decimal(labels->values[LABEL_CPU], &cpu));
		by_cpu[cpu] += spot->count;
		by_function[spot->function] -= spot->count;
		daemon += equal(labels->values[LABEL_PROCESS], "daemon") ? spot->count : 0;
	}
	for (size_t i = 0; i < FUNCTIONS; i++)
		assert_int_equal(by_function[i], 0);
	for (size_t i = 0; i < MANY_CPUS; i++)
		assert_int_equal(by_cpu[i], SAMPLES_EACH);
	assert_int_equal(daemon, MANY_CPUS * DAEMON_SAMPLES);
	snapshot_format(&saved, &profile, WHOLE_ADDRESSES);
	assert_in_range(saved.length, 1, 3 << 20);
	assert_same(&profile, through_snapshot(&profile));
	text_deinit(&saved);
	profile_deinit(&profile);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rows_add_up_to_the_total),
		cmocka_unit_test(form_changes_nothing),
		cmocka_unit_test(deltas_add_up_through_wraps),
		cmocka_unit_test(merge_does_not_depend_on_order),
		cmocka_unit_test(many_cpus_and_processes_stay_within_bounds),
		cmocka_unit_test(compare_marks_changes_but_not_noise),
		cmocka_unit_test(scaled_counts_are_not_taken_for_samples),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
