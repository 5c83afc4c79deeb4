/*
 * For the guest tests: once a millisecond a timer raises a softirq, which spins for most of that
 * time. On an idle CPU a tickless kernel counts that work nowhere.
 */
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/module.h>

#define PERIOD_NS 1000000
static unsigned int busy_us = 600;
module_param(busy_us, uint, 0);

static struct hrtimer timer;

static void pulse_spin(struct tasklet_struct *unused)
{
	u64 end = ktime_get_ns() + busy_us * NSEC_PER_USEC;

	while (ktime_get_ns() < end)
		barrier();
}

static DECLARE_TASKLET(tasklet, pulse_spin);

static enum hrtimer_restart on_pulse(struct hrtimer *unused)
{
	tasklet_schedule(&tasklet);
	hrtimer_forward_now(&timer, ns_to_ktime(PERIOD_NS));
	return HRTIMER_RESTART;
}

static int __init pulse_init(void)
{
	hrtimer_init(&timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED);
	timer.function = on_pulse;
	/*
	 * Ticks fall on whole milliseconds. Counting from time 0 starts each spin there too, so a
	 * tick is over before the spin begins. At another phase every tick could land in a spin,
	 * and the kernel would count the work after all.
	 */
	hrtimer_start(&timer, 0, HRTIMER_MODE_ABS_PINNED);
	return 0;
}

static void __exit pulse_exit(void)
{
	hrtimer_cancel(&timer);
	tasklet_kill(&tasklet);
}

module_init(pulse_init);
module_exit(pulse_exit);
MODULE_DESCRIPTION("Softirq work on an idle CPU, for testing kticks");
MODULE_LICENSE("Dual MIT/GPL");
