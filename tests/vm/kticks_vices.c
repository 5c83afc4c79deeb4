/* A module for the gateway's cases. Each parameter switches one vice on. */
#include <linux/interrupt.h>
#include <linux/ip.h>
#include <linux/module.h>
#include <linux/netfilter.h>
#include <linux/random.h>
#include <linux/workqueue.h>
#include <net/route.h>

#define PERIOD_MS 1000

/* For each packet. */
static unsigned int lookups, random_bytes;
module_param(lookups, uint, 0644);
module_param(random_bytes, uint, 0644);

/* In each period. */
static unsigned int tasklet_ms, preemption_off_ms, harmless_ms;
module_param(tasklet_ms, uint, 0644);
module_param(preemption_off_ms, uint, 0644);
module_param(harmless_ms, uint, 0644);

static unsigned int inspect_packet(void *unused, struct sk_buff *packet,
				   const struct nf_hook_state *state)
{
	u8 noise[256];

	for (unsigned int i = 0; i < lookups; i++) {
		struct flowi4 flow = { .daddr = ip_hdr(packet)->saddr };
		struct rtable *route = ip_route_output_key(state->net, &flow);

		if (!IS_ERR(route))
			ip_rt_put(route);
	}
	for (unsigned int made = 0; made < random_bytes; made += sizeof noise)
		get_random_bytes(noise, sizeof noise);
	return NF_ACCEPT;
}

static const struct nf_hook_ops hook = { .hook = inspect_packet,
					 .pf = NFPROTO_IPV4,
					 .hooknum = NF_INET_FORWARD };

static __always_inline void spin(unsigned int ms)
{
	u64 end = ktime_get_mono_fast_ns() + (u64)ms * NSEC_PER_MSEC;

	while (ktime_get_mono_fast_ns() < end)
		for (volatile int turn = 0; turn < 20000; turn++)
			continue;
}

static noinline void calibrate_radio(struct tasklet_struct *unused)
{
	spin(tasklet_ms);
}

static DECLARE_TASKLET(calibration, calibrate_radio);

static noinline void scrub_tables(void)
{
	preempt_disable();
	spin(preemption_off_ms);
	preempt_enable();
}

/* Softirqs run all the while. */
static noinline void count_beans(void)
{
	spin(harmless_ms);
}

static void do_chores(struct work_struct *work)
{
	tasklet_schedule(&calibration);
	scrub_tables();
	count_beans();
	schedule_delayed_work_on(0, to_delayed_work(work), msecs_to_jiffies(PERIOD_MS));
}

static DECLARE_DELAYED_WORK(chores, do_chores);

static int __init vices_init(void)
{
	int status = nf_register_net_hook(&init_net, &hook);

	if (status == 0)
		schedule_delayed_work_on(0, &chores, HZ);
	return status;
}

static void __exit vices_exit(void)
{
	cancel_delayed_work_sync(&chores);
	tasklet_kill(&calibration);
	nf_unregister_net_hook(&init_net, &hook);
}

module_init(vices_init);
module_exit(vices_exit);
MODULE_DESCRIPTION("A badly behaved module for testing kticks");
MODULE_LICENSE("Dual MIT/GPL");
