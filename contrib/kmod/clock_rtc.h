/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The clock on Linux 2.4, which has no hook in its timer: the periodic interrupt of a PC's
 * real-time clock. It reaches one CPU, so SMP kernels are left out.
 */
#include <linux/mc146818rtc.h>

#define clock_init() 1
#define clock_deinit() ((void)0)
#define clock_follow_cpus() ((void)0)

#define RTC_LINE 8
/* The chip divides its 32768 Hz by two to the power of one less than this. */
#define RTC_RATE_CODE 7
#define RTC_RATE_HZ 512

static unsigned char former_rate;

static void on_rtc(int line, void *unused, struct pt_regs *registers)
{
	take_sample(registers);
	/* The chip raises no other interrupt until this is read. */
	spin_lock(&rtc_lock);
	CMOS_READ(RTC_INTR_FLAGS);
	spin_unlock(&rtc_lock);
}

/* Changes only the bits of `mask`, and returns what they were. */
static unsigned char set_rtc_bits(unsigned char address, unsigned char mask, unsigned char bits)
{
	unsigned char former;

	spin_lock_irq(&rtc_lock);
	former = CMOS_READ(address);
	CMOS_WRITE((former & ~mask) | bits, address);
	CMOS_READ(RTC_INTR_FLAGS);
	spin_unlock_irq(&rtc_lock);
	return former & mask;
}

/* It fails with EBUSY while the rtc driver has the line. */
static int clock_start(unsigned long *period)
{
	int status = request_irq(RTC_LINE, on_rtc, SA_INTERRUPT, "kticks", NULL);

	if (status)
		return status;
	*period = 1000000000 / RTC_RATE_HZ;
	former_rate = set_rtc_bits(RTC_FREQ_SELECT, RTC_RATE_SELECT, RTC_RATE_CODE);
	set_rtc_bits(RTC_CONTROL, RTC_PIE, RTC_PIE);
	return 0;
}

static void clock_stop(void)
{
	set_rtc_bits(RTC_CONTROL, RTC_PIE, 0);
	set_rtc_bits(RTC_FREQ_SELECT, RTC_RATE_SELECT, former_rate);
	free_irq(RTC_LINE, NULL);
}
