/*
 * A packet hook for the guest tests. It spends its time 3:1 in two static functions.
 * The kernel lets only modules with a compatible licence tag use its symbols.
 */
#include <linux/module.h>
#include <linux/netdevice.h>

#define MEAN_ROUNDS 20000

static volatile unsigned long sink;
static bool masks_interrupts;
module_param(masks_interrupts, bool, 0);
static DEFINE_SPINLOCK(lock);

/*
 * Packets of equal cost would make the load periodic. It could then fall in step with the sampling
 * timer, and the shares would stray much further than those of independent samples.
 */
static int random_rounds(void)
{
	static u32 state;

	state = state * 1664525 + 1013904223;
	return (state >> 8) % (2 * MEAN_ROUNDS);
}

static noinline void hook_heavy(int rounds)
{
	int i;

	for (i = 0; i < 3 * rounds; i++)
		sink = sink * 5 + 1;
}

static noinline void hook_light(int rounds)
{
	int i;

	for (i = 0; i < rounds; i++)
		sink = sink * 5 + 3;
}

static int hook_receive(struct sk_buff *packet, struct net_device *device, struct packet_type *type,
			struct net_device *origin)
{
	unsigned long flags = 0;
	int rounds = random_rounds();

	if (masks_interrupts)
		spin_lock_irqsave(&lock, flags);
	hook_heavy(rounds);
	hook_light(rounds);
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
