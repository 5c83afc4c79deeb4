/* The ring's records, and what becomes of the addresses in them. */
#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "analysis/own_work.h"
#include "formats/formats.h"
#include "pages/ranking.h"
#include "profile/attribute.h"
#include "sources/dither.h"
#include "sources/perf_events.h"
#include "sources/sources.h"
#include "system/counter_files.h"

#define RING_BYTES 512

enum { LOST = 2, NAME = 3, EXIT = 4, THROTTLE = 5, UNTHROTTLE = 6, FORK = 7, SAMPLE = 9 };
enum { KERNEL = 1, USER = 2 };

struct writer {
	unsigned char data[RING_BYTES];
	uint32_t tail, head;
};

static void put_bytes(struct writer *writer, const void *bytes, size_t length)
{
	for (size_t i = 0; i < length; i++)
		writer->data[writer->head++ % RING_BYTES] = ((const unsigned char *)bytes)[i];
}

static void put_record(struct writer *writer, uint32_t type, uint16_t misc, size_t count,
		       const uint64_t *words)
{
	uint16_t size = (uint16_t)(8 + 8 * count);

	put_bytes(writer, &type, 4);
	put_bytes(writer, &misc, 2);
	put_bytes(writer, &size, 2);
	put_bytes(writer, words, 8 * count);
}

/* Each writer is a CPU. No /proc is at hand, as for processes that are gone. */
static void consume(const struct writer *writers, size_t count, struct samples *samples)
{
	struct processes processes = { .root = "/nonexistent" };
	struct ring rings[2];

	for (size_t cpu = 0; cpu < count; cpu++)
		rings[cpu] = (struct ring){ .data = writers[cpu].data,
					    .size = RING_BYTES,
					    .tail = writers[cpu].tail,
					    .head = writers[cpu].head,
					    .cpu = (uint32_t)cpu,
					    .cpu_label = fixed_point(cpu, 0),
					    .has_chains = true,
					    .times_every_record = true,
					    .period = 1000 };
	rings_consume(rings, count, &processes, samples);
	processes_forget(&processes);
}

static void records_are_read_from_any_position(void **state)
{
	static const uint64_t callers[] = { 0x200, 0x300 };
	struct sample sample;

	/* The positions also pass 2^32. */
	for (uint32_t tail = UINT32_MAX - RING_BYTES + 1; tail != 0; tail += 8) {
		struct writer writer = { .tail = tail, .head = tail };
		struct samples samples = { .width = 1 };

		put_record(&writer, SAMPLE, KERNEL, 10,
			   (uint64_t[]){ 0x100, 0, 0, 6, (uint64_t)-128, 0x100, 0x200, 0x300,
					 (uint64_t)-512, 0x400 });
		put_record(&writer, SAMPLE, USER, 2, (uint64_t[]){ 0x500, 0 });
		put_record(&writer, 77, KERNEL, 1, (uint64_t[]){ 0x600 });
		put_record(&writer, LOST, 0, 2, (uint64_t[]){ 1, 42 });
		put_record(&writer, THROTTLE, 0, 3, (uint64_t[]){ 5000, 1, 1 });
		put_record(&writer, UNTHROTTLE, 0, 3, (uint64_t[]){ 12000, 1, 1 });
		consume(&writer, 1, &samples);
		assert_int_equal(samples.areas->count, 1);
		sample = samples_get(&samples, samples.areas, 0);
		assert_int_equal(sample.address, 0x100);
		assert_int_equal(sample.depth, 2);
		assert_memory_equal(sample.callers, callers, sizeof callers);
		assert_int_equal(samples.lost, 42);
		assert_int_equal(samples.throttled, 7);
		samples_deinit(&samples);
	}
}

static void a_record_of_no_size_does_not_hang(void **state)
{
	struct writer writer = { .head = 64 };

	struct samples samples = { .width = 1 };

	consume(&writer, 1, &samples);
	assert_int_equal(samples.lost, 1);
}

/* A full ring, whose kernel writes again only after the reader has waited so many times. */
static struct {
	uint64_t control[130], data[512];
	int waits, waits_for_record;
} slow_ring;

enum { HEAD = 128 };

static void put_in_slow_ring(uint32_t type, uint64_t count)
{
	struct writer writer = { .head = 0 };

	put_record(&writer, type, KERNEL, 3, (uint64_t[]){ 0x100, count, 0 });
	memcpy((char *)slow_ring.data + slow_ring.control[HEAD] % sizeof slow_ring.data,
	       writer.data, writer.head);
	slow_ring.control[HEAD] += writer.head;
}

/* Takes the place of libc's, so that no test depends on time. */
int poll(void *descriptors, unsigned long count, int timeout_ms)
{
	if (++slow_ring.waits == slow_ring.waits_for_record)
		put_in_slow_ring(LOST, 42);
	return 0;
}

static uint64_t lost_by_slow_ring(size_t records, int waits_for_record)
{
	struct ring ring = { .mapping = (unsigned char *)slow_ring.control,
			     .data = (unsigned char *)slow_ring.data,
			     .size = sizeof slow_ring.data };
	struct perf_events perf = { .rings = &ring, .count = 1, .processes.root = "/nonexistent" };
	struct samples samples = { 0 };
	uint64_t lost;

	memset(&slow_ring, 0, sizeof slow_ring);
	slow_ring.waits_for_record = waits_for_record;
	while (records-- > 0)
		put_in_slow_ring(SAMPLE, 0);
	perf_events_drain(&perf, &samples);
	lost = samples.lost;
	samples_deinit(&samples);
	processes_forget(&perf.processes);
	return lost;
}

static void a_full_ring_is_awaited_until_it_tells_its_loss(void **state)
{
	assert_int_equal(lost_by_slow_ring(127, 1), 42);
	assert_int_equal(slow_ring.waits, 1);
	assert_int_equal(lost_by_slow_ring(127, 20), 42);
	assert_int_equal(slow_ring.waits, 20);
	/* One that stays silent is given up, and one with room is not waited for. */
	assert_int_equal(lost_by_slow_ring(127, 1000), 0);
	assert_int_equal(lost_by_slow_ring(10, 1), 0);
	assert_int_equal(slow_ring.waits, 0);
}

static uint64_t pair(uint32_t first, uint32_t second)
{
	uint64_t word;

	memcpy(&word, (uint32_t[]){ first, second }, sizeof word);
	return word;
}

/* Its address is its time. */
static void put_sample(struct writer *writer, uint64_t time, uint32_t pid, uint32_t thread)
{
	put_record(writer, SAMPLE, KERNEL, 4, (uint64_t[]){ time, pair(pid, thread), time, 0 });
}

static void put_name(struct writer *writer, uint64_t time, uint32_t pid, uint32_t thread,
		     const char *name)
{
	uint64_t words[] = { pair(pid, thread), 0, pair(pid, thread), time };

	memcpy(&words[1], name, strlen(name) + 1);
	put_record(writer, NAME, 0, COUNT_OF(words), words);
}

static void put_task(struct writer *writer, uint32_t type, uint64_t time, uint32_t pid,
		     uint32_t parent)
{
	put_record(writer, type, 0, 3, (uint64_t[]){ pair(pid, parent), pair(pid, parent), time });
}

static void names_follow_forks_and_execs_across_cpus(void **state)
{
	struct writer cpus[2] = { 0 };
	struct samples samples = { .width = 1 };
	struct text seen = { 0 };

	put_name(&cpus[1], 1, 10, 10, "sh");
	put_task(&cpus[1], FORK, 2, 11, 10);
	put_sample(&cpus[0], 3, 11, 11);
	put_name(&cpus[1], 4, 11, 11, "brief");
	put_name(&cpus[0], 5, 11, 12, "thread");
	put_sample(&cpus[0], 6, 11, 12);
	put_task(&cpus[1], EXIT, 7, 11, 10);
	put_sample(&cpus[1], 8, 11, 11);
	/* The number is used again. */
	put_task(&cpus[0], FORK, 9, 11, 10);
	put_sample(&cpus[1], 10, 11, 11);
	put_sample(&cpus[0], 11, 0, 0);
	put_sample(&cpus[0], 12, 99, 99);
	/* What was lost may have been an exec. */
	put_record(&cpus[0], LOST, 0, 4, (uint64_t[]){ 1, 1, 0, 13 });
	put_sample(&cpus[0], 14, 10, 10);
	consume(cpus, 2, &samples);
	for (size_t i = 0; i < samples.areas->count; i++) {
		struct sample sample = samples_get(&samples, samples.areas, i);
		const char *process = sample.labels.values[LABEL_PROCESS];

		text_printf(&seen, "%d:%s@%s ", (int)sample.address, process ? process : "?",
			    sample.labels.values[LABEL_CPU]);
	}
	assert_string_equal(seen.bytes,
			    "3:sh@0 6:brief@0 8:brief@1 10:sh@1 11:swapper@0 12:?@0 14:?@0 ");
	text_deinit(&seen);
	samples_deinit(&samples);
}

static void a_fork_storm_leaves_few_processes_behind(void **state)
{
	struct processes processes = { .root = "/nonexistent" };

	process_renamed(&processes, 10, "daemon");
	for (uint32_t pid = 100; pid < 200000; pid++) {
		process_forked(&processes, pid, 10);
		process_ended(&processes, pid);
		if (pid % 200 == 0)
			processes_end_round(&processes);
		assert_string_equal(process_name(&processes, pid), "daemon");
		assert_in_range(processes.pids.count, 1, 1000);
	}
	processes_forget(&processes);
}

static void add_module(struct symbols *symbols, const char *name, uint64_t start, uint64_t end)
{
	struct symtab *table = symbols_module(symbols, name);

	symtab_add(table, start + 0x10, SYMBOL_CODE, name, strlen(name));
	symtab_offer_bounds(table, start, end, BOUNDS_LIST);
	symbols_lay_out(symbols);
}

static void assert_named(const struct symbols *symbols, uint64_t address, const char *name)
{
	struct samples samples = { .width = 1 };
	struct profile profile = { 0 };

	samples_add(&samples, &(struct sample){ .address = address, .count = 3 });
	profile_attribute(&profile, &samples, symbols);
	assert_string_equal(profile.functions[0].name, name);
	assert_int_equal(profile.total, 3);
	profile_deinit(&profile);
	samples_deinit(&samples);
}

static void addresses_find_their_owner(void **state)
{
	struct symbols symbols = { .kernel = { .start = 0xffffffff80001000,
					       .end = 0xffffffff80002000 },
				   .slide = 0x100000 };

	symtab_add(&symbols.kernel, symbols.kernel.start, SYMBOL_CODE, "core", 4);
	add_module(&symbols, "present", 0x5000, 0x6000);
	add_module(&symbols, "next", 0x6000, 0x7000);
	assert_named(&symbols, 0xffffffff80101004, "core");
	assert_named(&symbols, 0x80101004, "core");
	assert_named(&symbols, 0x5004, UNKNOWN_FUNCTION);
	assert_named(&symbols, 0x5010, "present");
	assert_named(&symbols, 0x5fff, "present");
	assert_named(&symbols, 0x6010, "next");
	assert_named(&symbols, 0x7000, OUTSIDE_TEXT);
	symbols_deinit(&symbols);
}

/* Follows a clock through an hour, for a load that is busy in the first quarter of each period. */
static void a_load_in_step_is_seen_at_the_exact_rate(void **state)
{
	const uint64_t period_ns = 2036660;
	uint64_t ns = 0, current = period_ns, samples = 0, hits = 0, wake_ms = 1;
	struct dither dither = { 0 };

	while (wake_ms < 3600000) {
		uint64_t next = dither_next(&dither, period_ns, wake_ms), before = hits, count = 0;

		/* A new period starts the kernel's timer afresh. */
		ns = next ? wake_ms * 1000000 : ns;
		current = next ? next : current;
		wake_ms += 500 + wake_ms % 7 + (wake_ms % 97 == 0 ? 4000 : 0);
		for (; ns + current <= wake_ms * 1000000; count++) {
			ns += current;
			hits += ns % period_ns < period_ns / 4;
		}
		samples += count;
		assert_in_range(100 * (hits - before) / max_u64(count, 1), 18, 32);
	}
	assert_in_range(samples * period_ns / wake_ms, 999500, 1000500);
}

static void fill_interval(struct profile *profile, uint64_t duration_ms, uint64_t ticks)
{
	struct function function = { .name = "ip_rcv", .module = KERNEL_MODULE };

	*profile = (struct profile){ .facts.duration_ms = duration_ms };
	profile_add_spot(profile,
			 (struct spot){ .function = profile_add_function(profile, &function),
					.count = ticks });
}

/* 600 ticks in six seconds would have been 200 in two. */
static void change_allows_for_the_length_of_intervals(void **state)
{
	struct document document = { .format = formats, .screen.style.width = 80 };
	struct profile earlier, later;
	struct ranking ranking;

	(void)state;
	fill_interval(&earlier, 6000, 600);
	fill_interval(&later, 2000, 230);
	rank(&ranking, &later, &document.view);
	screen_excerpt(&document, &(struct excerpt){ &later, &earlier, &ranking, .count = 1 });
	ranking_deinit(&ranking);
	assert_non_null(strstr(text_string(&document.screen.text), " +30  ip_rcv"));
	document_deinit(&document);
	profile_deinit(&earlier);
	profile_deinit(&later);
}

static void add_ticks(struct profile *profile, const char *process, const char *context,
		      uint64_t count)
{
	struct labels labels = {
		{ [LABEL_CPU] = "0", [LABEL_PROCESS] = process, [LABEL_CONTEXT] = context }
	};
	struct function function = {
		.name = "vsnprintf", .module = "", .subsystem = "", .size = 64
	};

	profile_add_spot(profile,
			 (struct spot){ .count = count,
					.function = profile_add_function(profile, &function),
					.labels = profile_add_labels(profile, &labels) });
}

/* At 100 Hz, a tick is one of /proc/stat's units. */
static void our_reading_of_symbols_is_no_load(void **state)
{
	struct profile profile = { .facts = { .source = find_source("sampler"),
					      .period_ns = 10000000 } };
	struct grid *cpus = &profile.counters.grids[COUNTER_CPU_TIMES];
	struct grid_row times = { 0 };
	const uint64_t before[] = {
		[CPU_USER] = 10, [CPU_SYSTEM] = 40, [CPU_IDLE] = 420, [CPU_SOFTIRQ] = 30
	};
	char us[17] = "";

	(void)state;
	prctl(PR_GET_NAME, us);
	for (size_t i = 0; i < COUNT_OF(before); i++)
		grid_row_append(&times, before[i]);
	grid_add_row(cpus, "0", times, 0);
	add_ticks(&profile, us, CONTEXT_TASK, 40);
	add_ticks(&profile, us, CONTEXT_SOFTIRQ, 30);
	discount_reading_of_symbols(&profile,
				    (struct own_time){ .user_ms = 100, .kernel_ms = 400 });
	assert_int_equal(profile.total, 30);
	assert_int_equal(grid_value(cpus, 0, CPU_USER) + grid_value(cpus, 0, CPU_SYSTEM), 0);
	assert_int_equal(grid_value(cpus, 0, CPU_SOFTIRQ), 30);
	assert_int_equal(grid_value(cpus, 0, CPU_IDLE), 470);
	profile_deinit(&profile);
}

/* A CPU that is sampled every 2 ms. */
struct watched_cpu {
	struct tracker tracker;
	struct holdups holdups;
	uint64_t now_ms, counts[WATCHED_COUNTS];
};

/* At each sample the kernel has run and raised so many more softirqs. Process 0 is idle. */
static void spend(struct watched_cpu *cpu, uint64_t ms, uint32_t pid, uint64_t run, uint64_t raised)
{
	for (uint64_t end_ms = cpu->now_ms + ms; cpu->now_ms < end_ms; cpu->now_ms += 2) {
		cpu->counts[SOFTIRQS_RUN] += run;
		cpu->counts[SOFTIRQS_RAISED] += raised;
		cpu->counts[SWITCHES]++;
		track(&cpu->tracker,
		      &(struct glimpse){ { .frames = { 0xc0000000 + pid * 4096 } },
					 cpu->now_ms * 1000000,
					 pid,
					 cpu->counts },
		      2000000, &cpu->holdups);
	}
}

static void a_run_is_a_holdup_only_if_work_waits(void **state)
{
	struct watched_cpu cpu = { .now_ms = 1000 };

	(void)state;
	spend(&cpu, 100, 0, 1, 1);
	spend(&cpu, 200, 7, 0, 0);
	spend(&cpu, 100, 0, 1, 1);
	spend(&cpu, 200, 7, 1, 1);
	spend(&cpu, 100, 0, 1, 1);
	assert_int_equal(cpu.holdups.count, 0);
	spend(&cpu, 200, 7, 0, 1);
	spend(&cpu, 100, 0, 1, 1);
	assert_int_equal(cpu.holdups.count, 1);
	assert_int_equal(cpu.holdups.list[0].kind, HOLDS_SOFTIRQS);
	assert_int_equal(cpu.holdups.list[0].start_ms, 1700);
	assert_int_equal(cpu.holdups.list[0].length_ms, 200);
	assert_int_equal(cpu.holdups.list[0].frames[0], 0xc0007000);
	free(cpu.holdups.list);
}

static void only_the_longest_gaps_are_kept(void **state)
{
	struct watched_cpu cpu = { .now_ms = 1000 };

	(void)state;
	for (uint64_t gap_ms = 20; gap_ms < 1020; gap_ms++) {
		spend(&cpu, 10, 0, 1, 1);
		cpu.now_ms += gap_ms;
	}
	assert_int_equal(cpu.holdups.count, 128);
	for (size_t i = 0; i < cpu.holdups.count; i++)
		assert_in_range(cpu.holdups.list[i].length_ms, 1019 - 128, 1020);
	free(cpu.holdups.list);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_are_read_from_any_position),
		cmocka_unit_test(a_record_of_no_size_does_not_hang),
		cmocka_unit_test(a_full_ring_is_awaited_until_it_tells_its_loss),
		cmocka_unit_test(names_follow_forks_and_execs_across_cpus),
		cmocka_unit_test(a_fork_storm_leaves_few_processes_behind),
		cmocka_unit_test(addresses_find_their_owner),
		cmocka_unit_test(a_run_is_a_holdup_only_if_work_waits),
		cmocka_unit_test(only_the_longest_gaps_are_kept),
		cmocka_unit_test(a_load_in_step_is_seen_at_the_exact_rate),
		cmocka_unit_test(our_reading_of_symbols_is_no_load),
		cmocka_unit_test(change_allows_for_the_length_of_intervals),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
