#include "sources/perf_events.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "base/files.h"
#include "base/limits.h"
#include "base/lines.h"
#include "base/memory.h"
#include "system/cpus.h"
#include "system/kernel_files.h"
#include "system/privileges.h"

enum {
	SAMPLE_IP = 1,
	SAMPLE_TID = 2,
	SAMPLE_TIME = 4,
	SAMPLE_READ = 16,
	SAMPLE_CALLCHAIN = 32,
	SAMPLE_RAW = 1024
};
enum { TYPE_SOFTWARE = 1, TYPE_TRACEPOINT = 2, CONFIG_CPU_CLOCK = 0, READ_GROUP = 8 };
enum { HEAD_OFFSET = 1024, TAIL_OFFSET = 1032 };

/* Half of the smallest holds the forks, execs and exits of 200 processes. */
enum { SMALLEST_RING = 64 << 10, LARGEST_RING = 1 << 20 };
/* How long a reader may be kept from running, and the part of memory that all rings may take. */
enum { RING_SECONDS = 16, MEMORY_PART = 32 };

/* A ring with less room than this may have refused a record. */
enum { LARGEST_RECORD = 2560 };
enum { LOSS_WAIT_STEP_MS = 10, LOSS_WAIT_STEPS = 25 };

#define EVENT_ENABLE _IO('$', 0)
#define EVENT_DISABLE _IO('$', 1)
#define EVENT_SET_PERIOD _IOW('$', 4, uint64_t)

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
		mmap_data : 1, sample_id_all : 1, unused_flags : 3, exclude_callchain_user : 1,
		other_flags : 9;
	uint32_t more_flags;
	uint32_t wakeup_events, breakpoint_type;
	uint64_t breakpoint_address;
};

static int open_attributes(struct event_attributes *attributes, int cpu, int leader)
{
#ifdef SYS_perf_event_open
	int descriptor = (int)syscall(SYS_perf_event_open, attributes, -1, cpu, leader, 0UL);

	if (descriptor >= 0)
		fcntl(descriptor, F_SETFD, FD_CLOEXEC);
	return descriptor;
#else
	errno = ENOSYS;
	return -1;
#endif
}

/* With a period of 0 it takes no samples, but still tells of forks, execs and exits. */
static int open_event(const struct perf_events *perf, uint64_t period, int cpu)
{
	const struct ring *model = &perf->model;
	struct event_attributes attributes = {
		.type = model->drops ? TYPE_TRACEPOINT : TYPE_SOFTWARE,
		.size = sizeof attributes,
		.config = model->drops ? perf->tracepoint : CONFIG_CPU_CLOCK,
		.period = period,
		.sample_type = SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME |
			       (model->has_chains ? SAMPLE_CALLCHAIN : 0) |
			       (model->is_tracked ? SAMPLE_READ : 0) |
			       (model->drops ? SAMPLE_RAW : 0),
		.read_format = model->is_tracked ? READ_GROUP : 0,
		.disabled = 1,
		.exclude_user = !model->is_tracked,
		.exclude_callchain_user = model->is_tracked,
		.exclude_hv = 1,
		.comm = !model->drops,
		.task = !model->drops,
		.sample_id_all = model->times_every_record,
	};

	return open_attributes(&attributes, cpu, -1);
}

void perf_events_count(struct ring *ring, const uint64_t *configs)
{
	for (size_t i = 0; i < WATCHED_COUNTS; i++) {
		struct event_attributes attributes = {
			.type = i == SWITCHES ? TYPE_SOFTWARE : TYPE_TRACEPOINT,
			.size = sizeof attributes,
			.config = configs ? configs[i] : 0,
		};

		if (ring->counters[i] > 0)
			close(ring->counters[i]);
		ring->counters[i] =
			configs ? open_attributes(&attributes, (int)ring->cpu, ring->descriptor)
				: 0;
	}
	/* The kernel starts a new member only when its whole group starts. */
	if (configs && ioctl(ring->descriptor, EVENT_DISABLE, 0) == 0)
		ioctl(ring->descriptor, EVENT_ENABLE, 0);
}

char *read_tracepoint(const char *root, const char *file)
{
	char *text = NULL;

	for (size_t i = 0; i < 2 && !text && is_live_root(root); i++) {
		char *path =
			format_string("sys/kernel/%stracing/events/%s", i ? "debug/" : "", file);

		text = read_if_there(root, path);
		free(path);
	}
	return text;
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

static void unmap_ring(struct ring *ring)
{
	if (ring->mapping)
		munmap(ring->mapping, (size_t)getpagesize() + ring->size);
	ring->mapping = NULL;
}

static bool map_ring(struct ring *ring, uint32_t size)
{
	size_t page = (size_t)getpagesize();
	/* Writable, or the kernel would overwrite unread records without a word. */
	unsigned char *mapping =
		mmap(NULL, page + size, PROT_READ | PROT_WRITE, MAP_SHARED, ring->descriptor, 0);

	if (mapping == MAP_FAILED)
		return false;
	ring->mapping = mapping;
	ring->data = mapping + page;
	ring->size = size;
	return true;
}

static uint32_t wanted_ring_bytes(const struct perf_events *perf)
{
	uint32_t bytes = (uint32_t)max_u64(SMALLEST_RING, (uint64_t)getpagesize());
	struct sysinfo machine = { 0 };
	uint64_t share;

	sysinfo(&machine);
	share = (uint64_t)machine.totalram * machine.mem_unit / MEMORY_PART / perf->count;
	while (bytes < RING_SECONDS * perf->bytes_per_second &&
	       2 * bytes <= min_u64(share, LARGEST_RING))
		bytes *= 2;
	return bytes;
}

/* All CPUs share one locked-memory limit, so all shrink alike. */
static bool map_rings(struct perf_events *perf, struct error *error)
{
	perf->model.size = wanted_ring_bytes(perf);
	for (size_t mapped = 0; mapped < perf->count;) {
		if (map_ring(&perf->rings[mapped], perf->model.size)) {
			mapped++;
			continue;
		}
		if (perf->model.size == (uint32_t)getpagesize())
			return fail(error,
				    "the sampler cannot map its rings (%s); raise ulimit -l or "
				    "kernel.perf_event_mlock_kb",
				    strerror(errno));
		while (mapped > 0)
			unmap_ring(&perf->rings[--mapped]);
		perf->model.size /= 2;
	}
	return true;
}

/* NULL on failure, with errno set. It may move the other rings. */
static struct ring *add_event(struct perf_events *perf, int cpu)
{
	/* The others are watched all the same, since a process may get its name there. */
	bool is_sampled = !perf->cpus || cpu_list_has(perf->cpus, (uint64_t)cpu);
	struct ring *model = &perf->model, *ring;
	uint64_t period = is_sampled ? model->period : 0;
	int descriptor = open_event(perf, period, cpu);

	/* Tracking takes Linux 3.7, and the times 2.6.38. */
	while (descriptor < 0 && errno == EINVAL && perf->count == 0 && model->times_every_record) {
		model->times_every_record = model->is_tracked;
		model->is_tracked = false;
		descriptor = open_event(perf, period, cpu);
	}
	if (descriptor < 0)
		return NULL;
	perf->rings = grow(perf->rings, perf->count, sizeof *ring);
	ring = &perf->rings[perf->count++];
	*ring = *model;
	ring->descriptor = descriptor;
	ring->is_sampled = is_sampled;
	ring->cpu = (uint32_t)cpu;
	ring->cpu_label = fixed_point(ring->cpu, 0);
	return ring;
}

static void remove_event(struct perf_events *perf, struct ring *ring)
{
	unmap_ring(ring);
	perf_events_count(ring, NULL);
	close(ring->descriptor);
	*ring = perf->rings[--perf->count];
}

static bool open_events(struct perf_events *perf, const bool *online, struct error *error)
{
	for (int cpu = 0; cpu < (int)MAX_CPUS; cpu++) {
		bool chosen = perf->cpus && cpu_list_has(perf->cpus, (uint64_t)cpu);

		if (chosen && !online[cpu])
			return fail(error, "CPU %d is not online; leave it out of --cpu", cpu);
		if (!online[cpu] || add_event(perf, cpu))
			continue;
		/* A CPU may have gone offline since the list was read. */
		if (errno != ENODEV || chosen)
			return explain_open_failure(perf->processes.root, error);
	}
	return perf->count > 0 ||
	       fail(error, "the sampler found no online CPU; check that /proc is mounted");
}

void perf_events_close(void *state)
{
	struct perf_events *perf = state;

	while (perf->count > 0)
		remove_event(perf, perf->rings);
	close(perf->watcher);
	processes_forget(&perf->processes);
	free(perf->drops.text);
	free(perf->rings);
	free(perf);
}

struct perf_events *perf_events_open(struct perf_events *perf, const struct source_options *options,
				     struct error *error)
{
	bool online[MAX_CPUS] = { false };

	perf->cpus = options->cpus;
	perf->model.times_every_record = true;
	perf->processes.root = options->root;
	perf->watcher = -1;
	if (find_online_cpus(options->root, online, error) && open_events(perf, online, error) &&
	    map_rings(perf, error))
		return perf;
	perf_events_close(perf);
	return NULL;
}

static void start_event(const struct perf_events *perf, const struct ring *ring)
{
	struct epoll_event readable = { .events = EPOLLIN };

	/* A storm of forks fills a ring at no steady rate. Without epoll, the timer must do. */
	epoll_ctl(perf->watcher, EPOLL_CTL_ADD, ring->descriptor, &readable);
	ioctl(ring->descriptor, EVENT_ENABLE, 0);
}

void perf_events_start(void *state)
{
	struct perf_events *perf = state;

	perf->watcher = epoll_create1(EPOLL_CLOEXEC);
	for (size_t i = 0; i < perf->count; i++)
		start_event(perf, &perf->rings[i]);
}

/*
 * An event ends for good when its CPU goes offline, however briefly, and only its clock shows that.
 * Reading the clock interrupts the CPU, so it is done only if the ring has been silent.
 */
static bool has_died(struct ring *ring)
{
	uint64_t before = ring->clock_ns, counts[WATCHED_COUNTS + 2];
	bool is_silent = ring->whole_head == ring->checked_head;

	ring->checked_head = ring->whole_head;
	if (!is_silent || !ring->is_sampled ||
	    read_some(ring->descriptor, counts, sizeof counts) <= 0)
		return false;
	ring->clock_ns = counts[ring->is_tracked];
	return ring->clock_ns == before;
}

void perf_events_follow_cpus(void *state, const bool *online)
{
	struct perf_events *perf = state;
	bool has_event[MAX_CPUS] = { false };

	for (size_t i = perf->count; i-- > 0;) {
		struct ring *ring = &perf->rings[i];

		has_event[ring->cpu] = online[ring->cpu] && (ring->drops || !has_died(ring));
		if (!has_event[ring->cpu])
			remove_event(perf, ring);
	}
	/* One that cannot be opened now is tried again next time. */
	for (int cpu = 0; (cpu = next_online_cpu(online, cpu)) < (int)MAX_CPUS; cpu++) {
		struct ring *ring = has_event[cpu] ? NULL : add_event(perf, cpu);

		if (ring && map_ring(ring, perf->model.size))
			start_event(perf, ring);
		else if (ring)
			remove_event(perf, ring);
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

static volatile uint64_t *position_at(const struct ring *ring, size_t offset)
{
	return (void *)(ring->mapping + offset);
}

static void empty_rings(struct perf_events *perf, struct samples *samples)
{
	for (size_t i = 0; i < perf->count; i++) {
		struct ring *ring = &perf->rings[i];

		ring->whole_head = *position_at(ring, HEAD_OFFSET);
		ring->head = (uint32_t)ring->whole_head;
		ring->tail = (uint32_t)*position_at(ring, TAIL_OFFSET);
	}
	/* The records must be read after the heads, and before the kernel may reuse them. */
	memory_barrier();
	rings_consume(perf->rings, perf->count, &perf->processes, samples);
	memory_barrier();
	for (size_t i = 0; i < perf->count; i++)
		*position_at(&perf->rings[i], TAIL_OFFSET) = perf->rings[i].whole_head;
}

static bool has_untold_loss(const struct perf_events *perf)
{
	for (const struct ring *ring = perf->rings; ring < perf->rings + perf->count; ring++)
		if (ring->was_full && (int32_t)(ring->head - ring->full_head) <= 0)
			return true;
	return false;
}

/*
 * Only a full ring's next record tells what it lost, and that must come in this window. The heads
 * are read anew, since a ring can fill while its reader is kept from giving the room back.
 */
static void await_losses(struct perf_events *perf, struct samples *samples)
{
	for (struct ring *ring = perf->rings; ring < perf->rings + perf->count; ring++) {
		ring->full_head = (uint32_t)*position_at(ring, HEAD_OFFSET);
		ring->was_full = ring->full_head - ring->tail > ring->size - LARGEST_RECORD;
	}
	for (int step = 0; step < LOSS_WAIT_STEPS && has_untold_loss(perf); step++) {
		poll(NULL, 0, LOSS_WAIT_STEP_MS);
		empty_rings(perf, samples);
	}
}

void perf_events_set_period(struct ring *ring, uint64_t period)
{
	if (ring->is_sampled && ioctl(ring->descriptor, EVENT_SET_PERIOD, &period) == 0)
		ring->period = period;
}

void perf_events_drain(struct perf_events *perf, struct samples *samples)
{
	samples->width = 1;
	/* The first drain opens the window, which must not wait for a walk of /proc. */
	if (perf->drains++ == 1 && !perf->model.drops)
		processes_scan(&perf->processes);
	empty_rings(perf, samples);
	await_losses(perf, samples);
}

struct read_by perf_events_read_by(const void *state)
{
	const struct perf_events *perf = state;
	/* In this time a ring fills by a quarter. */
	uint64_t ms = (uint64_t)perf->model.size * 250 / perf->bytes_per_second;

	return (struct read_by){ .ms = max_u64(1, min_u64(500, ms)), .descriptor = perf->watcher };
}
