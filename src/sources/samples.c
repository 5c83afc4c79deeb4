#include "sources/samples.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/memory.h"
#include "base/parse.h"

#define GUESS_BITS 14

/* Only the first `depth` callers are part of a key. */
struct shared_part {
	uint32_t high_place, labels;
	uint64_t callers[MAX_CHAIN_DEPTH];
};

void samples_clear(struct samples *samples)
{
	for (size_t i = 0; i < samples->area_count; i++) {
		free(samples->areas[i].module);
		free(samples->areas[i].hits);
	}
	free(samples->areas);
	free(samples->guesses);
	tally_deinit(&samples->details);
	label_sets_deinit(&samples->label_sets);
	samples->areas = NULL;
	samples->guesses = NULL;
	samples->latest_detail = 0;
	samples->area_count = 0;
}

void samples_deinit(struct samples *samples)
{
	samples_clear(samples);
	tally_deinit(&samples->anchors);
	free(samples->holdups.list);
	*samples = (struct samples){ 0 };
}

struct area *samples_find_area(const struct samples *samples, const char *module)
{
	for (size_t i = samples->area_count; i-- > 0;) {
		const char *own = samples->areas[i].module;

		if (own && module ? equal(own, module) : own == module)
			return &samples->areas[i];
	}
	return NULL;
}

const struct area *samples_image(const struct samples *samples)
{
	static const struct area none;
	const struct area *image = samples_find_area(samples, KERNEL_MODULE);

	return image ? image : &none;
}

struct area *samples_area(struct samples *samples, const char *module)
{
	struct area *area = samples_find_area(samples, module);

	if (!area) {
		samples->areas = grow(samples->areas, samples->area_count, sizeof *area);
		area = &samples->areas[samples->area_count++];
		*area = (struct area){ .module = module ? copy_string(module) : NULL };
	}
	return area;
}

void area_append(struct area *area, struct hit hit)
{
	area->hits = grow(area->hits, area->count, sizeof *area->hits);
	area->hits[area->count++] = hit;
}

static int compare_hits(const void *left, const void *right)
{
	const struct hit *a = left, *b = right;

	return a->detail != b->detail ? compare_u64(a->detail, b->detail)
				      : compare_u64(a->place, b->place);
}

/* Adds `hit` to `kept`, if they are equal and the sum fits. */
static bool join_hit(struct hit *kept, struct hit hit)
{
	if (kept->place != hit.place || kept->detail != hit.detail ||
	    hit.count > UINT32_MAX - kept->count)
		return false;
	kept->count += hit.count;
	return true;
}

static void tidy_area(struct area *area)
{
	size_t kept = 0;

	sort(area->hits, area->count, sizeof *area->hits, compare_hits);
	for (size_t i = 0; i < area->count; i++)
		if (kept == 0 || !join_hit(&area->hits[kept - 1], area->hits[i]))
			area->hits[kept++] = area->hits[i];
	area->count = area->tidy_count = kept;
}

void samples_tidy(struct samples *samples)
{
	for (size_t i = 0; i < samples->area_count; i++)
		tidy_area(&samples->areas[i]);
}

static bool is_latest_detail(const struct samples *samples, const struct shared_part *detail)
{
	return samples->latest_detail &&
	       memcmp(samples->details.entries[samples->latest_detail - 1].key, detail,
		      offsetof(struct shared_part, callers)) == 0;
}

static uint32_t add_detail(struct samples *samples, const struct sample *sample,
			   uint64_t high_place)
{
	size_t chain_bytes = sample->depth * sizeof *sample->callers;
	struct shared_part detail;
	uint32_t number;

	detail.high_place = (uint32_t)high_place;
	detail.labels = label_sets_add(&samples->label_sets, &sample->labels);
	if (sample->depth > 0)
		memcpy(detail.callers, sample->callers, chain_bytes);
	else if (high_place == 0 && detail.labels == 0)
		return 0;
	else if (is_latest_detail(samples, &detail))
		return samples->latest_detail;
	number = 1 + (uint32_t)tally_add(&samples->details, &detail,
					 offsetof(struct shared_part, callers) + chain_bytes, 0);
	if (sample->depth == 0)
		samples->latest_detail = number;
	return number;
}

static uint32_t *guess_for(struct samples *samples, struct hit hit)
{
	uint32_t hash = (hit.place + hit.detail * GOLDEN_MULTIPLIER) * GOLDEN_MULTIPLIER;

	if (!samples->guesses)
		samples->guesses = allocate(1 << GUESS_BITS, sizeof *samples->guesses);
	return &samples->guesses[hash >> (32 - GUESS_BITS)];
}

/* Most samples repeat an earlier one. A wrong guess only leaves them for the next sort to join. */
void samples_add(struct samples *samples, const struct sample *sample)
{
	struct area *area = samples_area(samples, sample->module);
	uint64_t place = samples->width == 1 ? sample->address : sample->address / samples->width;
	struct hit hit = { (uint32_t)place, sample->count,
			   add_detail(samples, sample, place >> 32) };
	uint32_t *guess = guess_for(samples, hit);

	if (*guess < area->count && join_hit(&area->hits[*guess], hit))
		return;
	*guess = (uint32_t)area->count;
	area_append(area, hit);
	if (area->count > 2 * area->tidy_count + 4096)
		tidy_area(area);
}

struct sample samples_get(const struct samples *samples, const struct area *area, size_t index)
{
	const struct hit *hit = &area->hits[index];
	struct sample sample = { .module = area->module,
				 .address = hit->place,
				 .count = hit->count };

	if (hit->detail) {
		const struct tally_entry *entry = &samples->details.entries[hit->detail - 1];
		const struct shared_part *detail = entry->key;

		sample.address |= (uint64_t)detail->high_place << 32;
		sample.labels = *label_sets_get(&samples->label_sets, detail->labels);
		sample.callers = detail->callers;
		sample.depth = (entry->length - offsetof(struct shared_part, callers)) /
			       sizeof *sample.callers;
	}
	sample.address *= samples->width;
	return sample;
}

void samples_move(struct samples *samples, struct samples *from)
{
	const struct area *area = samples_find_area(from, NULL);

	for (size_t i = 0; area && i < area->count; i++) {
		struct sample sample = samples_get(from, area, i);

		samples->width = from->width;
		samples_add(samples, &sample);
	}
	for (size_t i = 0; i < from->holdups.count; i++)
		holdups_add(&samples->holdups, &from->holdups.list[i]);
	samples->lost += from->lost;
	samples->throttled += from->throttled;
	samples_deinit(from);
}

static uint64_t place_at(const struct area *area, size_t index)
{
	return index < area->count ? area->hits[index].place : UINT64_MAX;
}

/* The count at `place`, stepping past it if it is the next hit. */
static uint32_t take_count(const struct area *area, size_t *index, uint64_t place)
{
	return place_at(area, *index) == place ? area->hits[(*index)++].count : 0;
}

size_t area_subtract(struct area *result, const struct area *newer, const struct area *older)
{
	size_t fallen = 0;

	result->places = newer->places;
	for (size_t n = 0, o = 0; n < newer->count || o < older->count;) {
		uint64_t place = min_u64(place_at(newer, n), place_at(older, o));
		uint32_t now = take_count(newer, &n, place), then = take_count(older, &o, place);
		uint32_t difference = now - then;

		if (now < then && difference >= UINT32_C(1) << 31)
			fallen++;
		else if (difference != 0)
			area_append(result,
				    (struct hit){ .place = (uint32_t)place, .count = difference });
	}
	if (fallen > 0) {
		result->count = 0;
		for (size_t n = 0; n < newer->count; n++)
			area_append(result, newer->hits[n]);
	}
	return fallen;
}
