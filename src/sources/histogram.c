#include "sources/histogram.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/limits.h"
#include "base/lines.h"
#include "base/memory.h"
#include "base/parse.h"
#include "sources/control.h"
#include "system/identity.h"
#include "system/kernel_files.h"

#define WORD_BYTES 4
#define SKIP_BYTES 256
#define MODULE_SUFFIX "_profile"
/* No kernel's text comes near 4 GiB. */
#define LARGEST_TEXT (UINT64_C(1) << 32)

static uint32_t swap_bytes(uint32_t word)
{
	return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}

static uint32_t word_at(const char *bytes)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof word);
	return word;
}

bool histogram_is_next(struct input *input)
{
	uint32_t word;

	if (!input_peek(input, WORD_BYTES))
		return false;
	word = word_at(input->block + input->start);
	return (word & (word - 1)) == 0 && !input_is_text_after_nuls(input);
}

/* A vector register where the compiler offers one, else a machine word. */
#if defined(__GNUC__) && (defined(__SSE2__) || defined(__ARM_NEON))
typedef unsigned long lane __attribute__((vector_size(16)));
#else
typedef unsigned long lane;
#endif

static inline lane four_lanes_at(const char *bytes)
{
	lane a, b, c, d;

	memcpy(&a, bytes, sizeof a);
	memcpy(&b, bytes + sizeof a, sizeof b);
	memcpy(&c, bytes + 2 * sizeof a, sizeof c);
	memcpy(&d, bytes + 3 * sizeof a, sizeof d);
	return a | b | c | d;
}

static bool is_all_zero(const char *bytes)
{
	unsigned long words[sizeof(lane) / sizeof(unsigned long)], any = 0;
	lane lanes = { 0 };

	for (size_t at = 0; at < SKIP_BYTES; at += 8 * sizeof lanes)
		lanes |= four_lanes_at(bytes + at) | four_lanes_at(bytes + at + 4 * sizeof lanes);
	memcpy(words, &lanes, sizeof words);
	for (size_t i = 0; i < COUNT_OF(words); i++)
		any |= words[i];
	return any == 0;
}

static void scan_block(struct area *buffer, const char *bytes, size_t length)
{
	for (size_t at = 0; at < length;) {
		size_t stop;

		while (length - at >= SKIP_BYTES && is_all_zero(bytes + at))
			at += SKIP_BYTES;
		for (stop = (size_t)min_u64(at + SKIP_BYTES, length); at < stop; at += WORD_BYTES) {
			uint32_t place = (uint32_t)(buffer->places + at / WORD_BYTES);

			if (word_at(bytes + at) != 0)
				area_append(buffer, (struct hit){ place, word_at(bytes + at), 0 });
		}
	}
	buffer->places += length / WORD_BYTES;
}

static void scan_words(struct area *buffer, struct input *input)
{
	do {
		size_t length = (input->end - input->start) / WORD_BYTES * WORD_BYTES;

		scan_block(buffer, input->block + input->start, length);
		input->start += length;
		if (buffer->count > MAX_HIT_BUCKETS)
			input_fail_over_limit(input, MAX_HIT_BUCKETS, "non-zero buckets");
	} while (input_fill(input));
	if (input->start != input->end)
		input_fail(input,
			   "its %" PRIu64 " bytes are not a whole number of 4-byte words, so "
			   "it is cut off or was damaged by a text-mode transfer; copy it "
			   "again in binary mode",
			   input->bytes_read);
}

static bool looks_translated(const struct area *buffer)
{
	unsigned char previous = 0;
	size_t pairs = 0;

	for (size_t i = 0; i < buffer->count; i++) {
		unsigned char bytes[WORD_BYTES];

		memcpy(bytes, &buffer->hits[i].count, sizeof bytes);
		if (i > 0 && buffer->hits[i - 1].place + 1 != buffer->hits[i].place)
			previous = 0;
		for (size_t j = 0; j < sizeof bytes; previous = bytes[j++]) {
			if (bytes[j] == '\n' && previous != '\r')
				return false;
			pairs += bytes[j] == '\n';
		}
	}
	return pairs > 0;
}

void histogram_parse(struct samples *samples, struct input *input)
{
	if (!histogram_is_next(input)) {
		input_fail(input, "%s; copy /proc/profile again with cat, in binary mode",
			   input->bytes_read ? "is not a profile buffer" : "is empty");
		return;
	}
	samples->raw.step_word = word_at(input->block + input->start);
	input->start += WORD_BYTES;
	samples->source = &histogram_source;
	scan_words(samples_area(samples, KERNEL_MODULE), input);
	if (samples_image(samples)->places == 0)
		input_fail(input, "is cut off after its first word; copy /proc/profile again");
	samples->raw.looks_translated = looks_translated(samples_image(samples));
}

struct module_folder {
	struct samples *samples;
	char *path;
	struct error *error;
};

static bool read_module_buffer(void *context, const char *name)
{
	struct module_folder *folder = context;
	struct input input;
	char *path, *module;
	bool ok;

	if (!ends_with(name, MODULE_SUFFIX) || equal(name, MODULE_SUFFIX) ||
	    equal(name, KERNEL_MODULE MODULE_SUFFIX))
		return true;
	if (folder->samples->area_count > MAX_MODULE_BUFFERS)
		return fail(folder->error,
			    "%s: is over the limit of %" PRIu32 " modules; check that "
			    "it is the right folder",
			    folder->path, MAX_MODULE_BUFFERS);
	path = path_under(folder->path, name);
	module = copy_bytes(name, strlen(name) - strlen(MODULE_SUFFIX));
	ok = input_open_raw(&input, path, folder->error);
	if (ok) {
		scan_words(samples_area(folder->samples, module), &input);
		ok = input_close(&input);
	}
	free(module);
	free(path);
	return ok;
}

static bool read_module_buffers(struct samples *samples, const char *root, struct error *error)
{
	struct module_folder folder = { samples, path_under(root, "proc/mprof"), error };
	bool ok;

	samples->has_module_buffers = is_folder(folder.path);
	ok = !samples->has_module_buffers ||
	     visit_folder(folder.path, read_module_buffer, &folder, error);
	sort(samples->areas, samples->area_count, sizeof *samples->areas, compare_strings);
	free(folder.path);
	return ok;
}

bool histogram_read_root(struct samples *samples, const char *root, struct error *error)
{
	char *path = path_under(root, HISTOGRAM_PATH);
	struct input input;
	bool ok = input_open(&input, path, error);

	if (ok) {
		histogram_parse(samples, &input);
		ok = input_close(&input);
	}
	free(path);
	samples->period_ns = is_live_root(root) ? running_tick_ns() : 0;
	return ok && read_module_buffers(samples, root, error);
}

uint64_t histogram_evident_step(const struct samples *samples)
{
	uint64_t swapped = swap_bytes(samples->raw.step_word);

	if (samples->width)
		return samples->width;
	if (max_u64(samples->raw.step_word, swapped) * samples_image(samples)->places <
	    LARGEST_TEXT)
		return 0;
	return min_u64(samples->raw.step_word, swapped);
}

static bool header_allows(const struct samples *samples, uint32_t step)
{
	if (histogram_evident_step(samples))
		return step == histogram_evident_step(samples);
	return samples->raw.step_word == 0 || samples->raw.step_word == step ||
	       samples->raw.step_word == swap_bytes(step);
}

/* Of the steps that the header allows, the one that comes nearest to the bucket count. */
static uint32_t nearest_step(const struct samples *samples, uint64_t text_size)
{
	uint64_t least_error = UINT64_MAX, buckets = samples_image(samples)->places;
	uint32_t best = 1;

	for (uint32_t step = 1; step != 0; step <<= 1) {
		uint64_t error = distance_between(text_size / step, buckets);

		if (header_allows(samples, step) && error < least_error) {
			least_error = error;
			best = step;
		}
	}
	return best;
}

bool histogram_fits(const struct samples *samples, uint64_t text_size, const char *map,
		    struct error *error)
{
	uint64_t step = nearest_step(samples, text_size), buckets = samples_image(samples)->places;
	const char *advice =
		"it is another kernel's, or the buffer is cut off. Use the right map, or --force";

	if (samples->raw.looks_translated)
		advice = "the buffer looks damaged by a text-mode transfer, so copy it again in "
			 "binary mode";
	return text_size / step == buckets ||
	       fail(error,
		    "%s: does not fit the buffer: its text is %" PRIu64 " bytes (%" PRIu64
		    " buckets), but the buffer covers %" PRIu64 " bytes (%" PRIu64
		    " buckets of %" PRIu64 "); %s",
		    map, text_size, text_size / step, buckets * step, buckets, step, advice);
}

static void swap_counts(struct area *buffer)
{
	for (size_t i = 0; i < buffer->count; i++)
		buffer->hits[i].count = swap_bytes(buffer->hits[i].count);
}

void histogram_decode(struct samples *samples, uint64_t text_size)
{
	bool host_is_little_endian = word_at("\1\0\0\0") == 1;

	if (samples->width)
		return;
	samples->width = nearest_step(samples, text_size);
	/* Only 64-bit big-endian kernels write a step of 0. */
	if (samples->raw.step_word == 0 ? host_is_little_endian
					: samples->raw.step_word != samples->width)
		for (size_t i = 0; i < samples->area_count; i++)
			swap_counts(&samples->areas[i]);
}

bool has_histogram(const char *root)
{
	return exists_under(root, HISTOGRAM_PATH);
}

const char *histogram_advice(const char *root)
{
	const char *advice = "boot with profile=2";
	char *mode = read_if_there(root, PROFILING_SWITCH_PATH);

	if (mode && equal(mode, "0"))
		advice = "run 'kticks enable' as root, or boot with profile=2";
	else if (mode)
		advice = "the kernel could not make its buffer; reboot with a larger shift, such "
			 "as profile=4";
	else if (exists_under(root, "sys/kernel/mm"))
		advice = "build the kernel with CONFIG_PROFILING, and boot with profile=2";
	free(mode);
	return advice;
}

static bool probe(const char *root, struct error *error)
{
	return has_histogram(root) ||
	       fail(error, "there is no %s/proc/profile; %s", root, histogram_advice(root));
}

static void *open_root(const struct source_options *options, struct error *error)
{
	(void)error;
	return copy_string(options->root);
}

static bool read_root(void *root, struct samples *samples, struct error *error)
{
	return histogram_read_root(samples, root, error);
}

const struct source histogram_source = {
	.name = "histogram",
	.title = "/proc/profile",
	.abilities = IS_CUMULATIVE,
	.probe = probe,
	.open = open_root,
	.read = read_root,
	.close = free,
};
