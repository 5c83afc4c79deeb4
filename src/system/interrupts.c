#include "system/interrupts.h"

#include <string.h>

#include "base/parse.h"
#include "system/counter_files.h"

static bool has_xen_lines(const struct grid *lines)
{
	for (size_t row = 0; row < lines->labels.count; row++)
		if (strstr(grid_description(lines, row), "xen-"))
			return true;
	return false;
}

bool is_device_interrupt(const struct grid *lines, size_t row)
{
	const char *label = tally_string(&lines->labels, row), *text = grid_description(lines, row);

	/* All of Hyper-V's devices share this line. Under Xen it only sums the numbered ones. */
	if (equal(label, "HYP"))
		return !has_xen_lines(lines);
	/* s390 has a line for each kind of device. */
	if (!is_digit(label[0]))
		return matches_any("[I/O]* [AIO]*", text);
	return !matches_any("*-ipi* *IPI* *-virq* *xen-percpu*", text) &&
	       !matches_any("*timer* *Timer* *_tick* *-tick* tick *clockevent* twd gt ipi* *_ipi* "
			    "resched* callfunc* spinlock* irqwork*",
			    interrupt_devices(lines, row));
}

bool may_be_network_interrupt(const struct grid *lines, size_t row)
{
	return is_device_interrupt(lines, row) &&
	       !matches_any("nvme* ahci* ata_* sata_* ide* mpt* megasas* smartpqi* hpsa* qla2* "
			    "lpfc* mmc* ufshcd* blkif* virtio*-req* *DASD*",
			    interrupt_devices(lines, row));
}

bool is_shared_interrupt(const struct grid *lines, size_t row)
{
	return is_digit(tally_string(&lines->labels, row)[0]) &&
	       strstr(interrupt_devices(lines, row), ", ");
}
