/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Samples the kernel's program counter, for kernels without perf events. /proc/kticks gives the
 * samples as lines of text, as kticks-kmod(4) describes.
 *
 * A clock interrupt puts each sample in its CPU's ring, and never waits. Each reader follows
 * the rings at its own pace, and is told how many samples were overwritten before it came.
 * The clock runs only while someone reads.
 */
#include "compat.h"

#define DEFAULT_RATE_HZ 491
/* More could leave a slow router no time for anything else. */
#define HIGHEST_RATE_HZ 10000
/* Sixteen seconds at the default rate. A power of two, so that positions may wrap. */
#define RING_SLOTS 8192
#define PROCESS_NAME_BYTES 16
/* So that one reader cannot keep the others waiting for long. */
#define LARGEST_READ 65536
/* Of a sample, on 64 bits and with every byte of the process's name escaped. */
#define LONGEST_LINE 160

struct sample {
	unsigned long address, return_address;
	const char *context;
	char process[PROCESS_NAME_BYTES];
	u32 start_ms, length_ms; /* of a holdup, whose kind is the context; 0 for a tick */
};

struct ring {
	unsigned long written; /* how many samples ever; only the ring's own CPU changes it */
	struct sample samples[RING_SLOTS];
};

struct reader {
	int has_started;
	unsigned long rate_hz;
	unsigned int cpu; /* whose ring is next */
	char text[1024];  /* the heading, and then some lines at a time */
	size_t length, sent;
	unsigned long taken[]; /* for each CPU, how many of its samples are dealt with */
};

static struct ring **rings; /* NULL for a CPU that can never exist */
/* Guards every reader, the clock and what follows. Interrupts do not take it. */
static struct semaphore lock;
static unsigned int started_readers;
static unsigned long period_ns;

/* What the clock interrupted. "-" if this kernel cannot tell. */
static const char *interrupted_context(void)
{
	if (interrupted_an_irq())
		return "irq";
	if (may_be_serving_softirq())
		return TELLS_SOFTIRQS_APART || current->pid == 0 ? "softirq" : "-";
	return current->pid == 0 ? "idle" : "task";
}

static void put_in_ring(const struct sample *sample)
{
	struct ring *ring = rings[smp_processor_id()];

	ring->samples[ring->written % RING_SLOTS] = *sample;
	/* Readers must see this sample before the count, and the count before the next sample. */
	smp_wmb();
	LIVE_VALUE(ring->written)++;
	smp_wmb();
}

/* Older kernels do not count softirqs, or lack a clock for this. */
#define SEEKS_HOLDUPS KERNEL_FROM(2, 6, 35)
#if SEEKS_HOLDUPS
#include "holdups.h"
#else
#define track(sample) ((void)0)
#define forget_own_cpu() ((void)0)
#define holdups_init() 1
#define holdups_deinit() ((void)0)
#endif

/* Runs in the clock's interrupt. A sample in user mode has no address, and is no tick. */
static void take_sample(struct pt_regs *registers)
{
	struct sample sample = { 0 };

	if (!registers)
		return;
	memcpy(sample.process, current->comm, PROCESS_NAME_BYTES);
	if (!user_mode(registers)) {
		sample.address = instruction_pointer(registers);
		sample.return_address = return_address_in(registers);
		sample.context = interrupted_context();
		put_in_ring(&sample);
	}
	track(&sample);
}

/* Each has clock_init(), clock_deinit(), clock_start(), clock_follow_cpus() and clock_stop(). */
#if KERNEL_FROM(2, 6, 29)
#include "clock_hrtimer.h"
#elif KERNEL_FROM(2, 6, 10) && defined(CONFIG_PROFILING)
#include "clock_timer_hook.h"
#elif !KERNEL_FROM(2, 5, 0) && defined(__i386__) && !defined(CONFIG_SMP)
#include "clock_rtc.h"
#else
#error "This kernel has no safe clock for sampling; kticks-kmod(4) lists those that do."
#endif
#include "module_list.h"

static __attribute__((format(printf, 2, 3))) void add_text(struct reader *reader,
							   const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	reader->length += vsnprintf(reader->text + reader->length,
				    sizeof(reader->text) - reader->length, format, arguments);
	va_end(arguments);
	if (reader->length >= sizeof(reader->text))
		reader->length = sizeof(reader->text) - 1;
}

#define ADD_ANCHOR(reader, function) \
	add_text(reader, "anchor %s %lx\n", #function, code_address(function))

/* The anchors lie all over the image, so another build will not have them all in place. */
static void add_heading(struct reader *reader)
{
	add_text(reader, "kticks-samples 1\nperiod-ns %lu\nreturn-address %s\n", period_ns,
		 RETURN_ADDRESS_KIND);
	if (SEEKS_HOLDUPS)
		add_text(reader, "seeks-holdups yes\n");
	if (!KNOWS_CODE_ADDRESSES)
		return;
	ADD_ANCHOR(reader, panic);
	ADD_ANCHOR(reader, free_irq);
	ADD_ANCHOR(reader, vfree);
	ADD_ANCHOR(reader, kfree);
	ADD_ANCHOR(reader, fput);
#ifdef CONFIG_NET
	ADD_ANCHOR(reader, dev_add_pack);
#endif
	ADD_ANCHOR(reader, vsnprintf);
	ADD_ANCHOR(reader, schedule);
}

/* vsnprintf would cost more than taking the sample did. */
static char *put_hex(char *out, unsigned long value)
{
	int shift = value ? BITS_PER_LONG : 4;

	do {
		shift -= 4;
		*out++ = "0123456789abcdef"[value >> shift & 15];
	} while (shift > 0);
	return out;
}

/* The text must have room for the longest line. */
static void add_sample(struct reader *reader, const struct sample *sample)
{
	const char *context = sample->context;
	char *out = reader->text + reader->length;
	int i;

	if (sample->length_ms) {
		out += sprintf(out, "holdup %s %u %u %u", context, reader->cpu, sample->start_ms,
			       sample->length_ms);
	} else {
		if (reader->cpu < 10)
			*out++ = '0' + reader->cpu;
		else
			out += sprintf(out, "%u", reader->cpu);
		*out++ = ' ';
		while (*context)
			*out++ = *context++;
	}
	*out++ = ' ';
	out = put_hex(out, sample->address);
	*out++ = ' ';
	out = put_hex(out, sample->return_address);
	*out++ = ' ';
	for (i = 0; i < PROCESS_NAME_BYTES && sample->process[i]; i++) {
		unsigned char byte = sample->process[i];

		if (byte > ' ' && byte <= '~' && byte != '\\')
			*out++ = byte;
		else
			out += sprintf(out, "\\x%02x", byte);
	}
	*out++ = '\n';
	reader->length = out - reader->text;
}

/* Adds a line for the next sample of the reader's CPU, or for those that it has missed. */
static void add_line(struct reader *reader)
{
	struct ring *ring = rings[reader->cpu];
	unsigned long *taken = &reader->taken[reader->cpu], waiting;
	struct sample sample;

	if (!ring || LIVE_VALUE(ring->written) == *taken)
		return;
	smp_rmb();
	sample = ring->samples[*taken % RING_SLOTS];
	smp_rmb();
	/* Only now can we tell whether the slot was written again while we copied it. */
	waiting = LIVE_VALUE(ring->written) - *taken;
	if (waiting < RING_SLOTS) {
		add_sample(reader, &sample);
		++*taken;
	} else {
		add_text(reader, "lost %lu\n", waiting - RING_SLOTS + 1);
		*taken += waiting - RING_SLOTS + 1;
	}
}

/* Takes the CPUs in turn, so that a slow reader hears of all. False if none has anything. */
static int add_next_line(struct reader *reader)
{
	size_t before = reader->length;
	unsigned int tried;

	for (tried = 0; tried < CPU_LIMIT && reader->length == before; tried++) {
		add_line(reader);
		reader->cpu = (reader->cpu + 1) % CPU_LIMIT;
	}
	return reader->length > before;
}

/*
 * Makes one line, and more while they are sure to fit in `room`: a copy to user space costs about
 * as much as making a line. False if there is nothing to send.
 */
static int find_text(struct reader *reader, size_t room)
{
	if (reader->sent < reader->length)
		return 1;
	reader->length = reader->sent = 0;
	room = min_t(size_t, room, sizeof(reader->text));
	while (add_next_line(reader) && reader->length + LONGEST_LINE <= room)
		continue;
	return reader->length > 0;
}

/* The first reader chooses the rate for all. */
static int start_reader(struct reader *reader)
{
	unsigned int cpu;

	if (started_readers == 0) {
		int status;

		period_ns = 1000000000 / reader->rate_hz;
		status = clock_start(&period_ns);
		if (status)
			return status;
	}
	started_readers++;
	reader->has_started = 1;
	for (cpu = 0; cpu < CPU_LIMIT; cpu++)
		reader->taken[cpu] = rings[cpu] ? LIVE_VALUE(rings[cpu]->written) : 0;
	add_heading(reader);
	return 0;
}

/* Sends only whole lines, unless there is no room for one. */
static ssize_t send_text(struct reader *reader, char __user *buffer, size_t room)
{
	int status = reader->has_started ? 0 : start_reader(reader);
	size_t filled = 0;

	if (status)
		return status;
	clock_follow_cpus();
	while (find_text(reader, room - filled) &&
	       (filled == 0 || reader->length - reader->sent <= room - filled)) {
		size_t count = min_t(size_t, reader->length - reader->sent, room - filled);

		if (copy_to_user(buffer + filled, reader->text + reader->sent, count))
			return filled ? (ssize_t)filled : -EFAULT;
		reader->sent += count;
		filled += count;
	}
	return filled;
}

/* It looks ten times a second, since waking it would add to the cost of every sample. */
static ssize_t read_samples(struct file *file, char __user *buffer, size_t room, loff_t *position)
{
	while (room > 0) {
		ssize_t result;

		if (signal_pending(current) || down_interruptible(&lock))
			return -ERESTARTSYS;
		result = send_text(file->private_data, buffer, min_t(size_t, room, LARGEST_READ));
		up(&lock);
		if (result != 0)
			return result;
		if (file->f_flags & O_NONBLOCK)
			return -EAGAIN;
		set_current_state(TASK_INTERRUPTIBLE);
		schedule_timeout(HZ / 10);
	}
	return 0;
}

/* A reader may ask for a rate before its first read. */
static ssize_t write_rate(struct file *file, const char __user *buffer, size_t length,
			  loff_t *position)
{
	struct reader *reader = file->private_data;
	char digits[10] = "";
	unsigned long rate_hz;

	if (length >= sizeof(digits))
		return -EINVAL;
	if (copy_from_user(digits, buffer, length))
		return -EFAULT;
	rate_hz = simple_strtoul(digits, NULL, 10);
	if (rate_hz == 0)
		return -EINVAL;
	reader->rate_hz = min_t(unsigned long, rate_hz, HIGHEST_RATE_HZ);
	return length;
}

/* An open file holds the module, so rmmod is refused until the last is closed. */
static int open_samples(struct inode *inode, struct file *file)
{
	size_t size = sizeof(struct reader) + CPU_LIMIT * sizeof(unsigned long);
	struct reader *reader;

	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	reader = kmalloc(size, GFP_KERNEL);
	if (!reader)
		return -ENOMEM;
	if (!try_module_get(THIS_MODULE)) {
		kfree(reader);
		return -ENOENT;
	}
	memset(reader, 0, size);
	reader->rate_hz = DEFAULT_RATE_HZ;
	file->private_data = reader;
	return 0;
}

static int close_samples(struct inode *inode, struct file *file)
{
	struct reader *reader = file->private_data;

	down(&lock);
	if (reader->has_started && --started_readers == 0)
		clock_stop();
	up(&lock);
	kfree(reader);
	module_put(THIS_MODULE);
	return 0;
}

PROC_OPERATIONS(sample_operations, open_samples, read_samples, write_rate, NO_SEEKING,
		close_samples);

static void free_rings(void)
{
	unsigned int cpu;

	for (cpu = 0; rings && cpu < CPU_LIMIT; cpu++)
		vfree(rings[cpu]);
	kfree(rings);
}

static int allocate_rings(void)
{
	unsigned int cpu;

	rings = kmalloc(CPU_LIMIT * sizeof(*rings), GFP_KERNEL);
	if (!rings)
		return 0;
	memset(rings, 0, CPU_LIMIT * sizeof(*rings));
	for (cpu = 0; cpu < CPU_LIMIT; cpu++) {
		if (!cpu_possible(cpu))
			continue;
		rings[cpu] = vmalloc(sizeof(struct ring));
		if (!rings[cpu])
			return 0;
		memset(rings[cpu], 0, sizeof(struct ring));
	}
	return 1;
}

static int __init kticks_init(void)
{
	/* OpenWrt's kernels load a module of any release. */
	if (strncmp(RUNNING_RELEASE, UTS_RELEASE, sizeof UTS_RELEASE) != 0) {
		printk(KERN_ERR "kticks: built for Linux " UTS_RELEASE
				"; build it for this kernel\n");
		return -ENOEXEC;
	}
	sema_init(&lock, 1);
	if (allocate_rings() && holdups_init() && clock_init() && add_module_list()) {
		if (proc_create("kticks", 0600, NULL, &sample_operations))
			return 0;
		remove_module_list();
	}
	clock_deinit();
	holdups_deinit();
	free_rings();
	return -ENOMEM;
}

static void __exit kticks_exit(void)
{
	remove_proc_entry("kticks", NULL);
	remove_module_list();
	clock_deinit();
	holdups_deinit();
	free_rings();
}

module_init(kticks_init);
module_exit(kticks_exit);
MODULE_DESCRIPTION("Samples the kernel's program counter for kticks(8)");
MODULE_LICENSE(LICENCE_TAG);
#ifdef KTICKS_CONFIG
/* Some of OpenWrt's builds leave out vermagic, which would have the release. */
MODULE_INFO(kticks_release, UTS_RELEASE);
MODULE_INFO(kticks_config, KTICKS_CONFIG);
MODULE_INFO(kticks_openwrt, KTICKS_OPENWRT);
#endif
