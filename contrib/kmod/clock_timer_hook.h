/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The clock from Linux 2.6.10 to 2.6.28: the profiler's hook in every CPU's timer tick. */
#include <linux/profile.h>

#define clock_init() 1
#define clock_deinit() ((void)0)
#define clock_follow_cpus() ((void)0)

static int on_tick(struct pt_regs *registers)
{
	take_sample(registers);
	return 0;
}

/* It fails with EBUSY while OProfile has the hook. */
static int clock_start(unsigned long *period)
{
	*period = 1000000000 / HZ;
	return register_timer_hook(on_tick);
}

/* This waits until no CPU is in the hook. */
static void clock_stop(void)
{
	unregister_timer_hook(on_tick);
}
