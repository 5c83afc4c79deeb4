#include "sources/holdups.h"

#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"

#define MS UINT64_C(1000000)
#define MOST_HOLDUPS 128
#define SHORTEST_NS (15 * MS)
/* A fair scheduler leaves a task on the CPU for less. */
#define SHORTEST_TURN_NS (30 * MS)
/* On a CPU that has had no time to spare for this long, packets wait because it is full. */
#define RECENTLY_NS (100 * MS)

const char *const holdup_names[HOLDUP_KINDS] = { "softirqs", "threads", "real-time", "interrupts",
						 "late" };

void holdups_add(struct holdups *holdups, const struct holdup *holdup)
{
	struct holdup *shortest = holdups->list;

	if (holdups->count < MOST_HOLDUPS) {
		holdups->list = grow(holdups->list, holdups->count, sizeof *holdup);
		holdups->list[holdups->count++] = *holdup;
		return;
	}
	for (size_t i = 1; i < holdups->count; i++)
		if (holdups->list[i].length_ms < shortest->length_ms)
			shortest = &holdups->list[i];
	if (shortest->length_ms < holdup->length_ms)
		*shortest = *holdup;
}

static void add_seen(struct holdups *holdups, struct holdup holdup, enum holdup_kind kind,
		     uint64_t end_ns, uint64_t length_ns)
{
	holdup.kind = kind;
	holdup.start_ms = (end_ns - length_ns) / MS;
	holdup.length_ms = scale(length_ns, 1, MS);
	holdups_add(holdups, &holdup);
}

/* Whatever has most of a run wins this vote, in fixed memory. Nearby addresses count as one. */
static void vote(struct run_of_samples *run, const struct glimpse *glimpse)
{
	bool is_same = (run->commonest.frames[0] ^ glimpse->seen.frames[0]) < 256 &&
		       equal(run->commonest.process, glimpse->seen.process);

	if (run->lead == 0)
		run->commonest = glimpse->seen;
	run->lead = is_same || run->lead == 0 ? run->lead + 1 : run->lead - 1;
}

/* What is proved for half of a run most likely held for all of it. */
static void end_run(struct run_of_samples *run, enum holdup_kind kind, uint64_t now_ns,
		    struct holdups *holdups)
{
	uint64_t length_ns = now_ns - run->since_ns;

	length_ns = run->proof_ns >= length_ns / 2 ? length_ns : run->proof_ns;
	if (run->since_ns && length_ns >= (kind == HOLDS_THREADS ? SHORTEST_TURN_NS : SHORTEST_NS))
		add_seen(holdups, run->commonest, kind, now_ns, length_ns);
	run->since_ns = run->proof_since_ns = run->proof_ns = run->lead = 0;
}

static void go_on(struct run_of_samples *run, const struct glimpse *glimpse, bool is_proof)
{
	if (!run->since_ns)
		run->since_ns = glimpse->time_ns;
	if (!is_proof || !run->proof_since_ns)
		run->proof_since_ns = is_proof ? glimpse->time_ns : 0;
	else
		run->proof_ns = max_u64(run->proof_ns, glimpse->time_ns - run->proof_since_ns);
	vote(run, glimpse);
}

static void follow_softirqs(struct tracker *tracker, const struct glimpse *glimpse,
			    struct holdups *holdups)
{
	struct run_of_samples *run = &tracker->without_softirqs;
	bool goes_on = glimpse->counts[SOFTIRQS_RUN] == tracker->counts[SOFTIRQS_RUN] &&
		       (run->proof_since_ns || glimpse->pid == tracker->pid);

	if (!goes_on)
		end_run(run, HOLDS_SOFTIRQS, glimpse->time_ns, holdups);
	if (run->since_ns || glimpse->time_ns - tracker->spare_ns <= RECENTLY_NS)
		go_on(run, glimpse,
		      goes_on && (run->proof_since_ns || glimpse->counts[SOFTIRQS_RAISED] !=
								 tracker->counts[SOFTIRQS_RAISED]));
}

void track(struct tracker *tracker, const struct glimpse *glimpse, uint64_t period_ns,
	   struct holdups *holdups)
{
	uint64_t waited_ns =
		tracker->last_ns ? less(glimpse->time_ns - tracker->last_ns, period_ns / 2) : 0;
	bool is_gap = waited_ns >= max_u64(SHORTEST_NS, 2 * period_ns);
	const char *process = glimpse->seen.process;

	holdups->sought |= 1U << HOLDS_INTERRUPTS;
	if (is_gap)
		add_seen(holdups, glimpse->seen, HOLDS_INTERRUPTS, glimpse->time_ns, waited_ns);
	if (is_gap || !glimpse->counts || !tracker->has_counts) {
		end_run(&tracker->without_softirqs, HOLDS_SOFTIRQS, tracker->last_ns, holdups);
		end_run(&tracker->without_threads, HOLDS_THREADS, tracker->last_ns, holdups);
	} else {
		holdups->sought |= 1U << HOLDS_SOFTIRQS | 1U << HOLDS_THREADS;
		follow_softirqs(tracker, glimpse, holdups);
		if (glimpse->pid == 0 || starts_with(process, "napi/") ||
		    starts_with(process, "irq/") || starts_with(process, "ksoftirqd"))
			end_run(&tracker->without_threads, HOLDS_THREADS, glimpse->time_ns,
				holdups);
		else
			go_on(&tracker->without_threads, glimpse,
			      glimpse->counts[SWITCHES] == tracker->counts[SWITCHES]);
		tracker->events +=
			(uint32_t)(glimpse->counts[SOFTIRQS_RUN] - tracker->counts[SOFTIRQS_RUN]);
	}
	if (glimpse->pid == 0 || !glimpse->seen.frames[0] || starts_with(process, "kticks")) {
		tracker->spare_ns = glimpse->time_ns;
		tracker->spare_samples++;
	}
	if ((tracker->has_counts = glimpse->counts))
		memcpy(tracker->counts, glimpse->counts, sizeof tracker->counts);
	tracker->samples++;
	tracker->last_ns = glimpse->time_ns;
	tracker->pid = glimpse->pid;
}
