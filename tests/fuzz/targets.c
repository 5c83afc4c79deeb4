/*
 * libFuzzer targets for every parser; KTICKS_FUZZ picks one. What parses is also carried
 * through to the output formats, and must keep its total.
 */
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../unit/load.h"
#include "analysis/subsystems.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/parse.h"
#include "formats/formats.h"
#include "formats/readprofile_layout.h"
#include "listings/listing.h"
#include "log/reader.h"
#include "pages/pages.h"
#include "profile/assemble.h"
#include "profile/thin.h"
#include "snapshot/envelope.h"
#include "snapshot/snapshot.h"
#include "sources/histogram.h"
#include "sources/kmod_stream.h"
#include "sources/ring.h"
#include "sources/sources.h"
#include "symbols/map.h"
#include "system/ethtool.h"
#include "system/machine_files.h"
#include "system/qdiscs.h"
#include "system/wifi.h"

static struct error error;
static struct classifier classifier;

static const char *as_file(const void *data, size_t size)
{
	static int descriptor = -1;
	static char *path;

	if (descriptor < 0) {
		descriptor = (int)syscall(SYS_memfd_create, "input", 0);
		path = format_string("/proc/self/fd/%d", descriptor);
	}
	if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, data, size, 0) != (ssize_t)size)
		abort();
	return path;
}

/* The first formats show tables, and so suit every page. */
enum { TABLE_FORMATS = 4, FORMAT_COUNT = 8 };

enum page { RANKING, MODULES, TRIAGE, ANNOTATION };

static void show(const struct profile *profile, size_t format, enum page page)
{
	struct document document = { .format = &formats[format],
				     .screen.style = { 80, true, true, true } };
	struct annotation annotation = { 0 };
	struct findings findings;
	struct text out = { 0 };

	document.view.by = (enum dimension_id)(profile->total % DIMENSION_COUNT);
	document.view.filters[BY_CPU] = profile->total % 5 ? NULL : "0";
	diagnose(&findings, profile);
	if (page == ANNOTATION && profile->function_count > 0) {
		annotate(&annotation, profile, &document.view, profile->function_count - 1);
		page_annotations(&document, profile, &annotation, 1);
	} else if (page == TRIAGE) {
		page_triage(&document, profile, &findings);
	} else if (page == MODULES) {
		page_modules(&document, profile);
	} else {
		page_ranking(&document, profile);
	}
	document.format->write(&out, &document);
	text_deinit(&out);
	document_deinit(&document);
	annotation_deinit(&annotation);
	findings_deinit(&findings);
}

/* The choice follows from the input's size, so that a crash can be replayed. */
static void use_profile(struct profile *profile, const struct symbols *symbols, size_t choice)
{
	struct profile copy = { 0 };
	struct text saved = { 0 };

	classify(&classifier, profile, symbols, NULL);
	show(profile, choice % FORMAT_COUNT, RANKING);
	show(profile, choice % TABLE_FORMATS, (enum page)(1 + choice % 3));
	snapshot_format(&saved, profile, ADDRESS_STEPS);
	if (!snapshot_load(&copy, as_file(saved.bytes, saved.length), &error) ||
	    copy.total != profile->total)
		abort();
	text_deinit(&saved);
	profile_deinit(&copy);
}

/* Frees the samples. */
static void attribute_and_use(struct samples *samples, const struct symbols *symbols, size_t choice)
{
	struct reading reading = { .samples = *samples };
	struct profile profile = { 0 };
	uint64_t total = 0;

	for (size_t i = 0; i < samples->area_count; i++)
		for (size_t hit = 0; hit < samples->areas[i].count; hit++)
			total += samples->areas[i].hits[hit].count;
	if (!profile_assemble(&profile, &(struct assembly){ .newer = &reading, .symbols = symbols },
			      &error) ||
	    profile.total != total)
		abort();
	use_profile(&profile, symbols, choice);
	profile_deinit(&profile);
	samples_deinit(samples);
}

static void fuzz_buffer(const uint8_t *data, size_t size)
{
	struct symbols symbols = { .kernel = { .start = 0x1000, .end = 0x1400 }, .forced = true };
	struct samples samples = { 0 };
	struct input input;

	if (!input_open_raw(&input, as_file(data, size), &error))
		abort();
	histogram_parse(&samples, &input);
	if (input_close(&input)) {
		symtab_add(&symbols.kernel, 0x1000, SYMBOL_CODE, "one", 3);
		symtab_add(&symbols.kernel, 0x1103, SYMBOL_CODE, "two", 3);
		histogram_fits(&samples, 0x400, "map", &error);
		histogram_decode(&samples, 0x400);
		attribute_and_use(&samples, &symbols, size / 4);
	}
	samples_deinit(&samples);
	symbols_deinit(&symbols);
}

static void fuzz_map(const uint8_t *data, size_t size)
{
	uint32_t buckets[] = { 3, 100, 250 };
	struct hot_buckets hot = { buckets, COUNT_OF(buckets), 4, 1 };
	struct map_options options = { size % 2 ? &hot : NULL,
				       { .by_hand = size % 3 != 0, .address = 0x8000 } };
	struct samples histogram = { .source = &histogram_source, .width = 4 };
	struct samples samples = { .source = find_source("sampler"), .width = 1 };
	struct symbols symbols = { 0 };

	if (map_read(&symbols, as_file(data, size), &options, &error)) {
		symbols_lay_out(&symbols);
		symbols.forced = true;
		samples_area(&histogram, KERNEL_MODULE)->places = 256;
		for (size_t i = 0; i < COUNT_OF(buckets); i++)
			area_append(histogram.areas,
				    (struct hit){ .place = buckets[i], .count = 5 });
		for (size_t i = 0; i < symbols.range_count; i++)
			samples_add(&samples,
				    &(struct sample){
					    .address = symbols.ranges[i].end - 1,
					    .count = 1,
					    .callers = &(uint64_t){ symbols.ranges[i].start + 1 },
					    .depth = 1 });
		if (symbols_have_kernel(&symbols))
			attribute_and_use(&histogram, &symbols, size);
		attribute_and_use(&samples, &symbols, size);
	}
	samples_deinit(&histogram);
	symbols_deinit(&symbols);
}

static void subtract_from_itself(const struct profile *snapshot)
{
	struct reading newer, older;
	struct profile window = { 0 };
	struct symbols symbols = { 0 };

	reading_from_snapshot(&newer, "new", snapshot);
	reading_from_snapshot(&older, "old", snapshot);
	older.samples.areas->count /= 2;
	profile_resolve(&window, &symbols, &(struct search){ .root = "" }, &newer, &older, &error);
	reading_deinit(&newer);
	reading_deinit(&older);
	symbols_deinit(&symbols);
	profile_deinit(&window);
}

static void fuzz_snapshot(const uint8_t *data, size_t size)
{
	struct profile profile = { 0 };

	if (snapshot_load(&profile, as_file(data, size), &error)) {
		if (profile.facts.etext > profile.facts.stext)
			subtract_from_itself(&profile);
		use_profile(&profile, NULL, size);
	}
	profile_deinit(&profile);
}

/* With a checksum that matches, so that the records themselves are reached. */
static void fuzz_records(const uint8_t *data, size_t size)
{
	char *records = format_string("%.*s\n", (int)size, (const char *)data);
	struct text wrapped = { 0 };

	envelope_wrap(&wrapped, 1 + (unsigned)size % SNAPSHOT_VERSION, records);
	fuzz_snapshot((const uint8_t *)wrapped.bytes, wrapped.length);
	text_deinit(&wrapped);
	free(records);
}

static void fuzz_listing(const uint8_t *data, size_t size)
{
	struct profile profile = { 0 };
	struct input input;

	/* It may look compressed, by a program that is not installed. */
	if (!input_open(&input, as_file(data, size), &error))
		return;
	snapshot_or_listing_parse(&profile, &input);
	if (input_close(&input))
		use_profile(&profile, NULL, size);
	profile_deinit(&profile);
}

/* The two halves are every counter file, at the start and at the end. */
static void fuzz_counters(const uint8_t *data, size_t size)
{
	struct reading older = { 0 }, newer = { 0 };
	struct profile profile = { 0 };
	struct symbols modules = { 0 };

	for (size_t id = 0; id < COUNTER_COUNT; id++) {
		older.counters.texts[id] = copy_bytes(data, size / 2);
		newer.counters.texts[id] = copy_bytes(data + size / 2, size - size / 2);
	}
	counters_parse(&older.counters, &older.when);
	counters_parse(&newer.counters, &newer.when);
	profile_assemble(&profile,
			 &(struct assembly){ .newer = &newer,
					     .older = size % 4 ? &older : NULL,
					     .symbols = &modules },
			 &error);
	counters_add(&profile.counters, &older.counters);
	module_list_parse(&modules, profile.counters.texts[COUNTER_MODULES]);
	symbols_lay_out(&modules);
	show(&profile, size % TABLE_FORMATS, TRIAGE);
	use_profile(&profile, NULL, size);
	symbols_deinit(&modules);
	reading_deinit(&older);
	reading_deinit(&newer);
	profile_deinit(&profile);
}

static void fuzz_rules(const uint8_t *data, size_t size)
{
	static struct rules rules;
	char *name = copy_bytes(data + size / 2, size - size / 2);

	rules_add_file(&rules, as_file(data, size), &error);
	rules_match_function(&rules, name);
	rules_match_module(&rules, name);
	rules_deinit(&rules);
	free(name);
}

static void consume_ring(const uint8_t *data, size_t size, const struct drop_format *drops)
{
	static unsigned char bytes[4096];
	uint32_t tail = 0U - (uint32_t)size / 2;
	struct ring ring = { .data = bytes,
			     .size = sizeof bytes,
			     .tail = tail,
			     .head = tail + (uint32_t)size,
			     .has_chains = !drops,
			     .drops = drops,
			     .times_every_record = size % 16 < 8,
			     .period = 1000 };
	struct processes processes = { .root = "/nonexistent" };
	struct samples samples = { .source = find_source("sampler"), .width = 1 };

	for (size_t i = 0; i < size; i++)
		bytes[(tail + i) % sizeof bytes] = data[i];
	rings_consume(&ring, 1, &processes, &samples);
	processes_forget(&processes);
	attribute_and_use(&samples, &(struct symbols){ 0 }, size / 8);
}

static void fuzz_ring(const uint8_t *data, size_t size)
{
	consume_ring(data, size, NULL);
}

static void fuzz_stream(const uint8_t *data, size_t size)
{
	struct kmod_stream stream = { .wants_callers = true };
	struct samples samples = { .source = find_source("kmod") };
	struct input input;

	if (input_open(&input, as_file(data, size), &error)) {
		kmod_stream_parse(&stream, &samples, &input);
		input_close(&input);
	}
	attribute_and_use(&samples, &(struct symbols){ .kernel.completeness = NAMES_ANCHORS },
			  size);
	kmod_stream_deinit(&stream);
}

static void fuzz_archive(const uint8_t *data, size_t size)
{
	const char *path = as_file(data, size);
	struct symbols symbols = { 0 }, kernel = { 0 };

	given_maps_load(&(struct given_maps){ .arguments = &path, .count = 1 },
			&(struct map_options){ 0 }, &symbols, &kernel, &error);
	symbols_deinit(&symbols);
	symbols_deinit(&kernel);
}

static void use_pack(const struct pack *pack, size_t choice)
{
	for (size_t i = 0; i < pack->count && i < 3; i++) {
		struct profile profile = { 0 };

		if (log_unpack(&profile, &pack->entries[i], "pack", &error)) {
			use_profile(&profile, NULL, choice);
			profile_thin(&profile,
				     (struct budget){ 1,
						      1,
						      GIVES_UP_OFFSET,
						      { GIVES_UP_NAME, GIVES_UP_CALLERS |
									       GIVES_UP_PROCESS |
									       GIVES_UP_CPU },
						      2 });
			use_profile(&profile, NULL, choice + 1);
		}
		profile_deinit(&profile);
	}
}

static void fuzz_pack(const uint8_t *data, size_t size)
{
	char *records = format_string("%.*s\n", (int)size, (const char *)data);
	struct pack pack = { .keeps_records = true };
	struct text wrapped = { 0 };
	struct input input;

	envelope_wrap(&wrapped, SNAPSHOT_VERSION, records);
	if (!input_open(&input, as_file(wrapped.bytes, wrapped.length), &error))
		abort();
	pack_parse(&pack, &input);
	if (input_close(&input))
		use_pack(&pack, size);
	pack_deinit(&pack);
	text_deinit(&wrapped);
	free(records);
}

static void fuzz_netlink(const uint8_t *data, size_t size)
{
	char *reply = copy_bytes(data, size);
	struct bytes bytes = { (const void *)reply, size };
	struct profile profile = { .facts.duration_ms = 1000, .counters.duration_ms = 1000 };
	struct grid *grids = profile.counters.grids;

	netlink_parse(bytes, read_qdisc, &grids[COUNTER_QDISCS]);
	netlink_parse(bytes, read_filter, &(uint64_t){ 0 });
	netlink_parse(bytes, read_radio, &(struct radio_reading){ &grids[COUNTER_STATIONS], "lo" });
	parse_kernel_message(&grids[COUNTER_KERNEL_LOG], reply);
	show(&profile, size % TABLE_FORMATS, TRIAGE);
	profile_deinit(&profile);
	free(reply);
}

static struct bytes card_reply;

/* The linker puts these in the place of the real ones. */
bool __wrap_link_has(const char *root, const char *name, const char *file)
{
	(void)root, (void)name;
	return equal(file, "device");
}

/* A driver with up to seven statistics, whose every other byte is the input's. */
int __wrap_ioctl(int descriptor, unsigned long number, struct ifreq *request)
{
	enum { DRIVER = 3, RINGS = 0x10, STRINGS = 0x1b, STATISTICS = 0x1d };
	uint32_t *words = (void *)request->ifr_data, command = words[0];
	uint32_t count = (uint32_t)card_reply.length % 8;
	size_t length = command == DRIVER       ? 196
			: command == RINGS      ? 36
			: command == STRINGS    ? 12 + 32 * count
			: command == STATISTICS ? 8 + 8 * count
						: 24;

	(void)descriptor, (void)number;
	memcpy(words + 1, card_reply.start, (size_t)min_u64(length - 4, card_reply.length));
	if (command == DRIVER || command == STRINGS || command == STATISTICS)
		words[command == DRIVER ? 45 : command == STRINGS ? 2 : 1] = count;
	return 0;
}

static void fuzz_ethtool(const uint8_t *data, size_t size)
{
	struct profile profile = { .facts.duration_ms = 1000, .counters.duration_ms = 1000 };

	card_reply = (struct bytes){ data, size };
	ask_card("", "wan");
	grid_add_number(&profile.counters.grids[COUNTER_LINKS], "wan", 0, NULL);
	gather_card_statistics(&profile.counters.grids[COUNTER_CARDS], "", &profile.counters);
	show(&profile, size % TABLE_FORMATS, TRIAGE);
	profile_deinit(&profile);
}

/* The first half is the format file, and the second a ring of records in that format. */
static void fuzz_tracepoint(const uint8_t *data, size_t size)
{
	struct drop_format format = { 0 };

	drop_format_parse(&format, copy_bytes(data, size / 2));
	consume_ring(data + size / 2, size - size / 2, &format);
	free(format.text);
}

static const struct target {
	const char *name;
	void (*run)(const uint8_t *data, size_t size);
} targets[] = {
	{ "buffer", fuzz_buffer },   { "map", fuzz_map },
	{ "elf", fuzz_map },         { "snapshot", fuzz_snapshot },
	{ "records", fuzz_records }, { "counters", fuzz_counters },
	{ "rules", fuzz_rules },     { "ring", fuzz_ring },
	{ "stream", fuzz_stream },   { "archive", fuzz_archive },
	{ "listing", fuzz_listing }, { "pack", fuzz_pack },
	{ "netlink", fuzz_netlink }, { "tracepoint", fuzz_tracepoint },
	{ "ethtool", fuzz_ethtool },
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *name = getenv("KTICKS_FUZZ");
	const struct target *target = targets;

	while (!name || !equal(target->name, name))
		if (++target == targets + COUNT_OF(targets))
			abort();
	/* Compressed input is for the system's own tools to parse. */
	if (size < 3 || !matches_any("\x1f\x8b\x08 \xfd"
				     "7z BZh (\xb5/",
				     (char[]){ (char)data[0], (char)data[1], (char)data[2], 0 }))
		target->run(data, size);
	error_deinit(&error);
	return 0;
}
