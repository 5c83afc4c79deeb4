/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Finds the times during which a CPU may have kept packets waiting, from the order of its samples.
 * kticks decides which of them were stalls.
 */
#include <linux/kernel_stat.h>

#define SHORTEST_HOLDUP_MS 15
/* A fair scheduler leaves a task on the CPU for less. */
#define SHORTEST_TURN_MS 30
/* On a CPU that has had no time to spare for this long, packets wait because it is full. */
#define RECENTLY_MS 100

/* Samples in a row. Times are in milliseconds, and may wrap. */
struct run {
	struct sample commonest; /* its context is the kind, and NULL while there is no run */
	unsigned int lead;       /* of that over the others */
	u32 since, proof_since;  /* the proof is the part that surely held */
	int has_proof;
};

struct tracker {
	int has_started;
	u32 last, spare;
	unsigned int softirqs;
	unsigned long switches;
	pid_t pid;
	struct run without_softirqs, without_switch;
};

static struct tracker *trackers; /* one for each CPU */

static void report(struct sample holdup, const char *kind, u32 end, u32 length)
{
	holdup.context = kind;
	holdup.start_ms = end - length;
	holdup.length_ms = length;
	put_in_ring(&holdup);
}

/* What is proved for half of a run most likely held for all of it. */
static void end_run(struct run *run, u32 now, u32 shortest)
{
	u32 length = now - run->since, proof = run->has_proof ? now - run->proof_since : 0;

	length = proof >= length / 2 ? length : proof;
	if (run->commonest.context && length >= shortest)
		report(run->commonest, run->commonest.context, now, length);
	run->commonest.context = NULL;
	run->has_proof = run->lead = 0;
}

/* Whatever has most of a run wins the vote. Nearby addresses count as one. */
static void go_on(struct run *run, const struct sample *sample, const char *kind, u32 now,
		  int is_proof)
{
	if (!run->commonest.context)
		run->since = now;
	if (is_proof && !run->has_proof)
		run->proof_since = now;
	run->has_proof = is_proof;
	if (run->lead == 0)
		run->commonest = *sample;
	if ((run->commonest.address ^ sample->address) < 256)
		run->lead++;
	else
		run->lead--;
	run->commonest.context = kind;
}

static void track(const struct sample *sample)
{
	struct tracker *tracker = &trackers[smp_processor_id()];
	u32 now = ktime_to_ms(ktime_get()), period = period_ns / NSEC_PER_MSEC;
	unsigned long switches = current->nvcsw + current->nivcsw;
	int is_gap = tracker->has_started &&
		     now - tracker->last >= period / 2 + max_t(u32, SHORTEST_HOLDUP_MS, 2 * period);
	int is_same_task = current->pid == tracker->pid;
	unsigned int softirqs = 0, kind;

	for (kind = 0; kind < NR_SOFTIRQS; kind++)
		softirqs += kstat_softirqs_cpu(kind, smp_processor_id());
	if (is_gap || softirqs != tracker->softirqs ||
	    (!is_same_task && !tracker->without_softirqs.has_proof))
		end_run(&tracker->without_softirqs, is_gap ? tracker->last : now,
			SHORTEST_HOLDUP_MS);
	if (is_gap || !is_same_task || switches != tracker->switches)
		end_run(&tracker->without_switch, is_gap ? tracker->last : now, SHORTEST_TURN_MS);
	if (is_gap)
		report(*sample, "interrupts", now, now - tracker->last - period / 2);
	if (current->pid == 0 || !sample->address)
		tracker->spare = now;
	/* One that is pending at the first sample may have been raised by this very interrupt. */
	if (tracker->without_softirqs.commonest.context || now - tracker->spare <= RECENTLY_MS)
		go_on(&tracker->without_softirqs, sample, "softirqs", now,
		      softirqs == tracker->softirqs && local_softirq_pending());
	if (current->pid != 0)
		go_on(&tracker->without_switch, sample,
		      current->policy == SCHED_FIFO || current->policy == SCHED_RR ? "real-time"
										   : "threads",
		      now, 1);
	tracker->has_started = 1;
	tracker->last = now;
	tracker->softirqs = softirqs;
	tracker->switches = switches;
	tracker->pid = current->pid;
}

/* For a clock that starts anew on this CPU, since the time before is no gap. */
static void forget_own_cpu(void)
{
	memset(&trackers[smp_processor_id()], 0, sizeof(*trackers));
}

static int holdups_init(void)
{
	trackers = kcalloc(CPU_LIMIT, sizeof(*trackers), GFP_KERNEL);
	return trackers != NULL;
}

static void holdups_deinit(void)
{
	kfree(trackers);
}
