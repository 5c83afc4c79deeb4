#include "sources/ticks.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parse.h"

static void buffer_deinit(struct buffer *buffer)
{
	free(buffer->module);
	free(buffer->hits);
}

void ticks_deinit(struct ticks *ticks)
{
	buffer_deinit(&ticks->kernel);
	for (size_t i = 0; i < ticks->module_count; i++)
		buffer_deinit(&ticks->modules[i]);
	free(ticks->modules);
	tally_deinit(&ticks->stacks);
	*ticks = (struct ticks){ 0 };
}

void buffer_add(struct buffer *buffer, uint32_t bucket, uint32_t count)
{
	buffer->hits = grow(buffer->hits, buffer->count, sizeof *buffer->hits);
	buffer->hits[buffer->count++] = (struct hit){ bucket, count };
}

struct buffer *ticks_find_module(const struct ticks *ticks, const char *module)
{
	for (size_t i = ticks->module_count; i-- > 0;)
		if (equal(ticks->modules[i].module, module))
			return &ticks->modules[i];
	return NULL;
}

struct buffer *ticks_module(struct ticks *ticks, const char *module)
{
	struct buffer *buffer = ticks_find_module(ticks, module);

	if (buffer)
		return buffer;
	ticks->modules = grow(ticks->modules, ticks->module_count, sizeof *ticks->modules);
	ticks->modules[ticks->module_count] = (struct buffer){ .module = copy_string(module) };
	return &ticks->modules[ticks->module_count++];
}

static void copy_hits(struct buffer *copy, const struct buffer *buffer)
{
	copy->buckets = buffer->buckets;
	for (size_t i = 0; i < buffer->count; i++)
		buffer_add(copy, buffer->hits[i].bucket, buffer->hits[i].count);
}

void ticks_copy_histogram(struct ticks *copy, const struct ticks *ticks)
{
	*copy = (struct ticks){ .step_word = ticks->step_word,
				.step = ticks->step,
				.has_module_buffers = ticks->has_module_buffers };
	copy_hits(&copy->kernel, &ticks->kernel);
	for (size_t i = 0; i < ticks->module_count; i++)
		copy_hits(ticks_module(copy, ticks->modules[i].module), &ticks->modules[i]);
}

static uint64_t bucket_at(const struct buffer *buffer, size_t index)
{
	return index < buffer->count ? buffer->hits[index].bucket : UINT64_MAX;
}

/* The count of `bucket`, stepping past it if it is the next hit. */
static uint32_t take_count(const struct buffer *buffer, size_t *index, uint64_t bucket)
{
	return bucket_at(buffer, *index) == bucket ? buffer->hits[(*index)++].count : 0;
}

size_t buffer_subtract(struct buffer *newer, const struct buffer *older)
{
	struct buffer result = { 0 };
	size_t fallen = 0;

	for (size_t n = 0, o = 0; n < newer->count || o < older->count;) {
		uint64_t bucket = min_u64(bucket_at(newer, n), bucket_at(older, o));
		uint32_t now = take_count(newer, &n, bucket), then = take_count(older, &o, bucket);
		uint32_t difference = now - then;

		if (now < then && difference >= UINT32_C(1) << 31)
			fallen++;
		else if (difference != 0)
			buffer_add(&result, (uint32_t)bucket, difference);
	}
	if (fallen > 0) {
		free(result.hits);
		return fallen;
	}
	free(newer->hits);
	newer->hits = result.hits;
	newer->count = result.count;
	return 0;
}
