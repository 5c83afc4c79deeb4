/* Exact program counters from the CPU clock of perf_event_open, on Linux 2.6.32 and later. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/files.h"
#include "base/limits.h"
#include "base/memory.h"
#include "sources/control.h"
#include "sources/ring.h"
#include "sources/source.h"
#include "system/cpus.h"
#include "system/identity.h"
#include "system/privileges.h"

enum { TYPE_SOFTWARE = 1, CONFIG_CPU_CLOCK = 0 };
enum { SAMPLE_IP = 1, SAMPLE_TID = 2, SAMPLE_TIME = 4, SAMPLE_CALLCHAIN = 32 };
enum { HEAD_OFFSET = 1024, TAIL_OFFSET = 1032 };
enum { SAMPLE_BYTES = 32, CHAIN_SAMPLE_BYTES = 256 };
/* Half of the smallest holds the forks, execs and exits of 200 processes. */
enum { SMALLEST_RING = 64 << 10, LARGEST_RING = 512 << 10 };

/* A ring with less room than this may have refused a record. */
enum { LARGEST_RECORD = 2560 };
enum { SHORTEST_LOSS_WAIT_MS = 20, LONGEST_LOSS_WAIT_MS = 250 };

#define EVENT_ENABLE _IO('$', 0)

/*
 * The 64 bytes of perf_event_attr that every kernel knows. The flags are bit-fields there
 * too, so the compiler places them correctly in both byte orders.
 */
struct event_attributes {
	uint32_t type, size;
	uint64_t config, period, sample_type, read_format;
	unsigned disabled : 1, inherit : 1, pinned : 1, exclusive : 1, exclude_user : 1,
		exclude_kernel : 1, exclude_hv : 1, exclude_idle : 1, mmap : 1, comm : 1, freq : 1,
		inherit_stat : 1, enable_on_exec : 1, task : 1, watermark : 1, precise_ip : 2,
		mmap_data : 1, sample_id_all : 1, other_flags : 13;
	uint32_t more_flags;
	uint32_t wakeup_events, breakpoint_type;
	uint64_t breakpoint_address;
};

struct cpu_event {
	int descriptor, cpu;
	bool is_sampled; /* or else only watched */
	unsigned char *mapping;
	size_t mapped_bytes;
	uint64_t head;                   /* as last read */
	uint64_t checked_head, clock_ns; /* when it was last checked for life */
};

struct sampler {
	struct cpu_event *events;
	struct ring *rings; /* numbered as the events */
	size_t count;
	struct processes processes;
	int watcher; /* readable when a ring is half full; may be -1 */
	bool times_every_record;
	uint64_t period_ns;
	const char *cpus; /* as in source_options */
	bool wants_chains;
	size_t ring_bytes;
	uint64_t drain_ms; /* draining this often keeps the rings from filling */
};

/* With a period of 0 it takes no samples, but still tells of forks, execs and exits. */
static int open_event(const struct sampler *sampler, uint64_t period_ns, int cpu)
{
	struct event_attributes attributes = {
		.type = TYPE_SOFTWARE,
		.size = sizeof attributes,
		.config = CONFIG_CPU_CLOCK,
		.period = period_ns,
		.sample_type = SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME |
			       (sampler->wants_chains ? SAMPLE_CALLCHAIN : 0),
		.disabled = 1,
		.exclude_user = 1,
		.exclude_hv = 1,
		.comm = 1,
		.task = 1,
		.sample_id_all = sampler->times_every_record,
	};

#ifdef SYS_perf_event_open
	return (int)syscall(SYS_perf_event_open, &attributes, -1, cpu, -1, 0UL);
#else
	errno = ENOSYS;
	return -1;
#endif
}

static bool explain_open_failure(const char *root, struct error *error)
{
	int number = errno;
	const char *advice = "this kernel lacks it (it needs Linux 2.6.32 and CONFIG_PERF_EVENTS)";

	if (number == EACCES || number == EPERM)
		advice = advice_for_perf_events(root);
	else if (number == EMFILE || number == ENFILE || number == ENOMEM)
		advice = "it takes a file per CPU, so raise ulimit -n";
	error_set(error, "the sampler cannot start (perf_event_open: %s); %s", strerror(number),
		  advice);
	error->number = number;
	return false;
}

static void unmap_ring(struct cpu_event *event)
{
	if (event->mapping)
		munmap(event->mapping, event->mapped_bytes);
	event->mapping = NULL;
}

static bool map_ring(struct sampler *sampler, size_t index, size_t ring_bytes)
{
	struct cpu_event *event = &sampler->events[index];
	size_t page = (size_t)getpagesize();
	/* Writable, or the kernel would overwrite unread records without a word. */
	void *mapping = mmap(NULL, page + ring_bytes, PROT_READ | PROT_WRITE, MAP_SHARED,
			     event->descriptor, 0);

	if (mapping == MAP_FAILED)
		return false;
	event->mapping = mapping;
	event->mapped_bytes = page + ring_bytes;
	sampler->rings[index].data = event->mapping + page;
	sampler->rings[index].size = (uint32_t)ring_bytes;
	return true;
}

/* Maps all or none. */
static bool map_rings(struct sampler *sampler, size_t ring_bytes)
{
	size_t mapped = 0;

	while (mapped < sampler->count && map_ring(sampler, mapped, ring_bytes))
		mapped++;
	for (size_t i = 0; mapped < sampler->count && i < mapped; i++)
		unmap_ring(&sampler->events[i]);
	return mapped == sampler->count;
}

/* Aims at four seconds of samples. All CPUs share one locked-memory limit, so all shrink alike. */
static bool size_rings(struct sampler *sampler, const struct source_options *options,
		       struct error *error)
{
	uint64_t per_second =
		options->rate_hz * (sampler->wants_chains ? CHAIN_SAMPLE_BYTES : SAMPLE_BYTES);
	size_t page = (size_t)getpagesize(), bytes = page;

	while ((bytes < 4 * per_second || bytes < SMALLEST_RING) && bytes < LARGEST_RING)
		bytes *= 2;
	while (!map_rings(sampler, bytes)) {
		if (bytes == page)
			return fail(error,
				    "the sampler cannot map its rings (%s); raise ulimit -l or "
				    "kernel.perf_event_mlock_kb",
				    strerror(errno));
		bytes /= 2;
	}
	sampler->ring_bytes = bytes;
	sampler->drain_ms = max_u64(1, min_u64(500, (uint64_t)bytes * 250 / per_second));
	return true;
}

/* Sets errno on failure. */
static bool add_event(struct sampler *sampler, int cpu)
{
	/* The others are watched all the same, since a process may get its name there. */
	bool is_sampled = !sampler->cpus || cpu_list_has(sampler->cpus, (uint64_t)cpu);
	uint64_t period_ns = is_sampled ? sampler->period_ns : 0;
	int descriptor = open_event(sampler, period_ns, cpu);

	if (descriptor < 0 && errno == EINVAL && sampler->count == 0) {
		sampler->times_every_record = false;
		descriptor = open_event(sampler, period_ns, cpu);
	}
	if (descriptor < 0)
		return false;
	fcntl(descriptor, F_SETFD, FD_CLOEXEC);
	sampler->events = grow(sampler->events, sampler->count, sizeof *sampler->events);
	sampler->rings = grow(sampler->rings, sampler->count, sizeof *sampler->rings);
	sampler->events[sampler->count] = (struct cpu_event){ .descriptor = descriptor,
							      .cpu = cpu,
							      .is_sampled = is_sampled };
	sampler->rings[sampler->count++] = (struct ring){
		.cpu = fixed_point((uint64_t)cpu, 0),
		.has_chains = sampler->wants_chains,
		.times_every_record = sampler->times_every_record,
		.period_ns = sampler->period_ns,
	};
	return true;
}

static void remove_event(struct sampler *sampler, size_t index)
{
	unmap_ring(&sampler->events[index]);
	close(sampler->events[index].descriptor);
	sampler->events[index] = sampler->events[--sampler->count];
	sampler->rings[index] = sampler->rings[sampler->count];
}

static bool open_events(struct sampler *sampler, const bool *online, struct error *error)
{
	for (int cpu = 0; cpu < (int)MAX_CPUS; cpu++) {
		bool chosen = sampler->cpus && cpu_list_has(sampler->cpus, (uint64_t)cpu);

		if (chosen && !online[cpu])
			return fail(error, "CPU %d is not online; leave it out of --cpu", cpu);
		if (!online[cpu] || add_event(sampler, cpu))
			continue;
		/* A CPU may have gone offline since the list was read. */
		if (errno != ENODEV || chosen)
			return explain_open_failure(sampler->processes.root, error);
	}
	return sampler->count > 0 ||
	       fail(error, "the sampler found no online CPU; check that /proc is mounted");
}

static void close_sampler(void *state)
{
	struct sampler *sampler = state;

	while (sampler->count > 0)
		remove_event(sampler, 0);
	if (sampler->watcher >= 0)
		close(sampler->watcher);
	processes_forget(&sampler->processes);
	free(sampler->events);
	free(sampler->rings);
	free(sampler);
}

static void *open_sampler(const struct source_options *options, struct error *error)
{
	struct sampler *sampler = allocate(1, sizeof *sampler);
	bool online[MAX_CPUS] = { false };

	/* Without high-resolution timers the clock fires only with the tick, whatever it is asked.
	 */
	sampler->period_ns = max_u64(1000000000 / options->rate_hz, timer_resolution_ns());
	sampler->cpus = options->cpus;
	sampler->wants_chains = options->callers || options->contexts;
	sampler->times_every_record = true;
	sampler->processes.root = options->root;
	sampler->watcher = -1;
	if (find_online_cpus(options->root, online, error) && open_events(sampler, online, error) &&
	    size_rings(sampler, options, error))
		return sampler;
	close_sampler(sampler);
	return NULL;
}

static bool probe(const char *root, struct error *error)
{
	void *sampler;

	/* Samples are always of this kernel, and a copied folder's symbols are another's. */
	if (!is_live_root(root))
		return fail(error,
			    "the sampler needs the running kernel, and %s/proc is a copy; leave "
			    "out --root",
			    root);
	sampler = open_sampler(&(struct source_options){ .root = root, .rate_hz = 1 }, error);
	if (!sampler)
		return false;
	close_sampler(sampler);
	return true;
}

static void start_event(const struct sampler *sampler, size_t index)
{
	struct epoll_event readable = { .events = EPOLLIN };
	int descriptor = sampler->events[index].descriptor;

	/* A storm of forks fills a ring at no steady rate. Without epoll, the timer alone must do.
	 */
	epoll_ctl(sampler->watcher, EPOLL_CTL_ADD, descriptor, &readable);
	ioctl(descriptor, EVENT_ENABLE, 0);
}

static void start(void *state)
{
	struct sampler *sampler = state;

	sampler->watcher = epoll_create1(EPOLL_CLOEXEC);
	for (size_t i = 0; i < sampler->count; i++)
		start_event(sampler, i);
	/* Afterwards, so that no change of name falls in between. */
	processes_scan(&sampler->processes);
}

/*
 * An event ends for good when its CPU goes offline, however briefly, and only its clock shows that.
 * Reading the clock interrupts the CPU, so it is done only if the ring has been silent.
 */
static bool has_died(struct cpu_event *event)
{
	uint64_t before = event->clock_ns;
	bool is_silent = event->head == event->checked_head;

	event->checked_head = event->head;
	return is_silent && event->is_sampled &&
	       read_some(event->descriptor, &event->clock_ns, sizeof event->clock_ns) > 0 &&
	       event->clock_ns == before;
}

static void follow_cpus(void *state, const bool *online)
{
	struct sampler *sampler = state;
	bool has_event[MAX_CPUS] = { false };

	for (size_t i = sampler->count; i-- > 0;) {
		if (online[sampler->events[i].cpu] && !has_died(&sampler->events[i]))
			has_event[sampler->events[i].cpu] = true;
		else
			remove_event(sampler, i);
	}
	/* One that cannot be opened now is tried again next time. */
	for (int cpu = 0; cpu < (int)MAX_CPUS; cpu++) {
		if (!online[cpu] || has_event[cpu] || !add_event(sampler, cpu))
			continue;
		if (map_ring(sampler, sampler->count - 1, sampler->ring_bytes))
			start_event(sampler, sampler->count - 1);
		else
			remove_event(sampler, sampler->count - 1);
	}
}

static void memory_barrier(void)
{
#if defined(__arm__) && __ARM_ARCH < 6
	/* There is no instruction for it, so the kernel keeps a routine at this address. */
	((void (*)(void))0xffff0fa0)();
#else
	__sync_synchronize();
#endif
}

static volatile uint64_t *position_at(const struct cpu_event *event, size_t offset)
{
	return (void *)(event->mapping + offset);
}

/* Returns whether any ring was full. */
static bool empty_rings(struct sampler *sampler, struct samples *samples)
{
	bool was_full = false;

	for (size_t i = 0; i < sampler->count; i++) {
		struct cpu_event *event = &sampler->events[i];
		struct ring *ring = &sampler->rings[i];

		event->head = *position_at(event, HEAD_OFFSET);
		ring->head = (uint32_t)event->head;
		ring->tail = (uint32_t)*position_at(event, TAIL_OFFSET);
		was_full |= ring->head - ring->tail > ring->size - LARGEST_RECORD;
	}
	/* The records must be read after the heads, and before the kernel may reuse them. */
	memory_barrier();
	rings_consume(sampler->rings, sampler->count, &sampler->processes, samples);
	memory_barrier();
	for (size_t i = 0; i < sampler->count; i++)
		*position_at(&sampler->events[i], TAIL_OFFSET) = sampler->events[i].head;
	return was_full;
}

static bool drain(void *state, struct samples *samples, struct error *error)
{
	struct sampler *sampler = state;
	uint64_t wait_ms = min_u64(SHORTEST_LOSS_WAIT_MS + 2 * sampler->period_ns / 1000000,
				   LONGEST_LOSS_WAIT_MS);

	(void)error;
	samples->width = 1;
	samples->period_ns = sampler->period_ns;
	samples->wants_chains = sampler->wants_chains;
	/* The kernel tells what a full ring lost only with its next record, which may be after the
	 * window. */
	if (empty_rings(sampler, samples)) {
		poll(NULL, 0, (int)wait_ms);
		empty_rings(sampler, samples);
	}
	return true;
}

static struct read_by read_by(const void *state)
{
	const struct sampler *sampler = state;

	return (struct read_by){ .ms = sampler->drain_ms, .descriptor = sampler->watcher };
}

const struct source sampler_source = {
	.name = "sampler",
	.title = "sampler",
	.meaning = "CPU clock ticks in kernel mode",
	.abilities = IS_EXACT | SETS_RATE | CHOOSES_CPUS | GIVES_CALLERS | GIVES_LABEL(LABEL_CPU) |
		     GIVES_LABEL(LABEL_PROCESS) | GIVES_LABEL(LABEL_CONTEXT),
	.probe = probe,
	.open = open_sampler,
	.start = start,
	.read = drain,
	.read_by = read_by,
	.follow_cpus = follow_cpus,
	.close = close_sampler,
};
