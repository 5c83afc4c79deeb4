/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What differs between kernel versions and between processors. */
#include <linux/version.h>

#define KERNEL_FROM(major, minor, patch) (LINUX_VERSION_CODE >= KERNEL_VERSION(major, minor, patch))

/* On 2.4 the others need these first. */
#include <linux/module.h>
#include <linux/sched.h>

#include <linux/file.h>
#include <linux/init.h>
#include <linux/interrupt.h>
#include <linux/kernel.h>
#include <linux/netdevice.h>
#include <linux/proc_fs.h>
#include <linux/ptrace.h>
#include <linux/slab.h>
#include <linux/utsname.h>
#include <linux/vmalloc.h>
#if KERNEL_FROM(2, 6, 33)
#include <generated/utsrelease.h>
#elif KERNEL_FROM(2, 6, 18)
#include <linux/utsrelease.h>
#endif
#if KERNEL_FROM(4, 11, 0)
#include <linux/sched/signal.h>
#endif
#if KERNEL_FROM(2, 6, 26)
#include <linux/semaphore.h>
#include <linux/uaccess.h>
#else
#include <asm/semaphore.h>
#include <asm/uaccess.h>
#endif

/* For a number that another CPU reads or changes meanwhile. */
#define LIVE_VALUE(number) (*(volatile unsigned long *)&(number))

#if KERNEL_FROM(2, 6, 22)
#define CPU_LIMIT ((unsigned int)nr_cpu_ids)
#else
#define CPU_LIMIT NR_CPUS
#endif

/* Not by way of the task, whose layout is the first thing to differ in another kernel. */
#if KERNEL_FROM(2, 6, 19)
#define RUNNING_RELEASE init_utsname()->release
#else
#define RUNNING_RELEASE system_utsname.release
#endif

/* Older kernels do not know the first tag, and would withhold the clock. */
#if KERNEL_FROM(2, 6, 17)
#define LICENCE_TAG "Dual MIT/GPL"
#else
#define LICENCE_TAG "GPL"
#endif

/* /proc */

#if KERNEL_FROM(5, 6, 0)
#define PROC_OPERATIONS(name, opener, reader, writer, seeker, closer) \
	static const struct proc_ops name = { .proc_open = opener,    \
					      .proc_read = reader,    \
					      .proc_write = writer,   \
					      .proc_lseek = seeker,   \
					      .proc_release = closer }
#define NO_SEEKING noop_llseek
#else
#define PROC_OPERATIONS(name, opener, reader, writer, seeker, closer)      \
	static const struct file_operations name = { .owner = THIS_MODULE, \
						     .open = opener,       \
						     .read = reader,       \
						     .write = writer,      \
						     .llseek = seeker,     \
						     .release = closer }
#define NO_SEEKING no_llseek
#endif

#if !KERNEL_FROM(2, 6, 25)
static inline struct proc_dir_entry *proc_create(const char *name, mode_t mode,
						 struct proc_dir_entry *folder,
						 const struct file_operations *operations)
{
	struct proc_dir_entry *entry = create_proc_entry(name, mode, folder);

	if (entry) {
		entry->owner = THIS_MODULE;
		entry->proc_fops = (struct file_operations *)operations;
	}
	return entry;
}
#endif

/* Contexts, as seen from inside the clock's own interrupt */

#if KERNEL_FROM(2, 6, 35)
/* Handlers run with interrupts off. Nested counts there come from chained controllers. */
#define interrupted_an_irq() 0
#elif KERNEL_FROM(2, 5, 0)
#define interrupted_an_irq() (hardirq_count() > HARDIRQ_OFFSET)
#else
#define interrupted_an_irq() (local_irq_count(smp_processor_id()) > 1)
#endif

/* Before 2.6.37, a process that holds softirqs off looks like one that runs them. */
#define TELLS_SOFTIRQS_APART KERNEL_FROM(2, 6, 37)
#if TELLS_SOFTIRQS_APART
#define may_be_serving_softirq() in_serving_softirq()
#else
#define may_be_serving_softirq() in_softirq()
#endif

#if !KERNEL_FROM(2, 5, 0)
#define cpu_possible(cpu) 1
#define try_module_get(module) try_inc_mod_count(module)
#define module_put(module) __MOD_DEC_USE_COUNT(module)
#ifndef __user
#define __user
#endif
#endif

/*
 * Processors. A return address is "exact" where every function restores the register before it
 * returns: it then points into the caller, or into the function itself.
 */

#if defined(CONFIG_MIPS)
#define return_address_in(registers) ((registers)->regs[31])
#define RETURN_ADDRESS_KIND "exact"
#elif defined(CONFIG_ARM64)
/* Pointer authentication signs the high bits, which are all set in the address of kernel code. */
#define CODE_ADDRESS_BITS (VA_BITS < 48 ? VA_BITS : 48)
#define return_address_in(registers) ((registers)->regs[30] | ~0UL << CODE_ADDRESS_BITS)
#define RETURN_ADDRESS_KIND "exact"
#elif defined(CONFIG_RISCV)
#define return_address_in(registers) ((registers)->ra)
#define RETURN_ADDRESS_KIND "exact"
#elif defined(CONFIG_PPC)
#define return_address_in(registers) ((registers)->link)
#define RETURN_ADDRESS_KIND "exact"
#elif defined(CONFIG_ARM)
#define return_address_in(registers) ((registers)->ARM_lr & ~1UL)
#define RETURN_ADDRESS_KIND "stale"
#else
#define return_address_in(registers) 0UL
#define RETURN_ADDRESS_KIND "none"
#endif

/* On these, a pointer to a function leads to a descriptor or a jump table, not to its code. */
#if defined(CONFIG_IA64) || defined(CONFIG_PARISC) ||                         \
	(defined(CONFIG_PPC64) && (!defined(_CALL_ELF) || _CALL_ELF != 2)) || \
	(defined(CONFIG_CFI_CLANG) && !KERNEL_FROM(6, 1, 0))
#define KNOWS_CODE_ADDRESSES 0
#else
#define KNOWS_CODE_ADDRESSES 1
#endif

#ifdef CONFIG_THUMB2_KERNEL
#define code_address(function) ((unsigned long)(function) & ~1UL)
#else
#define code_address(function) ((unsigned long)(function))
#endif
