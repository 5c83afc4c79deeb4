#include "sources/ring.h"

#include <string.h>

#include "base/limits.h"

enum { RECORD_LOST = 2, RECORD_THROTTLE = 5, RECORD_UNTHROTTLE = 6, RECORD_SAMPLE = 9 };
enum { MODE_MASK = 7, MODE_KERNEL = 1 };

#define CONTEXT_KERNEL ((uint64_t)-128)
#define FIRST_CONTEXT ((uint64_t)-4095)

struct record_header {
	uint32_t type;
	uint16_t misc, size;
};

/* Room for the longest chain that is kept; the rest of a record is skipped. */
struct record {
	struct record_header header;
	uint64_t words[MAX_CHAIN_DEPTH + 4];
	size_t word_count;
};

static void copy_out(const struct ring *ring, uint32_t position, void *to, size_t length)
{
	size_t offset = position & (ring->size - 1);
	size_t before_end = (size_t)min_u64(length, ring->size - offset);

	memcpy(to, ring->data + offset, before_end);
	memcpy((char *)to + before_end, ring->data, length - before_end);
}

/* A sample is the program counter, then a count and that many chain entries. */
static size_t add_callers(const struct record *record, uint64_t *stack)
{
	size_t depth = 1, end;
	bool first = true;

	if (record->word_count < 2)
		return depth;
	end = 2 + (size_t)min_u64(record->words[1], record->word_count - 2);
	for (size_t i = 2; i < end && depth < MAX_CHAIN_DEPTH; i++) {
		uint64_t entry = record->words[i];

		if (entry == CONTEXT_KERNEL)
			continue;
		if (entry >= FIRST_CONTEXT)
			break;
		/* Most architectures start the chain with the program counter again. */
		if (entry != 0 && !(first && entry == stack[0]))
			stack[depth++] = entry;
		first = false;
	}
	return depth;
}

static void count_sample(const struct ring *ring, const struct record *record,
			 struct samples *samples)
{
	uint64_t stack[MAX_CHAIN_DEPTH];
	size_t depth = 1;

	/* The CPU clock of 2.6.32 ignores exclude_user. */
	if ((record->header.misc & MODE_MASK) != MODE_KERNEL)
		return;
	stack[0] = record->words[0];
	if (ring->has_chains && samples->details.count < MAX_CHAINS)
		depth = add_callers(record, stack);
	samples_add(samples, &(struct sample){ .address = stack[0],
					       .count = 1,
					       .callers = stack + 1,
					       .depth = depth - 1 });
}

static void count_record(struct ring *ring, const struct record *record, struct samples *samples)
{
	uint64_t first = record->words[0];

	switch (record->header.type) {
	case RECORD_SAMPLE:
		count_sample(ring, record, samples);
		break;
	case RECORD_LOST:
		samples->lost += record->word_count > 1 ? record->words[1] : 0;
		break;
	case RECORD_THROTTLE:
		ring->throttled_at = first;
		samples->throttled++;
		break;
	case RECORD_UNTHROTTLE:
		/* The kernel gives no count, so it comes from how long the pause was. */
		if (ring->throttled_at && first > ring->throttled_at)
			samples->throttled += (first - ring->throttled_at - 1) / ring->period_ns;
		ring->throttled_at = 0;
		break;
	default:
		break;
	}
}

void ring_consume(struct ring *ring, uint32_t tail, uint32_t head, struct samples *samples)
{
	struct record record;
	const uint32_t header_size = sizeof record.header;

	while (head - tail >= header_size) {
		copy_out(ring, tail, &record.header, header_size);
		if (head - tail > ring->size || record.header.size < header_size ||
		    record.header.size > head - tail) {
			samples->lost++;
			return;
		}
		record.word_count = (size_t)min_u64((record.header.size - header_size) / 8,
						    COUNT_OF(record.words));
		if (record.word_count > 0) {
			copy_out(ring, tail + header_size, record.words, record.word_count * 8);
			count_record(ring, &record, samples);
		}
		tail += record.header.size;
	}
}
