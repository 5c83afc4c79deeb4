#include "sources/ring.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/text.h"
#include "system/netlink.h"

enum {
	RECORD_LOST = 2,
	RECORD_NAME = 3,
	RECORD_EXIT = 4,
	RECORD_THROTTLE = 5,
	RECORD_UNTHROTTLE = 6,
	RECORD_FORK = 7,
	RECORD_SAMPLE = 9
};
enum { MODE_MASK = 7, MODE_KERNEL = 1 };
#define MOST_COUNTS (WATCHED_COUNTS + 2)
/* The fields that are read of a dropped packet must lie within this many bytes. */
#define LONGEST_DROP_RECORD 128

#define MARK_KERNEL ((uint64_t)-128)
#define FIRST_MARK ((uint64_t)-4095)

struct record_header {
	uint32_t type;
	uint16_t misc, size;
};

/* What follows the header. There is room for the longest chain that is kept. */
union body {
	struct {
		uint64_t address;
		uint32_t pid, thread;
		/* Each is there only if it was asked for: the counts of the group, the chain, and a
		 * tracepoint's record. */
		uint64_t time, more[MOST_COUNTS + MAX_CHAIN_DEPTH + 4 + LONGEST_DROP_RECORD / 8];
	} sample;
	struct {
		uint32_t pid, parent, thread, parent_thread;
		uint64_t time;
	} task;
	struct {
		uint32_t pid, thread;
		char text[PROCESS_NAME_BYTES];
	} name;
	struct {
		uint64_t id, count;
	} lost;
	uint64_t time; /* of a throttle, or its end */
};

/* A record that is still in its ring. */
struct entry {
	uint64_t time;
	struct ring *ring;
	uint32_t position, order;
};

static inline void copy_out(const struct ring *ring, uint32_t position, void *to, size_t length)
{
	size_t offset = position & (ring->size - 1);
	size_t before_end = (size_t)min_u64(length, ring->size - offset);

	if (before_end == length) {
		memcpy(to, ring->data + offset, length);
		return;
	}
	memcpy(to, ring->data + offset, before_end);
	memcpy((char *)to + before_end, ring->data, length - before_end);
}

/* What is left of a sample's record. */
struct words {
	const uint64_t *next, *end;
};

/* Takes a number of words, and then those. */
static struct words take_list(struct words *rest)
{
	const uint64_t *first = rest->next + (rest->next < rest->end);
	struct words list = { first, first + min_u64(first > rest->next ? *rest->next : 0,
						     (size_t)(rest->end - first)) };

	rest->next = list.end;
	return list;
}

static size_t find_callers(struct words chain, uint64_t address, uint64_t *callers)
{
	size_t depth = 0;

	chain.next += chain.next < chain.end && *chain.next == MARK_KERNEL;
	/* Most architectures start the chain with the program counter again. */
	chain.next += chain.next < chain.end && *chain.next == address;
	for (; chain.next < chain.end && *chain.next < FIRST_MARK && depth < MAX_CHAIN_DEPTH - 1;
	     chain.next++) {
		callers[depth] = *chain.next;
		depth += *chain.next != 0;
	}
	return depth;
}

/* The number after `label`, on the line of the format that has `field`. 0 if there is none. */
static uint64_t number_in(const char *format, const char *field, const char *label)
{
	const char *at = strstr(format, field);
	uint64_t number = 0;

	at = at ? strstr(at, label) : NULL;
	if (at) {
		at += strlen(label);
		scan_decimal(&at, &number);
	}
	return number;
}

static uint32_t offset_of(const char *format, const char *field)
{
	uint64_t offset = number_in(format, field, "offset:");

	return offset <= LONGEST_DROP_RECORD - sizeof offset ? (uint32_t)offset : 0;
}

uint64_t drop_format_parse(struct drop_format *format, char *text)
{
	format->location_at = offset_of(text, " location;");
	format->location_bytes = (uint32_t)number_in(text, " location;", "size:");
	format->reason_at = offset_of(text, " reason;");
	format->text = text;
	return number_in(text, "ID:", " ");
}

/* The format has each as { 2, "NOT_SPECIFIED" }. The caller frees the name. */
static char *name_of_reason(const struct drop_format *format, uint32_t reason)
{
	char *lead = format_string("{ %" PRIu32 ", \"", reason);
	const char *name = strstr(format->text, lead);

	name = name ? name + strlen(lead) : NULL;
	free(lead);
	return name ? copy_bytes(name, strcspn(name, "\"")) : format_string("%" PRIu32, reason);
}

static void count_drop(const struct ring *ring, struct words rest, struct sample *sample,
		       struct samples *samples)
{
	const struct drop_format *format = ring->drops;
	struct bytes raw = { (const void *)rest.next,
			     (size_t)(rest.end - rest.next) * sizeof *rest.next };
	struct bytes record = bytes_after(raw, sizeof(uint32_t)); /* it follows its size */
	struct bytes location = bytes_after(record, format->location_at);
	char *reason = format->reason_at
			       ? name_of_reason(format, word_at(record, format->reason_at))
			       : NULL;

	location.length = (size_t)min_u64(location.length, format->location_bytes);
	/* It is where the call returns to, and a call may be a function's last instruction. */
	sample->address = number_of(location) - 1;
	sample->count = (uint32_t)ring->period;
	sample->labels.values[LABEL_REASON] = reason;
	samples_add(samples, sample);
	free(reason);
}

/* The first count is the clock's own. The others are believed once they have moved. */
static void track_sample(struct ring *ring, const union body *body, const struct sample *sample,
			 struct words counts, struct holdups *holdups)
{
	const char *process = sample->labels.values[LABEL_PROCESS];
	struct glimpse glimpse = { { .cpu = ring->cpu, .frames = { sample->address } },
				   .time_ns = body->sample.time,
				   .pid = body->sample.pid };

	if (counts.end - counts.next > WATCHED_COUNTS && counts.next[1 + SOFTIRQS_RUN])
		glimpse.counts = counts.next + 1;
	memcpy(glimpse.seen.frames + 1, sample->callers,
	       (size_t)min_u64(sample->depth, HOLDUP_FRAMES - 1) * sizeof *sample->callers);
	if (process)
		memcpy(glimpse.seen.process, process,
		       strnlen(process, sizeof glimpse.seen.process - 1));
	track(&ring->tracker, &glimpse, ring->period, holdups);
}

static void count_sample(struct ring *ring, const union body *body, size_t length,
			 bool is_in_kernel, struct processes *processes, struct samples *samples)
{
	size_t words = (size_t)less(length, offsetof(union body, sample.more)) / sizeof(uint64_t);
	struct words rest = { body->sample.more, body->sample.more + words };
	uint64_t callers[MAX_CHAIN_DEPTH];
	struct sample sample = { .address = is_in_kernel ? body->sample.address : 0,
				 .count = 1,
				 .callers = callers };
	struct words counts = ring->is_tracked ? take_list(&rest) : (struct words){ 0 };

	sample.labels.values[LABEL_CPU] = ring->cpu_label.text;
	if (ring->has_chains)
		sample.depth = find_callers(take_list(&rest), sample.address, callers);
	if (ring->drops) {
		count_drop(ring, rest, &sample, samples);
		return;
	}
	sample.labels.values[LABEL_PROCESS] = process_name(processes, body->sample.pid);
	if (ring->is_tracked)
		track_sample(ring, body, &sample, counts, &samples->holdups);
	if (is_in_kernel)
		samples_add(samples, &sample);
}

/* A process goes by the name of its first thread. */
static void follow_process(uint32_t type, union body *body, struct processes *processes)
{
	if (type == RECORD_NAME && body->name.pid == body->name.thread) {
		body->name.text[sizeof body->name.text - 1] = '\0';
		process_renamed(processes, body->name.pid, body->name.text);
	} else if (type == RECORD_FORK && body->task.pid == body->task.thread) {
		process_forked(processes, body->task.pid, body->task.parent);
	} else if (type == RECORD_EXIT && body->task.pid == body->task.thread) {
		process_ended(processes, body->task.pid);
	}
}

static void count_record(const struct entry *entry, struct processes *processes,
			 struct samples *samples)
{
	struct ring *ring = entry->ring;
	struct record_header header;
	union body body;
	size_t length;

	copy_out(ring, entry->position, &header, sizeof header);
	length = (size_t)min_u64(header.size - sizeof header, sizeof body);
	/* The fixed fields that it lacks read as 0. */
	memset(&body, 0, offsetof(union body, sample.more) + sizeof(uint64_t));
	copy_out(ring, entry->position + (uint32_t)sizeof header, &body, length);

	switch (header.type) {
	case RECORD_SAMPLE:
		ring->records++;
		count_sample(ring, &body, length, (header.misc & MODE_MASK) == MODE_KERNEL,
			     processes, samples);
		break;
	case RECORD_LOST:
		ring->records += (uint32_t)body.lost.count;
		samples->lost += body.lost.count * (ring->drops ? ring->period : 1);
		processes_forget(processes);
		ring->tracker = (struct tracker){ 0 };
		break;
	case RECORD_THROTTLE:
		ring->throttled_at = body.time;
		ring->tracker = (struct tracker){ 0 };
		samples->throttled++;
		break;
	case RECORD_UNTHROTTLE:
		/* The kernel gives no count, so it comes from how long the pause was. */
		if (!ring->drops && ring->throttled_at && body.time > ring->throttled_at)
			samples->throttled += (body.time - ring->throttled_at - 1) / ring->period;
		ring->throttled_at = 0;
		break;
	default:
		follow_process(header.type, &body, processes);
		break;
	}
}

/* A record with no time gets that of the one before. None goes back, so a ring keeps its order. */
static uint64_t time_of(struct ring *ring, uint32_t position, const struct record_header *header)
{
	size_t length = header->size - sizeof *header, offset = length;
	uint64_t time = 0;

	if (header->type == RECORD_SAMPLE)
		offset = offsetof(union body, sample.time);
	else if (header->type == RECORD_FORK || header->type == RECORD_EXIT)
		offset = offsetof(union body, task.time);
	else if (ring->times_every_record && length >= sizeof time)
		offset = length - sizeof time;
	if (offset + sizeof time <= length)
		copy_out(ring, position + (uint32_t)(sizeof *header + offset), &time, sizeof time);
	ring->last_time = max_u64(ring->last_time, time);
	return ring->last_time;
}

struct batch {
	struct entry *entries;
	size_t count;
	bool changes_names;
};

/* False if the ring is corrupt, which loses the rest of it. */
static bool list_records(struct batch *batch, struct ring *ring)
{
	struct record_header header;

	for (uint32_t at = ring->tail; ring->head - at >= sizeof header; at += header.size) {
		copy_out(ring, at, &header, sizeof header);
		if (ring->head - at > ring->size || header.size < sizeof header ||
		    header.size > ring->head - at)
			return false;
		batch->entries = grow(batch->entries, batch->count, sizeof *batch->entries);
		batch->entries[batch->count] = (struct entry){ time_of(ring, at, &header), ring, at,
							       (uint32_t)batch->count };
		batch->count++;
		batch->changes_names |= header.type == RECORD_NAME || header.type == RECORD_FORK;
	}
	return true;
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return a->time != b->time ? compare_u64(a->time, b->time) : compare_u64(a->order, b->order);
}

void rings_consume(struct ring *rings, size_t count, struct processes *processes,
		   struct samples *samples)
{
	struct batch batch = { 0 };

	for (size_t i = 0; i < count; i++)
		samples->lost += !list_records(&batch, &rings[i]);
	/* A process may fork on one CPU, exec on a second and be sampled on a third. */
	if (batch.changes_names)
		sort(batch.entries, batch.count, sizeof *batch.entries, compare_entries);
	for (size_t i = 0; i < batch.count; i++)
		count_record(&batch.entries[i], processes, samples);
	processes_end_round(processes);
	free(batch.entries);
}
