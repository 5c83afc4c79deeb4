/*
 * A packet hook for the guest tests. It spends its time 3:1 in two static functions.
 * The kernel lets only modules with a compatible licence tag use its symbols.
 */
#include <linux/module.h>
#include <linux/netdevice.h>
#include <linux/timex.h>

/* About 60 microseconds: QEMU counts cycles at 160 MHz on MIPS, and at the host's rate on x86. */
#ifdef CONFIG_MIPS
#define MEAN_CYCLES 10000
#else
#define MEAN_CYCLES 150000
#endif
#define ROUNDS_PER_READING 64

static volatile unsigned long sink;
static bool masks_interrupts;
module_param(masks_interrupts, bool, 0);
static DEFINE_SPINLOCK(lock);

/*
 * Packets of equal cost would make the load periodic. It could then fall in step with the sampling
 * timer, and the shares would stray much further than those of independent samples.
 */
static cycles_t random_cycles(void)
{
	static u32 state;

	state = state * 1664525 + 1013904223;
	return (state >> 8) % (2 * MEAN_CYCLES);
}

/*
 * The clock ends the work, not a count of rounds: QEMU now and then runs one of two like loops at
 * half the speed of the other. Inlined, so that the callers get the ticks and call no function.
 */
static __always_inline void work_for(cycles_t cycles)
{
	cycles_t start = get_cycles();
	int i;

	do {
		for (i = 0; i < ROUNDS_PER_READING; i++)
			sink = sink * 5 + 1;
	} while (get_cycles() - start < cycles);
}

static noinline void hook_heavy(cycles_t cycles)
{
	work_for(3 * cycles);
}

static noinline void hook_light(cycles_t cycles)
{
	work_for(cycles);
}

static int hook_receive(struct sk_buff *packet, struct net_device *device, struct packet_type *type,
			struct net_device *origin)
{
	unsigned long flags = 0;
	cycles_t cycles = random_cycles();

	if (masks_interrupts)
		spin_lock_irqsave(&lock, flags);
	hook_heavy(cycles);
	hook_light(cycles);
	if (masks_interrupts)
		spin_unlock_irqrestore(&lock, flags);
	consume_skb(packet);
	return NET_RX_SUCCESS;
}

static struct packet_type hook = { .type = cpu_to_be16(ETH_P_IP), .func = hook_receive };

static int __init hook_init(void)
{
	dev_add_pack(&hook);
	return 0;
}

static void __exit hook_exit(void)
{
	dev_remove_pack(&hook);
}

module_init(hook_init);
module_exit(hook_exit);
MODULE_DESCRIPTION("A slow packet hook for testing kticks");
MODULE_LICENSE("Dual MIT/GPL");
