/* Exact program counters from the CPU clock of perf_event_open, on Linux 2.6.32 and later. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/memory.h"
#include "sources/control.h"
#include "sources/ring.h"
#include "sources/source.h"
#include "system/cpus.h"

enum { TYPE_SOFTWARE = 1, CONFIG_CPU_CLOCK = 0 };
enum { SAMPLE_IP = 1, SAMPLE_TID = 2, SAMPLE_TIME = 4, SAMPLE_CALLCHAIN = 32 };
enum { HEAD_OFFSET = 1024, TAIL_OFFSET = 1032 };
enum { SAMPLE_BYTES = 32, CHAIN_SAMPLE_BYTES = 256 };
/* Half of the smallest holds the forks, execs and exits of 200 processes. */
enum { SMALLEST_RING = 64 << 10, LARGEST_RING = 512 << 10 };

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
	int descriptor;
	unsigned char *mapping;
	size_t mapped_bytes;
	uint64_t head; /* as last read */
};

struct sampler {
	struct cpu_event *events;
	struct ring *rings; /* numbered as the events */
	size_t count;
	struct processes processes;
	int watcher; /* readable when a ring is half full; may be -1 */
	bool times_every_record;
	uint64_t period_ns;
	bool wants_chains;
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

static bool explain_open_failure(struct error *error)
{
	int number = errno;
	const char *advice = "this kernel lacks it (it needs Linux 2.6.32 and CONFIG_PERF_EVENTS)";

	if (number == EACCES || number == EPERM)
		advice = "run as root, or set kernel.perf_event_paranoid to 0; a container needs "
			 "CAP_PERFMON";
	else if (number == EMFILE || number == ENFILE || number == ENOMEM)
		advice = "it takes a file per CPU, so raise ulimit -n";
	error_set(error, "the sampler cannot start (perf_event_open: %s); %s", strerror(number),
		  advice);
	error->number = number;
	return false;
}

static void unmap_rings(struct sampler *sampler)
{
	for (size_t i = 0; i < sampler->count; i++) {
		if (sampler->events[i].mapping)
			munmap(sampler->events[i].mapping, sampler->events[i].mapped_bytes);
		sampler->events[i].mapping = NULL;
	}
}

static bool map_rings(struct sampler *sampler, size_t page, size_t ring_bytes)
{
	for (size_t i = 0; i < sampler->count; i++) {
		struct cpu_event *event = &sampler->events[i];
		/* Writable, or the kernel would overwrite unread records without a word. */
		void *mapping = mmap(NULL, page + ring_bytes, PROT_READ | PROT_WRITE, MAP_SHARED,
				     event->descriptor, 0);

		if (mapping == MAP_FAILED)
			return false;
		event->mapping = mapping;
		event->mapped_bytes = page + ring_bytes;
		sampler->rings[i].data = event->mapping + page;
		sampler->rings[i].size = (uint32_t)ring_bytes;
	}
	return true;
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
	while (!map_rings(sampler, page, bytes)) {
		if (bytes == page)
			return fail(error,
				    "the sampler cannot map its rings (%s); raise ulimit -l or "
				    "kernel.perf_event_mlock_kb",
				    strerror(errno));
		unmap_rings(sampler);
		bytes /= 2;
	}
	sampler->drain_ms = max_u64(1, min_u64(500, (uint64_t)bytes * 250 / per_second));
	return true;
}

/* Sets errno on failure. */
static bool add_event(struct sampler *sampler, uint64_t period_ns, int cpu)
{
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
	sampler->events[sampler->count] = (struct cpu_event){ .descriptor = descriptor };
	sampler->rings[sampler->count++] = (struct ring){
		.cpu = fixed_point((uint64_t)cpu, 0),
		.has_chains = sampler->wants_chains,
		.times_every_record = sampler->times_every_record,
		.period_ns = sampler->period_ns,
	};
	return true;
}

/* CPUs that are not sampled are watched all the same, since a process may get its name there. */
static bool open_events(struct sampler *sampler, const char *cpus, const bool *online,
			struct error *error)
{
	for (int cpu = 0; cpu < (int)MAX_CPUS; cpu++) {
		bool chosen = cpus && cpu_list_has(cpus, (uint64_t)cpu);

		if (chosen && !online[cpu])
			return fail(error, "CPU %d is not online; leave it out of --cpu", cpu);
		if (!online[cpu] ||
		    add_event(sampler, chosen || !cpus ? sampler->period_ns : 0, cpu))
			continue;
		/* A CPU may have gone offline since the list was read. */
		if (errno != ENODEV || chosen)
			return explain_open_failure(error);
	}
	return sampler->count > 0 ||
	       fail(error, "the sampler found no online CPU; check that /proc is mounted");
}

static void close_sampler(void *state)
{
	struct sampler *sampler = state;

	unmap_rings(sampler);
	for (size_t i = 0; i < sampler->count; i++)
		close(sampler->events[i].descriptor);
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

	sampler->period_ns = 1000000000 / options->rate_hz;
	sampler->wants_chains = options->callers || options->contexts;
	sampler->times_every_record = true;
	sampler->processes.root = options->root;
	sampler->watcher = -1;
	if (find_online_cpus(options->root, online, error) &&
	    open_events(sampler, options->cpus, online, error) &&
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

/* A storm of forks fills a ring at no steady rate. Without epoll, the timer alone must do. */
static void watch_rings(struct sampler *sampler)
{
	struct epoll_event readable = { .events = EPOLLIN };

	sampler->watcher = epoll_create1(EPOLL_CLOEXEC);
	for (size_t i = 0; i < sampler->count && sampler->watcher >= 0; i++)
		epoll_ctl(sampler->watcher, EPOLL_CTL_ADD, sampler->events[i].descriptor,
			  &readable);
}

static void start(void *state)
{
	struct sampler *sampler = state;

	watch_rings(sampler);
	for (size_t i = 0; i < sampler->count; i++)
		ioctl(sampler->events[i].descriptor, EVENT_ENABLE, 0);
	/* Afterwards, so that no change of name falls in between. */
	processes_scan(&sampler->processes);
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

static bool drain(void *state, struct samples *samples, struct error *error)
{
	struct sampler *sampler = state;

	(void)error;
	samples->width = 1;
	samples->period_ns = sampler->period_ns;
	samples->wants_chains = sampler->wants_chains;
	for (size_t i = 0; i < sampler->count; i++) {
		struct cpu_event *event = &sampler->events[i];

		event->head = *position_at(event, HEAD_OFFSET);
		sampler->rings[i].head = (uint32_t)event->head;
		sampler->rings[i].tail = (uint32_t)*position_at(event, TAIL_OFFSET);
	}
	/* The records must be read after the heads, and before the kernel may reuse them. */
	memory_barrier();
	rings_consume(sampler->rings, sampler->count, &sampler->processes, samples);
	memory_barrier();
	for (size_t i = 0; i < sampler->count; i++)
		*position_at(&sampler->events[i], TAIL_OFFSET) = sampler->events[i].head;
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
	.close = close_sampler,
};
