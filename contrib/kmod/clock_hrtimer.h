/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The clock from Linux 2.6.29: a timer on each CPU. */
#include <linux/hrtimer.h>

#include <asm/irq_regs.h>

#if KERNEL_FROM(5, 4, 0)
#define TIMER_MODE HRTIMER_MODE_REL_PINNED_HARD
#elif KERNEL_FROM(2, 6, 31)
#define TIMER_MODE HRTIMER_MODE_REL_PINNED
#else
#define TIMER_MODE HRTIMER_MODE_REL
#endif

/* The time that a tick holds timers against. In older kernels it lags by up to a tick. */
#if KERNEL_FROM(4, 2, 0)
#define time_of_tick(timer) ktime_get()
#else
#define time_of_tick(timer) ((timer)->base->softirq_time)
#endif

static struct hrtimer *timers; /* one for each CPU */
static int follows_the_tick;   /* as a timer without high resolution must, at best */
static int varies;             /* unless the kernel would lengthen the shortest intervals */

/*
 * A load with the period of a steady clock would be seen always or never. So each interval is
 * longer or shorter by up to a quarter, with both as likely. CPUs may race for the state, to no
 * harm.
 */
static unsigned long next_interval_ns(void)
{
	static u32 state;
	u32 chance = state = state * 1664525 + 1013904223;

	return period_ns - period_ns / 4 +
	       (unsigned long)((u64)chance * (u32)(period_ns / 2) >> 32);
}

static enum hrtimer_restart on_timer(struct hrtimer *timer)
{
	/* Its CPU went offline, and the kernel has moved it to one that has its own. */
	if (timer != &timers[smp_processor_id()])
		return HRTIMER_NORESTART;
	take_sample(get_irq_regs());
	/* If it were due just as the next tick comes, the least jitter would make it miss that. */
	if (follows_the_tick)
		hrtimer_set_expires(timer, ktime_add_ns(time_of_tick(timer), period_ns / 2));
	else
		hrtimer_forward_now(timer, ns_to_ktime(varies ? next_interval_ns() : period_ns));
	return HRTIMER_RESTART;
}

static int clock_init(void)
{
	unsigned int cpu;

	timers = kcalloc(CPU_LIMIT, sizeof(*timers), GFP_KERNEL);
	for (cpu = 0; timers && cpu < CPU_LIMIT; cpu++) {
#if KERNEL_FROM(6, 13, 0)
		hrtimer_setup(&timers[cpu], on_timer, CLOCK_MONOTONIC, TIMER_MODE);
#else
		hrtimer_init(&timers[cpu], CLOCK_MONOTONIC, TIMER_MODE);
		timers[cpu].function = on_timer;
#endif
	}
	return timers != NULL;
}

static void clock_deinit(void)
{
	kfree(timers);
}

static unsigned long resolution_ns(void)
{
#if KERNEL_FROM(4, 2, 0)
	return hrtimer_resolution;
#else
	struct timespec resolution;

	hrtimer_get_res(CLOCK_MONOTONIC, &resolution);
	return resolution.tv_nsec;
#endif
}

/* Corrects the period to what the clock can do. clock_follow_cpus() starts the timers. */
static int clock_start(unsigned long *period)
{
	follows_the_tick = *period <= resolution_ns();
	varies = *period / 2 > resolution_ns();
	if (follows_the_tick)
		*period = resolution_ns();
	return 0;
}

static void start_own_timer(void *unused)
{
	forget_own_cpu();
	hrtimer_start(&timers[smp_processor_id()], ns_to_ktime(period_ns), TIMER_MODE);
}

/*
 * Every read calls this, so a CPU that comes online needs no notifier. For one that has just
 * left, the call fails and does no harm.
 */
static void clock_follow_cpus(void)
{
	unsigned int cpu;

	for_each_online_cpu(cpu) if (!hrtimer_active(&timers[cpu]))
		smp_call_function_single(cpu, start_own_timer, NULL, 1);
}

static void clock_stop(void)
{
	unsigned int cpu;

	for (cpu = 0; cpu < CPU_LIMIT; cpu++)
		hrtimer_cancel(&timers[cpu]);
}
